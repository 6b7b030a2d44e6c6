# Folds of a pool of two samples, and what the families learn in them. A subject is what is held
# out whole: a small block, or else a cluster, or else a row.

choosing_permutations <- 255L
least_divided_block <- 10
least_ranker_share <- 0.05
most_log_evidence <- 5

# Each row's subject, or NULL if every row is one.
whole_subjects <- function(pool) {
  if (is.null(pool$block)) return(pool$subject)
  subject <- pool$subject %||% seq_along(pool$first)
  count <- function(rows) tabulate(pool$block[rows][!duplicated(subject[rows])], max(pool$block))
  small <- (pmin(count(pool$first), count(!pool$first)) < least_divided_block)[pool$block]
  if (any(small)) code_pairs(pool$block, ifelse(small, 1, subject)) else pool$subject
}

# How many subjects have rows in each sample.
subject_counts <- function(first, subject) {
  if (is.null(subject)) return(c(sum(first), sum(!first)))
  c(length(unique(subject[first])), length(unique(subject[!first])))
}

# A matrix with each row's fold, a column a repeat. Each sample, and each large block, is dealt
# evenly.
deal_folds <- function(pool, subject, folds, repeats) {
  subject <- if (is.null(subject)) seq_along(pool$first) else match(subject, unique(subject))
  count <- max(subject)
  kind <- (tabulate(subject[pool$first], count) > 0) - (tabulate(subject[!pool$first], count) > 0)
  block <- (pool$block[!duplicated(subject)] %||% 0) * abs(kind)
  vapply(seq_len(repeats), function(k) {
    mixed <- sample.int(count)
    dealt <- mixed[order(block[mixed], kind[mixed])]
    replace(mixed, dealt, rep_len(seq_len(folds), count))[subject]
  }, subject)
}

# Whether each row is in a random half of each sample's subjects; NULL if they are too few.
learning_half <- function(pool) {
  subject <- whole_subjects(pool)
  if (min(subject_counts(pool$first, subject)) < 2) return(NULL)
  learn <- deal_folds(pool, subject, 2, 1)[, 1] == 2
  if (min(subject_counts(pool$first[learn], NULL), subject_counts(pool$first[!learn], NULL)) > 0) {
    learn
  }
}

has_matches <- function(pool) {
  !is.null(pool$block) || any(pool$subject[pool$first] %in% pool$subject[!pool$first])
}

# Features are centred and scaled on all rows, so a row with most of its sample's weight would shape
# the model that it is held out from. Only the learning takes these weights.
winsorised_weights <- function(weights, first) {
  ave(weights, first, FUN = function(w) {
    w <- pmin.int(w, 20 * median(w))
    w / mean(w)
  })
}

# A design with `folds`, and each row's `fold` and each unit's in every repeat. Bundles are dealt
# whole, and a row that is in none is held out with the first.
fold_design <- function(pool, folds, repeats) {
  matched <- has_matches(pool)
  design <- new_design(pool, choosing_permutations, bundle = !matched)
  if (!is.null(pool$weights)) design$weights <- winsorised_weights(pool$weights, pool$first)
  subject <- if (matched) whole_subjects(pool) else design$unit
  spare <- design$unit == 0
  fold <- matrix(rep_len(seq_len(folds), length(spare)), length(spare), repeats)
  fold[!spare, ] <- deal_folds(take(pool[c("first", "block")], !spare), subject[!spare], folds,
                               repeats)
  c(design, list(folds = folds, fold = fold,
                 unit_fold = fold[match(seq_len(sum(design$sizes)), design$unit), ]))
}

# Each ranker's evidence over the greatest in its row. Far out in a fitted tail, chance decides
# which ranker leads, so there the logs are scaled down and all that come close take part.
tempered_shares <- function(evidence) {
  greatest <- apply(evidence, 1, max)
  (evidence / greatest)^(most_log_evidence / pmax.int(log(greatest), most_log_evidence))
}

# Every row's score, a column a repeat, from the rankers as its fold's training rows weigh them.
# Also the `family` and `name` of the leading ranker, and the `evidence` of all the design's rows.
learn_families <- function(plan, design, threads) {
  rankers <- plan$rankers$ranker
  statistics <- weigh_sources(plan$sources, rankers, design, threads)$rankers
  null <- 1 + seq_len(choosing_permutations)
  evidence <- weighted_reciprocals(statistics, plan$weights, null)
  trained <- -c(1, null)
  shares <- tempered_shares(evidence[trained, , drop = FALSE])
  best <- which.max(colSums(shares))
  shares[shares < least_ranker_share] <- 0
  # James and Stein's factor: the part of a sum of squared contrasts that chance does not explain.
  for (k in which(attr(statistics, "squares"))) {
    chance <- mean(statistics[null, k]) / pmax.int(statistics[trained, k], 1e-9)
    shares[, k] <- shares[, k] * pmax.int(1 - chance, 0.05)
  }
  used <- colSums(shares) > 0
  model <- design$fold + design$folds * (col(design$fold) - 1L)
  score <- ranker_scores(plan$sources, rankers[used], design, threads, shares[, used], model)
  list(score = matrix(score, nrow(model)), family = plan$rankers$family[best], name = rankers[best],
       evidence = sum(evidence[1, ]))
}

# The ranker's `family` and `name`, and its `score` of every row, learned on the rows `learn` alone.
half_fit <- function(pool, plan, ranker, learn) {
  if (is.null(ranker$families)) {
    return(list(family = ranker$name, name = ranker$name,
                score = learner_scores(pool, ranker, pool$first, learn, TRUE)))
  }
  if (nrow(plan$rankers) == 0) return(list(family = "none", name = "none", score = 0 * learn))
  design <- new_design(pool, choosing_permutations, learn)
  design[c("folds", "fold", "unit_fold")] <- list(1L, matrix(1L, length(learn)),
                                                  integer(sum(design$sizes)))
  fit <- learn_families(plan, design, pool$threads)
  replace(fit, "score", list(c(fit$score)))
}

# Scores from different models, or blocks, are not comparable. So each becomes its mid-rank in its
# `cell`, with the two samples counting alike. Pooling these averages the cells' ROC curves along
# lines of slope -1, and so their areas. A cell that lacks a sample gives NA.
balanced_ranks <- function(score, first, cell, weights = NULL) {
  rising <- order(cell, score)
  cell <- cell[rising]
  score <- score[rising]
  last <- length(score)
  new_cell <- c(TRUE, cell[-1] != cell[-last])
  sum_before <- function(sums, starts) {
    at <- which(starts)
    run <- cumsum(starts)
    list(start = sums[at][run], end = sums[c(at[-1], last + 1)][run])
  }
  share <- function(member) {
    sums <- c(0, cumsum((member * (weights %||% 1))[rising]))
    whole <- sum_before(sums, new_cell)
    tied <- sum_before(sums, new_cell | c(TRUE, score[-1] != score[-last]))
    ((tied$start + tied$end) / 2 - whole$start) / (whole$end - whole$start)
  }
  replace(as.double(score), rising, round((share(first) + share(!first)) / 2, 9))
}

# The same for a matrix of scores, in each fold and block.
fold_ranks <- function(pool, score, fold) {
  cell <- (fold + max(fold) * (col(fold) - 1)) * (max(pool$block, 0) + 1) + (pool$block %||% 0)
  matrix(balanced_ranks(c(score), rep(pool$first, ncol(fold)), c(cell), pool$weights), nrow(fold))
}
