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
  verdict <- function(kind, run, design = "5 + 5") {
    study_cell(study_method("trial", kind, run), design, 200)$verdict
  }
  expect_identical(verdict("p", function(d) runif(1)), "holds")
  expect_identical(verdict("p", function(d) runif(1) / 2), "silent")
  expect_identical(verdict("p", function(d) NA), "silent")
  expect_identical(verdict("p", function(d) {
    warn("Few rows.")
    0
  }), "warns")
  expect_identical(verdict("p", function(d) abort("Few rows.")), "refuses")
  expect_false(verdict("p", function(d) abort("Never."), "100 + 100") %in% sound_verdicts)
  expect_error(verdict("p", function(d) log(-1)), "NaN")
  expect_identical(verdict("interval", function(d) runif(1) < 0.88), "silent")
  expect_identical(verdict("interval", function(d) TRUE), "holds")
  expect_identical(verdict("interval", function(d) TRUE, "100 + 100"), "wide")
  expect_identical(verdict("held_out", function(d) rnorm(1, 0.5, 0.1)), "holds")
  expect_identical(verdict("held_out", function(d) rnorm(1, 0.44, 0.1)), "silent")
  expect_identical(verdict("power", function(d) runif(1) / c(8, 10)), "weak")
  expect_identical(verdict("power", function(d) runif(1) / c(10, 10)), "holds")
})
