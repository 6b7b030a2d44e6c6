skip_if_not_installed("survival")

test_that("concordances and their standard errors have their published values", {
  trial <- pbc_trial()
  found <- function(formula = Surv(time, status == 2) ~ bili, ...) {
    unlist(concordance_test(formula, trial, ...)[c("estimate", "stderr")], use.names = FALSE)
  }
  expect_equal(found(), c(0.793955274633, 0.0196511669286), tolerance = 1e-11)
  expect_equal(found(horizon = 1826), c(0.815307858555, 0.0215230172474), tolerance = 1e-11)
  expect_equal(found(block = stage), c(0.746716232962, 0.0243343593896), tolerance = 1e-11)
  expect_equal(found(stage ~ bili), c(0.681790765705, 0.0228240262294), tolerance = 1e-11)
  expect_equal(found(horizon = 1826, censoring = "uno"), c(0.8156, 0.0210), tolerance = 1e-3)
})

test_that("tied times, weights and paired scores agree with survival", {
  for (seed in 1:3) {
    d <- tied_times(200, seed)
    ours <- concordance_test(Surv(time, event) ~ x + z, d, weights = w)
    theirs <- lapply(d[c("x", "z")], survival::concordancefit, y = survival::Surv(d$time, d$event),
                     weights = d$w, reverse = TRUE, influence = 1)
    expect_equal(ours$estimate, vapply(theirs, `[[`, 0, "concordance"))
    expect_equal(unname(diag(ours$covariance)), unname(vapply(theirs, `[[`, 0, "var")))
    expect_equal(cov2cor(ours$covariance)[1, 2], cor(theirs$x$dfbeta, theirs$z$dfbeta),
                 tolerance = 0.02)
    expect_equal(ours$estimates$somers_d, 2 * ours$estimates$estimate - 1)
  }
})

test_that("Uno's variance is the jackknife's, censoring and competing causes included", {
  d <- tied_times(40, 4)
  for (status in list(d$event, d$cause)) {
    found <- function(f, w) {
      f(d$x, new_surv(d$time, status), horizon = 1, censoring = "uno", weights = w, block = d$g,
        censoring_by = d$g, positive = if (is.factor(status)) "death")
    }
    influence <- influence_by_steps(function(w) found(empirical_concordance, w), d$w)
    expect_equal(found(concordance_test, d$w)$stderr, sqrt(sum(influence^2)), tolerance = 1e-6)
  }
})

test_that("counts are copies, copies in a cluster are one row, and groups stand alone", {
  d <- tied_times(100, 5)
  test <- function(rows, ...) {
    concordance_test(Surv(time, event) ~ x + z, rows, horizon = 1, censoring = "uno", ...)$estimates
  }
  expect_equal(test(d, counts = n), test(d[rep(1:100, d$n), ]))
  expect_equal(test(d[rep(1:100, 3), ], cluster = rep(1:100, 3))$std.error, test(d)$std.error,
               tolerance = 0.03)
  groups <- test(d, by = g)
  expect_identical(groups$name, c("x in a", "x in b", "z in a", "z in b"))
  alone <- test(d[d$g == "b", ])[-1]
  expect_equal(groups[groups$group == "b", names(alone)], alone, ignore_attr = TRUE)
})

test_that("scores in groups are compared in each group and on each score, as by auc_test()", {
  d <- tied_times(120, 8)
  test <- function(formula, rows = d, ...) concordance_test(formula, rows, ...)
  both <- Surv(time, event) ~ x + z
  expect_equal(test(both, by = g, censoring = "harrell")$tests$p.value,
               c(test(both, d[d$g == "a", ])$p.value, test(both, d[d$g == "b", ])$p.value,
                 test(Surv(time, event) ~ x, by = g, censoring = "harrell")$p.value,
                 test(Surv(time, event) ~ z, by = g, censoring = "harrell")$p.value))
  d$sharp <- rnorm(120, -d$time, 0.02)
  drawn <- test(time ~ x + sharp, by = g, interval = "bootstrap", B = 50, direction = "lower")
  # Each estimate has its own replicates, and a perfect score's do not vary.
  expect_equal(drawn$estimates$std.error[1:2] / test(time ~ x, by = g)$estimates$std.error, c(1, 1),
               tolerance = 0.25)
  expect_identical(drawn$estimates$std.error[3:4], c(0, 0))
})

