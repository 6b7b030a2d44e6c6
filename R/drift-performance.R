# A model's performance in a period, against the spread of the other periods.
#
# A period has two figures, both in log-odds: its AUC less the reference's, and its observed rate
# less the predicted one. Each is a `y` with the sampling variance `v`. The AUC also has an `x`, the
# change that the scores alone foretell. As in a random-effects meta-analysis,
#   y = the era's level + the period's own effect + sampling error.
# An era is the time from one accepted normal to the next. The reference's periods are an era of
# their own, because a model looks its best in the time that it was trained on.

# Standard deviations before anything is known: of a period's effect, and of an accepted era's
# level. A `gross` change is beyond any ordinary period.
performance_priors <- list(auc = c(effect = 0.25, level = 1, gross = 1),
                           rate = c(effect = 0.25, level = 3, gross = log(10)))

least_class_rows <- 5

# An era is named by how many acceptances and retrainings came before it.
first_era <- "0 0"

auc_logit <- function(auc) qlogis(clamped(auc, 0.002, 0.998))

# The figures of some `rows`, less the `origin`, which is those of the reference's like rows.
performance_figures <- function(rows, baseline, origin) {
  # This variance depends on the sizes alone, so a lucky period gains no weight.
  auc_variance <- function(sizes) sum(1 / sizes) / (3 * dlogis(origin$auc[["y"]]))
  logit_auc <- function(eta) auc_logit(soft_auc(rows$score, eta, rows$weights)$auc)
  figures <- list(auc = c(y = NA, v = NA, x = NA), rate = c(y = NA, v = NA, x = 0))
  if (length(rows$score) > 1) {
    rate <- clamped(weighted.mean(rows$rate, rows$weights), 1e-3, 1 - 1e-3)
    figures$auc["v"] <- auc_variance(independent_rows(rows$weights) * c(rate, 1 - rate))
    figures$auc["x"] <- logit_auc(reference_rates(baseline, rows$score)) - origin$auc[["x"]]
  }
  rows <- labelled_rows(rows)
  if (length(rows$positive) == 0 || is.null(rows$rate) != is.null(baseline)) return(figures)
  size <- independent_rows(rows$weights)
  logit <- function(rate) qlogis((size * weighted.mean(rate, rows$weights) + 0.5) / (size + 1))
  predicted <- if (is.null(rows$rate)) origin$rate[["y"]] else logit(rows$rate)
  figures$rate[1:2] <- c(logit(rows$positive) - predicted, 1 / (size * dlogis(predicted)))
  if (!is.null(rows$score) && rarer_class_size(rows$positive) >= least_class_rows) {
    sizes <- vapply(split(rows$weights, rows$positive), independent_rows, 0)
    figures$auc[1:2] <- c(logit_auc(rows$positive) - origin$auc[["y"]], auc_variance(sizes))
  }
  figures
}

# The `figure` in the `groups`, which are the same rows of each period: a row a period. It says
# whether a feed was `broken` then, and whether the figure itself was `lost`.
figure_history <- function(groups, figure) {
  had <- function(reasons) {
    vapply(groups, function(group) {
      !group$accepted && any(group$findings$alarm & group$findings$reason %in% reasons)
    }, NA)
  }
  values <- vapply(groups, function(group) group$figures[[figure]], c(y = 0, v = 0, x = 0))
  data.frame(t(values), era = vapply(groups, `[[`, "", "era"), broken = had(c("replayed", "drift")),
             lost = had(figure), row.names = NULL)
}

# What is usual in the `era`: its `level`, and the `variance` of that; the variance `between`
# periods, with its `df`; the `correlation` of neighbours' effects, and of their sampling
# `errors`, as when subjects come again; and the `count` of periods that taught this. An incident
# never moves the level.
fit_periods <- function(history, era, figure) {
  prior <- performance_priors[[figure]]
  all <- tail(history[!history$broken & !is.na(history$y), ], remembered_periods)
  past <- all[!all$lost, ]
  residual <- past$y - ave(past$y, past$era)
  free <- 1 - 1 / ave(past$y, past$era, FUN = length)
  # Small periods say little about the variance between periods.
  say <- pmin(median(past$v) / past$v, 1)
  # Other eras together count as no more than a few periods of this one.
  own <- past$era == era
  say[!own] <- say[!own] * min(1, learning_periods / sum(!own))
  guessed <- max(0, 1 - nrow(past) / learning_periods) * 2
  between <- (max(0, sum(say * (residual^2 - free * past$v))) + guessed * prior[["effect"]]^2) /
    (sum(say * free) + guessed + 1e-9)
  # The steps inside an incident still show how much periods vary.
  inside <- which(diff(all$lost) == 0 & all$era[-1] == era & head(all$era, -1) == era)
  steps <- diff(all$y)[inside]^2 - all$v[inside] - all$v[inside + 1]
  between <- max(between, sum(steps) / 2 / (length(steps) + 2))
  before <- past$y[past$era == "reference"]
  start <- if (era == first_era) {
    c(sum(before) / max(length(before), 1),
      between + (between + median(c(past$v, 0))) / max(length(before), 1) + 1e-6)
  } else {
    c(0, prior[["level"]]^2)
  }
  lagged <- sum(head(residual, -1) * residual[-1])
  correlation <- clamped(lagged / max(nrow(past) * between, 1e-9) + 2 / max(nrow(past), 1), 0, 0.8)
  alike <- clamped(lagged / max(sum(residual^2), 1e-9), 0, 0.8)
  weights <- c(1 / start[2], 1 / (between * (1 + correlation) / (1 - correlation) + past$v[own]))
  # Periods that are like their neighbours teach less about the spread (Bayley and Hammersley 1946).
  list(level = weighted.mean(c(start[1], past$y[own]), weights), variance = 1 / sum(weights),
       between = between, df = sum(say * free) * (1 - alike^2) / (1 + alike^2) + 4,
       count = nrow(past), correlation = correlation, errors = alike)
}

