# Run with tools/in-conda tidymodels Rscript tools/test.R tidymodels

labelled_rows <- function(n = 400, levels = c("bad", "good")) {
  rows <- typed_rows(n)
  rows$y <- factor(ifelse(rows$y, "bad", "good"), levels)
  rows
}

skip_without_tidymodels <- function() {
  for (package in c("dials", "hardhat", "parsnip", "rsample", "tune", "workflows", "yardstick")) {
    skip_if_not_installed(package)
  }
}

card_spec <- function(...) parsnip::set_engine(parsnip::logistic_reg(), "rocrank_scorecard", ...)

plain_flow <- function(spec) {
  workflows::workflow(workflows::workflow_variables("y", "size":"noise"), spec)
}

boost_spec <- function(...) parsnip::boost_tree("classification", "rocrank", ...)

test_that("case weights are counts if whole, and no column stands in for them", {
  rows <- transform(labelled_rows(), weights = noise, counts = count)
  times <- rep(1:4, 100)
  card <- function(...) ranker_scorecard(y ~ ., rows, ...)$rule
  expect_identical(parsnip_ranker(y ~ ., rows, times, "scorecard")$rule, card(counts = times))
  expect_identical(parsnip_ranker(y ~ ., rows, times + 0, "scorecard")$rule, card(weights = times))
  expect_false(identical(card(counts = times), card(weights = times)))
})

test_that("a depth stands for the leaves of a full tree", {
  leaves <- function(...) parsnip_ranker(y ~ ., labelled_rows(), rounds = 2, ...)$settings$leaves
  expect_equal(c(leaves(tree_depth = 3), leaves(tree_depth = 15)), c(8, 256))
  expect_refusal(leaves(tree_depth = 3, leaves = 4), "one of the two")
})

test_that("the engines give the learners' own models, whichever level is first", {
  skip_without_tidymodels()
  for (levels in list(c("bad", "good"), c("good", "bad"))) {
    rows <- labelled_rows(levels = levels)
    specs <- list(card_spec(monotone = c(size = 1)), boost_spec(trees = 9, learn_rate = 0.3))
    own <- list(ranker_scorecard(y ~ ., rows, monotone = c(size = 1)),
                seeded_fit(ranker_boost, y ~ ., rows, rounds = 9, rate = 0.3))
    for (k in 1:2) {
      prob <- predict(own[[k]], rows, "prob")
      fits <- list(seeded_fit(parsnip::fit, specs[[k]], y ~ ., rows),
                   seeded_fit(parsnip::fit_xy, specs[[k]], rows[1:6], rows$y),
                   seeded_fit(parsnip::fit, plain_flow(specs[[k]]), rows))
      for (fit in fits) {
        added <- parsnip::augment(fit, rows)
        expect_equal(added$.pred_bad, prob)
        expect_equal(added$.pred_good, 1 - prob)
        expect_identical(added$.pred_class, factor(ifelse(prob >= 0.5, "bad", "good"), levels))
        expect_identical(predict(fit, rows, "raw", opts = list(type = "reasons")),
                         predict(own[[k]], rows, "reasons"))
        engine <- hardhat::extract_fit_engine(fit)
        expect_identical(strata_table(engine, rows, label = y), strata_table(own[[k]], rows))
      }
    }
  }
})

test_that("a level without rows has probability 0, and `positive` reaches the learner", {
  skip_without_tidymodels()
  rows <- labelled_rows(levels = c("unknown", "good", "bad"))
  expect_warning(fit <- parsnip::fit(card_spec(positive = "good"), y ~ ., rows), "3 levels")
  expect_identical(fit$fit$classes[["positive"]], "good")
  expect_equal(as.list(predict(fit, rows, "prob")),
               list(.pred_unknown = double(400), .pred_good = predict(fit$fit, rows, "prob"),
                    .pred_bad = 1 - predict(fit$fit, rows, "prob")))
})

test_that("an argument that the learner lacks is refused", {
  skip_without_tidymodels()
  rows <- labelled_rows()
  expect_error(parsnip::fit(boost_spec(mtry = 2), y ~ ., rows), "Unknown argument `mtry`")
  spec <- parsnip::logistic_reg(engine = "rocrank_scorecard", penalty = 1)
  expect_error(parsnip::fit(spec, y ~ ., rows), "Unknown argument `penalty`")
})

