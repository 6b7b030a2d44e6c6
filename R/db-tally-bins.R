# Bins of about equal numbers of rows, made inside the engine.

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
    if (nrow(groups) == 0) return(groups)
    group <- db_group_codes(groups, source)$code
    rows <- ave(groups$n, group * (bins + 1) + groups$bin, FUN = sum)
    even <- rows <= 3 * ave(groups$n, group, FUN = sum) / bins
    if (all(even | groups$low == groups$high)) return(groups)
  }
  query_bins(source, source$score, bins)
}

# A cell goes to the bin that holds its middle row. Each bin's `low` and `high` are of both classes.
query_bins <- function(source, cell, bins) {
  by <- names(source[["by"]])
  over <- function(part = NULL, order = NULL) {
    paste("OVER (", if (length(c(by, part)) > 0) "PARTITION BY", toString(c(by, part)), order, ")")
  }
  cells <- grouped_sql(source, c(cell = cell, y = source$label, source[["by"]]),
                       c(x = source$score), c(low = "MIN(x)", high = "MAX(x)"))
  rising <- over(order = "ORDER BY cell")
  middle <- paste("(SUM(n)", rising, "- SUM(n)", over("cell"), "/ 2) / SUM(n)", over())
  bin <- sql_case(paste("COUNT(*)", over(), "<=", bins), paste("DENSE_RANK()", rising),
                  paste0("FLOOR(", middle, " * ", bins, ")"))
  sums <- c("n", if (!is.null(source$masses$weights)) c("w", "w2"))
  columns <- c(bin = sql_double("bin", source$dialect), y = "y", setNames(nm = by),
               low = paste("MIN(MIN(low))", over("bin")),
               high = paste("MAX(MAX(high))", over("bin")),
               setNames(paste0("SUM(", sums, ")"), sums))
  db_query(source, sql_select(columns), "FROM (SELECT rocrank_cells.*,", bin, "AS bin",
           "FROM (", cells, ") AS rocrank_cells) AS rocrank_bins GROUP BY",
           toString(c("bin", "y", by)))
}
