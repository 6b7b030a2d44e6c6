# Prints results that one seed must fix on every machine, for tools/test-arm to compare.

library(rocrank)
set.seed(1)
# R's own normal draws, and its sums in long double, differ by machine in their last bits.
rows <- as.data.frame(matrix(round(runif(8000), 3), 2000))
rows$y <- runif(2000) < round(rows$V1 * rows$V2 + rows$V3 / 4, 2)

seeded <- function(name, value) {
  set.seed(2)
  writeLines(paste(name, sprintf("%.9f", value)))
}

for (learner in c("boost", "linear", "tree", "histogram", "scorecard")) {
  seeded(learner, predict(get(paste0("ranker_", learner))(y ~ ., rows), rows, type = "prob"))
}
seeded("bootstrap", auc_test(y ~ V1, rows, interval = "bootstrap")$conf.int)
seeded("homogeneity", homogeneity_test(rows[1:100, 1:4], rows[101:200, 1:4])$p.value)
