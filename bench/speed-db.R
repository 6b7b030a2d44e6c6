# The AUC of up to 10^8 rows that stay in DuckDB, and what that costs R. The rows are made inside
# the engine. Usage: tools/in-conda engines Rscript bench/speed-db.R [MOST_ROWS]

source("bench/common.R")
most <- as.double(c(commandArgs(TRUE), 1e8)[1])
con <- DBI::dbConnect(duckdb::duckdb(config = list(threads = "2")))

# Uniform scores s with P(positive) = s, whose AUC is 5/6.
make_rows <- function(rows) {
  DBI::dbExecute(con, paste(
    "CREATE OR REPLACE TABLE scores AS SELECT s, CAST(s * 1000 AS INTEGER) AS points, u < s AS y",
    "FROM (SELECT random() AS s, random() AS u", sprintf("FROM range(%.0f))", rows)
  ))
}

measure <- function(rows, score, bins = NULL) {
  heap <- function(column) sum(gc(reset = column == "used")[, column] * c(56, 8)) / 2^20
  before <- heap("used")
  process <- peak_bytes(time <- system.time(tally <- db_tally(con, "scores", score, "y", bins)))
  data.frame(rows = format(rows, big.mark = ",", scientific = FALSE),
             tally = if (is.null(bins)) "exact, 1,001 scores" else "10,000 bins of distinct scores",
             seconds = time[[3]], `CPU seconds` = time[[1]] + time[[2]],
             `R heap, MB` = heap("max used") - before,
             `process, MB` = process / 2^20,
             AUC = sprintf("%.6f", empirical_auc(tally)),
             `width of bounds` = if (is.null(bins)) 0 else diff(tally$bounds)[[1]],
             check.names = FALSE)
}

invisible(make_rows(1e4))
invisible(measure(1e4, "s", 1e4)) # loads what the first call needs
report("db_tally() in DuckDB", do.call(rbind, lapply(10^(6:log10(most)), function(rows) {
  make_rows(rows)
  rbind(measure(rows, "points"), measure(rows, "s", 1e4))
})))
DBI::dbDisconnect(con, shutdown = TRUE)
