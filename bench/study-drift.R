# Drift reports on real tables. The first argument picks a part, and the second scales
# the number of draws:
#   faults   faults in one column of five tables: the replayed AUC, and the alarm
#   mixes    changed mixes of subgroups: the expected AUC
#   credit   three changes to credit_data, over splits of its rows
#   noise    how often chance alone passes 0.1 on the stability index, and its noise level
#   seeds    how far a report's figures move with the seed, and the columns that it names

source("bench/common.R")
source("bench/scenarios-drift.R")
dir.create(".build", showWarnings = FALSE)
options(rocrank.threads = 1L, width = 150)

arguments <- commandArgs(TRUE)
times <- function(draws) max(1, round(draws * as.double(c(arguments[-1], 1)[1])))
shared_table <- function(name) {
  table <- read.csv(shared_path("data", paste0(name, ".csv.gz")), na.strings = "")
  # A row and its copy would leak from the training rows into the reference.
  unique(table[names(table) != "duration"])
}
tables <- strsplit(Sys.getenv("TABLES", "credit_data adult bank magic wine"), " ")[[1]]
stacked <- function(x, f, ...) do.call(rbind, lapply(x, f, ...))

# A model, and rows that it has not seen: a reference, and as many more as there are.
deployment <- function(table, learner = ranker_boost) {
  table <- table[sample(nrow(table)), ]
  size <- min(nrow(table) %/% 3, 2500)
  list(fit = learner(y ~ ., table[seq_len(size), ]), reference = table[size + seq_len(size), ],
       rest = table[-seq_len(2 * size), ], size = size)
}

# As a report does, this also ranks a row with a wild value, to which predict() gives NA.
model_score <- function(fit, rows) suppressWarnings(rocrank:::model_scores(fit, rows, 1L))

model_auc <- function(fit, rows, ...) empirical_auc(model_score(fit, rows), rows$y, ...)

# The families of one column at a time are enough here, and much quicker than all of them.
impact_report <- function(case, current) {
  suppressWarnings(drift_report(case$reference, current[names(current) != "y"], model = case$fit,
                                label = "y", ranker = "column", B = 199))
}

some_rows <- function(x, share) runif(length(x)) < share

number_faults <- list(
  "units" = function(x) x * sample(c(0.01, 0.4536, 2.2, 12, 1000), 1),
  "lost values" = function(x) replace(x, some_rows(x, runif(1, 0.1, 0.6)), NA),
  "a default value" = function(x) {
    replace(x, some_rows(x, runif(1, 0.1, 0.5)), sample(c(0, -1, 9999, median(x, TRUE)), 1))
  }
)

category_faults <- list(
  "lost values" = number_faults[["lost values"]],
  "a default value" = function(x) {
    replace(x, some_rows(x, runif(1, 0.2, 0.8)), sample(na.omit(x), 1))
  },
  "recoded categories" = function(x) {
    pair <- sample(head(names(sort(-table(x))), 3), 2)
    switch(sample(3, 1), paste0(x, "_"), replace(x, x %in% pair[1], pair[2]),
           ifelse(x %in% pair, rev(pair)[match(x, pair)], x))
  }
)

one_fault <- function(case, column) {
  clean <- head(case$rest, case$size)
  faults <- if (is.numeric(clean[[column]])) number_faults else category_faults
  kind <- sample(names(faults), 1)
  broken <- replace(clean, column, list(faults[[kind]](clean[[column]])))
  found <- impact_report(case, broken)
  scores <- lapply(list(clean, broken), model_score, fit = case$fit)
  data.frame(kind, column, cost = model_auc(case$fit, clean) - model_auc(case$fit, broken),
             estimate = found$impact$reference_auc - found$impact$replayed_auc,
             possible = found$impact$possible_loss, reasons = toString(found$reasons),
             moved = suppressWarnings(ks.test(scores[[1]], scores[[2]])$statistic),
             alarm = found$alarm, named = found$columns$column[1] == column)
}

fault_figures <- function(runs) {
  costly <- runs$cost >= 0.02
  harmless <- runs$cost < 0.002 & runs$moved < 0.05
  data.frame(faults = nrow(runs), error = mean(abs(runs$estimate - runs$cost)),
             "of no change" = mean(abs(runs$cost)), costly = sum(costly),
             "alarm and named" = sum(costly & runs$alarm & runs$named), harmless = sum(harmless),
             alarms = sum(harmless & runs$alarm), check.names = FALSE)
}

by_group <- function(runs, group, figures) {
  parts <- c(split(runs, runs[[group]]), all = list(runs))
  cbind(setNames(data.frame(names(parts)), group), stacked(parts, figures))
}

# Half of the faults strike the three columns that the model leans on most.
study_faults <- function() {
  runs <- stacked(tables, function(name) {
    case <- deployment(shared_table(name))
    ranked <- ranker_importance(case$fit)[[1]]
    columns <- c(sample(head(ranked, 3), times(12), TRUE), sample(ranked, times(12), TRUE))
    cbind(table = name, stacked(columns, one_fault, case = case))
  })
  report("Planted faults, by table", by_group(runs, "table", fault_figures))
  report("Planted faults, by kind", by_group(runs, "kind", fault_figures))
  runs
}

