#' Tally a score inside a database
#'
#' Counts each class at each score with a `GROUP BY`, so the rows stay where they are. The result is
#' a tally, which [empirical_auc()], [empirical_roc()], [ranker_strata()] and every other function
#' on tallies takes.
#'
#' @param con A DBI connection, a pool, or a connection from sparklyr. A `tbl()` of dbplyr may stand
#'   for both `con` and `table`.
#' @param table A string that names a table or view; [DBI::Id()], dbplyr's `in_schema()` or
#'   `I("schema.table")` for one in a schema; a `tbl()`; or [DBI::SQL()] or `sql()` around a
#'   query. It is scanned more than once, so a stream is refused.
#' @param score,label,weights,counts Each a string that names a column, or [DBI::SQL()] or `sql()`
#'   around an expression such as [as_sql()] gives. `score` may name several columns. For `weights`
#'   and `counts`, see [rocrank-arguments].
#' @param by `NULL`, or strings that name columns, or an expression as above: there is a tally for
#'   each combination of their values. A group may lack a class, and has bins of its own.
#' @param bins `NULL` to count each distinct score; or a whole number, to count in at most so many
#'   bins. Use it when there are too many distinct scores for R's memory.
#' @param ... Must be empty.
#' @param positive,direction,na.rm As in [rocrank-arguments]. `NULL` and `NaN` are missing.
#' @param dialect `NULL` to go by the class of `con`, or a string as in [as_sql()].
#' @return A tally as from [rank_tally()], or for several scores or groups a named list of them.
#'   With `bins` a tally also has `bounds`, the `lower` and `upper` limits of the AUC of the
#'   unbinned scores.
#' @section Bins:
#' Bins hold about equal numbers of rows, and equal scores stay together. A bin's score is its least
#' (its greatest for `direction = "lower"`), so each point of its ROC curve is a point of the exact
#' curve. Measures count pairs within a bin as ties; `bounds` counts them as all lost, or all won.
#' The AUC is thus within about `1 / bins` of the exact one, unless one class crowds into a few
#' bins. Bins of separate tallies do not match, so merge only exact tallies.
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' DBI::dbWriteTable(con, "quakes", quakes)
#' strong <- DBI::SQL("mag >= 5")
#' empirical_auc(db_tally(con, "quakes", "stations", strong))
#' db_tally(con, "quakes", "stations", strong, bins = 8)
#' rank_summary(db_tally(con, "quakes", "stations", strong, by = DBI::SQL("depth > 300")))
#' DBI::dbDisconnect(con)
#' @export
db_tally <- function(con, table, score, label, bins = NULL, ..., weights = NULL, counts = NULL,
                     positive = NULL, direction = "higher", na.rm = FALSE, dialect = NULL,
                     by = NULL) {
  if (!missing(con) && is_lazy_table(con)) return(call_with_connection(con))
  check_no_dots(...)
  source <- db_source(con, table, dialect, na.rm)
  if (!is.null(bins)) bins <- check_whole(bins, "bins", 2, 1e6)
  direction <- check_direction(direction)
  source$label <- db_values(source, db_column(label, "label", source$dialect))
  source <- with_db_groups(with_db_masses(source, weights, counts), by)
  one <- function(score) {
    scored <- with_db_score(source, db_column(score, "score", source$dialect))
    groups <- if (is.null(bins) || is.logical(scored$example)) {
      keys <- c(low = scored$score, y = scored$label, scored[["by"]])
      found <- db_query(scored, grouped_sql(scored, keys))
      replace(found, "high", found["low"])
    } else {
      binned_groups(scored, bins)
    }
    db_tallies(groups, scored, positive, direction, !is.null(bins))
  }
  if (missing(score) || !is.character(score) || is.object(score) || length(score) < 2) {
    return(one(score))
  }
  tallies <- sapply(score, one, simplify = FALSE)
  if (!is.null(by)) {
    names <- paste(rep(score, lengths(tallies)), unlist(lapply(tallies, names)), sep = ", ")
    tallies <- setNames(unlist(lapply(tallies, unclass), recursive = FALSE), names)
  }
  result_list(tallies, "rocrank_tallies")
}

with_db_groups <- function(source, by) {
  if (is.null(by)) {
    if (length(source$grouped) > 0) {
      message("The groups of `table` are not used. To tally each, name their columns in `by`.")
    }
    return(source)
  }
  if (!is.character(by) || length(by) == 0) {
    abort("`by` must be names of columns, not ", describe(by), ".")
  }
  columns <- vapply(seq_along(by), function(k) {
    db_values(source, db_column(by[k], "by", source$dialect))
  }, "")
  replace(source, "by", list(setNames(columns, paste0("by", seq_along(by)))))
}

