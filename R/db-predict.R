#' Score a table inside its database
#'
#' Gives what [predict()][predict.rocrank_ranker] gives on the table's rows, for a model of any
#' size. The engine reads each column once, and time grows in proportion to the rows.
#'
#' @inheritParams db_tally
#' @param fit A model whose terms [as_sql()] translates.
#' @param into `NULL` to bring the result into R; or the name of a new table to hold it, given as
#'   `table` is. A table that exists is never replaced.
#' @param type Strings, as in [as_sql()]: there is a column for each, or for each reason. To rename
#'   a column, name its type, as in `c(risk = "prob")`.
#' @param keep `NULL` for all the table's columns, or strings that name those to keep.
#' @param most A whole number: how many reasons.
#' @param force A flag: whether to score a table in which a column that the model uses is wholly
#'   empty or unseen.
#' @return A data frame of the kept columns and the predictions, in no fixed order of rows; or
#'   `into`, invisibly. A stratum is its number, or its name. A kept column whose whole numbers the
#'   driver would round, such as 19-digit ids, comes as text.
#' @section Checks:
#' Up to 1,000 rows come to R first. A column that `predict()` would refuse is an error, and so is
#' one that the engine reads otherwise than R does. One scan of all rows then counts the
#' categories that the model has not seen and a linear model's wild values, for the warnings that
#' `predict()` gives. In PostgreSQL, `jit` is off during the query.
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' DBI::dbWriteTable(con, "infert", infert)
#' fit <- ranker_boost(case ~ age + spontaneous + education, infert, rounds = 50)
#' head(db_predict(con, "infert", fit, type = c("score", "prob"), keep = "case"))
#'
#' db_predict(con, "infert", fit, into = "scored")
#' empirical_auc(db_tally(con, "scored", "score", "case"))
#' DBI::dbDisconnect(con)
#' @export
db_predict <- function(con, table, fit, into = NULL, ..., type = "score", keep = NULL, most = 4,
                       dialect = NULL, force = FALSE) {
  if (!missing(con) && is_lazy_table(con)) return(call_with_connection(con))
  check_no_dots(...)
  source <- with_first_row(db_source(con, table, dialect))
  fit <- check_model(fit)
  target <- if (!is.null(into)) new_table_sql(source, into)
  staged <- with_stages(source$dialect)
  most <- check_whole(most, "most", 1, 100)
  added <- added_sql(fit, type, staged, most)
  keep <- check_kept_columns(keep %||% names(source$first), names(source$first), names(added))
  long <- check_db_predictors(source, cut_model(fit), staged$stages$columns,
                              if (is.null(into)) keep, check_flag(force, "force"))
  kept <- if (is.null(into)) unrounded_sql(source, keep, long) else sql_name(keep, staged)
  names <- c(keep, names(added))
  aliases <- if (is.null(into)) paste0("c", seq_along(names)) else sql_name(names, staged)
  columns <- setNames(c(sql_staged(kept, staged, first = TRUE), added), aliases)
  query <- sql_stages(columns, staged, source$from)
  if (is.null(query)) {
    columns <- setNames(c(kept, added_sql(fit, type, source$dialect, most)), aliases)
    query <- paste(sql_select(columns), "FROM", source$from)
  }
  if (is.null(into)) {
    found <- setNames(db_query(source, query), names)
    # SQLite has no type for a column without values.
    found[names(added)] <- Map(as.vector, found[names(added)], attr(added, "modes"))
    return(found)
  }
  db_run(source, "CREATE TABLE", target, if (staged$name == "spark") "USING parquet", "AS", query,
         rows = FALSE)
  invisible(into)
}

added_sql <- function(fit, type, dialect, most) {
  if (!is.character(type) || length(type) == 0) check_sql_type(NA, fit)
  given <- names(type) %||% character(length(type))
  each <- Map(function(type, name) {
    sql <- prediction_sql(fit, check_sql_type(type, fit), dialect, most)
    if (nzchar(name)) setNames(sql, paste0(name, sub("^[a-z]+", "", names(sql)))) else sql
  }, type, given)
  modes <- c(score = "double", prob = "double", points = "double", column_points = "double",
             stratum = if (is.null(fit$strata$labels)) "integer" else "character",
             reasons = "character")
  structure(unlist(unname(each)), modes = rep(modes[type], lengths(each)))
}

# Most engines take names that differ only in letter case for one.
check_kept_columns <- function(keep, names, added) {
  if (!is.character(keep) || anyNA(keep)) {
    abort("`keep` must be names of columns, not ", describe(keep), ".")
  }
  if (!all(keep %in% names)) {
    abort("`keep` names ", listed(backticked(setdiff(keep, names))), ", which `table` lacks.")
  }
  twice <- added[tolower(added) %in% tolower(keep) | duplicated(tolower(added))]
  if (length(twice) > 0) {
    abort("The result would have two columns named `", twice[1], "`. Leave the table's out of ",
          "`keep`, or name the new one, as in type = c(new_score = \"score\").")
  }
  unique(keep)
}

# CREATE TABLE fails on a table that exists, but may hide behind a temporary one of that name.
new_table_sql <- function(source, into) {
  sql <- table_sql(into, "into", source$dialect)
  if (is_string(into) && !is.object(into) &&
        with_context(DBI::dbExistsTable(source$con, into), "The database refused the query")) {
    abort("The table `", into, "` exists already. Drop it first, or give `into` another name.")
  }
  sql
}
