logistic <- function(formula, data) glm(formula, binomial, data)

test_that("each row is scored by a fit that lacks its fold", {
  rows <- transform(infert,
                    part = rep_len(c("b", "a", "c"), 248))[c("case", "age", "spontaneous", "part")]
  cv <- ranker_cv(logistic, case ~ ., rows, folds = part)
  aucs <- vapply(c("a", "b", "c"), function(part) {
    held <- rows$part == part
    scores <- unname(predict(logistic(case ~ age + spontaneous, rows[!held, ]), rows[held, ]))
    expect_equal(cv$scores[held], scores)
    auc_by_pairs(scores, rows$case[held] == 1)
  }, 0)
  expect_equal(cv$folds$auc, unname(aucs))
  expect_equal(cv$auc, mean(aucs))
  expect_equal(ranker_cv(logistic, case ~ ., rows[1:3], folds = rows$part), cv)
  expect_identical(summary(cv)$auc, cv$auc)
  expect_identical(as.data.frame(cv)$score, cv$scores)
  expect_output(print(cv), "held-out")
  pdf(NULL)
  on.exit(dev.off())
  expect_identical(plot(cv), cv)
})

test_that("the learner gets its own arguments, and its share of the weights", {
  rows <- transform(typed_rows(200), w = rexp(200))
  seen <- NULL
  spy <- function(x, label, weights, depth) {
    seen <<- rbind(seen, c(rows = nrow(x), right = identical(weights, x$w), depth = depth))
    function(new) new$w
  }
  cv <- ranker_cv(spy, x = rows["w"], label = rows$y, folds = 4, weights = rows$w, depth = 3,
                  subset = 21:200)
  expect_equal(colMeans(seen), c(rows = 135, right = 1, depth = 3))
  expect_identical(cv$scores, rows$w[cv$row])
  set.seed(1)
  by_name <- ranker_cv("histogram", y ~ ., rows, weights = w, level = 1, threads = 1)
  set.seed(1)
  by_place <- ranker_cv(ranker_histogram, rows[1:6], rows$y, weights = rows$w, level = 1)
  expect_equal(as.data.frame(by_name), as.data.frame(by_place))
})

test_that("pure noise averages one half for every learner", {
  set.seed(1)
  for (name in names(learners)) {
    aucs <- replicate(12, ranker_cv(name, matrix(rnorm(600), 200), rep(0:1, 100), folds = 2,
                                    threads = 1)$auc)
    expect_lt(abs(mean(aucs) - 0.5), 0.04, label = name)
  }
})

test_that("rows that stand for many do not leak across the folds", {
  set.seed(2)
  cells <- data.frame(x = factor(rep(1:200, 2)), y = rep(0:1, each = 200), n = rpois(400, 5))
  cv <- ranker_cv("histogram", y ~ x, cells, counts = n, level = 1, shrink = 0)
  expect_equal(sum(cv$folds$n), sum(cells$n))
  expect_lt(cv$auc, 0.56)
})

test_that("bad folds and learners are refused", {
  cv <- function(learner = logistic, ...) ranker_cv(learner, case ~ age, infert, ...)
  expect_refusal(cv(folds = 1), "`folds`")
  expect_refusal(cv(folds = 100), "rarer class has 83")
  expect_refusal(cv(folds = 1:3), "equally long")
  expect_refusal(cv(folds = rep(1, 248)), "one value")
  expect_refusal(cv("histogram", folds = case), "all the rows of a class")
  expect_refusal(cv(function(...) function(new) new$age, folds = 1:248), "No fold has both")
  expect_warning(cv(folds = c(1, rep_len(2:3, 247))), "leaves out 1 fold")
  expect_refusal(cv("forest"), "`learner`")
  expect_refusal(cv("histogram", levle = 2), "levle")
  expect_refusal(cv(function(...) function(new) 1), "a number for each")
})

test_that("weights reach a glm, and a learner without them is told so briefly", {
  rows <- transform(infert[c("case", "age", "induced")], w = rep(1:4, 62))
  cv <- function(learner) ranker_cv(learner, case ~ ., rows, folds = rep(1:2, 124), weights = w)
  named <- cv(function(formula, data, weights) glm(formula, binomial, data, weights = weights))
  odd <- glm(case ~ age + induced, binomial, rows[c(TRUE, FALSE), ], weights = w)
  expect_equal(named$scores[c(FALSE, TRUE)], unname(predict(odd, rows[c(FALSE, TRUE), ])))
  expect_equal(cv(function(formula, data, ...) glm(formula, binomial, data, ...)), named)
  plain <- function(formula, data) glm(formula, binomial, data)
  expect_refusal(cv(plain), "`learner` has no argument `weights`")
  expect_lt(nchar(tryCatch(cv(function(...) plain(...)), rocrank_error = conditionMessage)), 350)
})

test_that("missing scores are counted", {
  rows <- transform(infert, age = replace(age, c(1, 3), NA))
  expect_refusal(ranker_cv(function(formula, data) glm(formula, binomial, data), case ~ age, rows,
                           folds = rep(1:2, 124)), "2 missing scores for 124 rows")
})

