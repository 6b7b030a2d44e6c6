# Sound calls of every exported function, for the tests that then spoil them.

sample_table <- function(rows = 80) {
  set.seed(1)
  size <- rnorm(rows)
  data.frame(y = rbinom(rows, 1, plogis(2 * size)), size = size, age = round(runif(rows, 20, 30)),
             town = sample(c("a", "b", "c"), rows, replace = TRUE))
}

sample_models <- function(table = sample_table()) {
  models <- list(ranker_histogram(y ~ ., table), ranker_tree(y ~ ., table),
                 ranker_linear(y ~ ., table), ranker_boost(y ~ ., table, rounds = 5))
  c(models, list(ranker_strata(models[[3]], table), ranker_strata(y ~ size, table)))
}

# The calls that the functions named PREFIX_AREA(table) in helper-calls-AREA.R give.
area_calls <- function(prefix, table) {
  do.call(c, lapply(unname(area_functions(prefix)), function(calls) calls(table)))
}

# Each is a list: the function's name, then its arguments by name.
sample_calls <- function() {
  table <- sample_table()
  scored <- function(name, ...) list(name, score = table$size, label = table$y, ...)
  learned <- function(name, ...) list(name, formula = y ~ ., data = table, ...)
  curve <- empirical_roc(y ~ size, table)
  tree <- ranker_tree(y ~ ., table)
  halves <- split(table[-1], table$y)
  c(
    lapply(c("rank_tally", "empirical_auc", "empirical_roc", "empirical_pr", "empirical_w",
             "gains_table", "rank_summary", "auc_test"), scored),
    lapply(c("ranker_histogram", "ranker_tree", "ranker_linear"), learned),
    lapply(c("phi_mww", "phi_normal", "phi_savage", "phi_median"), list),
    lapply(c("operating_point", "roc_hull", "roc_band"), list, roc = curve),
    list(
      scored("w_test", B = 99), learned("ranker_boost", rounds = 5),
      learned("ranker_cv", learner = ranker_tree, folds = 2),
      list("as_rank_tally", score = 1:2, positives = 1:2, negatives = 2:1),
      list("phi_local", u0 = 0.5), list("phi_push", q = 2), list("phi_custom", f = exp),
      list("partial_auc", roc = curve, fpr = c(0, 0.2), conf.level = 0.9),
      list("optimal_roc", eta = plogis(table$size)),
      list("auc_deficit", score = table$age, eta = plogis(table$size)),
      list("auc_power", n = 50, auc = 0.7),
      list("ranker_strata", fit = tree, data = table),
      list("strata_table", fit = tree, newdata = table),
      list("ranker_importance", fit = tree, newdata = table),
      list("as_sql", fit = tree),
      list("homogeneity_test", x = halves[[1]], y = halves[[2]], B = 19),
      list("drift_report", reference = halves[[1]], current = halves[[2]], B = 99),
      list("write_drift_report", report = drift_report(halves[[1]], halves[[2]], B = 99),
           file = "report.html")
    ),
    area_calls("export_calls_", table)
  )
}

database_calls <- function(con) {
  DBI::dbWriteTable(con, "sample", sample_table())
  list(list("db_tally", con = con, table = "sample", score = "size", label = "y"),
       list("db_histogram", con = con, table = "sample", formula = y ~ size,
            breaks = list(size = 0)))
}

# "done" or "refused", or else the message of an error or warning that is not one of ours.
outcome_of <- function(f, arguments) {
  tryCatch(
    withCallingHandlers({
      capture.output(do.call(f, arguments, quote = TRUE))
      "done"
    }, rocrank_warning = function(w) invokeRestart("muffleWarning"),
    message = function(m) invokeRestart("muffleMessage")),
    rocrank_error = function(e) "refused", error = conditionMessage, warning = conditionMessage
  )
}

in_scratch_folder <- function(code) {
  folder <- tempfile()
  dir.create(folder)
  old <- setwd(folder)
  pdf(NULL)
  on.exit({
    dev.off()
    setwd(old)
    unlink(folder, recursive = TRUE)
  })
  code
}

# The places of a nested list's parts, each a vector of indices.
part_paths <- function(x, path = integer()) {
  if (!is.list(x)) return(list())
  do.call(c, lapply(seq_along(unclass(x)), function(k) {
    c(list(c(path, k)), part_paths(unclass(x)[[k]], c(path, k)))
  }))
}

damage_at <- function(x, path, damage) {
  class <- oldClass(x)
  x <- unclass(x)
  part <- x[[path[1]]]
  x[path[1]] <- list(if (length(path) == 1) damage(part) else damage_at(part, path[-1], damage))
  `oldClass<-`(x, class)
}

path_name <- function(x, path) {
  if (length(path) == 0) return("")
  paste0("$", names(x)[path[1]] %||% path[1], path_name(unclass(x)[[path[1]]], path[-1]))
}

with_each_value <- function(value) {
  function(x) {
    if (!is.numeric(x)) return(x)
    replace(x, TRUE, if (is.integer(x)) as.integer(pmax(pmin(value, 2e9), -2e9)) else value)
  }
}

damages <- list(
  gone = function(x) NULL,
  text = function(x) "a",
  short = function(x) if (is.vector(x)) x[-1] else 1,
  long = function(x) if (is.list(x)) rep(unclass(x), 2) else c(x, x),
  missing = function(x) if (is.atomic(x) && !is.raw(x)) replace(x, length(x), NA) else NA,
  reversed = function(x) if (is.vector(x)) rev(x) else x,
  zero = with_each_value(0),
  negative = with_each_value(-7),
  huge = with_each_value(1e300)
)

# Every pair of a part and a damage when ROCRANK_THOROUGH is set, or else a sample of them.
damaged_copies <- function(x, most) {
  paths <- part_paths(x)
  pairs <- expand.grid(path = seq_along(paths), damage = names(damages), stringsAsFactors = FALSE)
  if (!nzchar(Sys.getenv("ROCRANK_THOROUGH"))) pairs <- head(pairs[sample(nrow(pairs)), ], most)
  paths <- paths[pairs$path]
  setNames(Map(damage_at, list(x), paths, damages[pairs$damage]),
           paste(vapply(paths, path_name, "", x = x), pairs$damage))
}

expect_no_faults <- function(faults) {
  testthat::expect(length(faults) == 0, paste(faults, collapse = "\n"))
}
