risk_table <- function(rows, group) {
  x <- risk_estimates(rows, group)
  data.frame(x$columns, risk = x$estimate, std.error = sqrt(x$variance))
}

test_that("risks are Kaplan and Meier's, or Aalen and Johansen's, with their standard errors", {
  skip_if_not_installed("survival")
  d <- tied_times(150, 1)
  group <- factor(d$g)
  follow_up <- function(...) score_input(..., data = d, horizon = 0.7)$follow_up
  at <- function(fit) summary(fit, times = 0.7)

  rows <- follow_up(Surv(time, event) ~ x, counts = n)
  found <- risk_table(rows, group)
  fit <- survival::survfit(survival::Surv(time, event) ~ g, d[rep(1:150, d$n), ])
  expect_equal(found[c("n", "events", "risk", "std.error")],
               with(at(fit), data.frame(n, events = n.event, risk = 1 - surv, std.error = std.err)),
               tolerance = 0.01)
  curves <- risk_curves(rows, group)
  expect_equal(head(curves$risk[curves$group == "b"][-1], -1), 1 - summary(fit[2])$surv)

  rows <- follow_up(Surv(time, cause) ~ x, positive = "death", weights = w)
  found <- risk_table(rows, group)
  fit <- at(survival::survfit(survival::Surv(time, cause) ~ g, d, weights = w))
  expect_equal(found$risk, fit$pstate[, 3])
  expect_equal(found$std.error, fit$std.err[, 3], tolerance = 0.015)
})

test_that("a group that is empty, or is not followed to the horizon, has no risk there", {
  rows <- score_input(1:5, new_surv(1:5, c(TRUE, FALSE, TRUE, FALSE, FALSE)), horizon = 3)$follow_up
  group <- factor(c(1, 1, 2, 3, 3), 1:4)
  expect_equal(risk_table(rows, group)[c("n", "risk")],
               data.frame(n = c(2, 1, 2, 0), risk = c(NA, 1, 0, NA)))
  expect_equal(risk_curves(rows, group)$risk, c(0, 0.5, 0.5, 0, 1, 0, 0))
})
