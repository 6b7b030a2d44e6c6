all_phis <- list(phi_mww(), phi_local(0.6), phi_push(2), phi_push(3), phi_push(1.5), phi_normal(),
                 phi_savage(), phi_median(), phi_custom(function(u) floor(3 * u)))
tiny_phi <- phi_custom(function(u) 1e-20 * u)

p_by_listing <- function(score, label, phi) {
  scores <- ave(phi$f(rank(score, ties.method = "first") / (length(score) + 1)),
                match(score, score))
  scores <- scores - mean(scores)
  sums <- combn(scores, sum(label), sum)
  seen <- sum(scores[label])
  c(mean(abs(sums) >= abs(seen) - 1e-10), mean(sums <= seen + 1e-10), mean(sums >= seen - 1e-10))
}

test_that("published exact p-values are met", {
  # Hollander and Wolfe's example in ?wilcox.test
  samples <- list(c(0.80, 0.83, 1.89, 1.04, 1.45, 1.38, 1.91, 1.64, 0.73, 1.46),
                  c(1.15, 0.88, 0.90, 0.74, 1.21))
  expect_equal(p_values(samples)[-2], c(764, 382) / 3003)
  tied <- list(c(3, 4, 4, 6, 7), c(1, 2, 2, 3, 3, 4, 5))
  expect_equal(p_values(tied)[-2], c(42, 24) / 792)
  expect_equal(p_values(tied, phi = tiny_phi), p_values(tied))
  expect_equal(p_values(tied, phi = phi_push(3))[-2], c(68, 35) / 792)
})

test_that("the exact test counts every labelling, for every phi", {
  for (case in awkward_samples(1, c(2, 5, 12))) for (phi in all_phis) {
    expect_equal(p_values(case$score, case$label, phi = phi, method = "exact"),
                 p_by_listing(case$score, case$label, phi))
  }
})

test_that("the lattice and the listing agree, on either path", {
  set.seed(2)
  for (phi in all_phis[1:4]) for (digits in c(0, 1, 9)) {
    data <- binormal_sample(sample(8:16, 1), 18, digits = digits)
    listed <- phi_custom(function(u) pi * phi$f(u))
    p <- p_values(data$score, data$label, phi = phi, method = "exact")
    expect_equal(p, p_values(data$score, data$label, phi = listed, method = "exact"))
    expect_identical(on_portable_path(p_values(data$score, data$label, phi = phi,
                                               method = "exact")), p)
  }
})

test_that("far tails and large counts keep their precision", {
  expect_equal(w_test(list(101:200, 1:100))$p.value * choose(200, 100), 2)
  expect_equal(p_values(list(c(40.5, 60:90), 1:50))[3] / pwilcox(10, 32, 50), 1)
  table <- as_rank_tally(0:1, c(50000, 30400), c(70000, 41000))
  expect_equal(w_test(table, method = "exact", alternative = "greater")$p.value,
               phyper(30399, 71400, 120000, 80400, lower.tail = FALSE))
  expect_equal(w_test(1:1e5, 1:1e5 == 99990, phi = phi_normal(), alternative = "greater")$p.value,
               11e-5)
})

test_that("coin agrees on random data with ties", {
  skip_if_not_installed("coin")
  set.seed(3)
  for (n in c(5, 20, 45)) {
    data <- data.frame(binormal_sample(n, 30, 0.6, digits = 1))
    data$group <- factor(data$label, c(TRUE, FALSE))
    theirs <- function(test, ...) {
      tests <- lapply(sides, function(side) test(score ~ group, data, alternative = side, ...))
      vapply(tests, coin::pvalue, 0)
    }
    for (method in c("exact", "asymptotic")) {
      expect_equal(p_values(label ~ score, data, method = method),
                   theirs(coin::wilcox_test, distribution = method))
    }
    expect_equal(p_values(label ~ score, data, phi = phi_normal(), method = "asymptotic"),
                 theirs(coin::normal_test, ties.method = "average-scores"))
  }
})

test_that("permutations agree with the exact test", {
  set.seed(4)
  tallies <- list(with(binormal_sample(70, 40, 0.55, digits = 1), rank_tally(score, label)),
                  with(binormal_sample(4, 150), rank_tally(score, label)),
                  as_rank_tally(1:3, c(600, 500, 140), c(3000, 2400, 600)))
  for (tally in tallies) {
    exact <- p_values(tally, method = "exact")
    error <- abs(p_values(tally, method = "permutation") - exact)
    expect_lt(max(error - 4 * sqrt(exact * (1 - exact) / 9999)), 2e-4)
  }
  huge <- as_rank_tally(1:3, 1e12 + c(0, 0, 2e6), rep(2e12, 3))
  expect_equal(w_test(huge)$distribution, "asymptotic")
  expect_refusal(w_test(huge, method = "permutation"), "at most")
})

test_that("p-values count ties as extreme, and are never 0", {
  set.seed(6)
  expect_equal(w_test(list(101:130, 1:30), method = "permutation", B = 999)$p.value, 1 / 1000)
  for (method in c("exact", "permutation", "asymptotic")) {
    expect_equal(p_values(rep(2, 9), 1:9 > 3, method = method, phi = phi_normal()), c(1, 1, 1))
  }
  for (method in c("exact", "permutation")) {
    expect_equal(w_test(list(c(5, 0, 0), c(0, 0, 0)), method = method)$p.value, 1)
    flips <- function() list(rbinom(5, 1, 0.2), rbinom(5, 1, 0.2))
    expect_level(w_test(flips(), method = method, B = 199)$p.value)
  }
})

