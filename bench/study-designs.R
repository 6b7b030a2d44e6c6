# Every p-value, interval and held-out figure, on every awkward design that it accepts.
#
#   Rscript bench/study-designs.R [AREA [METHOD [DESIGN]]] [--draws=N] [--seed=N] [--resume]
#   Rscript bench/study-designs.R [AREA] --table [--methods] [--pin]
#
# AREA, METHOD and DESIGN are regular expressions. Cells are kept in .build/designs-AREA.csv, where
# a new run replaces its own, or with --resume runs only those that are missing. --table prints the
# kept cells without running any: a row a family of methods, or with --methods a row a method.
# A cell fails unless it holds or has the verdict that tests/testthat/fixtures/verdicts.csv pins it
# to. --pin writes the kept cells' verdicts there; review the difference.

source("bench/common.R")
helpers <- new.env(parent = asNamespace("rocrank"))
for (file in Sys.glob("tests/testthat/helper-*.R")) sys.source(file, helpers)
options(rocrank.threads = 1)

arguments <- commandArgs(TRUE)
patterns <- c(grep("^--", arguments, value = TRUE, invert = TRUE), "", "", "")
flag <- function(name, default) {
  c(as.integer(sub(".*=", "", grep(paste0("^--", name, "="), arguments, value = TRUE))), default)[1]
}

cells_file <- function(area) file.path(".build", paste0("designs-", area, ".csv"))

# The kept cells that the area's methods still have, in their order.
kept_cells <- function(area, methods) {
  if (!file.exists(cells_file(area))) return(NULL)
  cells <- read.csv(cells_file(area))
  wanted <- unlist(lapply(methods, function(method) paste(method$name, names(method$designs))))
  cells[na.omit(match(wanted, paste(cells$method, cells$design))), ]
}

run_area <- function(area, methods) {
  dir.create(".build", showWarnings = FALSE)
  for (method in Filter(function(method) grepl(patterns[2], method$name), methods)) {
    designs <- grep(patterns[3], names(method$designs), value = TRUE)
    done <- if ("--resume" %in% arguments) kept_cells(area, list(method))$design
    for (design in setdiff(designs, done)) {
      cell <- helpers$study_cell(method, design, flag("draws", method$draws), flag("seed", 1))
      message(helpers$format_cells(cell))
      cells <- rbind(cell, kept_cells(area, methods))
      write.csv(cells[!duplicated(cells[c("method", "design")]), ], cells_file(area),
                row.names = FALSE)
    }
  }
}

# A method belongs to the first family whose pattern it matches, or else to one of its own.
families <- c(
  "AUC: Wald and bootstrap, on request" = "^auc_test.*(Wald|bootstrap)",
  "Partial areas" = "partial", "W" = "^auc_test.*: W", "AUC and its comparisons" = "^auc_test",
  "Planned power" = "^auc_power", "Rank tests and the shift" = "^w_test", "Bands" = "^roc_band",
  "Operating points" = "^operating_point", "Comparisons of points" = "^point_test",
  "Calibration, net benefit, gains" = "calibration|^net_benefit|^gains_table",
  "Concordance" = "concordance", "AUC at a horizon" = "horizon|over time",
  "AUC of many classes" = "classes", "Test of homogeneity" = "^homogeneity_test",
  "Drift" = "^drift_", "Strata and scorecard tables" = "strat|_table",
  "Learners and cross-validation" = "^ranker_"
)

family_of <- function(name) c(names(families)[vapply(families, grepl, NA, name)], name)[1]

# The figures are over the cells that neither warn nor decline.
table_row <- function(name, cells) {
  excused <- cells$verdict %in% c("warns", "declines")
  figure <- function(column, summarise, scale = 100, digits = 1) {
    values <- na.omit(cells[[column]][!excused])
    if (length(values) == 0) return("")
    paste(unique(sprintf("%.*f", digits, scale * summarise(values))), collapse = " to ")
  }
  data.frame(Methods = name, Hold = sum(cells$verdict == "holds"),
             Cautious = sum(cells$verdict == "cautious"), `Warn or decline` = sum(excused),
             Fail = sum(!helpers$as_pinned(cells, pins)),
             `Greatest size at 5%` = figure("size_05", max), `At 1%` = figure("size_01", max),
             `Coverage, %` = figure("coverage", range),
             `Most power lost` = figure("power_lost", max, 1, 3),
             `AUC on noise` = figure("held_out", range, 1, 3), check.names = FALSE)
}

areas <- helpers$methods_by_area()
areas <- areas[grepl(patterns[1], names(areas))]
if (!"--table" %in% arguments) for (area in names(areas)) run_area(area, areas[[area]])
cells <- do.call(rbind, Map(kept_cells, names(areas), areas))
if (NROW(cells) == 0) stop("No cell has been run.")
pins_file <- "tests/testthat/fixtures/verdicts.csv"
pins <- read.csv(pins_file)
if ("--pin" %in% arguments) {
  others <- pins[!paste(pins$method, pins$design) %in% paste(cells$method, cells$design), ]
  pins <- rbind(others, cells[cells$verdict %in% helpers$pinned_verdicts, names(pins)])
  write.csv(pins[order(pins$method, pins$design, method = "radix"), ], pins_file, row.names = FALSE)
}
row <- if ("--methods" %in% arguments) cells$method else vapply(cells$method, family_of, "")
rows <- split(cells, factor(row, unique(row)))
table <- do.call(rbind, Map(table_row, names(rows), rows))
report("Awkward designs", Filter(function(column) any(nzchar(column)), table))
cat(sprintf("\n%d cells of %d to %d draws: %s.\n", nrow(cells), min(cells$draws), max(cells$draws),
            toString(paste(table(cells$verdict), names(table(cells$verdict))))))
for (method in do.call(c, unname(areas))) {
  left <- setdiff(names(method$designs), cells$design[cells$method == method$name])
  if (length(left) > 0) cat("Not run: ", method$name, ", on ", length(left), " designs\n", sep = "")
}
failed <- cells[!helpers$as_pinned(cells, pins), ]
writeLines(helpers$format_cells(failed))
if (nrow(failed) > 0) quit(status = 1)
