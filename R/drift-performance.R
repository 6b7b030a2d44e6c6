# A model's performance in a period, against the other periods.
#
# A period has three figures: its real `auc`; the `expected` one, which its scores alone foretell;
# and the log-odds of its observed `rate` less those of the predicted one. AUCs are taken as angles,
# whose sampling variance depends on the sizes alone. Less the reference's, each figure is a series
#   y = the era's level + the period's own effect + sampling error,
# and the real AUC also follows x, the expected one. An era runs from one accepted normal to the
# next. A loss is a shift of the level, as in intervention analysis (Box and Tiao 1975).

# `spread` is a first guess at the standard deviation of the periods' effects. A `gross` shift is
# beyond any ordinary period. A shift may have begun so many periods ago as its `spans` say.
figure_kinds <- list(auc = list(spread = 0.05, gross = 0.4, spans = c(1, 3, 5)),
                     rate = list(spread = 0.25, gross = log(10), spans = c(1, 3, 5)),
                     expected = list(spread = 0.05, gross = 0.4, spans = 5))

as_angle <- function(auc) 2 * asin(sqrt(clamped(auc, 0, 1)))

as_auc <- function(angle) sin(clamped(angle, 0, pi) / 2)^2

# Each figure's `value` and sampling variance `v`. A real AUC needs 5 rows of each class.
measured_figures <- function(rows) {
  angle <- function(rows, least) {
    sizes <- vapply(split(rows$weights, rows$positive), independent_rows, 0)
    if (length(rows$score) == 0 || length(sizes) < 2 || min(sizes) < least) return(c(NA, NA))
    auc <- empirical_auc(rows$score, rows$positive, weights = rows$weights, threads = 1L)
    c(as_angle(auc), sum(1 / sizes) / 3)
  }
  known <- labelled_rows(rows)
  size <- independent_rows(known$weights)
  logit <- function(rate) qlogis((size * sum(rate * proportions(known$weights)) + 0.5) / (size + 1))
  figures <- cbind(auc = angle(known, 5), rate = NA_real_, expected = NA)
  # One class is often known first. It says nothing of the rate while the other may yet come.
  is_early <- rarer_class_size(known$positive) == 0 &&
    sum(is.na(rows$positive)) > min(sum(rows$rate), sum(1 - rows$rate)) / 2
  if (length(known$rate) > 0 && !is_early) {
    # The variance is that halfway between the two, or a few expected events and none seen alarm.
    logits <- c(logit(known$rate), logit(known$positive))
    figures[, "rate"] <- c(diff(logits), 1 / (size * dlogis(mean(logits))))
  }
  if (length(rows$score) > 1) {
    rate <- weighted.mean(rows$rate, rows$weights)
    figures[, "expected"] <- c(angle(soft_rows(rows, rows$rate), 1)[1],
                               1 / (3 * independent_rows(rows$weights) * rate * (1 - rate)))
  }
  `rownames<-`(figures, c("value", "v"))
}

# The figures of each group's `members`, beside their `origins`, which are the reference's. A
# segment's `y` is also less the whole batch's, so that what strikes all rows alike cancels. Its
# effects are then thought to have half the `scale`.
group_figures <- function(rows, members, origins = NULL) {
  measured <- lapply(members, function(own) measured_figures(take(rows, own)))
  figures <- Map(function(own, origin) {
    rbind(own, y = own["value", ] - origin["value", ], origin = origin["value", ],
          origin_v = origin["v", ], scale = 1)
  }, measured, origins %||% measured)
  whole <- figures[[1]]
  c(figures[1], lapply(figures[-1], function(own) {
    own["y", ] <- own["y", ] - whole["y", ]
    own["scale", ] <- 0.5
    # The whole holds the segment, so the difference has the difference of their variances.
    own["v", ] <- pmax(own["v", ] - whole["v", ], whole["v", ] / 10)
    own
  }))
}

# The series of a `figure`: the last of `groups`, and the earlier ones that have the figure and no
# broken feed. It keeps the latest 40, and the 12 `first` of the era, by which a slow change is
# seen. A level is `given` by the reference's periods, or by accepted ones.
figure_history <- function(groups, figure) {
  each <- function(f, like) vapply(unname(groups), f, like)
  had <- function(reasons) each(function(one) !one$accepted && any(one$alarms %in% reasons), NA)
  history <- data.frame(
    t(each(function(one) one$figures[, figure], groups[[1]]$figures[, 1])), at = seq_along(groups),
    x = each(function(one) sum(one$figures["y", "expected"][figure == "auc"], na.rm = TRUE), 0),
    era = each(function(one) paste(one$normals, one$retrained), ""), lost = had(figure),
    live = each(function(one) one$live, NA), given = each(function(one) one$accepted, NA)
  )
  is_sound <- !is.na(history$y) & !had(c("replayed", "drift"))
  history <- history[is_sound | history$at == length(groups), ]
  own <- history$era == tail(history$era, 1)
  history$first <- own & (max(12, sum(own & history$given)) - cumsum(own)) %in% 0:11
  history[history$first | rev(seq_along(own)) <= 40, ]
}

