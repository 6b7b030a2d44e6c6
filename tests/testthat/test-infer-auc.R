auc_test <- function(...) at_any_level(rocrank::auc_test(...))

intervals <- c("logit", "wald", "bootstrap")

test_that("asah gives pROC's figures", {
  asah <- shared_data("asah.csv.gz")
  test <- auc_test(y ~ s100b + ndka + wfns, asah, interval = "wald")
  expect_equal(unname(test$estimate), c(0.731368563686, 0.611957994580, 0.823678861789),
               tolerance = 1e-11)
  expect_equal(unname(diag(test$covariance)),
               c(0.00266868245717, 0.00319081054939, 0.00146991470882), tolerance = 1e-11)
  expect_equal(test$pairs$p.value, c(0.164295175223, 0.0271757822292, 0.00514557970691),
               tolerance = 1e-10)
  expect_equal(test$pairs$p.holm, p.adjust(test$pairs$p.value, "holm"))
  expect_equal(c(auc_test(y ~ s100b, asah, interval = "wald")$conf.int),
               c(0.630118211762, 0.832618915610), tolerance = 1e-11)
  weighted <- auc_test(y ~ s100b, asah, weights = age)
  expect_equal(c(weighted$estimate[[1]], weighted$stderr^2), c(0.742160819876, 0.00262559537233),
               tolerance = 1e-11)
  expect_equal(auc_test(y ~ s100b, asah, weights = age, phi = phi_push(3))$estimate,
               c(W = 0.406707963083))
})

test_that("DeLong's own example gives his figures", {
  test <- auc_test(popind ~ alb + tp + totscore, shared_data("delong1988.csv"), na.rm = TRUE,
                   interval = "wald")
  expect_equal(round(test$estimates$estimate, 6), c(0.736559, 0.647849, 0.725806))
  expect_equal(round(test$estimates$std.error, 6), c(0.092694, 0.100047, 0.102822))
  expect_equal(round(unname(c(test$statistic, test$parameter, test$p.value)), 6),
               c(2.533978, 2, 0.281678))
  expect_equal(test$dropped, 6)
  expect_output(print(test), "6 rows with missing values dropped")
})

test_that("Hanley and McNeil's ratings give one answer as counts, a tally or a curve", {
  positives <- c(3, 2, 2, 11, 33)
  negatives <- c(33, 6, 6, 11, 2)
  tally <- as_rank_tally(1:5, positives, negatives)
  test <- auc_test(tally)
  expect_equal(c(test$estimate[[1]], test$stderr), c(2642 / 2958, 0.0307244084))
  counted <- auc_test(rep(1:5, 2), rep(1:0, each = 5), counts = c(positives, negatives))
  expect_equal(test_numbers(counted), test_numbers(test))
  expect_equal(test_numbers(auc_test(empirical_roc(tally))), test_numbers(test))
})

test_that("the variance is that of the table of all pairs", {
  for (case in samples_with_spread(1)) {
    weights <- rexp(length(case$score))
    expect_equal(auc_test(case$score, case$label)$stderr^2,
                 drop(delong_by_pairs(case$score, case$label)))
    expect_equal(auc_test(case$score, case$label, weights = weights)$stderr^2,
                 drop(delong_by_pairs(case$score, case$label, weights)))
  }
})

test_that("covariances allow for weights and clusters", {
  set.seed(2)
  label <- runif(60) < 0.4
  scores <- round(matrix(rnorm(180), 60) + label, 1)
  for (weights in list(rep(1, 60), rexp(60))) {
    for (cluster in list(1:60, sample(letters[1:15], 60, TRUE))) {
      expect_equal(unname(auc_test(scores, label, weights = weights, cluster = cluster)$covariance),
                   delong_by_pairs(scores, label, weights, cluster))
    }
    expect_equal(unname(auc_test(scores, label, weights = weights)$covariance),
                 delong_by_pairs(scores, label, weights))
  }
})

test_that("what changes no information changes no result", {
  set.seed(3)
  data <- data.frame(label = runif(50) < 0.5, w = rexp(50), k = rpois(50, 2), g = rep(1:2, 25),
                     id = rep(1:10, 5))
  data$a <- round(rnorm(50) + data$label, 1)
  data$b <- round(rnorm(50) + data$a)
  long <- data[rep(1:50, data$k), ]
  forms <- list(list(label ~ a), list(label ~ a + b), list(label ~ a, by = "g"))
  for (phi in list(phi_mww(), phi_push(3))) for (form in forms) {
    run <- function(data, ...) {
      test_numbers(do.call(auc_test, c(form, list(data = data, phi = phi, ...))))
    }
    expect_equal(run(data, weights = rep(7, 50)), run(data))
    expect_equal(run(data, cluster = 50:1), run(data))
    expect_equal(run(data, weights = data$w * 1e9), run(data, weights = "w"))
    expect_equal(run(data, counts = "k"), run(long))
    expect_equal(run(data, counts = "k", weights = "w", cluster = "id"),
                 run(long, weights = "w", cluster = "id"))
    expect_equal(run(transform(data, a = -a, b = -b), direction = "lower"), run(data))
    expect_equal(run(data, weights = c(0, data$w[-1])), run(data[-1, ], weights = "w"))
  }
})

