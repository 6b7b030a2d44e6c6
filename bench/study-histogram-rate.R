# Does the histogram rule's AUC deficit fall at least at the rate of Clemencon and Vayatis (2009)?
# Their bound is of order sqrt(log(N)) N^(-theta / (1 + 2 theta)) for smoothness theta.
# Usage: Rscript bench/study-histogram-rate.R [repeats]

source("bench/common.R")

repeats <- as.integer(c(commandArgs(trailingOnly = TRUE), 20)[1])
sizes <- 4^(4:9)

# A Weierstrass sum is as rough as its exponent says at every point and every scale. Its frequencies
# are powers of 3, so that they do not line up with the grid.
rough <- function(x, theta) {
  heights <- 3^(-theta * (0:9))
  drop(cos(outer(x, 2 * pi * 3^(0:9)) + 1) %*% heights) / sum(heights)
}

# K cells miss eta by about K^-theta, so a smooth function of two predictors has theta = 1 / 2.
problems <- list(
  "smooth, 1 predictor" = list(theta = 1, width = 1, eta = function(x) 0.5 + 0.4 * sin(7 * x[, 1])),
  "rough, 1 predictor" = list(theta = 0.5, width = 1, eta = function(x) {
    0.5 + 0.45 * rough(x[, 1], 0.5)
  }),
  "smooth, 2 predictors" = list(theta = 0.5, width = 2, eta = function(x) {
    0.5 + 0.4 * sin(4 * x[, 1]) * cos(3 * x[, 2])
  })
)

fits <- list(
  "known smoothness" = function(x, y, theta) {
    ranker_histogram(x, y, smoothness = theta, grid = "unit", shrink = 0, threads = 1)
  },
  penalty = function(x, y, theta) {
    ranker_histogram(x, y, select = "penalty", grid = "unit", shrink = 0, threads = 1)
  },
  defaults = function(x, y, theta) ranker_histogram(x, y, threads = 1)
)

draw <- function(rows, problem) matrix(runif(rows * problem$width), rows)

# Mean deficits, with a row a fit and a column a size.
deficits <- function(problem) {
  new <- draw(5e4, problem)
  eta <- problem$eta(new)
  once <- function(rows) {
    x <- draw(rows, problem)
    y <- runif(rows) < problem$eta(x)
    vapply(fits, function(fit) {
      auc_deficit(predict(fit(x, y, problem$theta), new, threads = 1), eta)$deficit
    }, 0)
  }
  vapply(sizes, function(rows) rowMeans(replicate(repeats, once(rows))), double(length(fits)))
}

slope <- function(values) coef(lm(log(values) ~ log(sizes)))[[2]]

set.seed(1)
rows <- Map(function(name, problem) {
  deficit <- deficits(problem)
  power <- -problem$theta / (1 + 2 * problem$theta)
  bound <- slope(sqrt(log(sizes)) * sizes^power)
  slopes <- apply(deficit, 1, slope)
  data.frame(problem = name, level = names(fits), "deficit at 256" = signif(deficit[, 1], 2),
             "at 262,144" = signif(deficit[, length(sizes)], 2), slope = round(slopes, 2),
             "paper's power" = round(power, 2), "with its logarithm" = round(bound, 2),
             check.names = FALSE)
}, names(problems), problems)
report(paste("The AUC deficit against the rows, over", repeats, "samples"), do.call(rbind, rows))
