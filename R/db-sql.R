#' Write a model as a SQL expression
#'
#' Gives one expression that computes, inside a database, what
#' [predict()][predict.rocrank_ranker] gives on the rows that the driver returns: cells and strata
#' exactly, and scores to within rounding. Missing values, `NaN` and unseen categories follow the
#' same rules. Names and categories are quoted for the engine.
#'
#' @param fit A model from any learner, or from [ranker_strata()].
#' @param type A string: `"score"`, `"prob"`, or `"stratum"` for the stratum's number or name. A
#'   scorecard also has `"points"`, with one `CASE` per column, `"column_points"` and `"reasons"`.
#' @param dialect A string that names the engine, or a DBI connection or pool. `"ansi"` is for other
#'   engines: it reads no dates or times, writes the largest number for infinity, and leaves it to
#'   the engine to convert and compare text. It is a syntax error in MySQL, MariaDB and Spark,
#'   which would misread its quoted names.
#' @param most A whole number: how many reasons.
#' @return A string, to follow `SELECT`; for `"reasons"` and `"column_points"`, one for each. It
#'   names the model's columns without a table.
#' @section Column types:
#' A category may be held as text, a number, a flag or a date, and a number as a flag. Text is
#' compared by its bytes, whatever the column's collation, and keeps the padding of `CHAR(n)`.
#' PostgreSQL's `timestamp` is read in the session's time zone. If a DuckDB connection has
#' `tz_out_convert = "force"`, give the connection as `dialect`. In SQLite, dates and times may be
#' numbers or ISO text. A 32-bit float is read as its shortest decimal. Categories that are not
#' ASCII need the package stringi, to match both of Unicode's spellings of an accented letter.
#' @section Formula terms:
#' Besides bare columns, these are translated, with unnamed arguments:
#'
#' * `I()`, `+`, `-`, `*`, `/`, and `^` with a positive constant power;
#' * `abs()`, `sqrt()`, `exp()`, `log()`, `log1p()`, `log10()`, `floor()` and `ceiling()`;
#' * `pmin()` and `pmax()` of two numbers, `ifelse()`, `replace()` and `as.numeric()`;
#' * comparisons of numbers, flags, dates and times; `==` and `!=` of text; `%in%` constants,
#'   `is.na()`, `!`, `&`, `|`;
#' * `factor()`, `as.factor()` and `ordered()` around a whole term, unless it is a time.
#'
#' Any other term that the model uses is an error, and so is a column of time differences. An
#' engine's `exp()`, `log()` and powers may differ from R's in the last bit. PostgreSQL raises an
#' error where arithmetic overflows.
#' @section Spark:
#' sparklyr's `dbGetQuery()` misreads a column name that holds a quote, a question mark or the start
#' of a comment, and is slow to read a long query. Send such a query with
#' `invoke(spark_session(con), "sql", query)`. sparklyr 1.9 also counts a time's milliseconds twice
#' when it brings rows to R. The SQL reads the time that is stored.
#' @section Size:
#' The expression grows with the model, by about 100 bytes per split. Above 0.5 MB, as for most
#' boosted models, there is a warning: use [db_predict()]. In PostgreSQL, run `SET jit = off` before
#' a long expression, since compiling it costs much time and memory.
#' @seealso [db_predict()] to score a table, and [db_tally()] to measure the scores where they are.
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
                   dialect = c("ansi", "sqlite", "duckdb", "postgres", "spark"), most = 4) {
  fit <- check_model(fit)
  type <- check_sql_type(type, fit)
  dialect <- sql_dialect(dialect)
  most <- check_whole(most, "most", 1, 100)
  # PostgreSQL reads a column through its text, which is too slow to do at every split.
  query <- if (dialect$name == "postgres" && inherits(cut_model(fit), "rocrank_boost")) {
    staged <- with_stages(dialect)
    sql_stages(c(rocrank_score = unname(prediction_sql(fit, type, staged, most))), staged)
  }
  sql <- if (is.null(query)) prediction_sql(fit, type, dialect, most) else paste0("(", query, ")")
  if (dialect$name == "ansi") sql[] <- sql_fill(standard_only, sql)
  bytes <- max(nchar(sql, "bytes"))
  if (bytes > most_sql_bytes) {
    warn("The expression has ", format(bytes / 1e6, digits = 2), " MB, which an engine may take ",
         "minutes to plan. db_predict() scores a table with a model of any size.")
  }
  if (type %in% c("reasons", "column_points")) sql else unname(sql)
}

