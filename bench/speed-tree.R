# The speed of the tree and the histogram rule: against rpart, and as the rows grow tenfold.
# Usage: Rscript bench/speed-tree.R [rows]

source("bench/common.R")

rows <- as.double(c(commandArgs(trailingOnly = TRUE), 1e6)[1])

# Ten of the 28 columns matter, through sums, a product and a hump.
simulate <- function(rows, seed = 1) {
  set.seed(seed)
  data <- as.data.frame(matrix(rnorm(rows * 28), rows))
  logit <- rowSums(data[1:6]) / 2 + data$V7 * data$V8 + cos(2 * data$V9) + (data$V10 > 1) - 1
  data$y <- as.integer(runif(rows) < plogis(logit))
  data
}

large <- simulate(rows)
small <- simulate(rows / 10)
new <- simulate(1e5, seed = 2)

learners <- list(
  "ranker_tree()" = function(data, threads = 1) ranker_tree(y ~ ., data, threads = threads),
  "ranker_tree(max_leaves = 8)" = function(data, threads = 1) {
    ranker_tree(y ~ ., data, max_leaves = 8, threads = threads)
  },
  "ranker_histogram()" = function(data, threads = 1) {
    ranker_histogram(y ~ ., data, threads = threads)
  }
)

# rpart at its quickest: no cross-validation, no surrogate or competing splits, and its default
# complexity, which stops at a few leaves. Our times include choosing the size on held-out rows.
quickest <- rpart::rpart.control(xval = 0, maxcompete = 0, maxsurrogate = 0)
rival_seconds <- system.time({
  rival <- rpart::rpart(y ~ ., large, method = "class", control = quickest)
})[["elapsed"]]

measure <- function(learn) {
  fit <- learn(large)
  seconds <- race(large = function() learn(large), small = function() learn(small),
                  threads = function() learn(large, threads = 2), turns = 2)
  data.frame(seconds = seconds[["large"]], "times rpart" = rival_seconds / seconds[["large"]],
             "on 2 threads" = seconds[["threads"]],
             "time for 10 times the rows" = seconds[["large"]] / seconds[["small"]],
             "AUC on new rows" = empirical_auc(predict(fit, new), new$y), check.names = FALSE)
}

report(paste("rpart on", format(rows, big.mark = ",", scientific = FALSE), "rows of 28 columns"),
       data.frame(seconds = rival_seconds, leaves = sum(rival$frame$var == "<leaf>"),
                  "AUC on new rows" = empirical_auc(predict(rival, new)[, 2], new$y),
                  check.names = FALSE))
report("The same rows, on one thread unless said",
       cbind(learner = names(learners), do.call(rbind, lapply(learners, measure))))
