# The limits of each measure of calibration. All are means over one sample, in which the share of
# positives is left to chance.

# The `design` of that sample, and each row's `place` in the `tally`, `prob`, label `y` and `share`
# of the weight. Where the tally has not kept its rows, a class at a score stands for them: as many
# equal rows as give its weight and its sum of squares.
calibration_rows <- function(tally) {
  design <- tally_design(tally)
  if (is.null(design)) {
    cells <- Map(c, class_weights(tally, "positive"), class_weights(tally, "negative"))
    held <- which(cells$weight > 0)
    weights <- if (!is.null(tally$weighted)) cells$squares[held] / cells$weight[held]
    blocks <- length(tally$score)
    design <- design_of(list(weights = weights, counts = cells$weight[held] / (weights %||% 1)),
                        class = 1L + (held > blocks), classes = 2)
    design$place <- held - blocks * (held > blocks)
  }
  weight <- case_weights(design) %||% rep(1, design$rows)
  list(tally = tally, design = one_sample(design), place = design$place, y = design$class == 1,
       prob = as.double(tally$score)[design$place], share = weight / sum(weight))
}

# The limits of an estimate whose error is, to first order, the mean of `values` less its own.
mean_limits <- function(value, values, rows, conf.level, range = NULL) {
  influence <- (values - sum(rows$share * values)) * row_share(rows)
  c(estimate_limits(list(new_estimate(value, influence, rows$design, range)), conf.level))
}

# The share of one copy of each row.
row_share <- function(rows) rows$share / (rows$design$counts %||% 1)

# The sandwich variance of a coefficient, with each residual enlarged by its leverage (HC3).
line_limits <- function(slope) {
  function(value, rows, conf.level) {
    tally <- rows$tally
    line <- calibration_line(qlogis(as.double(tally$score)), tally$positives, tally$negatives, slope)
    used <- rows$prob > 0 & rows$prob < 1
    x <- ifelse(used, qlogis(rows$prob), 0)
    fitted <- plogis(line[[1]] + line[[2]] * x)
    information <- used * fitted * (1 - fitted)
    x <- if (slope) x - sum(rows$share * information * x) / sum(rows$share * information) else 1
    pull <- x / sum(rows$share * information * x^2)
    leverage <- row_share(rows) * information * (1 / sum(rows$share * information) +
                                                   slope * pull * x)
    values <- used * pull * (rows$y - fitted) / (1 - pmin(leverage, 0.75))
    mean_limits(value, values, rows, conf.level)
  }
}

# For what the isotonic curve takes off the Brier score of `other(rows)`. That is a squared
# distance, so the interval is taken for its root. The fit absorbs noise too: each step's, and where
# the labels chose the steps half as much again (Meyer and Woodroofe 2000).
improvement_limits <- function(other) {
  function(value, rows, conf.level) {
    ends <- hull_ends(rows$tally)
    residual <- rows$y - isotonic_rates(rows$tally, ends)[rows$place]
    reach <- mean_limits(0, (rows$y - other(rows))^2 - residual^2, rows, conf.level)[2]
    radius <- if (value > 1e-14) {
      reach / (2 * sqrt(value))
    } else {
      mean_limits(0, rows$y, rows, conf.level)[2]
    }
    step <- findInterval(rows$place - 1, ends) + 1
    noise <- step_noise(rows, residual, step)
    absorbed <- c(1.5 * (noise + hidden_noise(rows, step)), noise)
    clamped(pmax(sqrt(value) + c(-1, 1) * radius, 0)^2 - absorbed, 0, 1)
  }
}

# The variance of each step's rate, times its share of the rows, summed.
step_noise <- function(rows, residual, step) {
  terms <- rows$share * residual / sqrt(block_sums(rows$share, step))[step]
  cluster <- rows$design$cluster
  if (is.null(cluster)) return(sum(terms^2 / (rows$design$counts %||% 1)))
  sum(rowsum(terms, (cluster - 1) * max(step) + step, reorder = FALSE)^2)
}

# A short step looks purer than it is, and one of a single class shows no noise at all. This is what
# a pseudo-observation of each class adds to the steps' variances (Agresti and Caffo 2000).
hidden_noise <- function(rows, step) {
  share <- block_sums(rows$share, step)
  size <- effective_size(share, block_sums(rows$share * row_share(rows), step))
  rate <- block_sums(rows$share * rows$y, step) / share
  shrunk <- (rate * size + 1) / (size + 2)
  sum(share / size * (shrunk * (1 - shrunk) - rate * (1 - rate)))
}

# Each is a function(value, rows, conf.level).
calibration_limits <- list(
  brier = function(value, rows, conf.level) {
    mean_limits(value, (rows$y - rows$prob)^2, rows, conf.level, c(0, 0.25, 1))
  },
  intercept = line_limits(slope = FALSE),
  slope = line_limits(slope = TRUE),
  observed_expected = function(value, rows, conf.level) {
    if (value == Inf) return(c(NA_real_, NA_real_))
    relative <- function(x) x / sum(rows$share * x)
    exp(mean_limits(log(value), relative(rows$y) - relative(rows$prob), rows, conf.level))
  },
  miscalibration = improvement_limits(function(rows) rows$prob),
  discrimination = improvement_limits(function(rows) positive_share(rows$tally)),
  uncertainty = function(value, rows, conf.level) {
    rate <- block_rates(pool_blocks(rows$tally, length(rows$tally$score)), conf.level)
    rates <- c(rate$conf.low, rate$conf.high, clamped(0.5, rate$conf.low, rate$conf.high))
    range(rates * (1 - rates))
  }
)
