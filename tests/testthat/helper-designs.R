# Awkward study designs whose truth is known. helper-study.R crosses them with the methods.
#
# A score is normal with unit variance in each class, and the positives' mean gives it its AUC. Half
# of that variance is shared by a row's scores, and half by a cluster's rows. A block adds an effect
# of its own, so the truth is that inside blocks. Weights and groups are independent of the rest.

# n, m       Rows of each class. With `fixed = FALSE` they are expectations.
# auc, gain  The AUC of every score, and what the first has on top.
# ties       Whether values are cut into three.
# weights    A function of the number of rows.
# cluster, block   A function of the labels, positives first, that gives each row's.
# censored   The share of times that are censored. The label is then an event by time 1.
# ample      Whether there are so many rows that an interval may not cover too often.
# finish     A function that alters the drawn sample, for a design of one area's own.
study_design <- function(n, m = n, auc = 0.75, gain = 0, ties = FALSE, scores = 2, columns = 3,
                         groups = 2, weights = NULL, cluster = NULL, block = NULL, censored = NULL,
                         fixed = TRUE, ample = FALSE, finish = identity) {
  as.list(environment())
}

# Deals each class's rows to `units` in proportion to `sizes`: the same units, or separate ones.
dealt_to <- function(units, sizes = rep(1, units), mixed = TRUE) {
  deal <- function(rows) findInterval((seq_len(rows) - 0.5) / rows, cumsum(sizes) / sum(sizes)) + 1
  function(label) c(deal(sum(label)), deal(sum(!label)) + if (mixed) 0 else units)
}

design_families <- list(
  plain = list(
    "2 positives" = study_design(2, 200),
    "5 positives" = study_design(5, 200),
    "10 positives" = study_design(10, 200),
    "5 + 5" = study_design(5),
    "10 + 10" = study_design(10),
    "1 to 100" = study_design(20, 2000),
    "AUC 0.5" = study_design(40, auc = 0.5),
    "AUC 0.98" = study_design(40, auc = 0.98),
    "heavy ties" = study_design(40, ties = TRUE),
    "100 + 100" = study_design(100, ample = TRUE),
    "500 + 500" = study_design(500, ample = TRUE)
  ),
  weights = list(
    "heavy-tailed weights" = study_design(100, weights = function(rows) rlnorm(rows, 0, 1.5)),
    "one extreme weight" = study_design(200, weights = function(rows) c(1000, rep(1, rows - 1)))
  ),
  cluster = list(
    "4 + 4 clusters" = study_design(40, cluster = dealt_to(4, mixed = FALSE)),
    "unequal clusters" = study_design(100, cluster = dealt_to(15, (1:15)^3 + 100, mixed = FALSE)),
    "6 mixed clusters" = study_design(30, 60, cluster = dealt_to(6)),
    "unevenly mixed clusters" = study_design(60, cluster = function(label) {
      sample(20, length(label), replace = TRUE, prob = 1:20)
    }),
    "matched sets as clusters" = study_design(25, 75, cluster = dealt_to(25)),
    "100 + 100 clusters" = study_design(300, cluster = dealt_to(100, mixed = FALSE), ample = TRUE)
  ),
  block = list(
    "10 pairs" = study_design(10, block = dealt_to(10)),
    "matched sets" = study_design(25, 75, block = dealt_to(25)),
    "unequal centres" = study_design(40, 80, block = dealt_to(4, c(1, 2, 4, 13)))
  ),
  scores = list(
    "10 scores" = study_design(40, scores = 10),
    "30 scores" = study_design(40, scores = 30)
  ),
  groups = list(
    "5 groups" = study_design(100, groups = 5),
    "30 groups" = study_design(240, groups = 30)
  ),
  wide = list("2,000 columns" = study_design(50, columns = 2000)),
  censored = list(
    "20% censored" = study_design(100, censored = 0.2, ample = TRUE),
    "70% censored" = study_design(100, censored = 0.7),
    "40 rows, 20% censored" = study_design(20, censored = 0.2),
    "tied, 20% censored" = study_design(50, censored = 0.2, ties = TRUE)
  )
)

# The designs that these names of families or of designs stand for.
designs_named <- function(names) {
  each <- do.call(c, unname(design_families))
  stopifnot(names %in% c(names(design_families), names(each)))
  do.call(c, lapply(names, function(name) design_families[[name]] %||% each[name]))
}

tie_cuts <- c(0, 1.5)

binormal_shift <- function(auc) sqrt(2) * qnorm(auc)

# With censoring, a score and minus the log of the time are bivariate normal with this correlation.
risk_correlation <- function(auc) sqrt(2) * sin(pi * (auc - 0.5) / 2)

censoring_mean <- function(design) -sqrt(2) * qnorm(design$censored)

