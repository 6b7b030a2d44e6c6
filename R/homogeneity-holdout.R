# The size of the difference, by cross-validation. The ranker is chosen and learned anew in each
# fold. A fit has a `model` for new rows, the held-out `score` and `fold` of each row with a column
# a repeat, and the `ranks` of those scores.

telling_row_count <- 10L

# About `most` rows, or NULL for all. Subjects are taken whole, and a small sample is kept whole.
measured_rows <- function(pool, most = 6e4) {
  if (length(pool$first) <= most) return(NULL)
  subject <- whole_subjects(pool) %||% seq_along(pool$first)
  sizes <- subject_counts(pool$first, NULL)
  shares <- pmax(pmax(most / 2, most - rev(sizes)) / sizes,
                 100 / subject_counts(pool$first, subject))
  kept <- which(runif(max(subject))[subject] < shares[2 - pool$first])
  sort(kept[some_rows(length(kept), 1.25 * most)])
}

new_fit <- function(pool, model, score, fold) {
  cell <- (fold + max(fold) * (col(fold) - 1)) * (max(pool$block, 0) + 1) + (pool$block %||% 0)
  ranks <- balanced_ranks(c(score), rep(pool$first, ncol(fold)), c(cell), pool$weights)
  list(model = model, score = score, fold = fold, ranks = matrix(ranks, nrow(fold)))
}

learner_in_folds <- function(pool, ranker, folds) {
  fold <- deal_folds(pool, folds)
  score <- 0 * fold
  for (k in seq_len(max(fold))) {
    model <- learner_fit(pool, ranker, fold != k)
    score[fold == k] <- learner_scores(model, pool_rows(pool, c(fold == k)), pool$threads)
  }
  new_fit(pool, model, score, fold)
}

stacked_auc <- function(fit, pool) {
  again <- function(values) rep(values, ncol(fit$ranks))[!is.na(fit$ranks)]
  empirical_auc(fit$ranks[!is.na(fit$ranks)], again(pool$first), weights = again(pool$weights))
}

# The ranker with the most evidence finds a faint difference best. A plain one may be ranked better
# by the `shifts` alone, or by trees, given many rows for each column. Choosing on held-out rows
# would flatter a faint one, so there these are not tried.
best_fit <- function(pool, fit, shifts, subjects) {
  auc <- if (min(subjects) >= 10) stacked_auc(fit, pool) else 0
  if (auc - 0.5 < 3 * sqrt(sum(1 / subjects) / 12) || auc > 0.999) return(fit)
  trees <- list(name = "boost", learner = ranker_boost,
                settings = list(rounds = 60, leaves = 8, rate = 0.15))
  fits <- list(fit, shifts)
  if (is.null(pool$embedding) && sum(subjects) >= max(500, 10 * length(pool$x))) {
    fits[[3]] <- suppressMessages(learner_in_folds(pool, trees, 5))
  }
  fits[[which.max(c(auc, vapply(fits[-1], stacked_auc, 0, pool)))]]
}

# One score a row, with the distribution that its sample's ranks have over all the repeats. Its
# curve is the repeats' mean curve, but has as many rows as the samples.
row_ranks <- function(pool, ranks) {
  typical <- rowMeans(ranks, na.rm = TRUE)
  weights <- pool$weights %||% rep(1, nrow(ranks))
  for (side in c(TRUE, FALSE)) {
    rows <- order(replace(typical, pool$first != side, NA), na.last = NA)
    rising <- order(ranks[rows, ], na.last = NA)
    below <- cumsum(rep(weights[rows], ncol(ranks))[rising])
    middle <- (cumsum(weights[rows]) - weights[rows] / 2) / sum(weights[rows])
    at <- findInterval(middle, below / below[length(below)], left.open = TRUE) + 1
    typical[rows] <- ranks[rows, ][rising[pmin.int(at, length(rising))]]
  }
  typical
}

