# The size of the difference, from a ranker that was chosen and learned on half of the rows.

telling_row_count <- 10L
choosing_permutations <- 127L

# The ranker's `family` and `name`, and its `score` of every row.
held_out_fit <- function(pool, plan, ranker, learn) {
  if (is.null(learn) || identical(nrow(plan$rankers), 0L)) {
    return(list(family = "none", name = "none", score = numeric(length(pool$first))))
  }
  if (!is.null(plan)) return(learn_family(pool, plan, learn))
  list(family = ranker$name, name = ranker$name,
       score = learner_scores(pool, ranker, pool$first, learn, TRUE))
}

# Where a difference is faint, the ranker with the most evidence is the best guess. Where it is
# plain, many have overwhelming evidence, and their leave-one-out AUCs choose among them.
learn_family <- function(pool, plan, learn) {
  found <- weigh_families(pool, plan, choosing_permutations, learn)
  reciprocals <- weighted_reciprocals(found$rankers, plan$weights)
  plain <- reciprocals[1, ] > max(rowSums(reciprocals)[-1])
  strongest <- order(-reciprocals[1, ])
  worth_trying <- c(TRUE, plain[strongest][-1]) & !duplicated(plan$rankers$family[strongest])
  strongest <- strongest[worth_trying]
  design <- new_design(pool, 0, learn)
  fit_of <- function(rankers, family, name) {
    list(family = family, name = name,
         score = ranker_scores(plan$sources, rankers, design, pool$threads))
  }
  names <- plan$rankers$ranker[strongest]
  fits <- Map(fit_of, names, plan$rankers$family[strongest], names)
  own <- plan$rankers$family == "column"
  if (sum(plain[own]) > 1) {
    fits <- c(fits, list(fit_of(plan$rankers$ranker[own], "column", "all columns")))
  }
  auc <- function(fit) empirical_auc(fit$score[learn], pool$first[learn], threads = pool$threads)
  fits[[which.max(vapply(fits, auc, 0))]]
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

held_out_interval <- function(pool, score, held, tally, conf.level) {
  if (is.null(pool$subject)) return(unname(tally_auc_interval(tally, conf.level)[-1]))
  if (min(held_out_subjects(pool, held)) < 2) return(c(NA_real_, NA))
  as.vector(auc_test(score[held], pool$first[held], cluster = pool$subject[held],
                     conf.level = conf.level, threads = pool$threads)$conf.int)
}

held_out_subjects <- function(pool, held) {
  subjects <- lengths(subjects_by_sample(pool, held))
  unname(subjects[1:2] + subjects[3])
}

held_out_summary <- function(pool, fit, learn, conf.level) {
  summary <- list(estimate = c("held-out AUC" = NA_real_), conf.int = c(NA_real_, NA), roc = NULL,
                  held_out = c(0L, 0L), ranker = fit$name, rows = telling_rows(pool, fit$score))
  if (!is.null(learn)) {
    tally <- rank_tally(fit$score[!learn], pool$first[!learn], threads = pool$threads)
    tally$classes[] <- pool$samples
    summary$roc <- new_roc(tally, fit$name)
    summary$estimate[] <- summary$roc$auc
    summary$conf.int <- held_out_interval(pool, fit$score, !learn, tally, conf.level)
    summary$held_out <- held_out_subjects(pool, !learn)
  }
  attr(summary$conf.int, "conf.level") <- conf.level
  summary
}
