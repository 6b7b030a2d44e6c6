#' Write a model as a SQL expression
#'
#' Gives one expression that computes, inside a database, what
#' [predict()][predict.rocrank_ranker] gives in R: cells and strata exactly, and scores to within
#' rounding. Missing values, `NaN` and unseen categories follow the same rules. Names and
#' categories are quoted for the engine.
#'
#' @param fit A model from any learner, or from [ranker_strata()].
#' @param type A string: `"score"`, `"prob"`, or `"stratum"` for the stratum's number.
#' @param dialect A string that names the engine, or a DBI connection to it. `"ansi"` is for other
#'   engines: it reads no dates or times, and writes the largest number for infinity.
#' @return A string, to follow `SELECT`. It names the model's columns without a table.
#' @section Formula terms:
#' Besides bare columns, these are translated, with unnamed arguments:
#'
#' * `I()`, `+`, `-`, `*`, `/`, and `^` with a positive constant power;
#' * `abs()`, `sqrt()`, `exp()`, `log()`, `log1p()`, `log10()`, `floor()` and `ceiling()`;
#' * `pmin()` and `pmax()` of two numbers, and `ifelse()` with numeric results;
#' * comparisons of numbers, `==` and `!=` with a string, `%in%` constants, `is.na()`, `!`, `&`,
#'   `|`;
#' * `factor()`, `as.factor()` and `ordered()` around a whole term.
#'
#' Any other term that the model uses is an error, and so is a column of time differences. An
#' engine's `exp()`, `log()` and powers may differ from R's in the last bit. PostgreSQL raises an
#' error where arithmetic overflows.
#' @section Spark:
#' sparklyr's `dbGetQuery()` misreads a column name that holds a quote, a question mark or the start
#' of a comment, and is slow to read a long query. Send such a query with
#' `invoke(spark_session(con), "sql", query)`.
#' @section Size:
#' The expression grows with the model, by about 100 bytes a split, but hardly in depth. Engines
#' take from seconds to a minute to plan a thousand trees, so give [ranker_boost()] few `rounds`
#' for a model that will run in SQL. In PostgreSQL, run `SET jit = off` first: compiling so
#' long an expression costs much time and memory.
#' @seealso [db_tally()] to measure the scores where they are.
#' @examples
#' fit <- ranker_histogram(am ~ wt, mtcars, breaks = c(2.5, 3.5))
#' cat(as_sql(fit, type = "stratum", dialect = "sqlite"))
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' DBI::dbWriteTable(con, "cars", head(mtcars))
#' DBI::dbGetQuery(con, paste("SELECT wt,", as_sql(fit, "prob", con), "AS prob FROM cars"))
#' DBI::dbDisconnect(con)
#' @export
as_sql <- function(fit, type = "score",
                   dialect = c("ansi", "sqlite", "duckdb", "postgres", "spark")) {
  fit <- check_model(fit)
  type <- check_prediction_type(type)
  dialect <- sql_dialect(dialect)
  sql <- if (is_piecewise_constant(fit)) {
    steps_sql(fit, dialect, function(scores) sql_constants(from_scores(fit, scores, type), dialect))
  } else {
    switch(type,
      score = score_sql(fit, dialect),
      prob = sql_let(score_sql(fit, dialect),
                     function(x) calibration_sql(fit$calibration, x, dialect), dialect),
      stratum = cuts_sql(fit, fit$strata$cuts, paste(rev(seq_len(length(fit$strata$cuts) + 1))),
                         dialect)
    )
  }
  if (type == "stratum") paste0("CAST(", sql, " AS INTEGER)") else sql_double(sql, dialect)
}

sql_constants <- function(x, dialect) if (is.factor(x)) as.character(x) else sql_number(x, dialect)

# A stepped model, with `leaves(scores)` in place of its scores, so that the engine rounds nothing.
steps_sql <- function(fit, dialect, leaves) UseMethod("steps_sql")

# The score of any other model.
score_sql <- function(fit, dialect) UseMethod("score_sql")

# The columns numbered `used`, in a list with a place for each. An unused term need not translate.
sql_columns <- function(encoder, used, dialect) {
  used <- unique(used)
  replace(vector("list", length(encoder$names)), used,
          lapply(used, sql_column, encoder = encoder, dialect = dialect))
}

# `values` has one for each stratum of the score, from the top. A missing score gives NULL.
cuts_sql <- function(fit, cuts, values, dialect) {
  sql_let(score_sql(fit, dialect),
          function(x) sql_case(sql_at_least(x, c(cuts, -Inf), dialect), values), dialect)
}

calibration_sql <- function(calibration, x, dialect) {
  number <- function(x) sql_number(x, dialect)
  knots <- calibration$knots
  pieces <- paste0(number(head(calibration$logits, -1)), " + ",
                   number(calibration_slopes(calibration)),
                   " * (", x, " - ", number(head(knots, -1)), ")")
  logit <- paste0("(", sql_case(paste(x, "<", number(knots[-c(1, length(knots))]), recycle0 = TRUE),
                                head(pieces, -1), pieces[length(pieces)]), ")")
  paste0("1 / (1 + EXP(- ", sql_clamp(logit, -logit_limit, logit_limit, dialect), "))")
}

sql_clamp <- function(x, lower, upper, dialect) {
  limits <- sql_number(c(lower, upper), dialect)
  sql_case(paste(x, c("<", ">"), limits), limits, x)
}

#' @export
steps_sql.rocrank_strata <- function(fit, dialect, leaves) {
  rule <- fit$rule
  values <- leaves(rule$rates)
  if (!is_piecewise_constant(rule$model)) return(cuts_sql(rule$model, rule$cuts, values, dialect))
  steps_sql(rule$model, dialect, function(scores) values[stratum_of(scores, rule$cuts)])
}

#' @export
score_sql.rocrank_score <- function(fit, dialect) {
  x <- sql_column(fit$encoder, 1, dialect)$value
  if (fit$rule$sign > 0) x else paste0("(- ", x, ")")
}