test_that("pROC agrees on random data with ties", {
  skip_if_not_installed("pROC")
  set.seed(4)
  curve <- function(label, score) pROC::roc(label, score, direction = "<", quiet = TRUE)
  for (n in c(8, 30, 200)) {
    data <- data.frame(binormal_sample(n, 2 * n, digits = 0), group = 1:3 == 1)
    data$other <- round(data$score + rnorm(3 * n), 1)
    a <- curve(data$label, data$score)
    ours <- empirical_roc(label ~ score, data)
    expect_equal(c(at_any_level(confint(ours, level = 0.9, interval = "wald"))),
                 as.double(pROC::ci.auc(a, conf.level = 0.9))[-2])
    for (alternative in c("less", "greater", "two.sided")) {
      paired <- auc_test(label ~ score + other, data, interval = "wald", alternative = alternative)
      theirs <- pROC::roc.test(a, curve(data$label, data$other), alternative = alternative)
      expect_equal(log(paired$p.value), log(theirs$p.value))
    }
    expect_equal(c(paired$conf.int), c(theirs$conf.int))
    curves <- lapply(split(data, data$group), function(rows) curve(rows$label, rows$score))
    expect_equal(log(auc_test(label ~ score, data, by = group, interval = "wald")$p.value),
                 log(pROC::roc.test(curves[[1]], curves[[2]], paired = FALSE)$p.value))
  }
})

test_that("equal scores give p = 1", {
  phis <- list(phi_mww(), phi_savage(), phi_median())
  for (phi in phis) for (interval in intervals) for (side in c("two.sided", "less")) {
    test <- suppressWarnings(auc_test(rep(3, 11), 1:11 > 4, phi = phi, interval = interval,
                                      alternative = side, B = 20))
    expect_identical(test$p.value, 1)
  }
})

test_that("perfect separation has an interval, except Wald's, which warns", {
  label <- rep(0:1, each = 10)
  for (interval in c("logit", "bootstrap")) {
    expect_equal(c(auc_test(1:20, label, interval = interval)$conf.int), c(0.691503, 1),
                 tolerance = 1e-6)
    expect_equal(c(auc_test(20:1, label, interval = interval)$conf.int), c(0, 0.308497),
                 tolerance = 1e-6)
  }
  expect_equal(auc_test(1:20, label)$p.value, 2 / 2^10)
  expect_warning(wald <- auc_test(1:20, label, interval = "wald"), "single point",
                 class = "rocrank_warning")
  expect_equal(c(wald$conf.int), c(1, 1))
})

test_that("a class of one row or one cluster has no interval", {
  for (interval in intervals) {
    expect_warning(test <- auc_test(c(3, 1, 2, 4), c(1, 0, 0, 0), interval = interval), "one row")
    expect_equal(c(test$estimate[[1]], test$conf.int, test$p.value), c(2 / 3, NA, NA, NA))
    expect_warning(test <- auc_test(cbind(1:4, c(3, 1, 2, 4), 4:1), c(1, 0, 0, 0),
                                    interval = interval), "one row")
    expect_equal(is.na(c(test$p.value, test$pairs$p.value, test$pairs$conf.low)), rep(TRUE, 7))
  }
  expect_warning(test <- auc_test(1:6, c(1, 0, 1, 0, 0, 0), cluster = c(1, 2, 1, 3, 3, 4)),
                 "one cluster")
  expect_identical(test$p.value, NA_real_)
})

test_that("counts of 10^12 need no rows", {
  tally <- as_rank_tally(1:3, c(1, 2, 3) * 1e12, c(3, 2, 1) * 1e12)
  for (phi in list(phi_mww(), phi_push(2), phi_local(0.5))) {
    set.seed(5)
    test <- auc_test(tally, phi = phi)
    expect_true(is_covered(test$estimate, test$conf.int))
    drawn <- auc_test(tally, phi = phi, interval = "bootstrap")
    expect_equal(diff(drawn$conf.int) / diff(test$conf.int), 1, tolerance = 0.1)
  }
})

test_that("paired scores keep the rows that both have, and their names", {
  data <- data.frame(y = rep(0:1, 6), `IL 6` = c(NA, 2:12), b = c(5, NA, 1:10 %% 4),
                     check.names = FALSE)
  form <- y ~ .
  expect_refusal(auc_test(form, data), "na.rm")
  test <- auc_test(form, data, na.rm = TRUE)
  expect_equal(test_numbers(test), test_numbers(auc_test(form, data[-(1:2), ])))
  expect_output(print(test), "IL 6")
})

