# The tree without the first fold, and that tree as it would be stored whole.
grown_tree <- function(x, y, least = 1, fold = rep(2L, length(y))) {
  input <- list(x = x, bits = pack_bits(y), rows = length(y), fold = fold, folds = 5)
  categories <- ordered_categories(input, 1)
  grown <- .Call(C_grow_trees, list(
    data = c(input, held_folds = 1), categories = categories, least = least,
    room = 2 * length(y), codes = logical(length(x))
  ))
  tree <- c(grown$trees[[1]], categories[[1]]["level_bins"])
  nodes <- seq_along(tree$left)
  strata <- list(score = ifelse(tree$left > 0, NA, nodes / max(nodes)), worth = 0 * nodes)
  c(tree, list(rule = stored_tree(list(final = tree, cuts = grown$cuts, input = input), strata),
               trust = 1 + 0 * nodes, declared = logical(max(nodes))))
}

deviance_of <- function(y, part) {
  rate <- ave(y + 0, part)
  -2 * sum(log(ifelse(y, rate, 1 - rate)))
}

test_that("the first split has the least deviance of all", {
  for (case in awkward_samples(1, sizes = c(7, 30, 65))) {
    x <- replace(as.double(case$score), runif(length(case$score)) < 0.2, NA)
    tree <- grown_tree(list(x), case$label)$rule
    parts <- lapply(c(x[!is.na(x)], -Inf), function(cut) {
      list((x < cut) %in% TRUE, !(x >= cut) %in% TRUE)
    })
    best <- min(vapply(unlist(parts, FALSE), deviance_of, 0, y = case$label))
    found <- ifelse(is.na(x), tree$missing_left[1], x < tree$cut[1])
    expect_equal(deviance_of(case$label, found %in% TRUE), best)
  }
})

test_that("each node counts the rows that prediction sends to it", {
  input <- predictor_input(y ~ ., mixed_rows(2000, 1))
  y <- is_positive(input)
  fold <- rep_len(1:3, 2000)
  tree <- grown_tree(input$x, y, least = 3, fold = fold)
  nodes <- length(tree$left)
  leaf <- round(nodes * tree_scores(tree$rule, input$x, 1))
  expect_equal(tree$leaf, leaf)
  count <- function(rows) rbind(tabulate(leaf[rows & !y], nodes), tabulate(leaf[rows & y], nodes))
  leaves <- tree$left == 0
  expect_equal(matrix(tree$grown, 2)[, leaves], count(fold != 1)[, leaves])
  expect_equal(matrix(tree$held, 2)[, leaves], count(fold == 1)[, leaves])
  expect_gte(min(colSums(matrix(tree$grown, 2))), 3)
})

test_that("pruning finds the best subtree of each size, and its held-out AUC", {
  input <- predictor_input(y ~ ., mixed_rows(400, 2))
  y <- is_positive(input)
  held <- rep_len(1:2, 400) == 1
  tree <- grown_tree(input$x, y, least = 12, fold = 2L - held)
  subtrees <- function(node) {
    if (tree$left[node] == 0) return(list(node))
    right <- subtrees(tree$left[node] + 1)
    c(node, unlist(lapply(subtrees(tree$left[node]), function(left) lapply(right, c, left)), FALSE))
  }
  all <- subtrees(1)
  share <- colSums(matrix(tree$grown, 2)) / 200
  for (size in unique(lengths(all))) {
    pruned <- prune_tree(tree, 4, size)
    worth <- share * drop(abs(outer(pruned$rate, pruned$rate, "-")) %*% (share * (tree$left == 0)))
    expect_equal(pruned$worth, worth)
    best <- max(vapply(all[lengths(all) == size], function(leaves) sum(worth[leaves]), 0))
    expect_equal(sum(worth[setdiff(pruned$leaf, 0)]), best)
    expect_equal(pruned$auc, auc_by_ranks(pruned$rate[pruned$leaf[tree$leaf[held]]], y[held]))
  }
})

conditions_in <- function(rules) {
  parts <- unlist(strsplit(rules, " and |; or | \\(or "))
  length(parts) + sum(grepl("<= .* <", parts))
}

