# Folds. A subject is what is held out whole: a small block, or else a cluster, or else a row.

least_divided_block <- 10

# Each row's subject, or NULL if every row is one.
whole_subjects <- function(pool) {
  if (is.null(pool$block)) return(pool$subject)
  subject <- pool$subject %||% seq_along(pool$group)
  rows <- !duplicated(code_pairs(subject, pool$group))
  counts <- matrix(tabulate((pool$block[rows] - 1) * max(pool$group) + pool$group[rows],
                            max(pool$block) * max(pool$group)), max(pool$group))
  small <- (colSums(counts >= least_divided_block) < 2)[pool$block]
  if (any(small)) code_pairs(pool$block, ifelse(small, 1, subject)) else pool$subject
}

# How many subjects have rows in each sample.
subject_counts <- function(first, subject) {
  if (is.null(subject)) return(c(sum(first), sum(!first)))
  c(length(unique(subject[first])), length(unique(subject[!first])))
}

# A matrix with each row's fold, a column a repeat. Each sample, and each large block, is dealt
# evenly.
deal_folds <- function(pool, folds, repeats = 1) {
  subject <- whole_subjects(pool) %||% seq_along(pool$group)
  leads <- !duplicated(subject)
  mixed <- subject[leads] %in% subject[pool$group != pool$group[match(subject, subject)]]
  kind <- (pool$group + max(pool$group) * (pool$block %||% 0))[leads] * !mixed
  subject <- match(subject, subject[leads])
  vapply(seq_len(repeats), function(k) {
    random <- sample.int(length(kind))
    replace(random, random[order(kind[random])], rep_len(seq_len(folds), length(kind)))[subject]
  }, subject)
}

# Whether each row is in a random half of each sample's subjects.
learning_half <- function(pool) {
  learn <- deal_folds(pool, 2)[, 1] == 2
  if (min(subject_counts(pool$first[learn], NULL), subject_counts(pool$first[!learn], NULL)) == 0) {
    abort("This test learns on half of the rows, so each sample needs at least 2 rows, ",
          "clusters or blocks. With one, use the default `ranker`, without `phi` or `weights`.")
  }
  learn
}

# The design with `folds`, and each unit's fold in each of three repeats. The contrasts of the folds
# are then found with those of the permutations.
with_unit_folds <- function(design) {
  units <- list(group = design$group,
                block = if (length(design$sizes) > 1) rep(seq_along(design$sizes), design$sizes))
  folds <- as.integer(clamped(min(tabulate(design$group)) %/% 4, 2, 5))
  c(design, list(folds = folds, unit_fold = matrix(deal_folds(units, folds, 3), ncol = 3)))
}

# The folds of these rows. A row that is in no unit is never learned from, so any fold will do.
row_folds <- function(design, rows) {
  unit <- design$unit[rows]
  fold <- design$unit_fold[pmax.int(unit, 1), , drop = FALSE]
  fold[unit == 0, ] <- rep_len(seq_len(design$folds), sum(unit == 0))
  fold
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
