w_by_ranks <- function(score, label, f, ties) {
  top <- length(score) + 1
  each <- switch(ties,
    average = ave(f(rank(score, ties.method = "first") / top), match(score, score)),
    midrank = f(rank(score) / top),
    max = f(rank(score, ties.method = "max") / top)
  )
  sum(each[label])
}

weighted_w_by_blocks <- function(score, label, f, weights) {
  weights <- weights * length(score) / sum(weights)
  each <- vapply(score, function(value) {
    tied <- score == value
    steps <- (seq_len(sum(tied)) - 0.5) * mean(weights[tied])
    mean(f((sum(weights[score < value]) + 0.5 + steps) / (length(score) + 1)))
  }, 0)
  weighted.mean(each[label], weights[label])
}

every_phi <- list(phi_mww(), phi_local(0.75), phi_push(3), phi_push(0.5), phi_normal(),
                  phi_savage(),
                  phi_median(), phi_custom(function(u) pmax(u - 0.4, 0) + (u > 0.7)))

test_that("W is the sum of phi over the positives' ranks", {
  for (case in awkward_samples(seed = 1, sizes = c(2, 3, 7, 99))) {
    for (ties in c("average", "midrank", "max")) {
      expect_equal(
        vapply(every_phi, function(phi) empirical_w(case$score, case$label, phi, ties, "sum"), 0),
        vapply(every_phi, function(phi) w_by_ranks(case$score, case$label, phi$f, ties), 0)
      )
    }
  }
})

test_that("the reference values of W are met", {
  asah <- shared_data("asah.csv.gz")
  by_ties <- function(phi) {
    vapply(c("average", "midrank", "max"), USE.NAMES = FALSE, FUN.VALUE = 0,
           function(ties) empirical_w(y ~ s100b, asah, phi, ties, "sum"))
  }
  expect_equal(by_ties(phi_mww()), c(26.4912280702, 26.4912280702, 26.8684210526),
               tolerance = 1e-11)
  expect_equal(by_ties(phi_local(0.8)), c(13.8464912281, 14.6447368421, 14.6666666667),
               tolerance = 1e-11)
  expect_equal(by_ties(phi_push(3)), c(16.8284219031, 16.8244726448, 17.0054044969),
               tolerance = 1e-11)
  expect_equal(empirical_w(y ~ s100b, asah, phi_push(3), weights = age), 0.406707963083,
               tolerance = 1e-11)
})

test_that("weights follow the block formula, at any scale", {
  for (case in awkward_samples(seed = 2, sizes = c(3, 39))) {
    weights <- rexp(length(case$score))
    each <- function(...) {
      vapply(every_phi, function(phi) empirical_w(case$score, case$label, phi, ...), 0)
    }
    expected <- vapply(every_phi, FUN.VALUE = 0, function(phi) {
      weighted_w_by_blocks(case$score, case$label, phi$f, weights)
    })
    expect_equal(each(weights = 10 * weights), expected)
    expect_equal(each(weights = rep(0.1, length(weights)), scale = "sum"), each(scale = "sum"))
  }
})

test_that("a huge tie is integrated to the sum of its ranks", {
  tally <- as_rank_tally(1:3, c(2e4, 3e5, 7), c(1e5, 1e5, 3e4))
  block <- rep(3:1, rev(tally$positives + tally$negatives))
  for (phi in every_phi) {
    exact <- tapply(phi$f(seq_along(block) / (length(block) + 1)), block, mean)
    expect_equal(tie_scores(tally, phi), as.vector(exact),
                 tolerance = if (phi$name == "custom") 1e-7 else 1e-11)
  }
  constant <- as_rank_tally(0, 1e14, 1e14)
  expect_equal(empirical_w(constant, phi = phi_savage()), 1)
  expect_equal(empirical_w(constant, phi = phi_local(0.8)), (1 - 0.8^2) / 2)
})

test_that("a phi must be one, and a custom one must rise", {
  expect_refusal(empirical_w(1:2, 0:1, phi = phi_push), "phi_push\\(3\\)")
  expect_refusal(phi_local(1), "u0")
  expect_refusal(phi_push(0), "above 0")
  expect_refusal(phi_custom(function(u) -u), "never fall")
  expect_refusal(phi_custom(function(u) 1), "one finite number for each")
  expect_refusal(phi_custom(function(u) stop("no")), "`f` failed: no")
})

test_that("each phi knows its slope and its jumps", {
  u <- c(0.1, 0.45, 0.6, 0.9)
  for (phi in every_phi) {
    expect_equal(phi$derivative(u), (phi$f(u + 1e-6) - phi$f(u - 1e-6)) / 2e-6, tolerance = 1e-6)
    expect_equal(phi_custom(phi$f)$jumps, phi$jumps)
  }
})
