# How ranker_scorecard() fits: C gives each cell a log-odds, which become bins and whole points.

automatic_trend <- 2L

learn_scorecard <- function(input, settings, folds = no_folds) {
  cells <- lapply(seq_along(input$x), column_cells, input, settings)
  input$fixed_folds <- TRUE
  input <- with_training(input, folds)
  training <- effective_training(input)
  training$fold <- training$fold %||% rep(1L, input$rows)
  training$x <- unname(Map(card_bins, cells, input$x))
  cells <- Map(with_counts, cells, training$x, list(input), list(is_positive(input)))
  # The log-likelihood that a column must add. It is low, since the curves are shrunk already, and
  # rises with the rows, since what is significant may still be too small to be worth a line.
  price <- clamped(information(training$classes) / 1000, 0.25, 10)
  emphasis <- phi_emphasis(settings$phi)
  min_share <- max(settings$min_share, least_level_rows / total_rows(input))
  found <- .Call(C_scorecard_fit, list(
    data = training, columns = Map(cells_request, cells, settings$monotone),
    base = base_logit(input), emphasis = if (diff(range(emphasis)) > 0.01) emphasis,
    max_bins = settings$max_bins, min_share = min_share * (1 - 1e-9),
    bin_price = price / 16, column_price = price, threads = input$threads,
    progress = progress_label("Fitting a scorecard")
  ))
  values <- split(found$values, rep(seq_along(cells), vapply(cells, card_size, 0L)))
  list(input = input, held_out = aligned_folds(found$held_out, input),
       rule = scorecard_rule(cells, values, found$trends, base_logit(input), settings$scaling))
}

# The shrinkage believes the likelihood, so uneven weights must count as Kish's fewer rows.
effective_training <- function(input) {
  training <- input$training
  if (is.null(input$weights)) return(training)
  share <- signif(information(effective_rows(input)) / information(training$classes), 10)
  modifyList(training, lapply(training[c("weights", "classes")], `*`, share))
}

with_counts <- function(card, bins, input, positive) {
  count <- card_size(card)
  by_class <- function(weights) {
    matrix(weighted_counts(bins + count * positive, 2L * count, weights), count)
  }
  rows <- by_class(input$counts)
  weights <- if (is.null(input$weights)) rows else by_class(case_weights(input))
  # On the scale of rows, whatever the unit of the weights.
  weights <- weights * (sum(rows) / sum(weights))
  card[card_counts] <- list(weights[, 2], weights[, 1], rowSums(rows), rows[, 2])
  card
}

cells_request <- function(cells, trend) {
  shares <- card_weights(cells) / sum(card_weights(cells))
  list(ordinary = cells$ordinary, fixed = cells$fixed, forced = cells$fixed, trend = trend, shares = shares,
       positions = if (is.null(cells$groups)) normal_scores(shares[seq_len(cells$ordinary)]),
       tolls = cells$tolls)
}

# The points that every row gets are spread evenly over the cards, so that the cards alone add up.
scorecard_rule <- function(cells, values, trends, base, scaling) {
  line <- points_line(scaling)
  means <- unlist(Map(weighted.mean, values, lapply(cells, card_weights)))
  points <- Map(function(value, mean) line$factor * (mean - value), values, means)
  cards <- Filter(Negate(is.null), Map(merged_card, cells, points, trends))
  typical <- line$offset - line$factor * (base + sum(means))
  base <- round(typical - sum(vapply(cards, mean_points, 0)))
  parts <- diff(round(seq(0, base, length.out = length(cards) + 1)))
  cards <- Map(function(card, part) replace(card, "points", list(card$points + part)), cards, parts)
  c(line, list(base = base - sum(parts), cards = cards))
}

# `neutral` cells get the others' mean, rounded up so that they are never a reason.
whole_points <- function(points, weights, neutral) {
  points <- round(points)
  mean <- weighted.mean(points[!neutral], weights[!neutral])
  replace(points, neutral, if (is.finite(mean)) ceiling(mean - 1e-9) else 0)
}

# Cells of equal points become one bin. NULL if the column tells no rows apart.
merged_card <- function(cells, points, trend) {
  ordinary <- seq_along(points) <= cells$ordinary
  points <- whole_points(points, card_weights(cells), cells$rows < least_level_rows & !ordinary)
  if (!cells$fixed && length(unique(points[cells$rows > 0])) == 1) return(NULL)
  own <- points[ordinary]
  bin <- if (cells$fixed) {
    seq_along(own)
  } else if (is.null(cells$groups)) {
    cumsum(c(1L, diff(own) != 0))
  } else {
    match(own, sort(unique(own)))
  }
  bin <- c(bin, max(bin) + seq_len(sum(!ordinary)))
  bins <- if (is.null(cells$groups)) {
    list(cuts = cells$cuts[diff(bin[ordinary]) > 0], special = cells$special)
  } else {
    list(groups = bin[cells$groups])
  }
  c(list(column = cells$column), bins,
    list(trend = trend, points = points[match(seq_len(max(bin)), bin)]),
    lapply(cells[card_counts], block_sums, bin))
}

#' @export
refit_rule.rocrank_scorecard <- function(fit, input) learn_scorecard(input, fit$settings)$rule
