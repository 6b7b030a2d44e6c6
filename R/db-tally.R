#' Tally a score inside a database
#'
#' Counts each class at each score with a `GROUP BY`, so the rows stay where they are. The result is
#' a tally, which [empirical_auc()], [empirical_roc()], [ranker_strata()] and every other function
#' on tallies takes.
#'
#' @param con A DBI connection, or one from sparklyr.
#' @param table A string that names a table or view; a [DBI::Id()] for one in a schema; or
#'   [DBI::SQL()] around a query in parentheses.
#' @param score,label,weights,counts Each a string that names a column, or [DBI::SQL()] around an
#'   expression such as [as_sql()] gives. `score` may name several columns. For `weights` and
#'   `counts`, see [rocrank-arguments].
#' @param bins `NULL` for a row of the tally for each distinct score; or a whole number, the most
#'   rows. Use it when there are too many distinct scores for R's memory.
#' @param ... Must be empty.
#' @param positive,direction,na.rm As in [rocrank-arguments]. `NULL` and `NaN` are missing.
#' @param dialect `NULL` to go by the class of `con`, or a string as in [as_sql()].
#' @return A tally as from [rank_tally()], or for several scores a named list of them. With `bins`
#'   it also has `bounds`, the `lower` and `upper` limits of the AUC of the unbinned scores.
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
#' DBI::dbDisconnect(con)
#' @export
db_tally <- function(con, table, score, label, bins = NULL, ..., weights = NULL, counts = NULL,
                     positive = NULL, direction = "higher", na.rm = FALSE, dialect = NULL) {
  check_no_dots(...)
  source <- db_source(con, table, dialect, na.rm)
  if (!is.null(bins)) bins <- check_whole(bins, "bins", 2, 1e6)
  direction <- check_direction(direction)
  source$label <- db_values(source, db_column(label, "label", source$dialect))
  source <- with_db_masses(source, weights, counts)
  one <- function(score) {
    scored <- with_db_score(source, db_column(score, "score", source$dialect))
    groups <- if (is.null(bins) || is.logical(scored$example)) {
      exact_groups(scored)
    } else {
      binned_groups(scored, bins)
    }
    groups_tally(groups, positive, direction, scored$dropped, !is.null(bins))
  }
  if (missing(score) || !is.character(score) || is.object(score) || length(score) < 2) {
    return(one(score))
  }
  structure(sapply(score, one, simplify = FALSE), class = "rocrank_tallies")
}

# Adds the score, audits the rows, and finds the range of the finite scores if they are numbers.
with_db_score <- function(source, column) {
  dialect <- source$dialect
  source$example <- db_example(source, column)
  if (length(source$example) > 0) check_score(source$example, "score")
  source$score <- db_values(source, column, source$example)
  number <- sql_double(column, dialect)
  finite <- sql_case(paste0("ABS(", number, ") < 1e300"), number)
  also <- if (is_bare_number(source$example)) {
    c(low = paste0("MIN(", finite, ")"), high = paste0("MAX(", finite, ")"))
  }
  if (dialect$name == "sqlite") {
    also["text"] <- paste0("MAX(typeof(", column, ") IN ('text', 'blob'))")
  }
  source <- audit_rows(source, c(score = source$score, label = source$label), also)
  if (isTRUE(source[["text"]] > 0)) {
    abort("`score` has text among its numbers. Convert it, or make it NULL.")
  }
  if (is_plain_double(source$example) && isTRUE(max(-source$low, source$high) >= 2^53)) {
    check_unrounded(source, column)
  }
  source
}

# Some drivers give 64-bit integers as doubles.
check_unrounded <- function(source, column) {
  lost <- sprintf("COUNT(DISTINCT %s) - COUNT(DISTINCT %s)", column,
                  sql_double(column, source$dialect))
  if (as.double(db_query(source, "SELECT", lost, "AS lost FROM", source$from)[[1]]) > 0) {
    abort("`score` has values too close for a double to tell apart. Connect with ",
          "`bigint = \"integer64\"`, or subtract a constant in DBI::SQL().")
  }
}