test_that("max_leaves counts strata, whose rates rise and whose rules fit on a page", {
  data <- mixed_rows(3000, 3)
  for (strata in c(1, 2, 5, 8)) {
    fit <- ranker_tree(y ~ ., data, max_leaves = strata)
    table <- strata_table(fit)
    expect_equal(nrow(table), strata)
    expect_true(all(diff(table$rate) < 0))
    expect_lte(conditions_in(table$rule), min(8 * strata, 40))
    expect_equal(table$n, rev(as.vector(table(predict(fit, data, type = "stratum")))))
  }
  expect_gt(sum(fit$rule$left == 0), 8)
  expect_equal(count_conditions(fit$rule, fit$encoder), conditions_in(table$rule))
  expect_lte(conditions_in(strata_table(ranker_tree(y ~ ., data, max_conditions = 9))$rule), 9)
})

test_that("each row, old or new, meets the rule of its own stratum and no other", {
  new <- mixed_rows(1000, 99)
  for (seed in 1:4) {
    data <- mixed_rows(c(60, 500, 2000, 2000)[seed], seed)
    fit <- ranker_tree(y ~ ., data, max_leaves = if (seed == 4) 6)
    expect_true_rules(fit, new)
    if (seed == 2) expect_true_rules(ranker_strata(fit, data, k = 3), new)
  }
})

test_that("rules lose the conditions that do nothing", {
  data <- expand.grid(a = 0:1, b = 0:1, c = 0:1)[rep(1:8, 30), ]
  fit <- ranker_tree(data, data$a == 1 | data$b == 1, max_leaves = 2)
  rules <- strsplit(strata_table(fit)$rule, "; or ")
  expect_setequal(rules[[1]], c("a >= 1", "b >= 1"))
  expect_match(rules[[2]], "^[ab] < 1 and [ab] < 1$")
})

test_that("values one bit apart are parted, in words too", {
  x <- rep(c(0.3, 0.1 + 0.2), 20)
  for (fit in list(ranker_tree(x, x > 0.3), ranker_histogram(x, x > 0.3))) {
    expect_identical(strata_table(fit)$rule, paste(c("x >=", "x <"), "0.30000000000000004"))
    expect_true_rules(fit, data.frame(x = 0.3 + (-2:3) * 2^-54))
  }
})

test_that("it finds interactions, and mostly nothing in noise", {
  set.seed(4)
  x <- matrix(runif(6000), ncol = 2)
  y <- runif(3000) < 0.1 + 0.8 * xor(x[, 1] > 0.5, x[, 2] > 0.5)
  expect_gt(ranker_tree(x, y)$auc, 0.87)
  strata <- replicate(20, length(ranker_tree(x[1:300, ], runif(300) < 0.5)$strata$cuts) + 1)
  expect_gte(mean(strata == 1), 0.7)
})

test_that("categories that matter only in part of the rows are parted there at once", {
  set.seed(1)
  data <- data.frame(x = runif(8000), g = sample(letters[1:8], 8000, replace = TRUE))
  odd <- ifelse(data$x > 0.5, data$g %in% c("a", "c", "e", "g"), data$g %in% c("a", "b", "c", "d"))
  data$y <- runif(8000) < 0.1 + 0.3 * odd + 0.45 * (data$x > 0.5)
  fit <- ranker_tree(y ~ ., data, max_leaves = 4)
  expect_identical(fit$rule$column[1:3], c(1L, 2L, 2L))
  expect_identical(fit$rule$set_size[2:3], c(4L, 4L))
})

test_that("thousands of categories are used when they matter, and ignored when they do not", {
  set.seed(5)
  effect <- rnorm(2000, sd = 1.5)
  draw <- function(rows) {
    shop <- sample(2000, rows, replace = TRUE)
    data <- data.frame(shop = paste0("s", shop), x = rnorm(rows), id = paste0("r", seq_len(rows)),
                       noise = paste0("n", sample(1000, rows, replace = TRUE)))
    cbind(data, y = runif(rows) < plogis(effect[shop] + data$x))
  }
  fit <- ranker_tree(y ~ ., draw(30000))
  new <- draw(5000)
  expect_gt(empirical_auc(predict(fit, new), new$y), empirical_auc(new$x, new$y) + 0.08)
  importance <- ranker_importance(fit)
  expect_lt(sum(importance$importance[importance$column %in% c("id", "noise")]), 0.02)
})

