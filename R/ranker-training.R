# What ranker_boost() and ranker_linear() share: inner folds, and phi as C reads it.

most_training_rows <- 1e8

total_rows <- function(input) sum(input$counts %||% input$rows)

# The rows that would say as much if each had a subject of its own.
unrepeated_rows <- function(input) total_rows(input) / (input$design_effect %||% 1)

# How many folds the rows are dealt into, and how many of those are held out in turn. With many
# rows, one tenth is evidence enough.
default_folds <- function(input) {
  rows <- unrepeated_rows(input)
  rarer <- rarer_rows(input)
  if (rarer < 4) return(no_folds)
  if (rows > 2e5 && rarer > 2e3) return(c(dealt = 10, held = 1))
  folds <- min(6, rarer)
  c(dealt = folds, held = folds)
}

# Folds are dealt even so, since boosting values a rare category by the rows of other folds.
no_folds <- c(dealt = 5, held = 0)

# The input with `training`: what C learns from, and the weight and the rows of its classes.
with_training <- function(input, folds) {
  if (folds[["held"]] > 0 || "category" %in% input$encoder$types) {
    input <- with_folds(input, folds[["dealt"]])
  }
  if (input$rows > most_training_rows) {
    abort("There are ", counted(input$rows, "row"), ", but this learner takes at most ",
          format_count(most_training_rows), ". Fit it on a sample.")
  }
  weights <- case_weights(input)
  rows <- classes <- class_totals(input, input$counts) / (input$design_effect %||% 1)
  if (is_reweighted(input)) {
    weights <- weights %||% rep(1, input$rows)
    # Rounded, so that the unit of the weights cannot tip a choice between equals.
    weights <- signif(weights * (information(rows) / information(class_totals(input, weights))), 10)
    classes <- class_totals(input, weights)
  }
  input$training <- list(x = input$x, bits = input$bits, rows = input$rows, weights = weights,
                         fold = input[["fold"]], folds = folds[["dealt"]], classes = classes,
                         held_folds = folds[["held"]], rarer_rows = min(rows))
  input
}

class_totals <- function(input, weights) {
  class_rows(replace(input, "counts", list(weights)))[c("positive", "negative")]
}

# Kish's effective sample size of each class.
effective_rows <- function(input) {
  weights <- case_weights(input)
  rows <- class_totals(input, weights)
  if (!is.null(input$weights)) rows <- rows^2 / class_totals(input, weights * input$weights)
  rows / (input$design_effect %||% 1)
}

is_reweighted <- function(input) !is.null(input$weights) || isTRUE(input$design_effect > 1)

# Sampling weights, scaled to add up to the effective sample size.
effective_weights <- function(input) {
  if (is.null(input$weights)) return(rep(1, input$rows))
  weights <- input$weights / max(input$weights)
  counts <- input$counts %||% 1
  weights * (sum(counts * weights) / sum(counts * weights^2))
}

# N p (1 - p). Sampling weights are scaled to hold as much of it as the rows do, so that a class
# that they make light is not taken for one with few rows.
information <- function(classes) 1 / sum(1 / classes)

phi_steps <- 1024

# A model keeps phi as its values on a grid, since it may hold no function.
stored_phi <- function(phi) {
  u <- c(0.25, seq_len(phi_steps - 1), phi_steps - 0.25) / phi_steps
  values <- cummax(check_phi(phi)$f(u))
  if (!all(is.finite(values)) || values[1] == values[length(u)]) {
    abort("`phi` rises too near an end of the list for a learner to follow. It must rise between ",
          "0.001 and 0.999.")
  }
  list(label = phi$label, values = (values - values[1]) / (values[length(u)] - values[1]))
}

validate_phi <- function(phi) {
  all(is.character(phi$label), length(phi$label) == 1, is.double(phi$values),
      length(phi$values) == phi_steps + 1, is.finite(phi$values))
}

# Phi rescaled so that W is 1/2 by chance and 1 at best. For phi_mww(), W is then the AUC.
phi_on_auc_scale <- function(phi, input) {
  classes <- input$training$classes
  steps <- (phi$values[-1] + phi$values[-length(phi$values)]) / 2
  top <- pmin(pmax(phi_steps * classes[["positive"]] / sum(classes) - (phi_steps - 1):0, 0), 1)
  best <- if (sum(top) > 0) weighted.mean(steps, top) else 1
  0.5 + (phi$values - mean(steps)) / (2 * max(best - mean(steps), 1e-9))
}