# Each fold's rows also help to score the others, which the usual variance does not see. It grows
# by the share of a score that is noise, and that shows in how a row's rank moves between repeats.
variance_inflation <- function(fit) {
  ranks <- fit$ranks
  if (ncol(ranks) == 1) return(1 + (max(fit$fold) > 1))
  within <- mean((ranks - rowMeans(ranks, na.rm = TRUE))^2, na.rm = TRUE) / (1 - 1 / ncol(ranks))
  1 + min(1, max(fit$fold) * within / max(var(c(ranks), na.rm = TRUE), 1e-12))
}

# The rows of each sample that the ranker is surest of.
telling_rows <- function(pool, score) {
  pick <- function(rows, sign) {
    rows <- rows[order(-sign * score[rows])]
    head(rows[!duplicated(pool$row[rows])], telling_row_count)
  }
  rows <- if (any(score != score[1])) c(pick(which(pool$first), 1), pick(which(!pool$first), -1))
  list2DF(list(sample = pool$samples[2 - pool$first[rows]], row = pool$row[rows],
               score = score[rows]))
}

# `test` is from compare_pool(), and `found` is what the families learned about this side.
held_out_summary <- function(side, settings, test, found) {
  ranker <- settings$ranker
  rows <- measured_rows(side)
  pool <- if (is.null(rows)) side else pool_subset(side, rows)
  subjects <- subject_counts(pool$first, whole_subjects(pool))
  if (!is.null(ranker$families)) {
    fold <- row_folds(test$design, rows %||% TRUE)
    views <- test$plan$views
    if (!is.null(rows)) {
      views <- pool_views(table_subset(views$table, rows), pool$sparse, pool$threads,
                          maps = views$maps)
    }
    fit_of <- function(used) {
      model <- family_model(replace(test$plan, "weights", list(test$plan$weights * used)), found)
      which <- 1L + fold + test$design$folds * (col(fold) - 1L)
      new_fit(pool, without_folds(model), family_scores(model, views, pool$threads, which), fold)
    }
    fit <- fit_of(TRUE)
    if (min(subjects) < 2) fit$ranks[] <- NA
    shifts <- test$plan$rankers %in% c("column shift", "direction", "whitened direction")
    if (isTRUE(ranker$compares)) fit <- best_fit(pool, fit, fit_of(shifts), subjects)
  } else if (ranker$name == "custom") {
    # A user's function may be costly, so it is fitted once.
    half <- test$half %||% half_fit(side, NULL, ranker, learning_half(side))
    learn <- half$learn[rows %||% TRUE]
    fit <- new_fit(pool, half$model, cbind(half$score[rows %||% TRUE]), cbind(1L + learn))
    fit[c("ranks", "fold")] <- list(replace(fit$ranks, learn, NA), 1L)
  } else {
    fit <- learner_in_folds(pool, ranker, clamped(min(subjects) %/% 4, 2, 5))
  }
  fit_summary(pool, fit)
}

# The held-out AUC as `estimates`, with its curve. It is NA if a sample has a single subject.
fit_summary <- function(pool, fit) {
  summary <- list(estimates = given_estimates(NA, NA_real_, kind = "area"), roc = NULL,
                  folds = max(fit$fold),
                  ranker = fit$model$name, rows = telling_rows(pool, rowMeans(fit$score)),
                  models = list(fit$model))
  if (all(is.na(fit$ranks))) return(summary)
  score <- row_ranks(pool, fit$ranks)
  known <- !is.na(score)
  roc <- empirical_roc(score[known], pool$first[known], weights = pool$weights[known],
                       cluster = whole_subjects(pool)[known], threads = 1)
  roc$tally$classes[] <- pool$samples
  roc$name <- fit$model$name
  auc <- tally_auc_estimate(roc$tally)
  auc[c("variance", "corrected")] <- lapply(auc[c("variance", "corrected")], `*`,
                                            variance_inflation(fit))
  replace(summary, c("estimates", "roc"), list(auc, roc))
}
