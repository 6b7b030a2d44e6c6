# What up to 10^8 rows that stay in DuckDB cost R: their AUC, their drift report, or a period of
# a monitor. The rows are made inside the engine.
# Usage: tools/in-conda engines Rscript bench/speed-db.R [tally|drift|monitor] [MOST_ROWS]

source("bench/common.R")
arguments <- commandArgs(TRUE)
parts <- intersect(arguments, c("tally", "drift", "monitor"))
if (length(parts) == 0) parts <- c("tally", "drift", "monitor")
sizes <- 10^(6:log10(as.double(c(setdiff(arguments, parts), 1e8)[1])))
con <- DBI::dbConnect(duckdb::duckdb(config = list(threads = "2")))

cost_of <- function(rows, code) {
  heap <- function(column) sum(gc(reset = column == "used")[, column] * c(56, 8)) / 2^20
  before <- heap("used")
  process <- peak_bytes(time <- system.time(code))
  data.frame(rows = format(rows, big.mark = ",", scientific = FALSE), seconds = time[[3]],
             `CPU seconds` = time[[1]] + time[[2]], `R heap, MB` = heap("max used") - before,
             `process, MB` = process / 2^20, check.names = FALSE)
}

# Uniform scores s with P(positive) = s, whose AUC is 5/6.
tally_costs <- function(rows) {
  DBI::dbExecute(con, paste(
    "CREATE OR REPLACE TABLE scores AS SELECT s, CAST(s * 1000 AS INTEGER) AS points, u < s AS y",
    "FROM (SELECT random() AS s, random() AS u", sprintf("FROM range(%.0f))", rows)
  ))
  on.exit(DBI::dbExecute(con, "DROP TABLE scores"))
  measure <- function(words, score, bins = NULL) {
    cost <- cost_of(rows, tally <- db_tally(con, "scores", score, "y", bins))
    cbind(cost, tally = words, AUC = sprintf("%.6f", empirical_auc(tally)),
          `width of bounds` = if (is.null(bins)) 0 else diff(tally$bounds)[[1]])
  }
  rbind(measure("exact, 1,001 scores", "points"), measure("10,000 bins", "s", 1e4))
}

# A view of three columns, whose values are hashes of the row's number.
generated <- function(rows, first, shift) {
  uniform <- function(k) sprintf("(hash(range + %.0f) / 18446744073709551616.0)", k * 1e10 + first)
  dplyr::tbl(con, dbplyr::sql(paste(
    "SELECT", uniform(1), "+", shift, "AS amount, CAST(", uniform(2), "* 60 AS INTEGER) AS age,",
    "CASE WHEN", uniform(3), "< 0.3 THEN 'web' ELSE 'shop' END AS channel",
    sprintf("FROM range(%.0f)", rows)
  )))
}

drift_costs <- function(rows) {
  set.seed(1)
  cost <- cost_of(rows, found <- drift_report(generated(rows, 0, 0), generated(rows, rows, 0.02)))
  cbind(cost, `rows counted` = sum(found$bins$amount$current),
        `rows tested` = found$tables$compared[2], `top column` = found$columns$column[1])
}

monitor_costs <- function(rows) {
  cost <- cost_of(rows, {
    monitor <- update(drift_monitor(generated(rows, 0, 0)), generated(rows, rows, 0.02), 1)
  })
  cbind(cost, `monitor, MB` = length(serialize(monitor, NULL)) / 2^20,
        as.data.frame(monitor)[c("status", "column")])
}

costs <- list(tally = tally_costs, drift = drift_costs, monitor = monitor_costs)
titles <- c(tally = "db_tally() in DuckDB", drift = "drift_report() on two tables in DuckDB",
            monitor = "drift_monitor() and one update() in DuckDB")
for (part in parts) {
  costs[[part]](1e4) # loads what the first call needs
  report(titles[[part]], do.call(rbind, lapply(sizes, costs[[part]])))
}
DBI::dbDisconnect(con, shutdown = TRUE)
