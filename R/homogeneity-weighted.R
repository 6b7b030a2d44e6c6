# With sampling weights, rows are not exchangeable under the null. So a score is judged by its
# weighted AUC on rows that it never saw, against the variance of the design.

most_weighted_splits <- 5
most_tested_levels <- 12

# The normal deviate of a score that is NA outside the rows to use.
weighted_deviate <- function(pool, score, subject, phi = NULL) {
  known <- !is.na(score)
  if (!is.null(pool$block) && any(known)) {
    score[known] <- balanced_ranks(score[known], pool$first[known], pool$block[known],
                                   pool$weights[known])
  }
  known <- !is.na(score)
  if (min(subject_counts(pool$first[known], subject[known])) < 2) return(0)
  z <- suppressWarnings(classes = "rocrank_warning", suppressMessages(auc_test(
    score[known], pool$first[known], weights = pool$weights[known], cluster = subject[known],
    phi = phi %||% phi_mww(), threads = pool$threads
  )))$statistic[[1]]
  if (is.na(z)) 0 else z
}

# Each half's deviate is standard normal under the null, so their mean varies no more than that,
# however they are related. Unlike one of them, it hardly depends on the split.
weighted_test <- function(pool, plan, settings) {
  splits <- clamped(ceiling(12000 / length(pool$first)), 1, most_weighted_splits)
  if (is.null(settings$ranker$families)) splits <- 1
  subject <- whole_subjects(pool)
  halves <- replicate(splits, learning_half(pool), simplify = FALSE)
  if (!identical(settings$ranker$name, "custom")) halves <- c(halves, lapply(halves, `!`))
  fits <- lapply(halves, half_fit, pool = pool, plan = plan, ranker = settings$ranker)
  deviate <- mean(vapply(fits, function(fit) {
    weighted_deviate(pool, replace(fit$score, fit$learn, NA), subject, settings$phi)
  }, 0))
  p <- max(pnorm(-deviate), .Machine$double.xmin)
  names <- vapply(fits, function(fit) fit$model$name, "")
  list(statistic = c(z = deviate), p.value = p, parameter = c(halves = length(halves)),
       families = one_family(fits[[which.max(tabulate(match(names, names)))]]$model, p),
       half = fits[[1]])
}

# The scores by which a column may differ, each with its share of the level.
tested_scores <- function(table, j) {
  code <- column_codes(table, j)
  missing <- code == code_count
  counts <- table$counts[-code_count, j]
  present <- sum(counts > 0)
  scores <- if (table$is_category[j]) {
    lapply(seq_len(min(present - (present <= 2), most_tested_levels)), `==`, code)
  } else if (present > 1) {
    distance <- abs((cumsum(counts) - counts / 2) / sum(counts) - 0.5)
    c(list(replace(code, missing, NA)), if (present > 2) list(distance[code]))
  }
  if (any(missing)) scores <- c(scores, list(missing))
  shares <- rep(1, length(scores))
  if (!table$is_category[j] && present > 1) shares[1] <- 3
  list(scores = lapply(scores, as.double), shares = shares / sum(shares))
}

# A matrix of p-values, a row a column of the table and a column a side, by Bonferroni's rule over
# each one's scores.
weighted_column_p <- function(sides, table) {
  subjects <- lapply(sides, whole_subjects)
  do.call(rbind, lapply(seq_along(table$distinct), function(j) {
    tried <- tested_scores(table, j)
    unlist(Map(function(side, subject) {
      z <- vapply(tried$scores, weighted_deviate, 0, pool = side, subject = subject)
      max(min(1, 2 * pnorm(-abs(z)) / tried$shares), .Machine$double.xmin)
    }, sides, subjects))
  }))
}

# The columns' p-values, by Bonferroni's rule over the sides and Holm's over the columns. A column's
# own test learns nothing, so it can use all rows, and finds a plain imbalance with half as many as
# the split needs. With the family "column", the two have half of the level each.
with_weighted_columns <- function(test, pool, table, settings) {
  if (!is.null(pool$embedding)) return(test)
  column_p <- weighted_column_p(pool_sides(pool), table)
  p <- pmin(1, ncol(column_p) * apply(column_p, 1, min))
  test$column_p <- list(p.value = p, p.adjusted = p.adjust(p, "holm"))
  if (!"column" %in% settings$ranker$families || !is.null(settings$phi)) return(test)
  balance <- pmin(1, nrow(column_p) * apply(column_p, 2, min))
  each <- pmin(1, 2 * pmin(test$sides$p.value %||% test$p.value, balance))
  alone <- c(test$p.value, min(1, length(balance) * balance))
  test$families <- list2DF(list(
    family = c(test$families$family, "balance"), p.value = alone,
    share = prop.table(min(alone) / alone), ranker = c(test$families$ranker, "one column")
  ))
  if (!is.null(test$sides)) test$sides <- list(p.value = each, p.adjusted = p.adjust(each, "holm"))
  replace(test, "p.value", min(1, length(each) * each))
}