# Rows on one side of a column's value become 4 or 20 times as common as the others.
one_mix <- function(case, column) {
  x <- case$rest[[column]]
  group <- if (is.numeric(x)) x > quantile(x, runif(1, 0.25, 0.75), TRUE) else x == sample(x, 1)
  chance <- ifelse(xor(group %in% TRUE, runif(1) < 0.5), 1, sample(c(0.25, 0.05), 1))
  current <- head(case$rest[some_rows(x, chance), ], case$size)
  if (nrow(current) < 300) return(NULL)
  found <- impact_report(case, current)
  truth <- model_auc(case$fit, case$rest, weights = chance)
  limits <- found$impact$conf.int["expected_auc", ]
  data.frame(error = found$impact$expected_auc - truth, change = found$impact$reference_auc - truth,
             covered = truth >= limits[1] && truth <= limits[2], alarm = found$alarm,
             reasons = toString(found$reasons))
}

study_mixes <- function() {
  runs <- stacked(tables, function(name) {
    stacked(list(ranker_boost, ranker_linear), function(learner) {
      case <- deployment(shared_table(name), learner)
      columns <- sample(head(ranker_importance(case$fit)[[1]], 8), times(8), TRUE)
      cbind(table = name, stacked(columns, one_mix, case = case))
    })
  })
  report("Changed mixes", by_group(runs, "table", function(runs) {
    data.frame(mixes = nrow(runs), error = mean(abs(runs$error)),
               "of no change" = mean(abs(runs$change)),
               ratio = sum(abs(runs$error)) / sum(abs(runs$change)), covered = sum(runs$covered),
               check.names = FALSE)
  }))
  runs
}

study_credit <- function() {
  changes <- list(
    "Age + 8" = function(rows) replace(rows, "Age", rows$Age + 8),
    "Missing Income arrives as 99999999" = function(rows) {
      replace(rows, "Income", replace(rows$Income, is.na(rows$Income), 99999999))
    },
    "15% of Income lost" = function(rows) {
      replace(rows, "Income", replace(rows$Income, some_rows(rows$Income, 0.15), NA))
    }
  )
  runs <- stacked(seq_len(times(10)), function(split) {
    case <- deployment(shared_table("credit_data"))
    stacked(names(changes), function(change) {
      current <- changes[[change]](case$rest)
      found <- impact_report(case, current)
      data.frame(change, cost = model_auc(case$fit, case$rest) - model_auc(case$fit, current),
                 replayed = found$impact$reference_auc - found$impact$replayed_auc,
                 possible = found$impact$possible_loss, alarm = found$alarm)
    })
  })
  report("Changes to credit_data", head(by_group(runs, "change", function(runs) {
    data.frame(splits = nrow(runs), cost = mean(runs$cost), replayed = mean(runs$replayed),
               alarms = sum(runs$alarm))
  }), -1))
  runs
}

study_noise <- function() {
  loans <- shared_table("lending_club")[c("annual_inc", "int_rate", "revol_util", "addr_state")]
  report("The stability index of undrifted samples", stacked(c(75, 300, 2000), function(size) {
    passed <- replicate(times(250), {
      rows <- sample(nrow(loans), 2000 + size)
      vapply(loans, function(x) {
        bins <- list(x[head(rows, 2000)], x[tail(rows, size)])
        counts <- lapply(bins, rocrank:::bin_counts, rocrank:::column_binning(bins))
        do.call(rocrank:::stability_index, counts) >
          c(0.1, do.call(rocrank:::stability_noise, counts))
      }, c(NA, NA))
    })
    data.frame(rows = size, column = names(loans), "over 0.1" = rowMeans(passed[1, , ]),
               "over the noise" = rowMeans(passed[2, , ]), check.names = FALSE)
  }))
}

study_seeds <- function() {
  asah <- shared_table("asah")
  asah <- split(asah[c("gender", "age", "wfns", "s100b", "ndka")], asah$y)
  bank <- bank_months()
  bank <- split(bank[!names(bank) %in% c("period", "month", "day", "y")], bank$period)
  credit <- shared_table("credit_data")
  halves <- split(credit[names(credit) != "y"], sample(rep_len(1:2, nrow(credit))))
  changed <- function(...) list(halves[[1]], transform(halves[[2]], ...), min_effect = 0.1)
  cases <- list("asah, by outcome" = unname(asah),
                "bank, July and August 2009" = unname(bank[c("2009-07", "2009-08")]),
                "Records is always no" = changed(Records = "no"),
                "Price is shuffled" = changed(Price = sample(halves[[2]]$Price)))
  report("Reports over seeds", stacked(names(cases), function(name) {
    runs <- lapply(seq_len(times(if (length(cases[[name]]) == 2) 20 else 3)), function(seed) {
      set.seed(seed)
      do.call(drift_report, cases[[name]])
    })
    each <- function(f) sapply(runs, f)
    effects <- each(function(found) found$columns$effect[order(found$columns$column)])
    named <- each(function(found) {
      toString(with(found$columns, trimws(paste(column, partners))[changed]))
    })
    data.frame(case = name, seeds = length(runs), alarms = sum(each(function(found) found$alarm)),
               "held-out AUC" = toString(round(range(each(function(found) found$auc)), 3)),
               "most that a column's effect moves" = max(abs(effects - effects[, 1])),
               named = paste(unique(named), collapse = "; "), check.names = FALSE)
  }))
}

parts <- list(faults = study_faults, mixes = study_mixes, credit = study_credit,
              noise = study_noise, seeds = study_seeds)
for (part in if (length(arguments) > 0) arguments[1] else names(parts)) {
  set.seed(1)
  runs <- parts[[part]]()
  if (is.data.frame(runs)) write.csv(runs, paste0(".build/drift-", part, ".csv"), row.names = FALSE)
}
