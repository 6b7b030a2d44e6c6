# One default boosted model of the credit data, scored in R and in each engine.
# Usage: tools/test-engines [spark] Rscript bench/study-engines.R

source("bench/common.R")
source("tests/testthat/helper-engines.R")

credit <- read.csv(shared_path("data", "credit_data.csv.gz"), na.strings = "")
set.seed(1)
fit <- ranker_boost(y ~ ., credit, rounds = 1000, leaves = 8)

report("A model of 1,000 trees in SQL", do.call(rbind, lapply(required_engines, function(engine) {
  con <- connect_engine(engine)
  put_table(con, credit)
  sql <- as_sql(fit, dialect = con)
  seconds <- system.time(score <- select_values(con, sql)[[1]])[[3]]
  stratum <- select_values(con, as_sql(fit, "stratum", con))[[1]]
  data.frame(engine = engine, rows = nrow(credit), `SQL, MB` = nchar(sql) / 1e6, seconds = seconds,
             `largest gap in score` = max(abs(score - predict(fit, credit))),
             `strata that differ` = sum(stratum != as.integer(predict(fit, credit, "stratum"))),
             check.names = FALSE)
})))
