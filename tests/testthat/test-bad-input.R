# Whatever is thrown at an exported function, it does its job or gives a rocrank_error.

# No argument may be one of these.
nonsense <- list(complex = 1i, call = quote(f(x)), nested = list(list(sum), 2i))

doubtful <- list(
  null = NULL, na = NA, nan = NaN, text = "a", texts = c("a", "b"), no_text = character(),
  negative = -1, zero = 0, half = 0.5, infinite = Inf, pair = c(0.1, NA), empty = numeric(),
  flag = TRUE, list = list(), factor = factor("a"), matrix = matrix(1:4, 2), raw = as.raw(1),
  table = data.frame(), date = .Date(1), formula = ~1, builtin = sum, environment = emptyenv()
)

common_arguments <- c("weights", "counts", "subset", "positive", "direction", "na.rm", "threads")

# What went wrong when each argument of a sound call was spoilt, left out or misspelt.
faults_of <- function(call) {
  f <- getExportedValue("rocrank", call[[1]])
  sound <- call[-1]
  formals <- names(formals(f))
  faults <- character()
  try_call <- function(what, arguments, allowed) {
    outcome <- outcome_of(f, arguments)
    if (!outcome %in% allowed) faults <<- c(faults, paste0(call[[1]], ", ", what, ": ", outcome))
  }
  try_call("sound", sound, "done")
  if ("..." %in% formals) try_call("misspelt", c(sound, wieghts = 1), "refused")
  for (name in names(sound)) {
    try_call(paste("no", name), sound[names(sound) != name], c("done", "refused"))
  }
  for (name in setdiff(c(formals, if ("..." %in% formals) common_arguments), "...")) {
    for (kind in names(c(nonsense, doubtful))) {
      try_call(paste(name, "=", kind), replace(sound, name, c(nonsense, doubtful)[kind]),
               c("refused", if (kind %in% names(doubtful)) "done"))
    }
  }
  faults
}

test_that("every exported function refuses wrong arguments with its own error", {
  calls <- sample_calls()
  # The command line reports faults by its status, and has its own tests.
  expect_setequal(c(vapply(calls, `[[`, "", 1), "db_tally", "db_histogram", "rocrank_main"),
                  getNamespaceExports("rocrank"))
  for (call in calls) expect_no_faults(in_scratch_folder(faults_of(call)))
})

test_that("so do the functions on databases", {
  skip_if_not_installed("RSQLite")
  con <- DBI::dbConnect(RSQLite::SQLite())
  on.exit(DBI::dbDisconnect(con))
  for (call in database_calls(con)) expect_no_faults(faults_of(call))
})

# What went wrong when each use met each damaged copy of an object.
damage_faults <- function(object, uses, most) {
  copies <- damaged_copies(object, most)
  unlist(lapply(names(uses), function(use) {
    outcomes <- vapply(copies, function(copy) outcome_of(uses[[use]], list(copy)), "")
    faults <- outcomes[!outcomes %in% c("done", "refused")]
    sprintf("%s of %s%s: %s", use, class(object)[1], names(faults), faults)
  }))
}

test_that("a damaged model is refused, or still works", {
  table <- sample_table()
  uses <- list(
    print = print, summary = function(fit) print(summary(fit)), plot = plot, as_sql = as_sql,
    predict = function(fit) stopifnot(!anyNA(predict(fit, table, "prob"))),
    strata_table = function(fit) strata_table(fit, table), importance = ranker_importance,
    strata = function(fit) ranker_strata(fit, table)
  )
  for (fit in sample_models(table)) expect_no_faults(in_scratch_folder(damage_faults(fit, uses,
                                                                                     30)))
})

test_that("a damaged tally or curve is refused, or still works", {
  uses <- list(
    print = print, table = as.data.frame, merge = function(x) c(x, x), auc = empirical_auc,
    w = empirical_w, pr = empirical_pr, gains = gains_table, summary = rank_summary,
    auc_test = auc_test, w_test = w_test, confint = confint, hull = roc_hull, band = roc_band,
    point = operating_point, partial = function(x) partial_auc(x, c(0, 0.2), conf.level = 0.9)
  )
  table <- sample_table()
  weighted <- rank_tally(y ~ age, table, weights = exp(size))
  expect_no_faults(damage_faults(weighted, uses, 30))
  curve <- empirical_roc(y ~ age, table)
  expect_no_faults(in_scratch_folder(damage_faults(curve, c(uses, plot = plot), 30)))
})
