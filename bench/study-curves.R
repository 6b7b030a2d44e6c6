# The coverage of the 95% intervals of partial_auc() and operating_point(), and of roc_band().
#
#   Rscript bench/study-curves.R [REPLICATES [CELLS.csv]]
#
# Negatives are standard normal and positives are shifted. The designs change one thing each.

source("bench/common.R")
arguments <- commandArgs(TRUE)
replicates <- if (length(arguments) > 0) as.integer(arguments[1]) else 600

sizes <- data.frame(n = c(15, 25, 25, 250, 100, 1000), m = c(15, 25, 250, 25, 100, 1000))
cells <- merge(data.frame(auc = c(0.5, 0.95, 0.8, 0.95, 0.8),
                          design = c("plain", "plain", "spread", "ties", "weights")), sizes)

# `above` is a class's share at or above a score, and `roc` the true curve.
population <- function(auc, design) {
  spread <- if (design == "spread") 2 else 1
  shift <- sqrt(1 + spread^2) * qnorm(auc)
  above <- function(score) list(tpr = pnorm((shift - score) / spread), fpr = pnorm(-score))
  cuts <- shift / (1 + spread) + c(-1.2, -0.6, 0, 0.6, 1.2)
  corners <- above(c(Inf, rev(cuts), -Inf))
  roc <- if (design == "ties") approxfun(corners$fpr, corners$tpr) else function(fpr) {
    above(-qnorm(fpr))$tpr
  }
  list(design = design, shift = shift, spread = spread, above = above, cuts = cuts, roc = roc)
}

# Ties are six ratings. Weighted samples favour high scores, and the weights undo that.
draw_curve <- function(world, n, m) {
  label <- rep(c(TRUE, FALSE), c(n, m))
  noise <- rnorm(n + m, if (world$design == "weights") 0.3 else 0)
  weights <- if (world$design == "weights") exp(-0.3 * noise + rnorm(n + m, sd = 0.4))
  score <- ifelse(label, world$shift + world$spread * noise, noise)
  if (world$design == "ties") score <- c(-Inf, world$cuts)[findInterval(score, world$cuts) + 1]
  empirical_roc(score, label, weights = weights, threads = 1)
}

area_under <- function(f, from, to) mean(f(from + (to - from) * ppoints(2e4, 0.5))) * (to - from)

point_truth <- function(world, threshold, prevalence) {
  rates <- world$above(threshold)
  ratio <- rates$tpr / rates$fpr
  c(tpr = rates$tpr, fpr = rates$fpr, lr_positive = ratio,
    lr_negative = (1 - rates$tpr) / (1 - rates$fpr), ppv = plogis(log(ratio) + qlogis(prevalence)))
}

point_limits <- function(point, names) {
  cbind(unlist(point[paste0(names, ".low")]), unlist(point[paste0(names, ".high")]))
}

# For one sample, each interval's limits and its true value.
intervals <- function(world, curve, areas) {
  partial <- function(...) unlist(partial_auc(curve, ..., conf.level = 0.95)[-1])
  rates <- c(0.1, 0.2, 0.5)
  pointwise <- roc_band(curve, simultaneous = FALSE, fpr = rates)
  fixed <- operating_point(curve, threshold = world$cuts[3], prevalence = 0.1, conf.level = 0.95)
  truth <- point_truth(world, world$cuts[3], 0.1)
  youden <- operating_point(curve, conf.level = 0.95)
  table <- rbind(
    cbind(rbind(partial(fpr = 0.1), partial(fpr = c(0.1, 0.4)), partial(tpr = 0.8)), areas),
    cbind(pointwise$conf.low, pointwise$conf.high, world$roc(rates)),
    cbind(point_limits(fixed, names(truth)), truth),
    c(point_limits(youden, "tpr"), world$above(max(youden$threshold, -Inf))$tpr)
  )
  rownames(table) <- c(names(areas), paste("Pointwise band, fpr", rates),
                       paste("Fixed threshold,", names(truth)), "Youden's threshold, tpr")
  table
}

band_rates <- plogis(seq(-9, 9, by = 0.1))

study_cell <- function(n, m, auc, design) {
  world <- population(auc, design)
  areas <- c("Partial area, fpr 0 to 0.1" = area_under(world$roc, 0, 0.1),
             "Partial area, fpr 0.1 to 0.4" = area_under(world$roc, 0.1, 0.4),
             "Partial area, tpr 0.8 to 1" = area_under(function(x) pmax(world$roc(x) - 0.8, 0), 0,
                                                       1))
  rates <- sort(c(band_rates, world$above(world$cuts)$fpr))
  truth <- world$roc(rates)
  runs <- replicate(replicates, {
    curve <- draw_curve(world, n, m)
    table <- intervals(world, curve, areas)
    band <- roc_band(curve, fpr = rates)
    rbind(cbind(table[, 1] <= table[, 3] & table[, 3] <= table[, 2], table[, 2] - table[, 1]),
          "Simultaneous band" = c(all(band$conf.low <= truth & truth <= band$conf.high),
                                  weighted.mean(band$conf.high - band$conf.low, diff(c(0, rates)))))
  })
  message(paste(n, m, auc, design))
  # Youden's point has no threshold when it calls nothing positive.
  means <- apply(runs, 1:2, mean, na.rm = TRUE)
  data.frame(n, m, auc, design, interval = rownames(means), coverage = 100 * means[, 1],
             width = means[, 2], row.names = NULL)
}

set.seed(1)
results <- do.call(rbind, do.call(Map, c(study_cell, cells)))
if (length(arguments) > 1) write.csv(results, arguments[2], row.names = FALSE)

span <- function(x) sprintf("%.1f to %.1f", min(x), max(x))
by_interval <- split(results, factor(results$interval, unique(results$interval)))
report("Coverage of 95% intervals, in percent", do.call(rbind, lapply(by_interval, function(rows) {
  least <- pmin(rows$n, rows$m)
  coverage <- rows$coverage
  data.frame(
    Interval = rows$interval[1], "15 rows" = span(coverage[least == 15]),
    "25 rows" = span(coverage[least == 25]), "From 100 rows" = span(coverage[least >= 100]),
    "Under 93.5, from 25" = paste(sum(coverage[least >= 25] < 93.5), "of", sum(least >= 25)),
    "Over 97.5, from 100" = paste(sum(coverage[least >= 100] > 97.5), "of", sum(least >= 100)),
    "Width at 100 + 100" = signif(median(rows$width[rows$n == 100 & rows$m == 100]), 2),
    check.names = FALSE
  )
})))
