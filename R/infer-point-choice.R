# What the choice of a threshold adds to its uncertainty. A choice is a list of `cuts`, a matrix
# with the strictest and the most lenient plausible cut in each row; and the optimism of each
# point's `tpr` and `fpr`.

# A replicate has the sample's noise and its own, and so chooses as half of the rows would. Its own
# noise is half of that optimism, which falls as n^(-2/3) (Kim and Pollard 1990).
optimism_factor <- 2 / 2^(2 / 3)

# NULL for thresholds that were given. `x` has the estimates of the points' rates.
point_choice <- function(tally, points, x, conf.level) {
  if (!is.null(points$axis)) {
    size <- as_proportions(x)$size[x$keys$measure == points$axis]
    return(quantile_choice(tally, points$cuts, points$axis, points$rate, size, conf.level))
  }
  if (is.null(points$slopes)) return(NULL)
  found <- Map(bootstrap_choice, list(tally), points$cuts, points$slopes, conf.level)
  cuts <- do.call(rbind, lapply(found, `[[`, "cuts"))
  # So few rows cannot show where else the best threshold might lie.
  if (min(class_sums(tally)$effective) < 5 - 1e-9) cuts[] <- NA
  list(cuts = cuts, tpr = optimism_factor * vapply(found, `[[`, 0, "tpr"),
       fpr = optimism_factor * vapply(found, `[[`, 0, "fpr"))
}

# The draws are always the same, and follow from what the rows hold, not from their order or names.
bootstrap_choice <- function(tally, cut, slope, conf.level) {
  ends <- candidate_cuts(tally, cut, c(1 / (1 + slope), 1 / (1 + 1 / slope)))
  pooled <- pool_ties(tally, ends)
  pooled$sample <- clusters_in_order(pooled[["sample"]])
  given <- findInterval(cut, ends)
  count <- if (isTRUE(pooled$sample$rows > 1e5)) 200 else 500
  moves <- draw_replicates(list(pooled), list(slope = slope, cut = given), count, key = 1:2)
  moves <- moves[, !is.na(moves[1, ]), drop = FALSE]
  drawn <- given + moves[1, ] + 1
  rates <- tally_rates(pooled)
  # The excess at a fixed cut has a mean of 0, and taking it away removes most of the noise.
  excess <- function(move, rate) mean(move - rate[drawn] + rate[given + 1])
  limits <- quantile(c(0, ends)[drawn], (1 + c(-1, 1) * conf.level) / 2, names = FALSE, type = 1)
  list(cuts = to_next_rows(tally, range(limits, cut)), tpr = excess(moves[2, ], rates$tpr),
       fpr = excess(moves[3, ], rates$fpr))
}

# A best cut always falls at a row of the rarer class, though the truth may lie anywhere up to its
# next one. Tied scores are grades, with nothing between them. From 50 rows that gap is small beside
# the spread of the replicates, which already errs on the wide side.
to_next_rows <- function(tally, cuts) {
  effective <- class_sums(tally)$effective
  if (min(effective) >= 50) return(cuts)
  positives <- which(tally$positives > 0)
  negatives <- which(tally$negatives > 0)
  if (is_untied(tally, cuts[2] + 1)) cuts[2] <- min(positives[positives > cuts[2]],
                                                    length(tally$score))
  if (effective[2] < effective[1] && is_untied(tally, cuts[1])) {
    cuts[1] <- max(negatives[negatives <= cuts[1]], 0)
  }
  cuts
}

# On a long curve, a grid over the cuts that are within 8 standard errors of the best.
candidate_cuts <- function(tally, cut, factors, most = 1000) {
  ties <- length(tally$score)
  if (ties <= most) return(seq_len(ties))
  rates <- tally_rates(tally)
  gain <- (factors[[1]] * rates$tpr - factors[[2]] * rates$fpr)[-1]
  near <- which(gain >= max(gain) - 4 * sqrt(sum(factors^2 / class_sums(tally)$effective)))
  grid <- near[round(seq(1, length(near), length.out = most))]
  sort(setdiff(c(grid, cut, ties), 0))
}

# A tally's rows, with their clusters in an order that follows from what those hold. NULL if there
# are no clusters, since the tally then says all.
clusters_in_order <- function(rows) {
  if (is.null(rows$extra[["cluster"]])) return(NULL)
  cluster <- group_codes(rows$extra$cluster, "cluster")$code
  weights <- case_weights(rows) %||% rep(1, rows$rows)
  copies <- outer(is_positive(rows), 1:0, `==`) * (rows$counts %||% 1)
  held <- function(power) rowsum(rows$place^power * copies, cluster)
  keys <- cbind(held(1), held(2), held(0), signif(rowsum(weights, cluster) / sum(weights), 10))
  order <- order(order(do.call(order, unname(as.data.frame(keys))))[cluster])
  replace(keep_rows(rows, order), "place", list(rows$place[order]))
}

# A threshold that holds a rate is a quantile of one class, and has Woodruff's (1952) interval: the
# cuts at the limits of that rate. `size` is the effective sample size behind it.
quantile_choice <- function(tally, cuts, axis, rate, size, conf.level) {
  rates <- tally_rates(tally)[[axis]]
  reach <- normal_quantile(conf.level) * sqrt(rate * (1 - rate) / size) + 0.5 / size
  strict <- findInterval(rate - reach, rates, left.open = TRUE)
  lenient <- pmin(findInterval(rate + reach, rates), length(tally$score))
  # The threshold is a positive's own score, so half of that row was found only by the choice.
  list(cuts = cbind(pmin(strict, cuts), pmax(lenient + is_untied(tally, lenient + 1), cuts)),
       tpr = 0.5 * is_untied(tally, cuts) / class_sums(tally)$effective[1], fpr = 0)
}

is_untied <- function(tally, ties) tie_rows(tally, replace(ties, ties < 1, NA)) %in% 1

# The limits of a choice's threshold, in the score's own type.
threshold_limits <- function(tally, choice) {
  limits <- lapply(2:1, function(side) cut_thresholds(tally, choice$cuts[, side]))
  setNames(if (tally$direction == "lower") rev(limits) else limits,
           c("threshold.low", "threshold.high"))
}

# The estimates of chosen points, centred where their rates would be on new rows. Each keeps its
# effective sample size.
without_optimism <- function(x, cells, choice) {
  for (rate in c("tpr", "fpr")) {
    pair <- point_rates[[rate]]
    moved <- clamped(choice[[rate]] * (cells[[pair[1]]] + cells[[pair[2]]]), -cells[[pair[2]]],
                     cells[[pair[1]]])
    cells[pair] <- list(cells[[pair[1]]] - moved, cells[[pair[2]]] + moved)
  }
  centre <- c(do.call(rbind, point_measures(cells, NULL)[names(point_rates)]))
  varied <- which(x$corrected > 0)
  x$corrected[varied] <- (x$corrected * centre * (1 - centre) / (x$centre * (1 - x$centre)))[varied]
  replace(x, "centre", list(centre))
}
