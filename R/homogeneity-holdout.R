# The size of the difference, by repeated cross-validation. The ranker is chosen and learned in
# each fold anew.

telling_row_count <- 10L
most_measured_rows <- 6e4
most_matched_rows <- 12000

# Repeats times rows. The noise of the folds then moves the AUC by about 0.003.
most_scored_rows <- 12000
most_repeats <- 20
most_boosted_values <- 5e5
most_plans <- 4

# At most about `most` rows: whole subjects where those are small, and the smaller sample first.
some_subjects <- function(pool, most) {
  rows <- length(pool$first)
  if (rows <= most) return(NULL)
  subject <- whole_subjects(pool)
  sizes <- subject_counts(pool$first, NULL)
  shares <- pmin(1, pmax(most / 2, most - rev(sizes)) / sizes)
  if (has_matches(pool)) shares[] <- most / rows
  share <- shares[2 - pool$first]
  if (is.null(subject)) return(which(runif(rows) < share))
  least <- 100 / subject_counts(pool$first, subject)
  chosen <- pmax(share, if (has_matches(pool)) max(least) else least[2 - pool$first])
  kept <- which(runif(max(subject))[subject] < chosen)
  sort(kept[some_rows(length(kept), 1.25 * most)])
}

stacked_auc <- function(pool, ranks) {
  known <- !is.na(ranks)
  again <- function(values) rep(values, ncol(ranks))[known]
  empirical_auc(ranks[known], again(pool$first), weights = again(pool$weights), threads = 1)
}

# Each fold's rows also help to score the others, which the usual variance does not see. It grows
# by the share of a score that is noise, and that shows in how a row's rank moves between repeats.
variance_inflation <- function(ranks, folds) {
  if (ncol(ranks) == 1) return(2)
  within <- mean((ranks - rowMeans(ranks, na.rm = TRUE))^2, na.rm = TRUE) * bessel(ncol(ranks))
  1 + min(1, folds * within / max(var(c(ranks), na.rm = TRUE), 1e-12))
}

# One set of ranker_boost()'s small trees, with longer steps, in these folds.
boosted_scores <- function(pool, fold) {
  input <- predictor_input(pool$data, pool$first, weights = pool$weights, threads = pool$threads)
  input <- with_training(input, c(dealt = max(fold), held = max(fold)))
  input$fold <- input$training$fold <- fold
  settings <- list(phi = stored_phi(phi_mww()), randomize = TRUE,
                   monotone = numeric(length(pool$x)))
  learner <- base_learners(input, settings)$small
  learner[c("rate", "patience", "most_rounds")] <- list(2.5 * learner$rate, 15, 120)
  start <- if (input$rows <= most_rows_for_start) linear_start(input, settings)$scores
  boost_trees(input, settings, learner, start)$scores
}

# The families find a faint difference best, and boosting often makes more of a plain one. Choosing
# on held-out rows flatters a faint one, so there boosting is not tried.
with_boosting <- function(pool, fit, subjects) {
  auc <- stacked_auc(pool, fit$ranks)
  plain <- auc - 0.5 > 2 * sqrt(fit$inflation * sum(1 / subjects) / 12) ||
    (is.null(pool$weights) && fit$evidence > 300)
  if (!plain || min(subjects) < 10 || auc == 1) return(fit)
  most <- most_boosted_values / length(pool$first) / length(pool$x)
  repeats <- round(seq(1, ncol(fit$fold), length.out = max(1, floor(min(fit$repeats, most)))))
  fold <- fit$fold[, repeats, drop = FALSE]
  score <- apply(fold, 2, boosted_scores, pool = pool)
  boosted <- fold_ranks(pool, score, fold)
  blended <- fold_ranks(pool, 2 * boosted + fit$ranks[, repeats], fold)
  best <- which.max(c(auc, stacked_auc(pool, boosted), stacked_auc(pool, blended)))
  if (best == 1) return(fit)
  replace(fit, c("name", "score", "ranks"), list(
    c("boost", paste("boost and", fit$name))[best - 1], score, list(boosted, blended)[[best - 1]]
  ))
}

learner_in_folds <- function(pool, ranker, fold) {
  score <- apply(fold, 2, function(fold) {
    unsplit(lapply(seq_len(max(fold)), function(k) {
      learner_scores(pool, ranker, pool$first, fold != k, fold == k)
    }), fold)
  })
  list(name = ranker$name, score = score, fold = fold)
}

# A plan's random centres and sets of columns are the same in all its repeats. Where the samples
# seem to differ, so that the AUC will be read, further `plans` average that noise too.
families_in_folds <- function(pool, plan, families, folds, repeats, plans) {
  learn <- function(plan) {
    design <- fold_design(pool, folds, repeats)
    fit <- if (nrow(plan$rankers) == 0) {
      list(name = "none", score = 0 * design$fold, evidence = 0)
    } else {
      learn_families(plan, design, pool$threads)
    }
    c(fit, design["fold"])
  }
  fit <- learn(plan)
  if (plans < 2 || fit$evidence < 20) return(fit)
  table <- code_pool(pool)
  more <- replicate(plans - 1, simplify = FALSE,
                    learn(family_plan(table, families, pool$threads, may_lack = TRUE)))
  for (part in c("score", "fold")) {
    fit[[part]] <- do.call(cbind, lapply(c(list(fit), more), `[[`, part))
  }
  fit
}