# The held-out W, on that scale, that is three standard errors above chance. Below it a learner
# tunes nothing, or the best of its tries on noise would flatter the held-out AUC.
convincing_w <- function(phi, input) {
  training <- input$training
  classes <- training$classes
  held <- information(effective_rows(input)) * max(training$held_folds, 1) / training$folds
  0.5 + 3 * sd(phi_on_auc_scale(phi, input)) * classes[["negative"]] / sum(classes) / sqrt(held)
}

# A heavy row shifts the scores of every fold model but its own, which would pass for skill once the
# folds are pooled. So with sampling weights each fold gets the same mean.
aligned_folds <- function(held_out, input) {
  if (is.null(held_out) || is.null(input$weights)) return(held_out)
  held_out - ave(held_out, input$fold) + mean(held_out, na.rm = TRUE)
}

# The W of some of the input's scores, on that scale.
scaled_w <- function(scores, phi, input) {
  tally <- tally_known(scores, input)
  values <- phi_on_auc_scale(phi, input)
  weights <- tally$positives + tally$negatives
  area <- c(0, cumsum(values[-1] + values[-length(values)])) / (2 * phi_steps)
  below <- 1 - c(0, cumsum(weights)) / sum(weights)
  edges <- approx(0:phi_steps / phi_steps, area, below, rule = 2)$y
  sum(-diff(edges) * tally$positives / weights) * sum(weights) / sum(tally$positives)
}

# The intercept and the slope, above 0, that turn scores into log-odds. Far outliers are drawn in,
# or one on the wrong side would flatten the line.
logit_line <- function(scores, input) {
  bulk <- quantile(scores, c(0.02, 0.98), na.rm = TRUE, names = FALSE)
  if (diff(bulk) > 0) scores <- clamped(scores, bulk[1] - diff(bulk), bulk[2] + diff(bulk))
  bins <- calibration_table(tally_known(scores, input), "score")
  ends <- range(bins$x)
  if (ends[1] == ends[2]) {
    return(c(intercept = log(sum(bins$positives) / sum(bins$negatives)), slope = 0))
  }
  logits <- fit_logits(bins, ends)
  slope <- diff(logits) / diff(ends)
  c(intercept = logits[1] - slope * ends[1], slope = slope)
}

# How many numbers a rule keeps for each column: for a category, missing, unseen and each level.
level_slots <- function(encoder) {
  ifelse(encoder$types == "category", lengths(encoder$levels) + 2L, 0L)
}

# Rows spread evenly over the input, or all of them. Steps of the golden ratio fit no period.
spread_rows <- function(rows, most) {
  if (rows <= most) return(seq_len(rows))
  sort(floor(rows * ((seq_len(most) * (sqrt(5) - 1) / 2) %% 1)) + 1)
}

typical_count <- 40

# Equally spaced quantiles of each encoded column, with missing values last, for plot().
typical_values <- function(input) {
  rows <- spread_rows(input$rows, 5000)
  weights <- case_weights(input)[rows] %||% rep(1, length(rows))
  marks <- (seq_len(typical_count) - 0.5) / typical_count * sum(weights)
  unname(lapply(input$x, function(column) {
    ranked <- order(column[rows], method = "radix")
    column[rows[ranked[findInterval(marks, cumsum(weights[ranked])) + 1]]]
  }))
}

# Rows made of those values. Each column's are shuffled by a fixed rule, which draws no random
# numbers.
typical_rows <- function(fit) {
  wanted <- vapply(no_rows(fit$encoder), typeof, "")
  sound <- is.list(fit$typical) && identical(vapply(fit$typical, typeof, ""), wanted) &&
    all(lengths(fit$typical) == typical_count)
  if (!sound) abort("The model is damaged in its typical values. Fit it again from the data.")
  places <- rep(seq_len(typical_count), 3)
  lapply(seq_along(fit$typical), function(k) {
    fit$typical[[k]][places[order((1e4 * sin(k * 1000 + seq_along(places))) %% 1)]]
  })
}

validate_importance <- function(rule, count) {
  is.double(rule$importance) && length(rule$importance) == count &&
    all(is.finite(rule$importance), rule$importance >= 0)
}
