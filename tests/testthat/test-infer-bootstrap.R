auc_test <- function(...) at_any_level(rocrank::auc_test(...))

tally_replicates <- function(tally, count, key = draw_key(), measure = NULL, ...) {
  c(draw_replicates(list(tally), measure, count, key, ...))
}

test_that("rows are drawn within their class, with the right chances", {
  set.seed(1)
  for (rows in list(c(1, 1), c(3, 4), c(20, 500), c(4000, 300), c(3e11, 1e12))) {
    # With every negative between the two scores, the AUC is the share of positives on top.
    tally <- as_rank_tally(3:1, c(rows[1], 0, rows[2]), c(0, 5, 0))
    on_top <- round(sum(rows) * tally_replicates(tally, 20000))
    cuts <- unique(qbinom(1:19 / 20, sum(rows), rows[1] / sum(rows)))
    cuts <- cuts[cuts < sum(rows)]
    expected <- diff(c(0, pbinom(cuts, sum(rows), rows[1] / sum(rows)), 1))
    expect_gt(chisq.test(tabulate(findInterval(on_top, cuts, left.open = TRUE) + 1),
                         p = expected)$p.value, 0.001)
  }
})

test_that("replicates of the AUC are the whole areas of the replicates' tallies", {
  set.seed(5)
  for (rows in c(2, 3, 7, 40, 3000)) for (digits in c(0, 1, 9)) {
    label <- c(0, 1, rbinom(rows - 2, 1, 0.3))
    score <- round(rnorm(rows) + label, digits) / (runif(rows) < 0.9)
    tally <- rank_tally(replace(score, is.nan(score), 0), label, counts = 1 + rgeom(rows, 0.8)^4)
    key <- draw_key()
    expect_equal(tally_replicates(tally, 500, key, threads = 2),
                 tally_replicates(tally, 500, key, measure = list(range = c(0, 1))))
  }
})

test_that("the bootstrap's covariances are near DeLong's", {
  set.seed(2)
  data <- data.frame(binormal_sample(200, digits = 0), w = rexp(400), k = rpois(400, 1) + 1,
                     g = 1:2, nested = rep(1:100, each = 4), mixed = 1:100)
  data$score <- data$score + round(rnorm(100))[data$mixed]
  data$other <- data$score + rnorm(400)
  forms <- list(list(label ~ score), list(label ~ score + other), list(label ~ score, by = "g"))
  extras <- list(NULL, list(weights = "w", counts = "k"), list(cluster = "nested"),
                 list(cluster = "mixed", weights = "w"))
  for (form in forms) {
    for (extra in extras) {
      run <- function(...) do.call(auc_test, c(form, list(data = data, ...), extra))
      drawn <- run(interval = "bootstrap")
      wald <- run(interval = "wald")
      expect_equal(drawn$stderr / wald$stderr, 1, tolerance = 0.08)
      expect_lt(max(abs(drawn$conf.int - wald$conf.int)), 0.4 * wald$stderr)
    }
  }
})

test_that("one seed gives the same bits on any threads", {
  set.seed(3)
  data <- data.frame(binormal_sample(500, digits = 1), other = rnorm(1000), id = 1:250)
  for (form in list(label ~ score, label ~ score + other)) for (cluster in list(NULL, data$id)) {
    run <- function(threads) {
      set.seed(4)
      auc_test(form, data, cluster = cluster, phi = phi_local(0.5), interval = "bootstrap", B = 200,
               threads = threads)
    }
    expect_identical(run(2), run(1))
    expect_identical(on_portable_path(run(2)), run(1))
  }
})

test_that("a replicate that lacks a class is left out", {
  set.seed(5)
  test <- auc_test(c(5, 2, 1, 3, 4, 6, 0), c(1, 1, 0, 0, 0, 0, 0), cluster = c(1, 2, 1, 3:6),
                   interval = "bootstrap")
  expect_within(c(test$conf.int, test$p.value), 0, 1)
})

test_that("a weighted tally is drawn as rows that have its ties' sums of weights and of squares", {
  set.seed(6)
  tally <- rank_tally(rpois(300, 5), rep(0:1, 150), weights = rlnorm(300, 0, 1.5))
  design <- counted_design(tally)
  sums <- function(power) {
    ties <- length(tally$score)
    sum_by_code(design$counts * design$weights^power, design$place + ties * (design$class - 1),
                2 * ties)
  }
  expect_equal(sums(0), c(positive_rows(tally), negative_rows(tally)))
  expect_equal(sums(1), c(tally$positives, tally$negatives))
  expect_equal(sums(2), unlist(tally$weighted[1:2], use.names = FALSE))
})