# The `size` of a shift in the last `span` periods, its `sd`, and the chance that it is `below` 0.
# This is generalised least squares, averaged over the posterior of the effects' spread and of the
# share of them that lasts. The periods `apart`, and each earlier incident, have a level of their
# own, so they only show how much periods vary.
level_shift <- function(history, span, spread, apart = logical(nrow(history))) {
  shifted <- rev(seq_along(apart)) <= span
  incident <- history$lost & !shifted
  same <- function(x) outer(x, x, "==")
  # Scores that foretell a fall are believed. Those that foretell a rise are not, until labels bear
  # them out: a model is as sure of rows that it knows nothing about as of easy ones.
  slopes <- cbind(pmin(history$x, 0), pmax(history$x, 0)) * history$live
  y <- history$y - 0.9 * slopes[, 1]
  loose <- (8 * spread)^2
  levels <- ifelse(history$era %in% history$era[history$given & !apart], loose, history$origin_v)
  priors <- same(history$era) * ave(levels, history$era) + tcrossprod(0.3 * slopes) +
    loose * (tcrossprod(apart) + tcrossprod(incident) * same(cumsum(!incident)))
  spreads <- spread * 2^seq(-5, 4, by = 0.25)
  fits <- do.call(rbind, lapply(c(0, 0.5, 0.9), function(lasting) {
    alike <- lasting * 0.8^abs(outer(history$at, history$at, "-")) + diag(1 - lasting, length(y))
    # A model is steadier and better in the time that it was trained on, which may be the
    # reference's. So later periods have larger effects, and one more that their era shares.
    root <- chol(alike * tcrossprod(ifelse(history$live, 1, 0.7)) +
                   2 * tcrossprod(history$live) * same(history$era))
    # One rotation makes the periods independent, whatever the spread.
    whiten <- backsolve(root, diag(length(y)))
    rest <- alike * tcrossprod(sqrt(history$v)) + priors
    rest <- eigen(crossprod(whiten, rest %*% whiten), symmetric = TRUE)
    z <- crossprod(whiten %*% rest$vectors, cbind(shifted, y))
    weights <- 1 / outer(pmax(rest$values, 0), spreads^2, "+")
    precision <- colSums(weights * z[, 1]^2)
    size <- colSums(weights * z[, 1] * z[, 2]) / precision
    deviance <- colSums(weights * z[, 2]^2 - log(weights)) - size^2 * precision + log(precision) +
      2 * sum(log(diag(root))) + (log(spreads / spread / history$scale[1]) / 1.5)^2
    # Real periods' effects have heavy tails, as Student's with 5 degrees of freedom. Sampling
    # errors do not.
    df <- 5 * (1 + tail(history$v, 1) / spreads^2)^2
    below <- pt(-size * sqrt(precision * df / (df - 2)), df)
    cbind(deviance, size, sd = 1 / sqrt(precision), below)
  }))
  as.list(colSums(fits * proportions(exp((min(fits[, "deviance"]) - fits[, "deviance"]) / 2))))
}

# How far each of the last `span` periods is from the mean of its era's earlier, ordinary ones.
level_gaps <- function(history, span, apart = FALSE) {
  usual <- head(history$era == tail(history$era, 1) & !history$lost & !apart, -span)
  tail(history$y, span) - sum(head(history$y, -span)[usual]) / max(sum(usual), 1)
}

# The last period's gap, if the level has fallen by more than the `least` that matters and than the
# `level` allows; else NA. A rate may also rise.
lost_level <- function(history, figure, least, level) {
  kind <- figure_kinds[[figure]]
  now <- tail(history, 1)
  sides <- if (figure == "rate") 2 else 1
  # An open incident has been found already, so it goes on at the whole level.
  if (!tail(history$lost, 2)[1]) level <- level / sides / length(kind$spans)
  count <- sum(history$era == now$era & !history$given & !is.na(now$y))
  for (span in kind$spans[kind$spans <= count]) {
    # A slow change would become usual, so the longest span is set against the first periods.
    apart <- span == max(kind$spans) & !history$first & rev(seq_along(history$y)) > span
    gaps <- level_gaps(history, span, apart)
    side <- if (sides == 2) sign(mean(gaps)) else -1
    loss <- median(side * gaps)
    # A good period ends a loss. An error of the rate that has gone is none.
    if (any(loss < least, side * (gaps[span] - mean(gaps) / 2) < 0,
            sides == 2 && side * now$value < 0)) next
    # Scores excuse a fall only as far as ordinary periods' scores have fallen before.
    before <- head(history, -span)
    history$x <- pmax(history$x, min(0, before$x[!before$lost]))
    # A collapse that alarms while the monitor is learning must still do so after steady periods.
    # Their effects have heavy tails, so those count double.
    has_learned <- nrow(before) >= learning_periods
    effects <- if (has_learned) max(0, var(before$y) - mean(before$v)) else 0
    is_lost <- loss >= max(kind$gross, sure_z * sqrt(now$v + 4 * effects)) || has_learned &&
      abs((side < 0) - level_shift(history, span, kind$spread, apart)$below) <= level
    if (is_lost) return(gaps[span])
  }
  NA_real_
}

# The real AUC to expect of the last of `groups`, with its 95% limits. This is a forecast from the
# reference's AUC, in which incidents count as other periods do.
expected_figure <- function(groups) {
  figures <- groups[[length(groups)]]$figures
  history <- replace(figure_history(groups, "auc"), "lost", FALSE)
  history[nrow(history), c("y", "v")] <- c(0, figures["v", "expected"])
  shift <- level_shift(history, 1, figure_kinds$auc$spread, !history$live)
  as_auc(figures["origin", "auc"] - shift$size + c(0, -2, 2) * shift$sd)
}
