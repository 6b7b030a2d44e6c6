# The learners' predict(type = "prob"), on simulated rows with known probabilities.
#
#   Rscript bench/study-probabilities.R [FITS]

source("bench/common.R")
options(rocrank.threads = 1)
fits <- as.integer(c(commandArgs(TRUE), 20)[1])
learners <- c("histogram", "tree", "linear", "boost")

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
means <- sapply(learners, function(learner) {
  rowMeans(replicate(fits, calibration(learner)))
})
report("Probabilities on new rows", data.frame(learner = learners, t(round(means, 4))))
