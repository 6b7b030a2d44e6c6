test_that("a learner takes its rows by place or by name", {
  x <- mtcars[c("wt", "hp")]
  wanted <- learner_input(x, mtcars$am)[c("x", "bits")]
  for (input in list(learner_input(x = x, label = mtcars$am), learner_input(x, label = mtcars$am),
                     learner_input(mtcars$am, x = x), learner_input(data = mtcars, am ~ wt + hp))) {
    expect_identical(input[c("x", "bits")], wanted)
  }
  expect_refusal(learner_input(), "Give `formula` and `data`")
  expect_refusal(learner_input(x), "`label` is missing")
  expect_refusal(learner_input(am ~ wt, mtcars, x = x), "Give `formula` and `data`")
})

test_that("every model gives scores, probabilities and strata in one order", {
  new <- typed_rows(3000, seed = 2)
  for (fit in mixed_models()) {
    rank <- order(predict(fit, new))
    prob <- predict(fit, new, "prob")
    stratum <- predict(fit, new, "stratum")
    expect_true(all(diff(prob[rank]) >= -1e-15, prob >= 0, prob <= 1,
                    diff(as.integer(stratum[rank])) >= 0))
    expect_true(is.ordered(stratum))
    expect_identical(levels(stratum), rev(as.character(strata_table(fit)$stratum)))
    expect_identical(predict(fit, rev(new), "prob"), prob)
    for (type in c("score", "prob", "stratum")) expect_length(predict(fit, new[0, ], type), 0)
  }
})

test_that("every learner's probabilities hold on new rows", {
  rows <- typed_rows(3000)
  new <- typed_rows(10000, seed = 2)
  for (name in names(learners)) {
    prob <- predict(learners[[name]](y ~ ., rows, threads = 1), new, "prob")
    fifth <- ceiling(5 * rank(prob, ties.method = "first") / length(prob))
    expect_lt(max(abs(tapply(prob - new$y, fifth, mean))), 0.06, label = name)
  }
})

test_that("predict() refuses what it cannot use", {
  fit <- mixed_models()$histogram
  rows <- typed_rows(5)
  expect_refusal(predict(fit), "`newdata` is missing")
  expect_refusal(predict(fit, rows[-1]), "lacks the column `size`")
  expect_refusal(predict(fit, rows, type = "class"), "`type`")
  expect_refusal(predict(fit, rows, tpye = "prob"), "tpye")
})

is_plain <- function(x) {
  parts <- c(if (is.list(x)) unclass(x), attributes(x))
  (is.null(x) || is.atomic(x) || is.list(x) || is.language(x)) && all(vapply(parts, is_plain, NA))
}

test_that("a model is plain, and does not grow with copies of its rows", {
  expect_true(is_plain(mixed_models()))
  rows <- typed_rows(300)
  size <- function(copies) {
    many <- rows[rep(1:300, copies), ]
    fit <- ranker_histogram(y ~ log(noise) + kind, many, level = 2)
    length(serialize(list(fit, ranker_strata(fit, many), ranker_strata(y ~ noise, many)), NULL))
  }
  expect_lt(size(50), 1.2 * size(1))
})

test_that("models survive in a new process", {
  skip_if_one_process()
  files <- c(tempfile(), tempfile())
  rows <- typed_rows(50, seed = 2)
  saveRDS(list(mixed_models(), rows, .libPaths()), files[1])
  code <- "f <- commandArgs(TRUE); x <- readRDS(f[1]); .libPaths(x[[3]]); library(rocrank);
           saveRDS(lapply(x[[1]], predict, x[[2]], 'prob'), f[2])"
  writeLines(code, script <- tempfile())
  system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, files)))
  expect_identical(readRDS(files[2]), lapply(mixed_models(), predict, rows, "prob"))
})

test_that("a model from a later format, or with none, is refused by every function", {
  rows <- typed_rows(20)
  uses <- list(function(fit) predict(fit, rows), print, strata_table, ranker_importance, as_sql,
               function(fit) ranker_strata(fit, rows))
  for (fit in mixed_models()) for (use in uses) {
    expect_refusal(use(replace(fit, "format", 99L)), "format version 99.*Update")
    expect_refusal(use(replace(fit, "format", NULL)), "damaged")
  }
})

# The index of every part of a nested list.
part_paths <- function(x, path = NULL) {
  inner <- if (is.list(x)) lapply(seq_along(x), function(k) part_paths(.subset2(x, k), c(path, k)))
  c(if (!is.null(path)) list(path), unlist(inner, recursive = FALSE))
}

test_that("a damaged model is refused or still predicts", {
  rows <- typed_rows(20)
  harms <- list(function(x) "text", function(x) x[-1], function(x) x[NA_integer_], function(x) -x,
                function(x) x * 1000L)
  set.seed(1)
  for (fit in mixed_models()) {
    outcomes <- vapply(sample(part_paths(fit), 60, replace = TRUE), function(path) {
      damaged <- fit
      damaged[[path]] <- tryCatch(sample(harms, 1)[[1]](fit[[path]]), condition = function(e) NULL)
      tryCatch({
        stopifnot(length(without_unseen_warning(predict(damaged, rows, "prob"))) == 20)
        "predicts"
      }, rocrank_error = function(e) "refused")
    }, "")
    expect_gt(mean(outcomes == "refused"), 0.4)
  }
})

test_that("every learner serves homogeneity_test(), by name and as a function", {
  set.seed(1)
  x <- data.frame(a = rnorm(40, 3), b = sample(letters[1:3], 40, replace = TRUE))
  y <- transform(x, a = rnorm(40))
  for (name in c("tree", "linear", "boost", "histogram")) {
    for (ranker in list(name, check_learner(name))) {
      for (method in c("split", "permutation")) {
        expect_equal(homogeneity_test(x, y, ranker, method = method, B = 9)$p.value, 0.1)
      }
    }
  }
})

test_that("no part of a model can run a call, or be an environment that does", {
  rows <- data.frame(x = 1:60 / 7, y = 1:60 > 30)
  path <- tempfile()
  code <- call("file.create", path)
  trap <- new.env()
  for (name in c("left", "bits")) do.call(delayedAssign, list(name, code, baseenv(), trap))
  for (fit in list(ranker_tree(y ~ x, rows), ranker_histogram(y ~ x, rows))) {
    setting <- term <- fit
    setting$settings[[1]] <- code
    term$encoder$terms$x <- call("+", quote(x), structure(1, srcfile = trap))
    for (bad in list(setting, term, replace(fit, "rule", list(trap)),
                     replace(fit, "sketch", list(trap)))) {
      expect_refusal(predict(bad, rows), "holds code")
    }
  }
  expect_false(file.exists(path))
})