# The standard deviation of the mean of periods with the sampling variances `v`, about the level.
period_sd <- function(fit, v) {
  inflation <- 1 + (length(v) - 1) * c(fit$correlation, fit$errors)
  sqrt(sum(c(fit$between, mean(v)) * inflation) / length(v) + fit$variance)
}

# So many of an era's first periods are the yardstick for a slow change.
anchor_periods <- 12

# The usual level, if the latest labelled periods are below it (for a rate, away from it) by more
# than the `least` that matters and than the `level` allows; else NA. The last row of `history` is
# the present period. It is judged alone; with the five before it, against the era's first periods;
# and an AUC also with the one or two before it.
lost_performance <- function(history, figure, least, level) {
  era <- tail(history$era, 1)
  history <- history[!is.na(history$y) & !history$broken, ]
  counts <- if (figure == "auc") c(1:3, 6) else c(1, 6)
  for (count in intersect(counts, seq_len(sum(history$era == era)))) {
    now <- tail(history, count)
    before <- head(history, -count)
    fit <- fit_periods(before, era, figure)
    if (count > 3) {
      first <- fit_periods(before[cumsum(before$era == era) <= anchor_periods, ], era, figure)
      fit[c("level", "variance", "correlation")] <- list(first$level, first$variance, 1)
    }
    # Rates follow outside events, so their periods' effects have heavy tails: Student's with 4
    # degrees of freedom, scaled to their variance.
    if (figure == "rate") fit$between <- fit$between * (qt(level / 4, 4) / qnorm(level / 4))^2 / 2
    side <- if (figure == "auc") -1 else sign(mean(now$y) - fit$level)
    losses <- side * (now$y - fit$level)
    limit <- max(least, period_sd(fit, now$v) * qt(level / 4, fit$df, lower.tail = FALSE),
                 if (fit$count < learning_periods) performance_priors[[figure]][["gross"]])
    # A slow change is in most of its periods, so that a short incident leaves no trail.
    loss <- if (count > 3) min(mean(losses), median(losses)) else mean(losses)
    # The latest period must share in the loss, so that a good one ends it. An error of the rate
    # that has gone is no loss.
    if (all(loss >= limit, losses > 0, losses[count] >= loss / 2,
            figure == "auc" || side * tail(now$y, 1) > 0)) {
      return(fit$level)
    }
  }
  NA
}

# Scores that foretell a fall are believed. Those that foretell a rise are not, until labels bear
# them out: a model is as sure of rows that it knows nothing about as of easy ones.
slope_priors <- list(mean = c(fall = 0.9, rise = 0), sd = 0.3)

# The `y` to expect of the last period of `history`, with its 95% limits; and the `slope` of a fall.
# This is a forecast, so incidents count, and recent periods count more.
expected_figure <- function(history) {
  now <- tail(history, 1)
  past <- head(history, -1)
  past$lost <- logical(nrow(past))
  start <- fit_periods(past[past$era != now$era, ], now$era, "auc")
  fit <- fit_periods(past, now$era, "auc")
  # While no labels come, the level wanders unseen. In the end it may go as far as periods may
  # differ: by their variance and its standard error.
  labelled <- which(!is.na(past$y))
  noise <- if (length(labelled) > 0) median(past$v[labelled]) else 0
  unseen <- (fit$between + (fit$between + noise) * sqrt(2 / fit$df)) *
    min(1, (nrow(past) - max(0, labelled)) / anchor_periods)
  past <- tail(past[past$era == now$era & !past$broken & !is.na(past$y + past$x), ],
               remembered_periods)
  features <- function(x) cbind(rep(1, length(x)), pmin(x, 0), pmax(x, 0))
  weights <- 0.5^(rev(seq_len(nrow(past))) / anchor_periods) / (fit$between + past$v)
  precision <- diag(1 / c(max(start$variance, fit$between), rep(slope_priors$sd^2, 2)))
  covariance <- solve(crossprod(features(past$x) * sqrt(weights)) + precision)
  line <- covariance %*% (crossprod(features(past$x), weights * past$y) +
                            precision %*% c(min(start$level, 0), slope_priors$mean))
  at <- features(now$x)
  variance <- fit$between + unseen + now$v + drop(at %*% covariance %*% t(at))
  reach <- qt(0.975, fit$df) * sqrt(variance)
  setNames(c(drop(at %*% line) + c(0, -1, 1) * reach, line[2]), c("y", "low", "high", "slope"))
}

# How far a moved population is expected to lower `y`, if in each of the last three periods that is
# beyond the spread of the first ones; else NA.
lasting_loss <- function(history, fit, least, level) {
  era <- tail(history$era, 1)
  first <- head(history, -3)
  alike <- first$era == era | (first$era == "reference" & era == first_era)
  first <- first[alike & !first$broken & !is.na(first$x), ]
  first <- head(first, max(learning_periods, sum(first$era == "reference")))
  if (nrow(first) < learning_periods || any(tail(history$broken, 3))) return(NA)
  losses <- expected_figure(history)[["slope"]] * (mean(first$x) - tail(history$x, 3))
  limit <- sqrt(fit$between + var(first$x)) * qt(level, nrow(first) - 1, lower.tail = FALSE)
  if (isTRUE(all(losses >= max(least, limit) & tail(history$x, 3) < 0))) losses[3] else NA
}
