# On pure noise ranker_cv() must average 1/2, and on simulated rows with known probabilities
# predict(type = "prob") must hold. Usage: Rscript bench/study-cv.R [REPLICATES]

source("bench/common.R")
options(rocrank.threads = 1)
replicates <- as.integer(c(commandArgs(TRUE), 100)[1])
learners <- c("histogram", "tree", "linear", "boost")

noise_auc <- function(learner) {
  rows <- data.frame(matrix(rnorm(200 * 4), 200), kind = sample(letters, 200, replace = TRUE),
                     y = runif(200) < 0.3)
  ranker_cv(learner, y ~ ., rows)$auc
}

known_rows <- function(n) {
  x <- matrix(rnorm(n * 5), n)
  eta <- plogis(x[, 1] + x[, 2] * (x[, 3] > 0) + 0.5 * x[, 4]^2 - 2)
  list(x = x, eta = eta, y = runif(n) < eta)
}

# The mean gap between predicted and true probability over tenths of the prediction; the slope of
# the true log-odds on the predicted, which is below 1 for overconfidence; and the overall bias.
calibration <- function(learner) {
  old <- known_rows(2000)
  new <- known_rows(20000)
  prob <- predict(match.fun(paste0("ranker_", learner))(old$x, old$y), new$x, type = "prob")
  tenth <- ceiling(10 * rank(prob, ties.method = "first") / length(prob))
  line <- glm(new$eta ~ qlogis(prob), family = quasibinomial)
  c(gap = mean(abs(tapply(prob - new$eta, tenth, mean))), slope = coef(line)[[2]],
    bias = mean(prob - new$eta))
}

set.seed(1)
aucs <- sapply(learners, function(learner) replicate(replicates, noise_auc(learner)))
report("ranker_cv() on pure noise", data.frame(
  learner = learners, `mean AUC` = colMeans(aucs),
  `standard error` = apply(aucs, 2, sd) / sqrt(replicates),
  check.names = FALSE
))
means <- sapply(learners, function(learner) {
  rowMeans(replicate(ceiling(replicates / 5), calibration(learner)))
})
report("Probabilities on new rows", data.frame(learner = learners, t(round(means, 4))))
