# A scorecard's rule is a list of:
#
#   base, cards      a row's points are `base` plus those of its bin on each card
#   offset, factor   its score is (offset - points) / factor, which is a log-odds
#
# A card is one column's bins:
#
#   column           its place in the encoder
#   cuts, special    for a number, ascending. The bins are the ranges, each from its cut up; then
#                    one for each special code; and last, missing values
#   groups           for a category, each level's bin. Unseen levels follow, and then missing ones
#   trend            1 if the risk was made to rise along the ranges, -1 to fall, and else 0
#   points           a whole number for each bin
#   positives, negatives, rows, positive_rows   each bin's training weights, and its rows. All
#                    are 0 on a card that came from a table without counts
#   reasons          NULL, or the lender's words for each bin, with NA where there are none

card_counts <- c("positives", "negatives", "rows", "positive_rows")

# The bins that hold ranges or levels.
ordinary_bins <- function(card) {
  if (is.null(card$groups)) length(card$cuts) + 1L else max(0L, card$groups)
}

card_size <- function(card) {
  ordinary_bins(card) + 1L + if (is.null(card$groups)) length(card$special) else 1L
}

card_bins <- function(card, x) {
  last <- card_size(card)
  bins <- if (is.null(card$groups)) {
    findInterval(x, card$cuts) + 1L
  } else {
    c(last - 1L, card$groups)[x + 1L]
  }
  exact <- exact_values(card)
  if (length(exact$value) > 0) {
    found <- match(x, rev(exact$value), 0L)
    bins[found > 0L] <- rev(exact$bin)[found]
  }
  if (anyNA(bins)) replace(bins, is.na(bins), last) else bins
}

# The values whose bins the cuts do not give. Besides the special codes, those are cuts that went
# through a 32-bit float: 0.7 comes out of one as 0.699999988, but belongs above the cut.
exact_values <- function(card) {
  cuts <- as.double(card$cuts)
  floats <- nearest_float(cuts)
  low <- which(floats < cuts & cuts == signif(cuts, 6) & cuts != trunc(cuts))
  list(value = c(floats[low], card$special),
       bin = c(low + 1L, ordinary_bins(card) + seq_along(card$special)))
}

card_weights <- function(card) card$positives + card$negatives

# Terms and reasons are measured from here. A card without counts has only its best bin to go by.
mean_points <- function(card) {
  if (sum(card$rows) > 0) weighted.mean(card$points, card_weights(card)) else max(card$points)
}

# Each bin's part in the score. One that no training row had is neutral, but for rounding.
card_terms <- function(card, factor) (mean_points(card) - card$points) / factor

card_points <- function(rule, columns) {
  points <- rep(rule$base, length(columns[[1]]))
  for (card in rule$cards) points <- points + card$points[card_bins(card, columns[[card$column]])]
  points
}

# A matrix with a column a card. Its row sums plus its attribute `constant` are the points.
column_points <- function(fit, columns) {
  if (!is_scorecard(fit)) abort("Only a scorecard has points by column. Use `type = \"terms\"`.")
  rule <- cut_model(fit)$rule
  points <- lapply(rule$cards, function(card) card$points[card_bins(card, columns[[card$column]])])
  structure(matrix(as.double(unlist(points)), length(columns[[1]]), length(points),
                   dimnames = list(NULL, fit$encoder$names[card_columns(rule)])),
            constant = rule$base)
}

card_columns <- function(rule) vapply(rule$cards, `[[`, 0L, "column")

is_scorecard <- function(fit) inherits(cut_model(fit), "rocrank_scorecard")