exact_groups <- function(source) {
  groups <- db_query(source, grouped_sql(source, c(low = source$score, y = source$label)))
  groups$high <- groups$low
  groups
}

fine_cells <- 2^18

# Ranking every distinct score costs the engine a sort. Numbers are first gathered in cells of equal
# width, which is enough unless they crowd into a few of those.
binned_groups <- function(source, bins) {
  width <- (source[["high"]] - source[["low"]]) / fine_cells
  if (isTRUE(width > 1e-300)) {
    x <- sql_clamp(sql_double(source$score, source$dialect), source$low - width,
                   source$high + width, source$dialect)
    cell <- paste0("FLOOR((", x, " - ", sql_number(source$low, source$dialect), ") / ",
                   sql_number(width, source$dialect), ")")
    groups <- query_bins(source, cell, bins)
    rows <- ave(groups$n, groups$bin, FUN = sum)
    if (all(rows <= 3 * sum(groups$n) / bins | groups$low == groups$high)) return(groups)
  }
  query_bins(source, source$score, bins)
}

# A cell goes to the bin that holds its middle row. Each bin's `low` and `high` are of both classes.
query_bins <- function(source, cell, bins) {
  cells <- grouped_sql(source, c(cell = cell, y = source$label), c(x = source$score),
                       c(low = "MIN(x)", high = "MAX(x)"))
  middle <- "(SUM(n) OVER (ORDER BY cell) - SUM(n) OVER (PARTITION BY cell) / 2) / SUM(n) OVER ()"
  bin <- sql_case(paste("COUNT(*) OVER () <=", bins), "DENSE_RANK() OVER (ORDER BY cell)",
                  paste0("FLOOR(", middle, " * ", bins, ")"))
  sums <- c("n", if (!is.null(source$masses$weights)) c("w", "w2"))
  columns <- c(bin = sql_double("bin", source$dialect), y = "y",
               low = "MIN(MIN(low)) OVER (PARTITION BY bin)",
               high = "MAX(MAX(high)) OVER (PARTITION BY bin)",
               setNames(paste0("SUM(", sums, ")"), sums))
  db_query(source, sql_select(columns), "FROM (SELECT rocrank_cells.*,", bin, "AS bin",
           "FROM (", cells, ") AS rocrank_cells) AS rocrank_bins GROUP BY bin, y")
}

groups_tally <- function(groups, positive, direction, dropped, binned) {
  if (nrow(groups) == 0) abort("`table` has no rows to use. Both classes need at least one.")
  score <- if (direction == "higher") groups$low else groups$high
  input <- score_input(score, groups$y, counts = groups$n, positive = positive,
                       direction = direction)
  input$dropped <- dropped
  tally <- tally_rows(input, blocks = TRUE)
  by_score <- function(x) block_sums(as.double(x), tally$block)
  if (!is.null(groups[["w"]])) {
    by_class <- function(x) {
      list(by_score(x * is_positive(input)), by_score(x * !is_positive(input)))
    }
    tally$weighted <- setNames(c(by_class(groups$w2), by_class(groups$n)), weighted_parts)
    tally[c("positives", "negatives")] <- by_class(groups$w)
  }
  if (binned) {
    unknown <- (by_score(groups$low != groups$high) > 0) * tally$positives * tally$negatives
    doubt <- sum(unknown) / sum(tally$positives) / sum(tally$negatives) / 2
    tally$bounds <- pmin(pmax(tally_auc(tally) + c(lower = -doubt, upper = doubt), 0), 1)
    class(tally) <- c("rocrank_binned", class(tally))
  }
  tally$block <- NULL
  tally
}

#' @export
print.rocrank_binned <- function(x, ...) {
  NextMethod()
  cat(sprintf("Scores are binned. The exact AUC lies between %.6f and %.6f.\n",
              floor(1e6 * x$bounds[1]) / 1e6, ceiling(1e6 * x$bounds[2]) / 1e6))
  invisible(x)
}
