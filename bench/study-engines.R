# The default boosted model of the credit data, scored in R and by db_predict() in each engine.
# Usage: tools/test-engines [spark] Rscript bench/study-engines.R [COPIES_OF_THE_TABLE...]

source("bench/common.R")
source("tests/testthat/helper-engines.R")

copies <- as.integer(commandArgs(TRUE))
if (length(copies) == 0) copies <- c(1, 10, 20)
credit <- read.csv(shared_path("data", "credit_data.csv.gz"), na.strings = "")
set.seed(1)
fit <- ranker_boost(y ~ ., credit[sample(nrow(credit), 3000), ])
wanted <- data.frame(score = predict(fit, credit), stratum = predict(fit, credit, "stratum"))

score_copies <- function(times, con, engine) {
  rows <- rep(seq_len(nrow(credit)), times)
  table <- put_table(con, credit[rows, ])
  time <- system.time(found <- db_predict(con, table, fit, type = names(wanted), keep = "id"))
  rows <- rows[found$id]
  data.frame(engine = engine, rows = nrow(found), seconds = time[[3]],
             `CPU seconds in R's process` = time[[1]] + time[[2]],
             `largest gap in score` = max(abs(found$score - wanted$score[rows])),
             `strata that differ` = sum(found$stratum != as.integer(wanted$stratum)[rows]),
             check.names = FALSE)
}

title <- sprintf("db_predict(): %d trees, %d splits", length(fit$rule$sizes), sum(fit$rule$sizes))
report(title, do.call(rbind, lapply(required_engines, function(engine) {
  do.call(rbind, lapply(copies, score_copies, engine_connection(engine), engine))
})))
