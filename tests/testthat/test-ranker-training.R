# What must hold for both learners.

for (name in c("boost", "linear")) {
  learner <- get(paste0("ranker_", name))

  test_that(paste(name, "does not depend on the threads, the path or the unit of weight"), {
    data <- varied_rows(1500)
    data$w <- sample(3, nrow(data), TRUE)
    fit <- function(unit = 1, ...) {
      seeded_fit(learner, data[1:8], data$y, weights = data$w * unit, phi = phi_push(2), ...)
    }
    one <- fit(threads = 1)
    expect_identical(fit(threads = 2), one)
    expect_identical(on_portable_path(fit(threads = 2)), one)
    expect_identical(on_portable_path(predict(one, data)), predict(one, data, threads = 1))
    expect_equal(predict(fit(unit = 0.1), data), predict(one, data), tolerance = 1e-6)
  })

  test_that(paste(name, "learns from every kind of column, and is not fooled by an identifier"), {
    fit <- seeded_fit(learner, y ~ ., varied_rows(2500))
    new <- varied_rows(4000, seed = 2)
    auc <- empirical_auc(predict_odd(fit, new), new$y)
    expect_gt(auc, empirical_auc(varied_logit(new), new$y) - 0.015)
    expect_lt(abs(fit$auc - auc), 0.025)
    expect_setequal(head(ranker_importance(fit)$column, 3), c("a", "b", "group"))
    expect_lt(abs(mean(predict_odd(fit, new, type = "prob")) - mean(new$y)), 0.025)
    expect_identical(predict_odd(fit, rev(new)), predict_odd(fit, new))
    expect_identical(predict_odd(fit, new[7, ]), predict_odd(fit, new)[7])
    expect_identical(predict_odd(unserialize(serialize(fit, NULL)), new), predict_odd(fit, new))
  })

  test_that(paste(name, "uses thousands of categories, and puts an unseen one in the middle"), {
    set.seed(1)
    effect <- rnorm(2000, sd = 1.5)
    level <- rep(1:2000, 8)
    data <- data.frame(zip = paste(level), y = rbinom(16000, 1, plogis(effect[level])))
    scores <- predict_odd(learner(y ~ zip, data), data.frame(zip = c(paste(1:2000), "new")))
    expect_gt(cor(scores[1:2000], effect), 0.75)
    expect_lt(abs(mean(scores < scores[2001]) - 0.5), 0.2)
  })

  test_that(paste(name, "follows weights and counts"), {
    set.seed(1)
    x <- rnorm(600)
    agrees <- runif(600) < 0.3
    data <- data.frame(x, y = (x > 0) == agrees, w = ifelse(agrees, 20, 1))
    ends <- data.frame(x = c(-1, 1))
    expect_lt(diff(predict(learner(y ~ x, data), ends)), 0)
    expect_gt(diff(predict(learner(y ~ x, data, weights = w), ends)), 0)

    # A case-control sample, weighted back to a rare outcome
    data <- varied_rows(600)
    fit <- learner(y ~ a + b + group, data, weights = ifelse(y == 1, 1, 1e4))
    expect_gt(empirical_auc(predict(fit, data), data$y), 0.84)

    table <- data.frame(g = c("a", "b", "c"), y = rep(0:1, each = 3), n = c(9, 5, 2, 1, 5, 8))
    for (times in c(300, 1e11)) {
      fit <- learner(y ~ g, table, counts = n * times)
      expect_equal(predict(fit, table[1:3, ], type = "prob"), c(0.1, 0.5, 0.8), tolerance = 0.05)
      expect_equal(fit$auc, empirical_auc(rep(1:3, 2), table$y, counts = table$n), tolerance = 0.02)
    }
  })

  test_that(paste(name, "gives finite scores on awkward columns and tiny samples"), {
    extremes <- c(-Inf, Inf, NA, 0, -1e308, 1e308)
    for (case in awkward_samples(seed = 1, sizes = c(2, 7, 65))) {
      fit <- learner(data.frame(x = case$score, none = NA_real_, same = "s"), case$label)
      new <- data.frame(x = c(case$score, extremes), none = 1, same = "t")
      expect_true(all(is.finite(all_scores(fit, new))))
      expect_output(print(fit), "AUC")
    }
  })

  test_that(paste(name, "takes wide tables, separated classes and a two-valued column"), {
    set.seed(1)
    x <- matrix(rnorm(40 * 120), 40)
    y <- rep(0:1, 20)
    x[, 1:10] <- x[, 1:10] + 4 * y
    expect_equal(empirical_auc(predict(learner(x, y), x), y), 1)

    data <- data.frame(x = rep(0:1, c(90, 10)), y = rep(c(1, 0, 1, 0), c(9, 81, 9, 1)))
    expect_equal(empirical_auc(predict(learner(y ~ x, data), data), data$y), 61 / 82)
  })

  test_that(paste(name, "finds nothing in noise"), {
    set.seed(1)
    aucs <- replicate(10, ranker_cv(learner, matrix(rnorm(600), 200), rep(0:1, 100), folds = 2)$auc)
    expect_lt(abs(mean(aucs) - 0.5), 0.04)
  })

  test_that(paste(name, "refuses a damaged model, or else still scores"), {
    data <- varied_rows(150)
    fit <- seeded_fit(learner, y ~ a + b + group, data)
    harms <- list(function(x) NULL, function(x) head(x, -1), function(x) c(x, x),
                  function(x) "text",
                  function(x) replace(x, 1, if (is.raw(x)) as.raw(255) else NA))
    for (part in names(fit$rule)) {
      for (harm in harms) {
        damaged <- fit
        damaged$rule[[part]] <- harm(fit$rule[[part]])
        scores <- tryCatch(predict(damaged, data), rocrank_error = function(e) NULL)
        expect_true(is.null(scores) || identical(scores, predict(fit, data)), label = part)
      }
    }
    expect_refusal(predict(replace(fit, "format", 99), data), "Update rocrank")
    expect_refusal(plot(replace(fit, "typical", 1)), "damaged")
  })

  test_that(paste(name, "refuses bad arguments"), {
    expect_refusal(learner(am ~ wt, mtcars, phi = sqrt), "`phi`")
    expect_refusal(learner(am ~ wt, mtcars, phi = phi_local(1 - 1e-6)), "near an end")
    expect_refusal(learner(am ~ wt, mtcars, wieghts = mpg), "wieghts")
  })

  test_that(paste(name, "can be cut into strata, and can test two samples"), {
    data <- varied_rows(300)
    fit <- seeded_fit(learner, y ~ a + b + group, data)
    expect_false(is.unsorted(rev(strata_table(ranker_strata(fit, data, k = 3))$rate)))
    samples <- split(data[c("a", "b", "group")], data$y)
    expect_lt(homogeneity_test(samples[[1]], samples[[2]], ranker = name)$p.value, 0.01)
  })
}

test_that("W on the grid is the AUC for phi_mww(), and follows empirical_w() for the others", {
  data <- varied_rows(3000)
  input <- with_training(predictor_input(y ~ b, data), no_folds)
  score <- -data$b + data$flag
  expect_equal(scaled_w(score, stored_phi(phi_mww()), input), empirical_auc(score, data$y),
               tolerance = 1e-4)
  for (phi in list(phi_push(3), phi_local(0.8), phi_normal())) {
    w <- vapply(list(score, 0 * score, data$y), empirical_w, 0, data$y, phi = phi)
    expect_equal(scaled_w(score, stored_phi(phi), input), 0.5 + (w[1] - w[2]) / (w[3] - w[2]) / 2,
                 tolerance = 2e-3)
  }
})
