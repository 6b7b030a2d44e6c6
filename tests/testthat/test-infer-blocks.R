van_elteren_by_pairs <- function(score, label, block, weights = score^0, tie = 0.5) {
  each <- vapply(split(seq_along(score), block), function(rows) {
    own <- weights[rows]
    c(auc_by_pairs(score[rows], label[rows], tie, own),
      sum(own[label[rows]]) * sum(own[!label[rows]]) / mean(own) / (length(rows) + 1))
  }, c(0, 0))
  weighted.mean(each[1, ], each[2, ])
}

test_that("the AUC in blocks has van Elteren's weights", {
  for (case in awkward_samples(1, c(12, 30, 65))) {
    block <- sample(3, length(case$score), TRUE)
    weights <- rexp(length(block))
    label <- as.logical(case$label)
    if (is.nan(van_elteren_by_pairs(case$score, label, block))) next
    expect_equal(empirical_auc(case$score, label, block = block),
                 van_elteren_by_pairs(case$score, label, block))
    expect_equal(empirical_auc(case$score, label, "strict", block = block, weights = weights),
                 van_elteren_by_pairs(case$score, label, block, weights, 0))
  }
  expect_equal(auc_test(y ~ s100b, shared_data("asah.csv.gz"), block = gender)$estimate[[1]],
               0.741741507224)
})

test_that("one block is none, and blocks of one class add nothing", {
  run <- function(data, ...) test_numbers(auc_test(am ~ mpg + drat, data, ...))
  expect_equal(run(mtcars, block = rep(1, 32)), run(mtcars))
  expect_equal(run(mtcars, block = gear), run(mtcars[mtcars$gear == 4, ]), tolerance = 1e-3)
  expect_output(print(auc_test(am ~ mpg, mtcars, block = gear)), "3 blocks \\(2 of one class\\)")
})

test_that("matched pairs have the variance of a mean, and two scores about the sign test", {
  set.seed(2)
  scores <- matrix(rnorm(120), 60) + rep(1:0, each = 30)
  won <- scores[1:30, ] > scores[31:60, ]
  test <- auc_test(scores, rep(1:0, each = 30), block = rep(1:30, 2))
  expect_equal(unname(test$covariance), cov(won) / 30)
  expect_equal(test$p.value, saddlepoint_p(won[, 1] - won[, 2]), tolerance = 0.01)
})

test_that("equally large blocks have survival's standard error, but for Bessel's factor", {
  skip_if_not_installed("survival")
  set.seed(3)
  data <- data.frame(binormal_sample(100, digits = 1), centre = sample(rep(1:4, 50)))
  strata <- survival::strata
  theirs <- survival::concordance(as.double(label) ~ score + strata(centre), data)
  expect_equal(auc_test(label ~ score, data, block = centre)$stderr^2, c(theirs$var) * 100 / 99)
})

test_that("counts, groups and missing scores work in blocks", {
  data <- transform(infert, k = rep_len(1:2, 248), age = replace(age + parity * case, 1, NA))
  run <- function(data, ...) test_numbers(auc_test(case ~ induced, data, ...))
  for (block in c("stratum", "education")) {
    expect_equal(run(data, block = block, counts = k),
                 run(data[rep(1:248, data$k), ], block = block))
  }
  expect_equal(auc_test(case ~ induced, data, block = stratum, by = parity > 2)$estimate[[2]],
               empirical_auc(case ~ induced, data, block = stratum, subset = parity > 2))
  expect_equal(attr(empirical_auc(case ~ age + induced, data, block = stratum, na.rm = TRUE),
                    "dropped"), c(age = 1, induced = 0))
})

test_that("what blocks cannot do is refused", {
  expect_refusal(empirical_auc(am ~ mpg, mtcars, block = am), "No `block` has rows")
  expect_refusal(auc_test(am ~ mpg, mtcars, block = am), "No `block` has rows")
  expect_refusal(empirical_auc(rank_tally(am ~ mpg, mtcars), block = 1:32), "no rows")
  expect_refusal(auc_test(rank_tally(am ~ mpg, mtcars), block = 1:32), "no rows")
  expect_refusal(auc_test(case ~ age, infert, block = stratum, fpr = 0.2), "whole AUC")
  expect_refusal(auc_test(am ~ mpg, mtcars, block = vs, interval = "bootstrap"), "no bootstrap")
})

test_that("any measure of a curve has blocks, and the whole region gives the AUC in them", {
  set.seed(4)
  d <- data.frame(binormal_sample(150), other = rnorm(300), centre = sample(3, 300, TRUE, 1:3),
                  id = sample(60, 300, TRUE), w = rexp(300) + 1)
  run <- function(f, ...) f(label ~ score + other, d, weights = w, cluster = id, ...)
  expect_equal(run(auc_test, block = centre, fpr = 0:1)$pairs, run(auc_test, block = centre)$pairs,
               tolerance = 0.04)
  expect_equal(run(point_test, fpr = 0.3, block = rep(1, 300))$estimates$std.error,
               run(point_test, fpr = 0.3)$estimates$std.error, tolerance = 0.02)
  moved <- run(point_test, fpr = 0.3, block = centre)$estimates
  d$score <- d$score + 10 * d$centre
  expect_equal(run(point_test, fpr = 0.3, block = centre)$estimates, moved)
})

test_that("blocks that are also clusters vary between themselves, and small ones have no curves", {
  set.seed(5)
  d <- data.frame(binormal_sample(160), centre = 1:4, row = 1:320)
  run <- function(...) auc_test(label ~ score, d, fpr = 0.3, ...)
  own <- run(by = centre)$estimate
  expect_equal(run(block = centre, cluster = centre)$stderr, sd(own) / 2)
  expect_refusal(run(block = rep(1:40, 8), cluster = row), "too small")
  expect_warning(test <- run(block = centre, by = label & row %% 5 == 0), "one class only")
  expect_equal(is.na(unname(test$estimate)), c(FALSE, TRUE))
})

test_that("one block leaves a point's interval as it is, and rates at a threshold are pooled", {
  set.seed(6)
  d <- data.frame(binormal_sample(40), other = rnorm(80), pair = 1:40, centre = 1:2)
  run <- function(...) as.data.frame(point_test(label ~ score + other, d, ...))
  expect_equal(run(fpr = 0.2, block = rep(1, 80))[1:5], run(fpr = 0.2)[1:5], tolerance = 0.03)
  d$score <- d$score - 9 * (d$centre == 1)
  expect_equal(run(threshold = 0, rate = "all", block = centre), run(threshold = 0, rate = "all"))
  expect_equal(run(threshold = 0, block = pair), run(threshold = 0, cluster = pair))
})

test_that("the biases of many small centres do not carry an interval off the truth", {
  set.seed(7)
  centre <- rep(1:16, each = 24)
  label <- rep(0:1, 192)
  covered <- replicate(100, {
    score <- 1.5 * label + rnorm(384) + centre
    is_covered(pnorm(1.5 + qnorm(0.1)), point_test(score, label, 0.1, block = centre)$conf.int)
  })
  expect_gte(mean(covered), 0.93)
})