# Each bin as a condition on its column, such as "Income < 100".
card_words <- function(card, encoder) {
  j <- card$column
  name <- encoder$names[j]
  if (!is.null(card$groups)) {
    levels <- split(format_categories(encoder$levels[[j]]), card$groups)
    sets <- vapply(levels, function(words) set_condition(name, words, TRUE, FALSE), "")
    return(c(unname(sets), paste(name, c("is a new category", "is missing"))))
  }
  ranges <- if (length(card$cuts) > 0) {
    bounds_condition(encoder, j, c(NA, card$cuts), c(card$cuts, NA), rep(NA, ordinary_bins(card)))
  } else {
    paste(name, if (length(card$special) > 0) "has another value" else "is not missing")
  }
  c(ranges, paste(name, "is", c(format_encoded(encoder, j, card$special), "missing")))
}

card_reasons <- function(card, encoder) {
  words <- card_words(card, encoder)
  replace(words, !is.na(card$reasons), na.omit(card$reasons))
}

# The scaling that the points have now, after any recalibration. NULL if they stand for no odds, or
# follow the bent curve that an earlier version could give them.
card_scaling <- function(fit) {
  if (length(fit$calibration$knots) != 2) return(NULL)
  points <- fit$settings$scaling[["points"]]
  slope <- calibration_slopes(fit$calibration)
  score <- (fit$rule$offset - points) / fit$rule$factor
  logit <- fit$calibration$logits[1] + slope * (score - fit$calibration$knots[1])
  signif(c(points = points, odds = exp(-logit), double = fit$rule$factor * log(2) / slope), 12)
}

#' @export
rule_scores.rocrank_scorecard <- function(fit, columns, threads) {
  (fit$rule$offset - card_points(fit$rule, columns)) / fit$rule$factor
}

#' @export
rule_terms.rocrank_scorecard <- function(fit, columns, threads) {
  rule <- fit$rule
  terms <- matrix(0, length(columns[[1]]), length(columns))
  for (card in rule$cards) {
    terms[, card$column] <- card_terms(card, rule$factor)[card_bins(card, columns[[card$column]])]
  }
  typical <- rule$base + sum(vapply(rule$cards, mean_points, 0))
  structure(terms, constant = (rule$offset - typical) / rule$factor)
}

# The standard deviation of each column's points.
#' @export
rule_importance.rocrank_scorecard <- function(fit) {
  spread <- function(card) {
    weights <- card_weights(card) + (sum(card$rows) == 0)
    sqrt(weighted.mean((card$points - weighted.mean(card$points, weights))^2, weights))
  }
  replace(double(length(fit$encoder$names)), card_columns(fit$rule),
          vapply(fit$rule$cards, spread, 0))
}

#' @export
check_rule.rocrank_scorecard <- function(fit) {
  rule <- fit$rule
  all(is_number_within(rule$base, -1e12, 1e12), is_number_within(rule$offset, -1e12, 1e12),
      is_number_within(rule$factor, 1e-6, 1e12), is.list(rule$cards),
      vapply(rule$cards, validate_card, NA, fit$encoder), !anyDuplicated(card_columns(rule)),
      lengths(fit$screening) == length(fit$encoder$names),
      validate_card_settings(fit$settings, fit$encoder))
}

validate_card <- function(card, encoder) {
  counts <- card[card_counts]
  is_index(card$column, length(encoder$names)) && validate_bins(card, encoder, card$column) &&
    all(lengths(c(list(card$points), counts)) == card_size(card), isTRUE(card$trend %in% -1:1),
        is.double(card$points), abs(card$points) < 1e12, card$points == trunc(card$points),
        vapply(counts, function(x) is.double(x) && all(is.finite(x), x >= 0), NA),
        is.character(card$reasons %||% ""), length(card$reasons) %in% c(0, card_size(card)))
}

validate_bins <- function(card, encoder, j) {
  if (encoder$types[[j]] != "category") {
    return(is.null(card$groups) && is_ascending(card$cuts) && is_ascending(card$special))
  }
  levels <- length(encoder$levels[[j]])
  all(is.null(card$special), is_index(card$groups, levels), length(card$groups) == levels,
      tabulate(card$groups, ordinary_bins(card)) > 0)
}