test_that("`na.rm` drops the rows that the learner's model cannot score, and no others", {
  rows <- transform(infert, age = replace(age, 1:30, NA), parity = replace(parity, 40, NA),
                    part = rep(1:2, 124))
  cv <- function(learner, ...) ranker_cv(learner, case ~ age + induced, ..., folds = part)
  found <- cv(logistic, rows, na.rm = TRUE)
  expect_equal(found$conf.int, cv(logistic, rows[-(1:30), ])$conf.int)
  expect_equal(c(found$dropped, found$row), c(30, 31:248))
  expect_length(cv(function(...) function(new) new$induced, rows, na.rm = TRUE)$row, 248)
})

test_that("the folds' intervals are made again at another level", {
  cv <- function(...) ranker_cv(logistic, case ~ spontaneous, infert, folds = rep(1:2, 124), ...)
  expect_equal(tidy.rocrank_cv(cv(), conf.level = 0.5), cv(conf.level = 0.5)$folds)
})

test_that("with a learner that learns nothing, the interval is nearly that of its score", {
  set.seed(3)
  rows <- data.frame(y = rep(0:1, 500), x = rnorm(1000, 0:1))
  cv <- ranker_cv(function(...) function(new) new$x, y ~ x, rows)
  expect_equal(diff(cv$conf.int), diff(auc_test(y ~ x, rows)$conf.int), tolerance = 0.03)
  expect_equal(c(confint(cv)), c(cv$conf.int))
  expect_lt(diff(c(confint(cv, level = 0.5))), diff(cv$conf.int) / 2)
  expect_equal(as.data.frame(empirical_roc(cv)), as.data.frame(empirical_roc(y ~ x, rows)))
  fickle <- ranker_cv(function(...) function(new) runif(nrow(new)), y ~ x, rows)
  pooled <- auc_test(fickle$scores, fickle$label)
  expect_equal(diff(fickle$conf.int) / diff(pooled$conf.int), sqrt(2), tolerance = 0.03)
})

test_that("clusters stay in one fold, and count as one in the interval", {
  set.seed(4)
  rows <- data.frame(y = rep(0:1, 100), x = rnorm(200, 0:1), id = 1:200)
  cv <- function(...) ranker_cv(function(...) function(new) new$x, y ~ x, ...)
  copies <- cv(rows[rep(1:200, 4), ], cluster = id)
  expect_identical(copies$fold, rep(copies$fold[1:200], 4))
  expect_equal(copies$conf.int, cv(rows, folds = copies$fold[1:200])$conf.int, tolerance = 0.005)
  expect_refusal(cv(rows, cluster = id %/% 2, folds = id %% 3), "split the rows of a `cluster`")
  expect_refusal(cv(rows, cluster = id %% 3), "only 3 clusters")
})

test_that("the table may come first", {
  fold <- rep_len(1:2, 248)
  expect_equal(infert |> ranker_cv(learner = logistic, case ~ age, folds = fold),
               ranker_cv(logistic, case ~ age, infert, folds = fold))
})

test_that("every measure allows for unsteady fits, and scores are never permuted", {
  set.seed(4)
  x <- matrix(rnorm(200 * 20), 200)
  noise <- ranker_cv(mean_gap_learner, x, rep(c(TRUE, FALSE), 100))
  expect_equal(auc_test(noise)$conf.int, noise$conf.int)
  expect_equal(empirical_auc(noise), noise$auc)
  expect_refusal(auc_test(noise, by = age > 30), "takes no `by`")
  expect_equal(c(vcov(empirical_roc(noise)) / vcov(empirical_roc(noise$scores, noise$label))), 2)
  expect_refusal(w_test(noise), "learned from these labels")
  expect_refusal(auc_test(noise, interval = "bootstrap"), "fit the model again")
  expect_refusal(net_benefit(noise), "no probabilities")
})

test_that("repeats average the folds, and a row counts once however often it is held out", {
  fixed <- function(...) function(new) plogis(new$spontaneous - 1.3)
  cv <- function(...) ranker_cv(fixed, case ~ spontaneous, infert, ...)
  repeated <- cv(repeats = 4)
  expect_equal(repeated$auc, mean(repeated$folds$auc))
  expect_equal(c(table(repeated$row)), setNames(rep(4, 248), 1:248))
  expect_equal(summary(repeated)$n, 248)
  plain <- summary(empirical_calibration(fixed()(infert), infert$case))[c(1, 4, 8), ]
  expect_equal(summary(empirical_calibration(repeated))[c(1, 4, 8), 1:3], plain[1:3])
  expect_refusal(cv(repeats = 2, folds = parity), "random folds")
})