test_that("auto picks by cost, and says so", {
  set.seed(7)
  used <- function(n, m = n, ...) with(binormal_sample(n, m), w_test(score, label, ...))
  expect_match(used(50)$method, "exact")
  expect_match(used(50, phi = phi_normal())$method, "permutation, B = 9,999")
  expect_equal(used(1e5)$distribution, "asymptotic")
  expect_equal(used(10, 1e5)$distribution, "permutation")
  expect_refusal(used(5000, method = "exact"), "permutation")
  expect_refusal(used(50, phi = phi_normal(), method = "exact"), "permutation")
})

test_that("two samples, counts and columns are taken", {
  by_rows <- w_test(am ~ mpg, mtcars)
  expect_equal(by_rows$estimate[[1]], empirical_w(am ~ mpg, mtcars))
  samples <- rev(split(mtcars$mpg, mtcars$am))
  expect_equal(test_numbers(w_test(samples)), test_numbers(by_rows))
  expect_equal(w_test(lapply(samples, .Date))$p.value, by_rows$p.value)
  expect_equal(w_test(am ~ mpg + wt, mtcars)$mpg$p.value, by_rows$p.value)
  expect_equal(w_test(am ~ mpg, mtcars, counts = carb)$p.value,
               w_test(am ~ mpg, mtcars[rep(1:32, mtcars$carb), ])$p.value)
  expect_equal(w_test(list(c(1, NA, 5), 2:4), na.rm = TRUE)$dropped, 1)
  expect_output(print(w_test(list(new = 1:3, old = 2:5))), "3 positives \\(new\\)")
})

test_that("bad requests are refused", {
  expect_refusal(w_test(), "missing")
  expect_refusal(w_test(1:3, 4:6), "3 values")
  expect_refusal(w_test(am ~ mpg, mtcars, weights = wt), "counts")
  expect_refusal(w_test(am ~ mpg, mtcars, B = 0), "`B`")
  expect_refusal(w_test(list(1:3)), "two vectors")
  expect_refusal(w_test(list(1:3, numeric())), "empty")
  expect_refusal(w_test(list(1:3, letters)), "text")
  expect_refusal(w_test(list(1:3, Sys.Date())), "but dates")
  expect_refusal(w_test(list(c(1, NA), 1:3)), "na.rm")
  expect_refusal(w_test(optimal_roc(1:9 / 10)), "no sample")
})

test_that("a phi in the label's place is told to take its name", {
  for (score in list(list(1:5, 3:9), rank_tally(am ~ mpg, mtcars), mtcars$am ~ mtcars$mpg)) {
    expect_refusal(w_test(score, phi_push(3)), "`phi = ")
    expect_refusal(auc_test(score, phi_push(3)), "`phi = ")
  }
})

test_that("results become data frames", {
  tests <- w_test(am ~ mpg + wt, mtcars)
  expect_identical(as.data.frame(tests)$p.value, c(tests$mpg$p.value, tests$wt$p.value))
  expect_identical(as.data.frame(tests$wt)$p.value, tests$wt$p.value)
  expect_identical(rownames(confint(tests)), c("mpg", "wt"))
  expect_identical(rownames(confint(w_test(am ~ ordered(cyl), mtcars))), c("auc", "win_odds"))
  expect_false("estimate" %in% names(as.data.frame(tests)))
  expect_output(print(tests), "Wilcoxon rank-sum test: 2 scores")
})

test_that("intervals are made again at another level", {
  for (formula in c(am ~ mpg, factor(cyl) ~ mpg + wt)) {
    test <- function(...) w_test(formula, mtcars, B = 9, ...)
    expect_equal(confint(test(), level = 0.8), confint(test(conf.level = 0.8)))
  }
})

test_that("the approximation warns where it is rough", {
  expect_warning(w_test(1:200, 1:200 > 198, method = "asymptotic"), "cannot be trusted",
                 class = "rocrank_warning")
  expect_silent(w_test(1:200, 1:200 > 150, method = "asymptotic"))
})

test_that("the default refuses a rough approximation where it cannot permute", {
  test <- function(...) w_test(1:6, gl(3, 1, 6), counts = c(1e8, 1e8, 1, 1e8, 1e8, 1), ...)
  expect_refusal(test(), "merge the small groups")
  expect_warning(test(method = "asymptotic"), "cannot be trusted")
})

test_that("a rare score among very many rows is permuted by its ties", {
  set.seed(1)
  for (rows in c(1e4, 1e8)) {
    p <- function(alternative) {
      w_test(c(1, 0, 1, 0), c(1, 1, 0, 0), counts = c(3, rows, 1, 3 * rows), B = 4e4,
             method = if (rows > 1e4) "auto" else "permutation", alternative = alternative)$p.value
    }
    law <- dhyper(0:4, rows + 3, 3 * rows + 1, 4)
    expect_equal(p("greater"), sum(law[4:5]), tolerance = 0.08)
    expect_equal(p("two.sided"), sum(law[4:5]), tolerance = 0.08)
    expect_equal(p("less"), sum(law[1:4]), tolerance = 0.002)
  }
})

test_that("each column of a screen has the result that it would have alone", {
  set.seed(8)
  table <- data.frame(a = rnorm(30), count = rpois(30, 3), flag = runif(30) < 0.5,
                      grade = ordered(sample(3, 30, TRUE)), day = .Date(sample(99, 30)))
  figures <- function(test) unclass(test)[!names(test) %in% c("data.name", "source")]
  for (group in list(rep(0:1, 15), gl(3, 10))) {
    for (scores in list(table, table[1:2], table[3:4], as.matrix(table[1:2]))) {
      tests <- w_test(scores, group, method = "exact", block = rep(1:5, 6))
      for (j in seq_along(tests)) {
        alone <- w_test(scores[, j], group, method = "exact", block = rep(1:5, 6))
        expect_equal(figures(tests[[j]]), figures(alone))
      }
    }
  }
})
