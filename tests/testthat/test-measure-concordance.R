test_that("the concordance is the share of comparable pairs that are in order", {
  for (case in awkward_samples(seed = 1)) {
    size <- length(case$score)
    time <- c(0, sample(c(1:(size %/% 2), Inf), size - 1, replace = TRUE))
    event <- replace(case$label, 1, TRUE)
    w <- rlnorm(size, 0, 3)
    block <- c(1, 1, sample(3, size - 2, replace = TRUE))
    horizon <- min(9, max(time))
    found <- function(...) empirical_concordance(case$score, new_surv(time, event), ...)
    expect_equal(
      c(found(), found(weights = w, block = block),
        1 - found(direction = "lower", horizon = horizon),
        suppressWarnings(found(censoring = "uno"), classes = "rocrank_warning"),
        empirical_concordance(case$score, -time),
        empirical_concordance(case$score, case$label)),
      c(concordance_by_pairs(case$score, time, event),
        concordance_by_pairs(case$score, time, event, w = w, block = block),
        concordance_by_pairs(case$score, time, event, horizon = horizon),
        concordance_by_pairs(case$score, time, event, uno = TRUE),
        concordance_by_pairs(case$score, time, time == time), auc_by_pairs(case$score, case$label))
    )
  }
})

test_that("a row with an event of another cause outlives every event", {
  d <- tied_times(90, 2)
  for (censoring in c("harrell", "uno")) {
    expect_equal(
      empirical_concordance(d$x, new_surv(d$time, d$cause), 1.5, censoring, positive = "death",
                            weights = d$w),
      concordance_by_pairs(d$x, d$time, d$cause == "death", d$event, d$w, 1.5, censoring == "uno")
    )
  }
})

test_that("many rows give the same bits on any path and threads, and the AUC for two outcomes", {
  d <- tied_times(7e4, 3, digits = 3)
  found <- function(...) {
    c(empirical_concordance(d$z, new_surv(d$time, d$event), ...),
      empirical_concordance(d$z, new_surv(d$time, d$event), weights = d$w, ...))
  }
  expect_identical(on_portable_path(found(threads = 1)), found(threads = 2))
  expect_equal(empirical_concordance(event ~ z, d), empirical_auc(event ~ z, d), tolerance = 1e-14)
})

test_that("outcomes of every ordered type are read, and others refused", {
  x <- c(1, 3, 2, 4)
  for (outcome in list(1:4, ordered(1:4), .Date(1:4), as.POSIXlt(.POSIXct(1:4)))) {
    expect_equal(empirical_concordance(x, outcome), 5 / 6)
  }
  expect_equal(empirical_concordance(x, c("case", "case", "control", "control")), 1 / 4)
  expect_equal(empirical_concordance(x, c(0, 0, 1, 1), positive = 0), 1 / 4)
  expect_equal(empirical_concordance(cbind(a = x, b = c(NA, 1:3)), 1:4, na.rm = TRUE),
               structure(c(a = 5 / 6, b = 1), dropped = c(a = 0, b = 1)))
  expect_equal(mtcars |> empirical_concordance(mpg ~ wt), empirical_concordance(mpg ~ wt, mtcars))
  expect_refusal(empirical_concordance(x, letters[1:4]), "no order.*multiclass_auc")
  expect_refusal(empirical_concordance(x, rep(1, 4)), "No two rows can be ordered")
  expect_refusal(empirical_concordance(x, 1:4, block = 1:4), "of a `block`")
  expect_refusal(empirical_concordance(c(NA, x), 1:5), "na.rm")
  expect_refusal(empirical_concordance(x, 1:4, horizon = 2), "needs times")
  times <- new_surv(1:4, rep(TRUE, 4))
  expect_refusal(empirical_concordance(x, times, horizon = 0.5), "before the first event")
  expect_refusal(empirical_concordance(x, times, censoring_by = x), "Harrell's")
  expect_refusal(empirical_concordance(x, times, censoring = "uno", censoring_by = x), "`block`")
})

test_that("Uno's concordance warns where follow-up is too thin or too short for its weights", {
  time <- c(1, 2, 3, rep(4, 30), 5, 6, 7)
  times <- new_surv(time, time != 4)
  uno <- function(f, ...) f(-time + rep_len(c(0, 2), 36), times, censoring = "uno", ...)
  for (f in c(empirical_concordance, concordance_test)) {
    expect_warning(uno(f), "up to 11 rows.* before 5", class = "rocrank_warning")
    expect_no_warning(uno(f, horizon = 4))
  }
  d <- tied_times(200, 3)
  d[d$g == "b" & d$time > 0.5, c("time", "event")] <- list(0.5, FALSE)
  short <- function(f, ...) f(new_surv(time, event) ~ x, d, censoring = "uno", ...)
  expect_refusal(short(concordance_test, by = g, horizon = 1), "follow-up ends at 0.5")
  expect_refusal(short(empirical_concordance, block = g, censoring_by = g, horizon = 1),
                 "follow-up ends at 0.5")
  expect_no_warning(short(concordance_test, by = g, horizon = 0.5))
})