test_that("a workflow passes on both kinds of case weights", {
  skip_without_tidymodels()
  rows <- labelled_rows()
  times <- rep(1:4, 100)
  flow <- workflows::add_case_weights(plain_flow(card_spec()), w)
  kinds <- list(counts = hardhat::frequency_weights, weights = hardhat::importance_weights)
  for (kind in names(kinds)) {
    weighted <- replace(rows, "w", list(kinds[[kind]](times)))
    own <- do.call(ranker_scorecard, c(list(y ~ ., rows), setNames(list(times), kind)))
    expect_identical(hardhat::extract_fit_engine(parsnip::fit(flow, weighted))$rule, own$rule)
    expect_identical(parsnip::fit(card_spec(), y ~ ., weighted, weighted$w)$fit$rule, own$rule)
  }
})

test_that("resampling gives what fitting each fold by hand does", {
  skip_without_tidymodels()
  rows <- labelled_rows()
  rows$w <- hardhat::frequency_weights(rep(1:4, 100))
  folds <- rsample::vfold_cv(rows, 3)
  flow <- workflows::add_case_weights(plain_flow(card_spec()), w)
  metrics <- yardstick::metric_set(yardstick::roc_auc, roc_partial_auc, rank_w)
  found <- tune::collect_metrics(tune::fit_resamples(flow, folds, metrics = metrics))
  by_hand <- vapply(folds$splits, function(split) {
    fit <- ranker_scorecard(y ~ ., transform(rsample::analysis(split), w = as.integer(w)),
                            counts = w)
    new <- rsample::assessment(split)
    tally <- rank_tally(predict(fit, new, "prob"), new$y, counts = as.integer(new$w))
    c(roc_auc = empirical_auc(tally), roc_partial_auc = partial_auc(tally, 0.1),
      rank_w = empirical_w(tally))
  }, double(3))
  expect_equal(found$mean, unname(rowMeans(by_hand)[found$.metric]))
})

test_that("every tunable argument has a range, and reaches the learner", {
  skip_without_tidymodels()
  folds <- rsample::vfold_cv(labelled_rows(), 2)
  tune <- hardhat::tune
  top_w <- yardstick::metric_tweak("top_w", rank_w, phi = phi_push(4))
  settings <- function(fit) hardhat::extract_fit_engine(fit)$settings
  tuned <- function(spec) {
    set.seed(1)
    found <- tune::tune_grid(workflows::workflow(y ~ ., spec), folds, grid = 3,
                             metrics = yardstick::metric_set(top_w),
                             control = tune::control_grid(extract = settings))
    best <- tune::show_best(found, metric = "top_w")$mean
    expect_identical(best, sort(tune::collect_metrics(found)$mean, decreasing = TRUE))
    found$.extracts[[1]]
  }
  given <- function(grid, name) vapply(grid$.extracts, function(x) as.double(x[[name]]), 0)
  grid <- tuned(card_spec(max_bins = tune()))
  expect_equal(given(grid, "max_bins"), grid$max_bins)
  grid <- tuned(boost_spec(trees = tune(), learn_rate = tune(), tree_depth = tune()))
  expect_equal(lapply(c("rounds", "rate", "leaves"), given, grid = grid),
               list(grid$trees, grid$learn_rate, 2^grid$tree_depth))
  grid <- tuned(parsnip::set_engine(boost_spec(trees = 5), "rocrank", leaves = tune()))
  expect_equal(given(grid, "leaves"), grid$leaves)
})

test_that("the engines are there whichever package loads first, and after a reload", {
  skip_on_cran()
  skip_if_not_installed("parsnip")
  shown <- "cat(sum(parsnip::show_engines('boost_tree')$engine == 'rocrank'))"
  loads <- c("library(rocrank); stopifnot(!isNamespaceLoaded('parsnip'))",
             "library(parsnip); library(rocrank); unloadNamespace('rocrank'); library(rocrank)")
  for (load in loads) {
    arguments <- c("-e", shQuote(paste(load, shown, sep = "; ")))
    expect_identical(system2(file.path(R.home("bin"), "Rscript"), arguments, stdout = TRUE), "1")
  }
})

test_that("class names keep the user's spelling of their accents", {
  skip_if_not_installed("parsnip")
  skip_if_not_installed("utf8")
  rows <- transform(infert, y = factor(case, 0:1, c("re\u0301gle\u0301", "impaye\u0301")))
  spec <- parsnip::logistic_reg() |>
    parsnip::set_engine("rocrank_scorecard", positive = !!levels(rows$y)[2])
  fit <- parsnip::fit(spec, y ~ spontaneous + induced, rows)
  prob <- predict(fit$fit, rows, "prob")
  expect_equal(unname(as.list(predict(fit, rows, type = "prob"))), list(1 - prob, prob))
  expect_identical(predict(fit, rows)$.pred_class, factor(prob >= 0.5, labels = levels(rows$y)))
})
