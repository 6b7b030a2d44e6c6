# Every p-value, interval and held-out figure, on every awkward design that it accepts.
#
#   Rscript bench/study-designs.R [AREA [METHOD [DESIGN]]] [--draws=N] [--seed=N]
#   Rscript bench/study-designs.R --table
#
# AREA, METHOD and DESIGN are regular expressions. Cells are kept in .build/designs-AREA.csv, where
# a new run replaces its own. --table prints the kept cells without running any.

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
    for (design in grep(patterns[3], names(method$designs), value = TRUE)) {
      cell <- helpers$study_cell(method, design, flag("draws", method$draws), flag("seed", 1))
      message(helpers$format_cells(cell))
      cells <- rbind(cell, kept_cells(area, methods))
      write.csv(cells[!duplicated(cells[c("method", "design")]), ], cells_file(area),
                row.names = FALSE)
    }
  }
}

# A method's row of the table. Its figures are over the cells that neither warn nor refuse.
method_row <- function(method, cells) {
  cells <- cells[cells$method == method$name, ]
  plain <- cells[!cells$verdict %in% c("warns", "refuses"), ]
  span <- function(x) paste(unique(sprintf("%.3f", range(x))), collapse = " to ")
  named <- function(verdicts) paste(cells$design[cells$verdict %in% verdicts], collapse = "; ")
  figures <- if (nrow(plain) > 0) {
    switch(method$kind,
      p = sprintf("size %s; at most %.3f at 0.01", span(plain$size_05), max(plain$size_01)),
      interval = paste("coverage", span(plain$coverage)),
      held_out = paste("AUC", span(plain$held_out)),
      power = paste("power lost", span(plain$power_lost))
    )
  }
  data.frame(Method = method$name,
             Hold = paste(sum(cells$verdict == "holds"), "of", length(method$designs)),
             Figures = c(figures, "")[1], `Warns or refuses` = named(c("warns", "refuses")),
             Fails = named(setdiff(cells$verdict, helpers$sound_verdicts)), check.names = FALSE)
}

areas <- helpers$methods_by_area()
areas <- areas[grepl(patterns[1], names(areas))]
if (!"--table" %in% arguments) for (area in names(areas)) run_area(area, areas[[area]])
cells <- do.call(rbind, Map(kept_cells, names(areas), areas))
if (is.null(cells)) stop("No cell has been run.")
table <- do.call(rbind, lapply(do.call(c, unname(areas)), method_row, cells))
report("Awkward designs", Filter(function(column) any(nzchar(column)), table))
cat(sprintf("\n%d cells of %d to %d draws: %s.\n", nrow(cells), min(cells$draws), max(cells$draws),
            toString(paste(table(cells$verdict), names(table(cells$verdict))))))
if (!all(cells$verdict %in% helpers$sound_verdicts)) quit(status = 1)