most_sql_bytes <- 5e5

# MySQL, MariaDB and Spark would read each "name" as a string, and give every row one score. They
# lack one of these two standard types, and so stop here.
standard_only <- "CASE WHEN CAST(0 AS SMALLINT) = CAST(0 AS DOUBLE PRECISION) THEN %1$s END"

check_sql_type <- function(type, fit) {
  type <- check_choice(type, setdiff(prediction_types, "terms"), "type")
  if (type %in% c("points", "column_points", "reasons") && !is_scorecard(fit)) {
    abort("Only a scorecard has its ", type, " in SQL. Use ranker_scorecard(), or predict().")
  }
  if (type == "prob") check_has_probabilities(fit)
  if (type == "stratum") check_has_strata(fit)
  type
}

# The expressions of one type, named as the columns that they make.
prediction_sql <- function(fit, type, dialect, most) {
  if (type == "reasons") return(reasons_sql(cut_model(fit), dialect, most))
  if (type == "column_points") return(column_points_sql(cut_model(fit), dialect))
  named <- type == "stratum" && !is.null(fit$strata$labels)
  leaves <- function(scores) {
    values <- from_scores(fit, scores, type)
    if (named) return(sql_string(as.character(values), dialect))
    if (is.factor(values)) as.character(values) else sql_number(values, dialect)
  }
  sql <- if (type == "points") {
    points_sql(cut_model(fit), dialect)
  } else if (is_piecewise_constant(fit)) {
    steps_sql(fit, dialect, leaves)
  } else {
    switch(type,
      score = sql_staged(score_sql(fit, dialect), dialect),
      prob = sql_let(score_sql(fit, dialect),
                     function(x) calibration_sql(fit$calibration, x, dialect), dialect),
      stratum = cuts_sql(fit, fit$strata$cuts, leaves(c(fit$strata$cuts, -Inf)), dialect)
    )
  }
  if (named) return(c(stratum = paste0("(", sql, ")")))
  whole <- type %in% c("stratum", "points")
  setNames(if (whole) paste0("CAST(", sql, " AS INTEGER)") else sql_double(sql, dialect), type)
}

# A piecewise constant model, with `leaves(scores)` for its scores, so the engine rounds nothing.
steps_sql <- function(fit, dialect, leaves) UseMethod("steps_sql")

# The score of any other model.
score_sql <- function(fit, dialect) UseMethod("score_sql")

# `values` has one for each stratum of the score, from the top. A missing score gives NULL.
cuts_sql <- function(fit, cuts, values, dialect) {
  sql_let(score_sql(fit, dialect),
          function(x) sql_steps(x, c(-Inf, rev(cuts)), c("NULL", rev(values)), dialect), dialect)
}

calibration_sql <- function(calibration, x, dialect) {
  number <- function(x) sql_number(x, dialect)
  knots <- head(calibration$knots, -1)
  pieces <- paste0("(", number(head(calibration$logits, -1)), " + ",
                   number(calibration_slopes(calibration)), " * (", x, " - ", number(knots), "))")
  logit <- sql_steps(x, knots[-1], pieces, dialect)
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
  x <- sql_columns(fit$encoder, 1, dialect)[[1]]$value
  if (fit$rule$sign > 0) x else paste0("(- ", x, ")")
}
