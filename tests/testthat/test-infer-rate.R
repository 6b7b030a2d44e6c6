test_that("a rate's interval is Wilson's, a quarter of an event further out", {
  wilson <- function(events) prop.test(events, 40, conf.level = 0.9, correct = FALSE)$conf.int
  expect_equal(unname(unlist(rate_interval(0.3, 40, 0.9))), c(wilson(11.75)[1], wilson(12.25)[2]))
  edges <- rate_interval(c(0, 1, NaN), c(10, 10, 0))
  expect_equal(c(edges$conf.low[c(1, 3)], edges$conf.high[2:3]), c(0, NA, 1, NA))
})

test_that("its exact coverage stays near the level", {
  for (size in c(25, 26, 40, 100, 333)) {
    limits <- rate_interval(0:size / size, size)
    coverage <- vapply(5:95 / 100, function(rate) {
      sum(dbinom(0:size, size, rate)[limits$conf.low <= rate & rate <= limits$conf.high])
    }, 0)
    expect_gt(min(coverage), 0.935)
    if (size >= 100) expect_lt(max(coverage), 0.975)
  }
})

test_that("the effective size gives the linearised variance", {
  set.seed(7)
  event <- runif(1e4) < 0.2
  weight <- runif(1e4) * ifelse(event, 5, 1)
  part <- function(rows) list(weight = sum(weight[rows]), squares = sum(weight[rows]^2))
  rate <- weighted.mean(event, weight)
  expect_equal(rate_size(part(event), part(!event)),
               rate * (1 - rate) * sum(weight)^2 / sum(weight^2 * (event - rate)^2),
               tolerance = 1e-3)
  expect_equal(rate_size(list(weight = 0:1, squares = 0:1),
                         list(weight = c(0, 9), squares = c(0, 9))),
               c(0, 10))
})

test_that("the interval for a ratio of rates covers, with empty cells too", {
  counts <- expand.grid(a = 0:30, b = 0:40)
  rate <- function(events, size) {
    rate_among(list(weight = events, squares = events),
               list(weight = size - events, squares = size - events), 0.95)
  }
  ratio <- rate_ratio(rate(counts$a, 30), rate(counts$b, 40))
  for (truth in list(c(0.8, 0.05), c(0.5, 0.5), c(0.1, 0.7))) {
    covered <- ratio$conf.low <= truth[1] / truth[2] & truth[1] / truth[2] <= ratio$conf.high
    coverage <- sum(covered * dbinom(counts$a, 30, truth[1]) * dbinom(counts$b, 40, truth[2]))
    expect_lt(abs(coverage - 0.96), 0.02)
  }
})
