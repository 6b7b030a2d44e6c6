# Does a top-heavy phi win at the top when the model is too small to be right everywhere?
#
#   Rscript bench/study-phi.R [REPLICATES]
#
# Eta is known, so a model's curve is computed on new rows with no noise from their labels.

source("bench/common.R")
options(rocrank.threads = 1)
replicates <- as.integer(c(commandArgs(TRUE), 20)[1])

# Three columns order the safe rows, and two others the risky ones. No sum of curves does both.
simulate <- function(rows) {
  x <- matrix(runif(rows * 6), rows, dimnames = list(NULL, paste0("x", 1:6)))
  risky <- plogis(25 * (x[, 1] - 0.7))
  logit <- risky * (4 * (x[, 2] + x[, 3] - 1) + 1) +
    (1 - risky) * (4 * (x[, 4] + x[, 5] + x[, 6] - 1.5) - 2.5)
  list(x = x, eta = plogis(logit), y = rbinom(rows, 1, plogis(logit)))
}

areas <- function(score, eta) {
  roc <- empirical_roc(c(score, score), rep(1:0, each = length(eta)), weights = c(eta, 1 - eta))
  c(auc = empirical_auc(roc), top_auc = partial_auc(roc, fpr = c(0, 0.1)) / 0.1)
}

models <- list(
  linear = function(data, phi) ranker_linear(data$x, data$y, phi),
  `50 stumps` = function(data, phi) {
    ranker_boost(data$x, data$y, phi, rounds = 50, leaves = 2, rate = 0.5)
  },
  `default boosting` = function(data, phi) ranker_boost(data$x, data$y, phi)
)
phis <- list(phi_mww(), phi_push(4), phi_local(0.9))

set.seed(1)
new <- simulate(2e4)
samples <- replicate(replicates, simulate(3000), simplify = FALSE)
rows <- lapply(names(models), function(model) {
  results <- lapply(phis, function(phi) {
    sapply(samples, function(data) areas(predict(models[[model]](data, phi), new$x), new$eta))
  })
  do.call(rbind, Map(function(phi, result) {
    gain <- result["top_auc", ] - results[[1]]["top_auc", ]
    data.frame(model, phi = phi$label, t(rowMeans(result)), top_gain = round(mean(gain), 4),
               standard_error = round(sd(gain) / sqrt(replicates), 4))
  }, phis, results))
})
best <- data.frame(model = "eta itself", phi = "", t(areas(new$eta, new$eta)), top_gain = NA,
                   standard_error = NA)
report(paste("Means over", replicates, "samples of 3,000 rows"),
       do.call(rbind, c(rows, list(best))))
