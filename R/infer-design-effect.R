# The intervals of rates, bands and partial areas are made for independent rows. Clusters and an
# estimated censoring enter through the design effect, by which the rows' number is divided: the
# square of the ratio of two widths, with and without them (Korn and Graubard 1998).

# The rows on which an effect rests must outnumber this for it to count more than the worst case,
# in which a cluster is as good as one row.
prior_rows <- 0.5

# `values` are the rows' influence values, before their weights.
design_effect <- function(values, design, conf.level) {
  influence <- values * (design$weights %||% 1)
  # An effect has no scale, and its fourth powers must not overflow.
  if (any(influence != 0)) influence <- influence / max(abs(influence))
  independent <- design
  independent[c("cluster", "censoring")] <- NULL
  each <- lapply(list(design, independent), new_estimate, value = 0, influence = influence,
                 range = NULL)
  worst <- max(each[[2]]$effective / each[[1]]$effective, 1, na.rm = TRUE)
  widths <- estimate_limits(each, conf.level)[, 2]
  effect <- (widths[1] / widths[2])^2
  if (!is.finite(effect)) return(worst)
  squares <- influence^2 * (design$counts %||% 1)
  share <- prior_rows / (prior_rows + effective_size(sum(squares), sum(squares * influence^2)))
  # Clusters can sharpen a comparison of the classes, but hardly a single rate.
  least <- if (design$classes == 1 && is.null(design$censoring)) 1 else 0.5
  max((1 - share) * effect + share * worst, least)
}

# The rows `among` as one sample, in which the share of positives is left to chance.
one_sample <- function(design, among = seq_len(design$rows)) {
  design <- design_rows(design, among)
  design$class <- rep(1L, design$rows)
  design$classes <- 1
  design
}

# What each row adds to the mean of `values`, before its weight.
mean_influence <- function(values, weights) {
  weights <- weights %||% rep(1, length(values))
  (values - sum(weights * values) / sum(weights)) / sum(weights)
}

# For the mean of `values`, which has one for each of the rows numbered in `among`.
mean_effect <- function(values, design, among, conf.level) {
  if (length(among) == 0) return(1)
  design <- one_sample(design, among)
  design_effect(mean_influence(values, case_weights(design)), design, conf.level)
}

# For factors[1] * tpr - factors[2] * fpr, at a cut.
contrast_effect <- function(cut, factors, design, conf.level) {
  values <- numeric(design$rows)
  for (class in 1:2) {
    rows <- which(design$class == class)
    values[rows] <- c(1, -1)[class] * factors[class] *
      mean_influence(design$place[rows] <= cut, case_weights(design)[rows])
  }
  design_effect(values, design, conf.level)
}

# `influence` has a value for the `positive` and the `negative` class at each of the scores.
row_values <- function(influence, design) {
  ifelse(design$class == 1, influence$positive[design$place], influence$negative[design$place])
}

# The share of positives at each of a tally's scores, as rate_among() gives it.
block_rates <- function(tally, conf.level = NULL) {
  design <- if (!is.null(conf.level)) tally_design(tally)
  effect <- if (is.null(design)) 1 else unname(vapply(
    split(seq_len(design$rows), design$place),
    function(rows) mean_effect(design$class[rows] == 1, design, rows, conf.level), 0
  ))
  rate_among(class_weights(tally, "positive"), class_weights(tally, "negative"), conf.level, effect)
}

# The tally whose effective sample sizes are `effect` times smaller.
with_effect <- function(tally, effect) {
  squares <- function(class) effect * class_weights(tally, class)$squares
  tally$weighted <- setNames(list(squares("positive"), squares("negative"), positive_rows(tally),
                                  negative_rows(tally)), weighted_parts)
  tally
}
