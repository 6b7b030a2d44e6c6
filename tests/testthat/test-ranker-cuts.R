best_auc_by_search <- function(tally, k, min_share) {
  size <- length(tally$score)
  mass <- tally$positives + tally$negatives
  auc_of <- function(ends) {
    run <- findInterval(seq_len(size), ends, left.open = TRUE)
    if (min(rowsum(mass, run)) < min_share * sum(mass) * (1 - 1e-12)) return(0)
    positives <- rowsum(tally$positives, run)
    sum(rowsum(tally$negatives,
               run) * (cumsum(positives) - positives / 2)) / sum(positives) / sum(tally$negatives)
  }
  max(0.5, unlist(lapply(seq_len(min(k, size) - 1), function(cuts) combn(size - 1, cuts, auc_of))))
}

# The plain dynamic programme over every pair of points of the curve.
best_auc_by_pairs <- function(tally, k, min_share) {
  x <- c(0, cumsum(tally$negatives))
  y <- c(0, cumsum(tally$positives))
  area <- outer(x, x, function(a, b) b - a) * outer(y, y, "+") / 2
  area[outer(x + y, x + y, function(a, b) b - a) < max(min_share * max(x + y) * (1 - 1e-12),
                                                       1e-9)] <- -Inf
  best <- area[1, ]
  for (j in seq_len(k - 1)) best <- pmax(best, apply(best + area, 2, max))
  best[length(x)] / max(x) / max(y)
}

test_that("no choice of cuts has a higher AUC", {
  set.seed(1)
  for (case in 1:60) {
    score <- c(1, 2, sample(10, 40, replace = TRUE))
    label <- c(TRUE, FALSE, runif(40) < plogis(runif(1, -0.2, 1) * (score[-(1:2)] - 5)))
    tally <- rank_tally(score, label, weights = if (case %% 2 == 0) rexp(42))
    k <- sample(5, 1)
    min_share <- sample(c(0, 0.05, 0.15, 0.3, 1), 1)
    strata <- cut_strata(tally, FALSE, k, "auc", min_share)
    expect_equal(tally_auc(strata$tally), best_auc_by_search(tally, k, min_share))
  }
})

test_that("the search over blocks finds what the plain programme finds", {
  set.seed(2)
  for (slope in c(0, 0.3, 2, 30)) for (min_share in c(0, 0.02, 0.09)) {
    score <- rnorm(400)
    tally <- rank_tally(score, runif(400) < plogis(slope * score),
                        weights = if (slope == 2) rexp(400))
    strata <- cut_strata(tally, FALSE, 9, "auc", min_share)
    expect_equal(tally_auc(strata$tally), best_auc_by_pairs(tally, 9, min_share))
    expect_identical(strata$shortfall, 0)
  }
})

test_that("every kind of cut gives rising rates, enough rows, and cuts that sort the rows", {
  for (case in awkward_samples(seed = 3, sizes = c(2, 7, 65))) for (cut in c("auc", "quantile",
                                                                             "negatives")) {
    strata <- cut_strata(rank_tally(case$score, case$label), FALSE, 4, cut, 0.1)
    rows <- strata$tally$positives + strata$tally$negatives
    expect_true(all(diff(strata_rates(strata$tally)) < 0, rows >= 0.1 * sum(rows),
                    length(rows) <= 4))
    expect_equal(tabulate(stratum_of(case$score, strata$cuts)), rows)
  }
})

test_that("a cut has few digits and lies in its gap", {
  expect_identical(round_cuts(c(50, 0.1234, -Inf, 1, 0.3), c(51, 0.1379, 2.5, Inf, 0.1 + 0.2)),
                   c(51, 0.13, 2, Inf, 0.1 + 0.2))
})

test_that("C refuses requests that make no sense", {
  tally <- rank_tally(1:4, c(0, 1, 0, 1))
  expect_refusal(best_cuts(tally, 0, 0))
  expect_refusal(.Call(C_best_chain, list(x = 1, y = 1, reach = -1L, k = 1)))
  expect_refusal(run_sums(c(1, 2), 3))
})

test_that("joining a smooth curve's points bounds the search, and loses next to no AUC", {
  set.seed(1)
  score <- rnorm(4000)
  fit <- ranker_linear(data.frame(score), runif(4000) < plogis(2 * score - 2))
  tally <- rank_tally(predict(fit, data.frame(score)), runif(4000) < 0.5)
  best_auc <- function(steps) {
    guide <- expected_tally(tally, fit$calibration, steps)
    expect_lte(length(guide$ends), 3 * steps)
    ends <- best_cuts(guide, 5L, 0.02)$ends
    tally_auc(lapply(guide[c("positives", "negatives")], run_sums, ends))
  }
  expect_equal(best_auc(500), best_auc(4000), tolerance = 1e-5)
})

test_that("a search that stops early keeps the limit, and bounds what it missed", {
  set.seed(3)
  score <- rnorm(400)
  tally <- rank_tally(score, rlogis(400) < score)
  found <- best_cuts(tally, 9, 0.1, most_steps = 0)
  strata <- merge_runs(tally, found$ends)
  expect_gte(min(strata$positives + strata$negatives), 40)
  expect_within(best_auc_by_pairs(tally, 9, 0.1) - tally_auc(strata), 1e-9, found$shortfall)
})
