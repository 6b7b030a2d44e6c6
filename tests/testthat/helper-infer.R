# Each row's placement less the AUC, times its share of its class.
terms_by_pairs <- function(score, label, weights) {
  wins <- outer(score[label], score[!label], function(a, b) (a > b) + (a == b) / 2)
  term <- numeric(length(label))
  term[label] <- wins %*% proportions(weights[!label])
  term[!label] <- proportions(weights[label]) %*% wins
  auc <- weighted.mean(term[label], weights[label])
  structure((term - auc) * weights / ave(weights, label, FUN = sum), auc = auc)
}

# The terms of the wild bootstrap of two AUCs: of two `scores`, or of one score in two groups `by`.
wild_terms_by_pairs <- function(scores, label, weights = NULL, cluster = NULL, by = NULL,
                                null = 0) {
  weights <- weights %||% rep(1, length(label))
  first <- if (is.null(by)) rep(TRUE, length(label)) else by == sort(by)[1]
  rows <- list(first, if (is.null(by)) first else !first)
  residual <- numeric(length(label))
  gap <- -null
  for (k in 1:2) {
    own <- rows[[k]]
    terms <- terms_by_pairs(as.matrix(scores)[own, if (is.null(by)) k else 1], label[own],
                            weights[own])
    residual[own] <- residual[own] + c(1, -1)[k] * terms
    gap <- gap + c(1, -1)[k] * attr(terms, "auc")
  }
  share <- weights / ave(weights, label, first, FUN = sum)
  part <- ave(share^2, label, first, FUN = sum) / sum(share^2)
  c(rowsum(residual + share * part * gap, cluster %||% seq_along(label)))
}

# The chance that terms reach their own sum under random signs, by Lugannani and Rice's formula.
saddlepoint_p <- function(terms) {
  gap <- abs(sum(terms))
  if (gap < 1e-3 * sqrt(sum(terms^2)) + 1e-14) return(1)
  if (gap > sum(abs(terms)) * (1 - 1e-6)) return(2^(1 - length(terms)))
  t <- uniroot(function(t) sum(terms * tanh(t * terms)) - gap, c(0, 1), extendInt = "upX",
               tol = 1e-12)$root
  w <- sqrt(2 * (t * gap - sum(abs(t * terms) + log1p(exp(-2 * abs(t * terms))) - log(2))))
  2 * (pnorm(-w) + dnorm(w) * (1 / (t * sqrt(sum((terms / cosh(t * terms))^2))) - 1 / w))
}

# DeLong's covariances from the table of all pairs, with Obuchowski's (1997) formula for clusters.
delong_by_pairs <- function(scores, label, weights = rep(1, length(label)),
                            cluster = seq_along(label)) {
  terms <- apply(as.matrix(scores), 2, terms_by_pairs, label, weights)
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

# The limits of a rate among independent rows: Wilson's, a quarter of an event further out.
wilson_by_prop_test <- function(events, rows, conf.level = 0.95) {
  limit <- function(events, side) {
    if (events <= 0 || events >= rows) return(as.double(events > 0))
    suppressWarnings(prop.test(events, rows, conf.level = conf.level,
                               correct = FALSE))$conf.int[side]
  }
  cbind(vapply(events - 0.25, limit, 0, 1), vapply(events + 0.25, limit, 0, 2))
}
