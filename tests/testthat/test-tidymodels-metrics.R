metric_rows <- function() {
  set.seed(1)
  rows <- data.frame(truth = factor(sample(c("no", "yes"), 90, TRUE)), site = 1:3, times = 1:5)
  transform(rows, prob = round(plogis(rnorm(90) + (truth == "no")), 1))
}

test_that("the metrics are W and the partial area of the event level", {
  rows <- metric_rows()
  for (level in 1:2) {
    event <- as.integer(rows$truth) == level
    event_level <- c("first", "second")[level]
    expect_equal(rank_w_vec(rows$truth, rows$prob, event_level = event_level),
                 mean(rank(rows$prob)[event]) / 91)
    area <- function(...) roc_partial_auc_vec(rows$truth, rows$prob, ..., event_level = event_level)
    curve <- empirical_roc(rows$prob, event)
    expect_equal(area(), partial_auc(curve, fpr = c(0, 0.1)))
    expect_equal(area(tpr = 0.8, standardize = TRUE),
                 partial_auc(curve, tpr = 0.8, standardize = TRUE))
    expect_equal(area(fpr = 1, case_weights = rows$times),
                 auc_by_pairs(rows$prob, event, weights = rows$times))
  }
})

test_that("missing values and a lone class give NA, as in yardstick", {
  rows <- metric_rows()
  gap <- replace(rows$prob, 1, NA)
  expect_identical(rank_w_vec(rows$truth, gap), rank_w_vec(rows$truth[-1], rows$prob[-1]))
  expect_identical(rank_w_vec(rows$truth, gap, na_rm = FALSE), NA_real_)
  expect_identical(rank_w_vec(rows$truth, rows$prob, na_rm = FALSE, case_weights = gap), NA_real_)
  expect_warning(lone <- roc_partial_auc_vec(factor("a", c("a", "b")), 0.5), "lacks one")
  expect_identical(lone, NA_real_)
  expect_refusal(rank_w_vec(iris$Species, iris$Sepal.Length), "two levels")
  expect_refusal(rank_w_vec(rows$truth, cbind(gap, 1 - gap)), "one column")
})

test_that("they work in a metric set, by group and with case weights", {
  skip_if_not_installed("yardstick")
  rows <- metric_rows()
  rows$w <- hardhat::frequency_weights(rows$times)
  top_w <- yardstick::metric_tweak("top_w", rank_w, phi = phi_push(4))
  whole <- yardstick::metric_tweak("whole", roc_partial_auc, fpr = 1)
  metrics <- yardstick::metric_set(yardstick::roc_auc, whole, top_w)
  found <- metrics(dplyr::group_by(rows, site), truth, prob, case_weights = w)
  found <- split(found$.estimate, found$.metric)
  expect_equal(found$whole, found$roc_auc)
  repeated <- rows[rep(1:90, rows$times), ]
  expect_equal(found$top_w, vapply(split(repeated, repeated$site), function(part) {
    empirical_w(part$prob, part$truth == "no", phi_push(4))
  }, 0, USE.NAMES = FALSE))
  expect_identical(class(rank_w), class(yardstick::new_prob_metric(identity, "maximize")))
})
