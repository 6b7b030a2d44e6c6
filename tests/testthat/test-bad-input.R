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
  # The command line reports faults by its status, and yardstick checks its metrics' data frames.
  expect_setequal(c(vapply(calls, `[[`, "", 1), "db_tally", "db_histogram", "db_predict",
                    "rocrank_main", "rank_w", "roc_partial_auc"),
                  getNamespaceExports("rocrank"))
  for (call in calls) expect_no_faults(in_scratch_folder(faults_of(call)))
})

test_that("so do the functions on databases", {
  skip_if_not_installed("RSQLite")
  con <- DBI::dbConnect(RSQLite::SQLite())
  on.exit(DBI::dbDisconnect(con))
  scoring <- list("db_predict", con = con, table = "sample",
                  fit = ranker_tree(y ~ size, sample_table()))
  for (call in c(database_calls(con), list(scoring))) expect_no_faults(faults_of(call))
})

# What went wrong when each use met each damaged copy of an object. A use refuses the copy, or
# gives what it gives for the whole one. But other numbers in the same layout, or a tally without
# its weights, may be another sound object, and then `is_right(copy)` must hold. `shows` only print
# or draw.
damage_faults <- function(object, uses, shows, is_right, most = 30) {
  quietly <- function(use, x) {
    set.seed(1)
    suppressWarnings(suppressMessages(use(x)))
  }
  whole <- lapply(uses, quietly, object)
  copies <- damaged_copies(object, most)
  unlist(Map(function(copy, damage) {
    may_differ <- grepl(" (reversed|zero|negative|huge)$|weighted gone", damage)
    checks <- Map(function(use, wanted) {
      function(copy) {
        if (isTRUE(all.equal(quietly(use, copy), wanted))) return()
        if (!may_differ) stop("another result, in silence")
        if (!isTRUE(quietly(is_right, copy))) stop("a wrong result")
      }
    }, uses, whole)
    outcomes <- vapply(c(checks, shows), outcome_of, "", list(copy))
    faults <- outcomes[!outcomes %in% c("done", "refused")]
    sprintf("%s of %s%s: %s", names(faults), class(object)[1], damage, faults)
  }, copies, names(copies)))
}

test_that("a damaged model is refused, or gives a right result", {
  con <- engine_connection("sqlite")
  table <- sample_table()
  put_table(con, table)
  uses <- list(
    predict = function(fit) {
      lapply(c("score", "prob", "stratum"), predict, object = fit, newdata = table)
    },
    as_sql = function(fit) select_values(con, as_sql(fit, "prob", con)),
    strata_table = function(fit) strata_table(fit, table)[c("n", "positives")],
    importance = function(fit) ranker_importance(fit, table)$importance,
    strata = function(fit) {
      bare <- inherits(cut_model(check_model(fit)), "rocrank_score")
      predict(ranker_strata(fit, table, breaks = if (!bare) 0.5), table)
    }
  )
  shows <- list(print = print, summary = function(fit) print(summary(fit)), plot = plot)
  is_right <- function(fit) {
    prob <- predict(fit, table, "prob")
    rising <- order(predict(fit, table))
    is_rate(prob) && !is.unsorted(round(prob[rising], 9)) &&
      !is.unsorted(predict(fit, table, "stratum")[rising]) &&
      isTRUE(all.equal(uses$as_sql(fit)[[1]], prob))
  }
  for (fit in sample_models(table)) {
    expect_no_faults(in_scratch_folder(damage_faults(fit, uses, shows, is_right)))
  }
})

test_that("a damaged tally or curve is refused, or gives a right result", {
  uses <- list(
    auc = empirical_auc, w = empirical_w, hull = function(x) roc_hull(x)$tpr,
    pr = function(x) empirical_pr(x)$precision, gains = function(x) gains_table(x)$lift,
    summary = function(x) rank_summary(x)$conf.low, auc_test = function(x) auc_test(x)$p.value,
    band = function(x) roc_band(x)$conf.low, point = function(x) operating_point(x)$tpr,
    partial = function(x) partial_auc(x, c(0, 0.2), conf.level = 0.9)
  )
  table <- sample_table()
  is_right <- function(tally) {
    rank <- -seq_along(tally$score)
    by_pairs <- auc_by_pairs(c(rank, rank), rep(c(TRUE, FALSE), each = length(rank)),
                             weights = c(tally$positives, tally$negatives))
    all.equal(as.vector(empirical_auc(tally)), by_pairs)
  }
  shows <- list(print = print, table = as.data.frame)
  weighted <- rank_tally(y ~ age, table, weights = exp(size))
  merge <- function(x) empirical_auc(c(x, x))
  expect_no_faults(damage_faults(weighted, c(uses, merge = merge), shows, is_right))
  # A curve is not stored, and only its tally is checked.
  curve <- empirical_roc(y ~ age, table)
  on_curve <- function(use) function(tally) use(replace(curve, "tally", list(tally)))
  uses <- c(uses, confint = confint, w_test = function(x) w_test(x)$p.value)
  expect_no_faults(in_scratch_folder(damage_faults(
    curve$tally, lapply(uses, on_curve), lapply(c(shows, plot = plot), on_curve), is_right
  )))
})