# One sample: `score`, `label`, a matrix of `scores` that starts with `score`, a data frame `x` of
# which only the first column tells the classes apart, `by`, `weights`, `cluster` and `block`; with
# censoring `time`, `status` and `horizon`; without, `prob`, the true probability given the score.
draw_sample <- function(design) {
  rows <- design$n + design$m
  positives <- if (design$fixed) design$n else rbinom(1, rows, design$n / rows)
  label <- seq_len(rows) <= positives
  given <- function(f, x) if (!is.null(f)) f(x)
  d <- list(label = label, weights = given(design$weights, rows),
            cluster = given(design$cluster, label), block = given(design$block, label),
            by = factor(rep_len(seq_len(design$groups), rows)))
  shared <- function(unit, k) matrix(rnorm(max(unit) * k), ncol = k)[unit, , drop = FALSE]
  noise <- function(k) {
    own <- matrix(rnorm(rows * k), rows)
    if (is.null(d$cluster)) own else (own + shared(d$cluster, k)) / sqrt(2)
  }
  if (!is.null(design$censored)) d <- with_times(d, design, noise(1)[, 1])
  observed <- function(noise, auc) {
    values <- if (is.null(design$censored)) {
      noise + outer(label, binormal_shift(auc))
    } else {
      rho <- risk_correlation(auc)
      outer(d$risk, rho) + noise * rep(sqrt(1 - rho^2), each = rows)
    }
    if (!is.null(d$block)) values <- values + shared(d$block, length(auc))
    if (design$ties) values[] <- findInterval(values, tie_cuts)
    `colnames<-`(values, paste0("x", seq_along(auc)))
  }
  auc <- design$auc + c(design$gain, rep(0, design$scores - 1))
  d$scores <- observed((noise(design$scores) + noise(1)[, 1]) / sqrt(2), auc)
  d$score <- d$scores[, 1]
  d$x <- as.data.frame(observed(noise(design$columns), c(auc[1], rep(0.5, design$columns - 1))))
  if (is.null(design$censored) && is.null(d$block)) d$prob <- true_probability(design, d$score)
  design$finish(d)
}

with_times <- function(d, design, risk) {
  end <- rlnorm(length(risk), censoring_mean(design))
  time <- exp(-risk)
  modifyList(d, list(risk = risk, label = time <= 1, time = pmin(time, end),
                     status = as.integer(time <= end), horizon = 1))
}

true_probability <- function(design, score) {
  shift <- binormal_shift(design$auc + design$gain)
  ratio <- if (design$ties) {
    shares <- function(mean) diff(pnorm(c(-Inf, tie_cuts, Inf), mean))
    (shares(shift) / shares(0))[score + 1]
  } else {
    exp(shift * score - shift^2 / 2)
  }
  1 / (1 + design$m / design$n / ratio)
}

# Of the first score: `auc`; the functions `tpr(threshold)`, `fpr(threshold)` and `roc(fpr)`; and
# with censoring and no ties, `concordance(horizon, censoring)`.
design_truth <- function(design) {
  auc <- design$auc + design$gain
  rho <- risk_correlation(auc)
  above <- function(cut, positive) {
    if (is.null(design$censored)) return(pnorm(positive * binormal_shift(auc) - cut))
    risk <- (2 * positive - 1) * qnorm(0.5 + ppoints(400) / 2)
    rowMeans(pnorm(outer(-cut, rho * risk, "+") / sqrt(1 - rho^2)))
  }
  latent <- function(threshold) {
    if (design$ties) c(-Inf, tie_cuts, Inf)[pmin(pmax(ceiling(threshold), 0), 3) + 1] else threshold
  }
  cuts <- c(Inf, if (design$ties) rev(tie_cuts) else seq(7, -5, by = -0.005), -Inf)
  fpr <- above(cuts, FALSE)
  tpr <- above(cuts, TRUE)
  list(auc = if (design$ties) sum(diff(fpr) * (tpr[-1] + head(tpr, -1)) / 2) else auc,
       tpr = function(threshold) above(latent(threshold), TRUE),
       fpr = function(threshold) above(latent(threshold), FALSE),
       roc = approxfun(fpr, tpr, ties = "ordered"),
       concordance = if (!is.null(design$censored) && !design$ties) true_concordance(design, rho))
}

# Harrell's estimate weights a pair by the chance that both rows are followed to its first event.
true_concordance <- function(design, rho) {
  log_time <- qnorm(ppoints(600))
  gap <- outer(log_time, log_time, function(first, second) second - first)
  ordered <- (gap > 0) + (gap == 0) / 2
  concordant <- rowSums(ordered * pnorm(rho * gap / sqrt(2 - 2 * rho^2)))
  comparable <- rowSums(ordered)
  function(horizon = Inf, censoring = "harrell") {
    followed <- if (censoring == "uno") 1 else pnorm(censoring_mean(design) - log_time)^2
    weight <- followed * (log_time <= log(horizon))
    sum(weight * concordant) / sum(weight * comparable)
  }
}
