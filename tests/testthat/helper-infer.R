# DeLong's covariances from the table of all pairs, with Obuchowski's (1997) formula for clusters.
delong_by_pairs <- function(scores, label, weights = rep(1, length(label)),
                            cluster = seq_along(label)) {
  terms <- apply(as.matrix(scores), 2, function(score) {
    wins <- outer(score[label], score[!label], function(a, b) (a > b) + (a == b) / 2)
    term <- numeric(length(label))
    term[label] <- wins %*% proportions(weights[!label])
    term[!label] <- proportions(weights[label]) %*% wins
    for (rows in list(label, !label)) {
      centred <- term[rows] - weighted.mean(term[rows], weights[rows])
      term[rows] <- proportions(weights[rows]) * centred
    }
    term
  })
  factor <- function(rows) 1 / (1 - 1 / length(unique(cluster[rows])))
  positives <- rowsum(terms * label, cluster)
  negatives <- rowsum(terms * !label, cluster)
  unname(factor(label) * crossprod(positives) + factor(!label) * crossprod(negatives) +
           factor(TRUE) * (crossprod(positives, negatives) + crossprod(negatives, positives)))
}

# For Wald's and the percentile interval on small samples, where they warn of their level.
at_any_level <- function(code) {
  withCallingHandlers(code, rocrank_warning = function(w) {
    if (grepl("may not hold its level", conditionMessage(w))) invokeRestart("muffleWarning")
  })
}

binormal_sample <- function(n, m = n, auc = 0.75, digits = 15) {
  label <- rep(c(TRUE, FALSE), c(n, m))
  list(score = round(rnorm(n + m) + label * sqrt(2) * qnorm(auc), digits), label = label)
}

samples_with_spread <- function(seed) {
  Filter(function(case) min(table(case$label)) > 1, awkward_samples(seed, c(4, 7, 30, 65)))
}

is_covered <- function(truth, limits) limits[[1]] <= truth && truth <= limits[[2]]

expect_within <- function(value, low, high) {
  testthat::expect_gte(min(value), low)
  testthat::expect_lte(max(value), high)
}

test_numbers <- function(test) test[c("statistic", "p.value", "conf.int", "estimate", "stderr")]
