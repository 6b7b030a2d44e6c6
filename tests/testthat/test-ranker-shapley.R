# The Shapley values of a game on `width` players, from every coalition.
shapley_by_coalitions <- function(worth, width) {
  coalitions <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), width)))
  worths <- apply(coalitions, 1, worth)
  vapply(seq_len(width), function(j) {
    without <- which(!coalitions[, j])
    sizes <- rowSums(coalitions[without, , drop = FALSE])
    sum((worths[without + 2^(j - 1)] - worths[without]) / (width * choose(width - 1, sizes)))
  }, 0)
}

# The trees' mean value when the columns not `known` send a row down both sides.
boost_worth <- function(rule, covers, row) {
  before <- cumsum(c(0, rule$sizes))
  function(known) {
    sum(vapply(seq_along(rule$sizes), function(t) {
      leaves <- before[t] + t + 0:rule$sizes[t]
      value <- rule$values[leaves]
      cover <- covers[leaves]
      for (k in rev(seq_len(rule$sizes[t]))) {
        at <- before[t] + k
        f <- rule$feature[at]
        x <- row[[rule$columns[f]]]
        if (!is.null(rule$level_values[[f]])) x <- level_number(rule$level_values[[f]], x)
        cut <- c(-Inf, rule$cuts[[f]])[as.integer(rule$bin[at]) + 1]
        moved <- if (is.na(x)) rule$moves_missing[at] == 1 else x >= cut
        sides <- c(as.integer(rule$leaf[at]), k) + 1
        shares <- if (known[rule$columns[f]]) c(!moved, moved) else cover[sides]
        value[sides[1]] <- weighted.mean(value[sides], shares)
        cover[sides[1]] <- sum(cover[sides])
      }
      value[1]
    }, 0))
  }
}

tree_worth <- function(rule, row) {
  function(known, node = 1) {
    if (rule$left[node] == 0) return(rule$score[node])
    sides <- rule$left[node] + 0:1
    x <- row[[rule$column[node]]]
    left <- if (is.na(x)) rule$missing_left[node] else x < rule$cut[node]
    weighted.mean(c(Recall(known, sides[1]), Recall(known, sides[2])),
                  if (known[rule$column[node]]) c(left, !left) else rule$share[sides])
  }
}

terms_of <- function(fit, data, threads = 1) {
  rule_terms(fit, without_unseen_warning(encode(fit$encoder, data)), threads)
}

test_that("a boosted model's terms are the Shapley values of its trees", {
  data <- varied_rows(400)
  fit <- seeded_fit(ranker_boost, y ~ a + b + noise + flag + group, data, rounds = 3, leaves = 24)
  columns <- encode(fit$encoder, data)
  for (i in c(1, 2, which(is.na(data$a))[1])) {
    worth <- boost_worth(fit$rule, fit$baseline$covers, take(columns, i))
    expect_equal(terms_of(fit, data)[i, ], shapley_by_coalitions(worth, 5), tolerance = 1e-12)
  }
})

test_that("a tree's terms are its Shapley values", {
  data <- varied_rows(3000)
  fit <- seeded_fit(ranker_tree, y ~ a + b + noise + flag, data)
  expect_gt(length(fit$rule$left), 10)
  for (i in c(1, 2, which(is.na(data$a))[1])) {
    worth <- tree_worth(fit$rule, take(encode(fit$encoder, data), i))
    expect_equal(terms_of(fit, data)[i, ], shapley_by_coalitions(worth, 4), tolerance = 1e-12)
  }
})

test_that("terms add up on paths with many columns, on any thread and path", {
  set.seed(1)
  x <- matrix(runif(600 * 30) < 0.04, 600) + 0
  fit <- ranker_boost(x, rowSums(x) > 0, rounds = 2, leaves = 40, randomize = FALSE)
  terms <- terms_of(fit, x)
  expect_gt(sum(terms[rowSums(x) == 0, ][1, ] != 0), 20)
  expect_equal(rowSums(terms) + attr(terms, "constant"), predict(fit, x), tolerance = 1e-12)
  expect_identical(on_portable_path(terms_of(fit, x, threads = 2)), terms)
})

test_that("every learner's terms add up to the score and are centred, with weights too", {
  data <- varied_rows(500)
  data$w <- ifelse(data$b > 0, 5, 1)
  new <- transform(varied_rows(130, seed = 2), group = replace(group, 3, "new"))
  formula <- y ~ a + b + group + grade
  set.seed(1)
  fits <- list(
    ranker_boost(formula, data, weights = w), ranker_tree(formula, data, weights = w),
    ranker_linear(formula, data, weights = w, degree = 2), ranker_histogram(formula, data),
    ranker_histogram(formula, data, level = 2, shrink = 0), ranker_tree(y ~ noise, data)
  )
  for (k in seq_along(fits)) {
    terms <- terms_of(fits[[k]], new)
    expect_equal(rowSums(terms) + attr(terms, "constant"), predict_odd(fits[[k]], new))
    scores <- predict(fits[[k]], data)
    expect_equal(attr(terms, "constant"), weighted.mean(scores, data$w^(k <= 3)), tolerance = 1e-3)
  }
  old <- replace(fits[[1]], "baseline", NULL)
  expect_gt(cor(c(terms_of(old, new)), c(terms_of(fits[[1]], new))), 0.95)
  expect_refusal(terms_of(replace(fits[[1]], "baseline", 1), new), "damaged")
})

test_that("a histogram's term goes to the column that matters", {
  set.seed(1)
  data <- data.frame(idle = runif(4000), x = runif(4000))
  fit <- ranker_histogram(data, runif(4000) < data$x, level = 1)
  expect_lt(sd(terms_of(fit, data)[, 1]), sd(terms_of(fit, data)[, 2]) / 10)
})
