three_classes <- function(seed, rows = 45) {
  set.seed(seed)
  label <- rep_len(c("a", "b", "c", "c"), rows)
  odds <- exp(round(outer(label, c(a = "a", b = "b", c = "c"), `==`) + rnorm(3 * rows)))
  list(prob = proportions(odds, 1), label = label, w = runif(rows, 1, 2))
}

test_that("the AUC by pairs has its published value", {
  skip_if_not_installed("MASS")
  prob <- predict(MASS::lda(Species ~ Sepal.Length + Sepal.Width, iris))$posterior
  result <- multiclass_auc(prob, iris$Species)
  expect_equal(result$estimate, c(AUC = 0.924733333333), tolerance = 1e-11)
  expect_equal(mean(as.data.frame(result)$auc), unname(result$estimate))
  expect_output(print(result), "Hand and Till.*versicolor +virginica")
  expect_output(print(summary(result)), "against the rest")
  expect_equal(c(confint(result)), c(result$conf.int))
  expect_identical(in_scratch_folder(plot(result)), result)
})

test_that("each average is that of its definition, with the jackknife's variance", {
  d <- three_classes(1)
  one <- function(k, others, w) {
    rows <- d$label %in% c(k, others)
    auc_by_pairs(d$prob[rows, k], d$label[rows] == k, weights = w[rows])
  }
  classes <- colnames(d$prob)
  means <- list(
    pairs = function(w) mean(mapply(one, rep(classes, 2), classes[c(2, 3, 1, 3, 1, 2)], list(w))),
    rest = function(w) mean(vapply(classes, one, 0, classes, w))
  )
  rows <- c(table(d$label)[d$label])
  for (average in names(means)) {
    result <- multiclass_auc(d$prob, d$label, average, weights = d$w)
    expect_equal(unname(result$estimate), means[[average]](d$w))
    variance <- sum(influence_by_steps(means[[average]], d$w)^2 * rows / (rows - 1))
    expect_equal(result$stderr / sqrt(variance), 1, tolerance = 0.02)
  }
})

test_that("two classes give the AUC's test, counts are copies, and groups stand alone", {
  p <- plogis(mtcars$mpg / 5 - 4)
  parts <- c("estimate", "stderr", "conf.int", "p.value")
  expect_equal(multiclass_auc(unname(cbind(1 - p, p)), mtcars$am)[parts],
               auc_test(p, mtcars$am)[parts], tolerance = 1e-3)
  d <- three_classes(2)
  copies <- rep(1:45, rep(1:3, 15))
  expect_equal(multiclass_auc(d$prob, d$label, counts = rep(1:3, 15))[c(parts, "pairs")],
               multiclass_auc(d$prob[copies, ], d$label[copies])[c(parts, "pairs")])
  expect_equal(multiclass_auc(d$prob, d$label, by = 1:45 > 20)$estimates$std.error[1],
               multiclass_auc(d$prob[1:20, ], d$label[1:20])$stderr)
})

test_that("columns are matched to classes by name, and without names by order", {
  d <- three_classes(3)
  auc <- function(names, label = d$label, order = 1:3) {
    multiclass_auc(`colnames<-`(d$prob[, order], names), label)$estimate
  }
  expect_identical(auc(c(".pred_c", ".pred_a", ".pred_b"), order = c(3, 1, 2)), auc(NULL))
  expect_refusal(auc(c("p1", "p2", "p3")), "a column of its name")
  stages <- c(a = "stage I", b = "stage II", c = "2+")
  expect_equal(auc(make.names(stages[3:1]), stages[d$label], 3:1), auc(NULL))
  expect_message(auc(c("a", "b", "c"), sub("b", "a", d$label)), "`b`. That column is left out")
  expect_refusal(auc(c("a", "c", "x")), "a column of its name")
  expect_refusal(auc(NULL, order = 1:2), "a column of its name")
  expect_refusal(auc(NULL, rep("a", 45)), "every row")
  expect_refusal(multiclass_auc(log(d$prob), d$label), "probabilities from 0 to 1")
  rows <- data.frame(d$prob, y = d$label)
  expect_identical((rows |> multiclass_auc(y ~ .))$estimate, auc(NULL))
})

test_that("in blocks it is the weighted mean of the blocks' own, and two classes give the AUC", {
  set.seed(11)
  centre <- rep(1:4, c(30, 60, 120, 8))
  label <- c(sample(3, 210, TRUE), rep(1:2, 4))
  prob <- proportions(exp(matrix(rnorm(654), 218) + outer(label, 1:3, "==") + (centre == 2)), 1)
  own <- sapply(1:3, function(k) multiclass_auc(prob[centre == k, ], label[centre == k])$estimate)
  sizes <- table(label, centre)[, 1:3]
  found <- multiclass_auc(prob, label, block = centre)
  expect_equal(unname(found$estimate),
               weighted.mean(own, colSums(sizes) / (colSums(sizes) + 1) / colSums(1 / sizes)))
  expect_match(found$data.name, "4 blocks (1 without a class)", fixed = TRUE)
  two <- multiclass_auc(cbind(1 - prob[, 1], prob[, 1]), label == 1, block = centre)
  expect_equal(two[c("estimate", "stderr")],
               auc_test(prob[, 1], label == 1, block = centre, fpr = 1)[c("estimate", "stderr")],
               ignore_attr = TRUE)
})
