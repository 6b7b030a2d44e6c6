# The tools that judge the methods must themselves be right, and able to fail.

test_that("the designs have the truth that they state", {
  set.seed(1)
  for (settings in list(list(), list(ties = TRUE), list(auc = 0.6, gain = 0.3),
                        list(cluster = dealt_to(1e4)), list(censored = 0.7),
                        list(censored = 0.2, ties = TRUE))) {
    design <- do.call(study_design, c(3e4, settings))
    d <- draw_sample(design)
    truth <- design_truth(design)
    found <- c(auc_by_ranks(d$score, d$label), auc_by_ranks(d$x[[1]], d$label),
               auc_by_ranks(d$x[[2]], d$label), mean(d$score[d$label] >= 1),
               mean(d$score[!d$label] >= 1), truth$roc(truth$fpr(1)))
    wanted <- c(truth$auc, truth$auc, 0.5, truth$tpr(1), truth$fpr(1), truth$tpr(1))
    expect_lt(max(abs(found - wanted)), 0.012)
    if (is.null(design$censored)) {
      expect_lt(abs(mean((d$label - d$prob)[d$score >= 1])), 0.01)
    } else {
      expect_lt(abs(mean(d$status == 0) - design$censored), 0.01)
    }
    if (!is.null(truth$concordance)) {
      other <- sample(length(d$time))
      first <- d$status == 1 & d$time < d$time[other]
      expect_lt(abs(mean((d$score > d$score[other])[first]) - truth$concordance()), 0.015)
      expect_equal(truth$concordance(censoring = "uno"),
                   0.5 + asin(risk_correlation(0.75)) / pi, tolerance = 1e-3)
    }
  }
})

test_that("the study tells sound methods from faulty ones", {
  cell <- function(kind, run, design = "5 + 5", ...) {
    study_cell(study_method("trial", kind, run, ...), design, 200)
  }
  verdict <- function(...) cell(...)$verdict
  warning_of <- function(d) {
    warn("Few rows.")
    0
  }
  expect_identical(verdict("p", function(d) runif(1), "10 + 10"), "holds")
  expect_identical(verdict("p", function(d) runif(1) / 3), "invalid")
  expect_identical(verdict("p", function(d) 1, "10 + 10"), "cautious")
  expect_identical(verdict("p", function(d) NA), "declines")
  expect_identical(verdict("p", warning_of), "invalid")
  expect_identical(verdict("p", warning_of, on_request = TRUE), "warns")
  expect_error(verdict("p", function(d) log(-1)), "NaN")
  expect_identical(verdict("interval", function(d) runif(1) < 0.85), "invalid")
  expect_identical(verdict("interval", function(d) TRUE), "holds")
  expect_identical(verdict("interval", function(d) TRUE, "100 + 100"), "cautious")
  expect_identical(verdict("held_out", function(d) rnorm(1, 0.5, 0.1)), "holds")
  expect_identical(verdict("held_out", function(d) rnorm(1, 0.44, 0.1)), "invalid")
  expect_identical(verdict("power", function(d) runif(1) / c(6, 10)), "weak")
  expect_identical(verdict("power", function(d) runif(1) / c(10, 10)), "holds")

  refusal <- cell("p", function(d) abort("Few rows."))
  pins <- refusal[c("method", "design", "verdict")]
  expect_false(as_pinned(refusal))
  expect_true(as_pinned(refusal, pins))
  expect_false(as_pinned(replace(refusal, "verdict", "invalid"),
                         replace(pins, "verdict", "invalid")))
})
