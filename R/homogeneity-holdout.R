# The size of the difference, from a ranker that was chosen and learned on half of the rows.

telling_row_count <- 10L

# The rows of each sample that the ranker is surest of.
telling_rows <- function(pool, score) {
  pick <- function(rows, sign) {
    rows <- rows[!duplicated(pool$row[rows])]
    rows[head(order(-sign * score[rows]), telling_row_count)]
  }
  rows <- c(pick(which(pool$first), 1), pick(which(!pool$first), -1))
  list2DF(list(sample = pool$samples[2 - pool$first[rows]], row = pool$row[rows], score = score[rows]))
}

held_out_summary <- function(pool, fit, learn, conf.level) {
  interval <- c(NA_real_, NA, NA)
  roc <- NULL
  if (!is.null(learn)) {
    tally <- rank_tally(fit$score[!learn], pool$first[!learn], threads = pool$threads)
    tally$classes[] <- pool$samples
    roc <- new_roc(tally, fit$name)
    interval <- unname(tally_auc_interval(tally, conf.level))
  }
  list(estimate = c("held-out AUC" = interval[1]),
       conf.int = structure(interval[2:3], conf.level = conf.level), roc = roc, ranker = fit$name,
       rows = telling_rows(pool, fit$score))
}