test_that("the optimism is Efron's, for every measure", {
  samples <- list()
  spy <- function(formula, data) {
    samples <<- c(samples, list(data))
    logistic(formula, data)
  }
  formula <- case ~ age + induced + spontaneous
  set.seed(5)
  found <- ranker_cv(spy, formula, infert, method = "optimism", repeats = 20)
  measures <- function(training, rows) {
    # Some BLAS give equal rows unequal last bits, so each row is scored once, where it stands.
    terms <- function(d) paste(d$age, d$induced, d$spontaneous, d$stratum, d$case)
    score <- predict(logistic(formula, training), infert)[match(terms(rows), terms(infert))]
    risk <- plogis(score)
    c(auc_by_pairs(score, rows$case == 1), mean((risk - rows$case)^2),
      mean((risk >= 0.5) * (2 * rows$case - 1)))
  }
  gaps <- vapply(samples[1:20], function(x) measures(x, x) - measures(x, infert), numeric(3))
  expected <- measures(infert, infert) - rowMeans(gaps)
  expect_equal(unname(c(found$auc, coef(empirical_calibration(found))[1],
                        net_benefit(found, threshold = 0.5)$net_benefit)), expected)
  expect_equal(unname(c(coef(auc_test(found)), coef(concordance_test(found)))), expected[c(1, 1)])
  expect_equal(unlist(rank_summary(found)[c("auc", "positives")]),
               c(auc = found$auc, positives = 83))
  expect_equal(found$apparent, measures(infert, infert)[1])
})

test_that("two results are paired by their rows", {
  cv <- function(formula) ranker_cv(logistic, formula, infert, folds = stratum %% 3)
  results <- list(full = cv(case ~ spontaneous + induced), base = cv(case ~ spontaneous))
  found <- compare_estimates(results)
  expect_equal(found$difference, results$full$auc - results$base$auc)
  reversed <- ranker_cv(logistic, case ~ induced, infert[248:1, ], folds = stratum %% 3)
  expect_refusal(compare_estimates(list(results$full, reversed)), "same rows")
  curves <- net_benefit(results, threshold = 0.3)
  each <- lapply(results, net_benefit, threshold = 0.3)
  expect_equal(compare_estimates(each)$difference, -diff(curves$net_benefit))
  expect_refusal(compare_estimates(curves), "same rows")
  seeded <- function(formula) with_fixed_seed(ranker_cv(logistic, formula, infert))$fold
  expect_identical(seeded(case ~ age + parity + induced), seeded(case ~ spontaneous))
  expect_lt(found$std.error, 0.8 * sqrt(vcov(results$base)))
})

test_that("`threads` goes only to a learner that can take it", {
  first <- function(x, label) function(rows) rows[[1]]
  cv <- function(learner) {
    ranker_cv(learner, mtcars["mpg"], mtcars$am, folds = rep(1:2, 16), threads = 1)$scores
  }
  expect_equal(cv(first), mtcars$mpg)
  expect_equal(cv(function(x, label, threads) function(rows) threads + rows[[1]]), mtcars$mpg + 1)
})

test_that("`by` judges the same fits in each group", {
  set.seed(1)
  rows <- data.frame(x = rnorm(600), site = c("north", "south"), id = sample(200, 600, TRUE))
  rows$y <- runif(600) < plogis(ifelse(rows$site == "north", 3, 0.3) * rows$x)
  logistic <- function(formula, data) glm(formula, binomial, data)
  validated <- function(...) with_own_seed(ranker_cv(logistic, y ~ x, rows, ...), 1)
  for (repeats in 1:2) {
    whole <- as.data.frame(validated(repeats = repeats))
    groups <- validated(by = site, repeats = repeats)
    expect_named(groups, c("north", "south"))
    south <- whole[rows$site[whole$row] == "south", ]
    expect_equal(as.data.frame(groups$south), south, ignore_attr = TRUE)
    expect_equal(groups$south$auc,
                 mean(sapply(split(south, south$fold), function(f) auc_by_ranks(f$score, f$label))))
    expect_lt(auc_test(groups)$p.value, 1e-6)
    expect_match(auc_test(groups)$data.name, paste(sum(rows$y), "positives"))
    expect_equal(coef(groups), sapply(groups, `[[`, "auc"))
    expect_equal(confint(groups), t(sapply(groups, confint)), ignore_attr = TRUE)
    expect_equal(vcov(groups)[1, 2], 0)
    expect_equal(summary(groups)$auc, unname(coef(groups)))
    expect_equal(subset(as.data.frame(groups), group == "south")$score, south$score)
    expect_s3_class(empirical_calibration(groups), "rocrank_calibration")
  }
  expect_named(validated(by = site, cluster = id), names(groups))
  corrected <- validated(by = site, method = "optimism", repeats = 20)
  expect_equal(corrected$north$apparent, with(rows[rows$site == "north", ], auc_by_ranks(x, y)))
  expect_equal(compare_estimates(groups)$difference, groups$north$auc - groups$south$auc)
  expect_refusal(validated(by = y), "both classes")
  rows$site[1:5] <- NA
  expect_equal(auc_test(validated(by = site, na.rm = TRUE))$dropped, 5)
})