# Adds the score, audits the rows, and finds the range of the finite scores if they are numbers.
with_db_score <- function(source, column) {
  dialect <- source$dialect
  source$example <- db_example(source, column)
  if (length(source$example) > 0) check_score(source$example, "score")
  source$score <- db_values(source, column, source$example, key = FALSE)
  number <- sql_reading(column, "number", dialect)
  finite <- sql_case(paste0("ABS(", number, ") < 1e300"), number)
  also <- if (is_bare_number(source$example)) {
    c(low = paste0("MIN(", finite, ")"), high = paste0("MAX(", finite, ")"))
  }
  if (dialect$name == "sqlite") {
    also["text"] <- paste0("MAX(typeof(", column, ") IN ('text', 'blob'))")
  }
  ungrouped <- paste(source[["by"]], "IS NULL", collapse = " OR ")
  needed <- c(score = source$score, label = source$label,
              by = if (!is.null(source[["by"]])) sql_case(ungrouped, "NULL", "1"))
  source <- audit_rows(source, needed, also)
  if (any(source$audit[["text"]] > 0, na.rm = TRUE)) {
    abort("`score` has text among its numbers. Convert it, or make it NULL.")
  }
  source$low <- min(Inf, source$audit[["low"]], na.rm = TRUE)
  source$high <- max(-Inf, source$audit[["high"]], na.rm = TRUE)
  if (is_plain_double(source$example) && max(-source$low, source$high) >= 2^53) {
    # Some drivers give 64-bit integers as doubles.
    distinct <- db_rows(source, paste0("COUNT(DISTINCT ", c(column, number), ")"))
    if (distinct[[1]] > distinct[[2]]) {
      abort("`score` has values too close for a double to tell apart. Connect with ",
            "`bigint = \"integer64\"`, or subtract a constant in DBI::SQL().")
    }
  }
  source
}

db_group_codes <- function(groups, source) {
  if (is.null(source[["by"]])) return(list(code = rep(1, nrow(groups))))
  group_codes(lapply(groups[names(source[["by"]])], plain_values), "by", sorted = TRUE)
}

# The positive class is found once, for all groups.
db_tallies <- function(groups, source, positive, direction, binned) {
  if (nrow(groups) == 0) abort("`table` has no rows to use. ", stream_remedy)
  score <- if (direction == "higher") groups$low else groups$high
  input <- score_input(score, groups$y, counts = groups$n, positive = positive,
                       direction = direction)
  if (is.null(source[["by"]])) return(groups_tally(input, groups, source$dropped, binned))
  by <- db_group_codes(groups, source)
  names <- as.character(by$values)
  audit <- source$audit[complete.cases(source$audit[names(source[["by"]])]), ]
  audited <- db_group_codes(audit, source)
  dropped <- audit$dropped[match(names, as.character(audited$values)[audited$code])]
  dropped[is.na(dropped)] <- 0
  if (sum(dropped) < source$dropped) {
    message("Dropped ", counted(source$dropped - sum(dropped), "row"), " that no tally counts: ",
            "the group is missing, or has no complete row.")
  }
  tallies <- Map(groups_tally, split_input(input, by$code), split(groups, by$code), dropped, binned)
  result_list(setNames(tallies, names), "rocrank_tallies")
}

groups_tally <- function(input, groups, dropped, binned) {
  input$dropped <- dropped
  tally <- tally_rows(input, placed = TRUE)
  by_score <- function(x) sum_by_code(x, tally$place)
  if (!is.null(groups[["w"]])) {
    check_weights(groups$w / groups$n, "weights", whole = FALSE)
    by_class <- function(x) {
      list(by_score(x * is_positive(input)), by_score(x * !is_positive(input)))
    }
    tally$weighted <- setNames(c(by_class(groups$w2), by_class(groups$n)), weighted_parts)
    tally[c("positives", "negatives")] <- by_class(groups$w)
  }
  if (binned) {
    unknown <- (by_score(groups$low != groups$high) > 0) * tally$positives * tally$negatives
    doubt <- sum(unknown) / sum(tally$positives) / sum(tally$negatives) / 2
    auc <- if (is.nan(doubt)) NA_real_ else tally_auc(tally)
    tally$bounds <- pmin(pmax(auc + c(lower = -doubt, upper = doubt), 0), 1)
    class(tally) <- c("rocrank_binned", class(tally))
  }
  without_rows(tally)
}

#' @export
print.rocrank_binned <- function(x, ...) {
  NextMethod()
  if (anyNA(x$bounds)) return(invisible(x))
  cat(sprintf("Scores are binned. The exact AUC lies between %.6f and %.6f.\n",
              floor(1e6 * x$bounds[1]) / 1e6, ceiling(1e6 * x$bounds[2]) / 1e6))
  invisible(x)
}