test_that("what training never showed follows the larger part", {
  data <- data.frame(x = 1:100, g = rep(c("rare", "common"), c(30, 70)), y = 1:100 <= 30)
  by_x <- predict(ranker_tree(y ~ x, data), c(NA, Inf, 100, -Inf, 1))
  expect_identical(by_x, by_x[c(3, 3, 3, 5, 5)])
  by_g <- predict_odd(ranker_tree(y ~ g, data), c("new", NA, "common", "rare"))
  expect_identical(by_g == by_g[3], c(TRUE, TRUE, TRUE, FALSE))
})

test_that("weights and counts are heeded, and threads change nothing", {
  data <- mixed_rows(600, 6)
  seeded <- function(...) {
    set.seed(1)
    ranker_tree(y ~ ., ...)
  }
  w <- runif(600)
  expect_equal(predict(seeded(data, weights = w), data),
               predict(seeded(data, weights = w * 1e20), data))
  cells <- data.frame(x = c(1, 1, 2, 2, 3, 3), y = c(1, 0), n = c(9, 1, 1, 9, 5, 5) * 1e8)
  table <- strata_table(seeded(cells, counts = n))
  expect_equal(table[c("n", "rate")], data.frame(n = 1e9, rate = c(0.9, 0.5, 0.1)))
  large <- mixed_rows(40000, 7)
  expect_identical(seeded(large, threads = 2), on_portable_path(seeded(large, threads = 1)))
})

test_that("many rows keep the one tree, with counts from all of them", {
  set.seed(8)
  x <- runif(250000)
  y <- runif(250000) < x
  fit <- ranker_tree(x, y, max_leaves = 4)
  expect_equal(strata_table(fit)$n, rev(as.vector(table(predict(fit, x, type = "stratum")))))
  expect_equal(fit$auc, 13 / 16, tolerance = 0.01)
})

test_that("degenerate data fit, print and draw", {
  set.seed(9)
  fits <- list(
    ranker_tree(1:2, c(0, 1)), ranker_tree(rep(1, 10), rep(0:1, 5)), ranker_tree(1:8, 1:8 > 4),
    ranker_tree(matrix(rnorm(600), 6), rep(0:1, 3)), ranker_tree(1:50, 1:50 == 50),
    ranker_tree(data.frame(a = NA_character_, b = rep(NA, 20)), rep(0:1, 10)),
    ranker_tree(y ~ ., mixed_rows(2000, 9))
  )
  expect_identical(predict(fits[[1]], 1:2, type = "stratum"), ordered(1:2))
  expect_identical(strata_table(fits[[2]])$rule, "all rows")
  expect_identical(strata_table(fits[[3]])$rule, c("x >= 5", "x < 5"))
  for (fit in fits) {
    expect_output(print(fit), "Ranking tree")
    expect_identical(summary(fit), strata_table(fit))
    expect_draws(fit)
  }
})

test_that("bad arguments and damaged models are refused", {
  data <- mixed_rows(1000, 10)
  bad <- list(max_leaves = 0, max_leaves = 2.5, max_leaves = "8", max_leaves = NA,
              max_conditions = 0, depth = 3)
  for (k in seq_along(bad)) {
    expect_refusal(do.call(ranker_tree, c(list(y ~ ., data), bad[k])), names(bad)[k])
  }
  fit <- ranker_tree(y ~ ., data)
  expect_damage_refused(fit, data)
  fit$rule$left[2] <- 1L
  expect_refusal(predict(fit, data), "damaged")
  expect_refusal(tree_scores(fit$rule, encode(fit$encoder, data), 1))
})

test_that("the plot's bars are the strata's rates, not their shrunken scores", {
  skip_if_not_installed("MASS")
  set.seed(1)
  fit <- ranker_tree(low ~ ., MASS::birthwt[1:9], max_leaves = 3)
  rates <- node_rates(fit)
  expect_equal(sort(unique(rates[fit$rule$left == 0]), decreasing = TRUE), strata_table(fit)$rate)
  expect_equal(rates[1], 59 / 189)
})
