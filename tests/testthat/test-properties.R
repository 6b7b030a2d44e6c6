# Changes to the input that must change nothing, across the whole package.

# Every measure that needs no random draw, as plain numbers.
all_measures <- function(score, label, ...) {
  tally <- rank_tally(score, label, ...)
  test <- auc_test(score, label, phi = phi_push(2), ...)
  point <- suppressWarnings(operating_point(tally, conf.level = 0.9))
  suppressWarnings(unlist(list(
    empirical_auc(score, label, ...), empirical_auc(score, label, "strict", ...),
    empirical_w(tally, phi = phi_local(0.7)), empirical_w(tally, phi = phi_savage()),
    empirical_roc(tally)[c("fpr", "tpr")], roc_hull(tally)[c("fpr", "tpr")],
    Filter(is.double, rank_summary(tally)), partial_auc(tally, c(0, 0.3)),
    point[!startsWith(names(point), "threshold")], gains_table(tally, groups = 4)$lift,
    test[c("estimate", "conf.int", "p.value")]
  ), use.names = FALSE))
}

tied_samples <- function(seed) {
  set.seed(seed)
  lapply(c(12, 40, 500), function(size) {
    label <- rep_len(c(TRUE, FALSE, FALSE), size)
    score <- sample(c(-Inf, -3:3, Inf), size, replace = TRUE) + label
    list(score = score, label = label, counts = sample(0:3, size, replace = TRUE),
         weights = rexp(size))
  })
}

test_that("no measure depends on row order, an increasing map, the threads or the path", {
  for (case in tied_samples(1)) {
    for (weights in list(NULL, case$weights)) {
      measure <- function(score = case$score, ...) {
        all_measures(score, case$label, weights = weights, ...)
      }
      expected <- measure()
      rows <- sample(length(case$score))
      expect_equal(all_measures(case$score[rows], case$label[rows], weights = weights[rows]),
                   expected)
      expect_equal(measure(atan(case$score)), expected)
      expect_equal(measure(-case$score, direction = "lower"), expected)
      expect_identical(on_portable_path(measure(threads = 1)), expected)
    }
  }
})

test_that("counts are repeated rows, and the scale of the weights is nothing", {
  for (case in tied_samples(2)) {
    expect_equal(all_measures(case$score, case$label, counts = case$counts),
                 all_measures(rep(case$score, case$counts), rep(case$label, case$counts)))
    expect_equal(all_measures(case$score, case$label, weights = 10 * case$weights),
                 all_measures(case$score, case$label, weights = case$weights))
    expect_equal(all_measures(case$score, case$label, weights = rep(0.3, length(case$score)))[1:4],
                 all_measures(case$score, case$label)[1:4])
  }
})

test_that("swapping the classes mirrors the AUC and its interval, and keeps two-sided p-values", {
  for (case in tied_samples(3)) {
    test <- auc_test(case$score, case$label)
    swapped <- auc_test(case$score, case$label, positive = FALSE)
    expect_equal(swapped$estimate, 1 - test$estimate)
    expect_equal(as.vector(swapped$conf.int), 1 - rev(test$conf.int))
    expect_equal(swapped$p.value, test$p.value)
    expect_equal(w_test(case$score, !case$label)$p.value, w_test(case$score, case$label)$p.value)
  }
})

test_that("a seed fixes every model and test, on any threads and either path", {
  table <- sample_table(6000)
  halves <- split(table[1:600, -1], table$y[1:600])
  run <- function(threads) {
    with_options(list(rocrank.threads = threads), {
      models <- sample_models(table)
      list(models, lapply(models, predict, table, "prob"),
           homogeneity_test(halves[[1]], halves[[2]], B = 199),
           w_test(y ~ age, table, method = "permutation", B = 999),
           auc_test(y ~ size + age, table, interval = "bootstrap", B = 200))
    })
  }
  seeded <- function(threads) {
    set.seed(4)
    run(threads)
  }
  expected <- seeded(1L)
  expect_identical(seeded(2L), expected)
  expect_identical(on_portable_path(seeded(2L)), expected)
})