test_that("groups that are censored differently are compared by Uno's, at a common horizon", {
  set.seed(1)
  d <- draw_sample(study_design(3000, censored = 0.2, finish = unevenly_followed))
  test <- function(...) concordance_test(d$score, new_surv(d$time, d$status == 1), by = d$by, ...)
  expect_lt(test(censoring = "harrell")$p.value, 0.001)
  expect_gt(test()$p.value, 0.05)
  expect_match(test()$method, "Uno's concordance up to")
})

test_that("the bootstrap agrees with the jackknife, and matched pairs with the sign test", {
  d <- tied_times(150, 6)
  test <- function(...) concordance_test(Surv(time, event) ~ x, d, cluster = id, ...)
  drawn <- at_any_level(test(interval = "bootstrap", B = 300))
  expect_equal(drawn$stderr / test()$stderr, 1, tolerance = 0.15)
  expect_refusal(test(interval = "bootstrap", block = g), "takes no `block`")
  pairs <- concordance_test(c(rep(1:0, c(30, 10)), rep(0.5, 40)), rep(1:0, each = 40),
                            block = rep(1:40, 2))
  expect_equal(pairs$stderr, sqrt(0.75 * 0.25 / 39), tolerance = 0.02)
})

test_that("extreme samples get an honest answer", {
  perfect <- concordance_test(1:20, 1:20)
  expect_equal(c(perfect$conf.int), c(0.025^(1 / 10), 1))
  expect_identical(concordance_test(rep(1, 9), 1:9)$p.value, 1)
  expect_identical(concordance_test(mpg ~ wt + exp(wt), mtcars)$p.value, 1)
  expect_warning(one <- concordance_test(c(3, 1, 2, 4), new_surv(1:4, 1:4 == 1)), "in every")
  expect_equal(c(one$estimate, one$conf.int), c(concordance = 2 / 3, NA, NA))
  expect_warning(concordance_test(1:9, c(1:6, 7, 7, 7), by = rep(1:3, each = 3)), "group \"3\"")
  late <- new_surv(1:40, 1:40 %in% c(1:3, 36))
  expect_warning(concordance_test(sin(1:40), late, censoring = "uno"), "`horizon` before 36")
})

test_that("a result prints its rows and Somers' D, and has the methods of a test", {
  result <- concordance_test(Surv(time, status == 2) ~ bili, pbc_trial(), block = stage)
  expect_output(print(result), "Harrell's.*312 with 125 events; 4 blocks.*Somers' D: 0.49")
  expect_equal(c(confint(result)), c(result$conf.int))
  expect_output(print(summary(result)), "somers_d")
})

test_that("the paired test holds its level on censored times", {
  set.seed(7)
  expect_level({
    d <- draw_sample(study_design(20, censored = 0.4))
    concordance_test(d$scores, new_surv(d$time, d$status == 1))$p.value
  })
})

test_that("a validation's printouts count each row once, however often it was held out", {
  d <- tied_times(120, 2)
  cv <- ranker_cv(ranker_linear, new_surv(time, event) ~ x + z, d, horizon = 1, repeats = 3)
  line <- function(test, ...) gsub(".*rows: *|; [0-9]+ (cluster|block)s", "", test(...)$data.name)
  expect_equal(line(auc_test, cv), line(auc_test, new_surv(time, event) ~ x, d, horizon = 1))
  expect_equal(line(concordance_test, cv), line(concordance_test, new_surv(time, event) ~ x, d))
})
