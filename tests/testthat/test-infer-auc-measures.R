test_that("a region gives the partial area, and the whole of it the AUC", {
  asah <- shared_data("asah.csv.gz")
  test <- auc_test(y ~ s100b, asah, fpr = 0.1)
  expect_equal(c(test$estimate[[1]], test$null.value[[1]]), c(0.0327574525745, 0.005))
  expect_equal(auc_test(y ~ s100b + wfns, asah, tpr = c(0, 1))$pairs,
               auc_test(y ~ s100b + wfns, asah)$pairs)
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