# The ranker's `name`; its `score` and `ranks`, rows by repeats; `folds`; and `inflation`.
cross_fit <- function(pool, plan, ranker, effort) {
  subjects <- subject_counts(pool$first, whole_subjects(pool))
  folds <- as.integer(clamped(min(subjects) %/% 4, 2, 5))
  affordable <- most_scored_rows / length(pool$first)
  repeats <- ceiling(clamped(effort * affordable, 2, effort * most_repeats))
  fit <- if (is.null(ranker$families)) {
    learner_in_folds(pool, ranker, fold_design(pool, folds, ceiling(repeats / 5))$fold)
  } else {
    plans <- floor(effort * min(most_plans, affordable / 2))
    families_in_folds(pool, plan, ranker$families, folds, repeats, plans)
  }
  fit[c("folds", "repeats")] <- list(folds, repeats)
  fit$ranks <- fold_ranks(pool, fit$score, fit$fold)
  if (all(is.na(fit$ranks))) return(NULL)
  fit$inflation <- variance_inflation(fit$ranks, folds)
  if (identical(ranker$families, family_names)) with_boosting(pool, fit, subjects) else fit
}

# A user's function may be costly, so it is fitted once.
single_fit <- function(pool, half) {
  score <- cbind(half$score)
  ranks <- replace(fold_ranks(pool, score, cbind(1L + half$learn)), half$learn, NA)
  if (all(is.na(ranks))) return(NULL)
  list(name = half$name, score = score, ranks = ranks, folds = 1L, inflation = 1)
}

# One score a row, with the distribution that its sample's ranks have over all the repeats. Its
# curve is the repeats' mean curve, but has as many rows as the samples.
row_ranks <- function(pool, ranks) {
  typical <- rowMeans(ranks, na.rm = TRUE)
  weights <- pool$weights %||% rep(1, nrow(ranks))
  for (rows in split(which(!is.na(typical)), pool$first[!is.na(typical)])) {
    rows <- rows[order(typical[rows])]
    rising <- order(ranks[rows, ], na.last = NA)
    below <- cumsum(rep(weights[rows], ncol(ranks))[rising])
    middle <- (cumsum(weights[rows]) - weights[rows] / 2) / sum(weights[rows])
    at <- findInterval(middle, below / below[length(below)], left.open = TRUE) + 1
    typical[rows] <- ranks[rows, ][rising[pmin.int(at, length(rising))]]
  }
  typical
}

# The rows of each sample that the ranker is surest of.
telling_rows <- function(pool, score) {
  pick <- function(rows, sign) {
    rows <- rows[c(TRUE, diff(pool$row[rows]) != 0)]
    rows[head(order(-sign * score[rows]), telling_row_count)]
  }
  rows <- c(pick(which(pool$first), 1), pick(which(!pool$first), -1))
  if (all(score == score[1])) rows <- integer()
  list2DF(list(sample = pool$samples[2 - pool$first[rows]], row = pool$row[rows],
               score = score[rows]))
}

# auc_test() of the scores that are known, with the pool's weights and these subjects.
design_auc_test <- function(pool, score, subject, ...) {
  known <- !is.na(score)
  if (min(subject_counts(pool$first[known], subject[known])) < 2) return(NULL)
  suppressMessages(auc_test(score[known], pool$first[known], weights = pool$weights[known],
                            cluster = subject[known], threads = pool$threads, ...))
}

# `plan` and `half` are those that the test made, if any.
held_out_summary <- function(pool, settings, plan = NULL, half = NULL, effort = 1) {
  ranker <- settings$ranker
  rows <- if (!identical(ranker$name, "custom")) {
    some_subjects(pool, if (has_matches(pool)) most_matched_rows else effort * most_measured_rows)
  }
  if (!is.null(rows)) pool <- pool_subset(pool, rows)
  if (!is.null(ranker$families) && (is.null(plan) || !is.null(rows))) {
    plan <- family_plan(code_pool(pool), ranker$families, pool$threads, may_lack = TRUE)
  }
  learn <- learning_half(pool)
  fit <- if (is.null(learn)) {
    NULL
  } else if (identical(ranker$name, "custom")) {
    single_fit(pool, half %||% c(half_fit(pool, NULL, ranker, learn), list(learn = learn)))
  } else {
    cross_fit(pool, plan, ranker, effort)
  }
  fit_summary(pool, fit, settings$conf.level)
}

# Kish's effective sample size of each sample, in subjects.
effective_subjects <- function(first, subject, weights) {
  if (is.null(weights)) return(subject_counts(first, subject))
  vapply(list(first, !first), function(rows) {
    sums <- if (is.null(subject)) weights[rows] else rowsum(weights[rows], subject[rows])
    sum(sums)^2 / sum(sums^2)
  }, 0)
}

fit_summary <- function(pool, fit, conf.level) {
  summary <- list(
    estimate = c("held-out AUC" = NA_real_), conf.int = c(NA_real_, NA), roc = NULL,
    held_out = c(0L, 0L), folds = fit$folds %||% 0L, ranker = fit$name %||% "none",
    rows = telling_rows(pool, rowMeans(fit$score %||% cbind(0 * pool$first)))
  )
  if (!is.null(fit)) {
    score <- row_ranks(pool, fit$ranks)
    known <- !is.na(score)
    subject <- whole_subjects(pool)
    tally <- rank_tally(score[known], pool$first[known], weights = pool$weights[known], threads = 1)
    tally$classes[] <- pool$samples
    summary$roc <- new_roc(tally, fit$name)
    auc <- summary$estimate[] <- summary$roc$auc
    limits <- if (is.null(subject) && is.null(pool$weights)) {
      tally_auc_interval(tally, conf.level)[-1]
    } else {
      design_auc_test(pool, score, subject, conf.level = conf.level)$conf.int %||% c(NA, NA)
    }
    summary$conf.int <- clamped(auc + sqrt(fit$inflation) * (as.vector(limits) - auc), 0, 1)
    summary$held_out <- effective_subjects(pool$first[known], subject[known], pool$weights[known])
  }
  attr(summary$conf.int, "conf.level") <- conf.level
  summary
}