test_that("bad requests are refused", {
  run <- function(...) auc_test(am ~ mpg, mtcars, ...)
  expect_refusal(auc_test(), "missing")
  expect_refusal(run(null = 1), "null")
  expect_refusal(run(null = 0.9, phi = phi_push(3)), "null")
  expect_refusal(run(conf.level = 95), "conf.level")
  expect_refusal(run(interval = "exact"), "interval")
  expect_refusal(run(B = 1), "`B`")
  expect_refusal(run(wieghts = wt), "wieghts")
  expect_refusal(run(phi = phi_push), "phi")
  expect_refusal(run(phi = phi_local(0.999)), "same score")
  expect_refusal(run(by = rep(1, 32)), "one group")
  expect_refusal(run(cluster = 1:3), "equally long")
  expect_refusal(run(cluster = c(NA, 2:32)), "na.rm")
  expect_refusal(auc_test(am ~ mpg + wt + hp, mtcars, alternative = "less"), "all are equal")
  expect_refusal(auc_test(rank_tally(am ~ mpg, mtcars), cluster = mtcars$cyl), "no rows")
  expect_refusal(auc_test(rank_tally(am ~ mpg, mtcars), by = cyl), "no rows")
  expect_refusal(auc_test(empirical_roc(am ~ mpg + wt, mtcars)), "paired")
  expect_refusal(auc_test(optimal_roc(1:9 / 10)), "no sample")
})

test_that("results print and tidy", {
  three <- auc_test(am ~ mpg + drat + qsec, mtcars)
  expect_s3_class(three, "htest")
  expect_output(print(three), "p.holm")
  expect_output(print(auc_test(am ~ mpg, mtcars, cluster = carb)),
                "13 positives \\(1\\).*6 clusters")
  skip_if_not_installed("generics")
  two <- auc_test(am ~ mpg + drat, mtcars)
  row <- generics::tidy(two)
  expect_equal(c(row$estimate, row$conf.low, row$p.value),
               c(row$estimate1 - row$estimate2, two$conf.int[1], two$p.value))
  expect_named(generics::tidy(three),
               c(paste0("estimate", 1:3), "statistic", "p.value", "parameter", "parameter1",
                 "parameter2", "method"))
  expect_identical(generics::tidy(three, "pairs"), three$pairs)
  expect_refusal(generics::tidy(auc_test(am ~ mpg, mtcars), "pairs"), "must be one of")
  expect_equal(generics::tidy(w_test(am ~ mpg + wt, mtcars))$score, c("mpg", "wt"))
})

test_that("confint() and as.data.frame() give a test's intervals and estimates", {
  one <- auc_test(am ~ mpg, mtcars, conf.level = 0.9)
  expect_equal(confint(one), confint(empirical_roc(am ~ mpg, mtcars), level = 0.9))
  expect_equal(confint(one, level = 0.95), confint(auc_test(am ~ mpg, mtcars)))
  two <- auc_test(am ~ mpg + drat, mtcars, alternative = "greater")
  expect_equal(confint(two),
               matrix(two$conf.int, 1, dimnames = list("mpg - drat", c("5 %", "100 %"))))
  three <- auc_test(am ~ mpg + drat + qsec, mtcars)
  expect_equal(c(confint(three, "mpg - qsec")), c(confint(auc_test(am ~ mpg + qsec, mtcars))))
  expect_identical(as.data.frame(three), three$estimates)
})

test_that("a region gives the partial area, and the whole of it the AUC", {
  asah <- shared_data("asah.csv.gz")
  test <- auc_test(y ~ s100b, asah, fpr = 0.1)
  expect_equal(c(test$estimate[[1]], test$null.value[[1]]), c(0.0327574525745, 0.005))
  expect_equal(auc_test(y ~ s100b + wfns, asah, tpr = c(0, 1))$covariance,
               auc_test(y ~ s100b + wfns, asah)$covariance)
  expect_refusal(auc_test(y ~ s100b, asah, fpr = 0.1, phi = phi_push(2)), "no `phi`")
})

test_that("partial areas have the bootstrap's covariances", {
  set.seed(1)
  data <- data.frame(binormal_sample(400), g = 1:2, id = 1:200, w = rexp(800) + 1)
  data$other <- data$score + rnorm(800)
  forms <- list(list(label ~ score + other, weights = "w"), list(label ~ score, by = "g"),
                list(label ~ score, by = "g", cluster = "id"))
  for (form in forms) for (region in list(list(fpr = c(0.1, 0.4)), list(tpr = 0.7))) {
    run <- function(...) do.call(auc_test, c(form, region, list(data = data, ...)))
    drawn <- run(interval = "bootstrap", B = 1000)
    expect_equal(drawn$stderr / run()$stderr, 1, tolerance = 0.1)
    expect_lt(max(abs(drawn$conf.int - run()$conf.int)), 0.5 * drawn$stderr)
  }
})

test_that("a region may be given by its specificity", {
  expect_equal(auc_test(case ~ age + induced, infert, specificity = 0.75),
               auc_test(case ~ age + induced, infert, fpr = 0.25))
})
