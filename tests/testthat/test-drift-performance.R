# A series of 12 periods of the reference and then `live` more, whose effects have the `spread`.
figure_series <- function(live, spread, lasting = 0) {
  count <- 12 + live
  effects <- as.double(filter(rnorm(count, 0, sqrt(1 - lasting^2)), lasting, "recursive",
                              init = rnorm(1)))
  at <- seq_len(count)
  data.frame(y = spread * effects + rnorm(count, 0, 0.03), v = 0.03^2, x = 0, value = 0, at,
             origin_v = 1e-4, era = "0 0", lost = FALSE, live = at > 12, given = at <= 12,
             first = at <= 12, scale = 1)
}

test_that("a shift is the posterior mean of plain generalised least squares", {
  set.seed(1)
  series <- figure_series(9, 0.1, 0.5)
  shifted <- series$at > 18
  grid <- expand.grid(spread = 0.05 * 2^seq(-5, 4, by = 0.25), lasting = c(0, 0.5, 0.9))
  fits <- mapply(function(spread, lasting) {
    alike <- lasting * 0.8^abs(outer(series$at, series$at, "-")) + diag(1 - lasting, 21)
    sd <- spread * ifelse(series$live, 1, 0.7)
    inverse <- solve(alike * (outer(sd, sd) + 0.03^2) + 0.4^2 +
                       2 * spread^2 * outer(series$live, series$live))
    precision <- sum(inverse[shifted, shifted])
    size <- sum(inverse[shifted, ] %*% series$y) / precision
    residual <- series$y - size * shifted
    c(size, sqrt(det(inverse) / precision) * exp(-sum(residual * inverse %*% residual) / 2) *
        dnorm(log(spread / 0.05), 0, 1.5))
  }, grid$spread, grid$lasting)
  expect_equal(level_shift(series, 3, 0.05)$size, weighted.mean(fits[1, ], fits[2, ]))
})

test_that("the search for a loss keeps its level, and finds one of four standard deviations", {
  set.seed(2)
  found <- function(spread, lasting, loss = 0) {
    mean(replicate(120, {
      series <- figure_series(10, spread, lasting)
      series$y <- series$y - loss * (series$at > 19)
      !is.na(lost_level(series, "auc", 0.01, 0.05))
    }))
  }
  expect_lte(max(found(0, 0), found(0.15, 0), found(0.15, 0.7)), 0.08)
  expect_gt(found(0.04, 0, loss = 0.2), 0.9)
})

test_that("a collapse right after a steady reference is found at once", {
  set.seed(3)
  found <- replicate(60, {
    series <- transform(figure_series(1, 0), y = rnorm(13, 0, 0.07), v = 0.07^2)
    series$y[13] <- -0.5
    !is.na(lost_level(series, "auc", 0.01, 0.005))
  })
  expect_gt(mean(found), 0.8)
})

test_that("a new model is not expected to share the last one's loss", {
  set.seed(4)
  series <- figure_series(9, 0)
  series$y <- c(head(series$y - 0.4 * series$live, -1), 0)
  series$era[21] <- "1 1"
  expect_lt(abs(level_shift(series, 1, 0.05, !series$live)$size), 0.1)
})

test_that("a rare event's absence is no more surprising than its binomial chance", {
  rows <- list(positive = logical(500), rate = rep(0.008, 500), weights = rep(1, 500))
  rate <- measured_figures(rows)[, "rate"]
  expect_gt(rate[["value"]] / sqrt(rate[["v"]]), qnorm(dbinom(0, 500, 0.008)) - 1)
})
