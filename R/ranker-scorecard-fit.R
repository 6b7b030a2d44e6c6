# How ranker_scorecard() fits: C gives each cell a log-odds, which become bins and whole points.

automatic_trend <- 2L

# Gives the `rule`, the `input` with its folds, its `held_out` scores, and the `screening`.
learn_scorecard <- function(input, settings, folds = no_folds) {
  cells <- lapply(seq_along(input$x), column_cells, input, settings)
  input <- with_training(input, folds)
  input$training$fold <- input$training$fold %||% rep(1L, input$rows)
  bins <- unname(Map(card_bins, cells, input$x))
  positive <- is_positive(input)
  cells <- Map(with_counts, cells, bins, list(input), list(positive))
  forced <- card_is_forced(settings)
  twin <- replace(repeated_columns(cells, bins, forced + (settings$monotone %% 2) / 2), forced, NA)
  used <- is.na(twin)
  training <- replace(input$training, "x", list(bins[used]))
  if (!is.null(input$weights)) {
    # The shrinkage believes the likelihood, so uneven weights must count as Kish's fewer rows.
    share <- signif(information(effective_rows(input)) / information(training$classes), 10)
    training[c("weights", "classes")] <- lapply(training[c("weights", "classes")], `*`, share)
  }
  # The log-likelihood that a column must add. It is low, since the curves are shrunk already, and
  # rises with the rows, since what is significant may still be too small to be worth a line.
  price <- clamped(information(training$classes) / 1000, 0.25, 10)
  emphasis <- phi_emphasis(settings$phi)
  min_share <- max(settings$min_share,
                   least_level_rows * (input$design_effect %||% 1) / total_rows(input))
  found <- .Call(C_scorecard_fit, list(
    data = training, columns = Map(cells_request, cells, settings$monotone)[used],
    base = base_logit(input), emphasis = if (diff(range(emphasis)) > 0.01) emphasis,
    max_bins = settings$max_bins, min_share = min_share * (1 - 1e-9),
    bin_price = price / 16, column_price = price, threads = input$threads,
    progress = progress_label("Fitting a scorecard")
  ))
  values <- split(found$values, rep(which(used), vapply(cells[used], card_size, 0L)))
  folds <- max(training$fold)
  layer <- as.integer(training$fold - 1L + folds * positive)
  alone <- mapply(screen_column, cells, bins, MoreArgs = list(layer, folds, training$weights))
  list(input = input, held_out = aligned_folds(found$held_out, input),
       rule = scorecard_rule(cells[used], values, found$trends, base_logit(input), settings),
       screening = list(iv = alone["iv", ], auc = alone["auc", ], leaks = alone["leaks", ] > 0,
                        twin = twin))
}

# Whether each candidate must stay in the card.
card_is_forced <- function(settings) {
  !vapply(settings$breaks, is.null, NA) | seq_along(settings$breaks) %in% settings$keep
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

# The card with the counts of other rows, which may have no label.
recounted <- function(card, input) {
  with_counts(card, card_bins(card, input$x[[card$column]]), input,
              if (is.null(input$bits)) FALSE else is_positive(input))
}

cells_request <- function(cells, trend) {
  shares <- card_weights(cells) / sum(card_weights(cells))
  list(ordinary = cells$ordinary, fixed = cells$fixed, forced = cells$forced, trend = trend,
       shares = shares, tolls = cells$tolls,
       positions = if (is.null(cells$groups)) normal_scores(shares[seq_len(cells$ordinary)]))
}

scorecard_rule <- function(cells, values, trends, base, settings) {
  line <- points_line(settings$scaling)
  means <- unlist(Map(weighted.mean, values, lapply(cells, card_weights)))
  points <- Map(function(value, mean) line$factor * (mean - value), values, means)
  cards <- Filter(Negate(is.null), Map(merged_card, cells, points, trends))
  cards <- lapply(cards, function(card) {
    c(card, list(reasons = rep(settings$reasons[card$column] %||% NA_character_, card_size(card))))
  })
  typical <- line$offset - line$factor * (base + sum(means))
  c(line, with_base_spread(cards, round(typical - sum(vapply(cards, mean_points, 0)))))
}

# The points that every row gets are spread evenly over the cards, so that the cards alone add up.
with_base_spread <- function(cards, base) {
  parts <- diff(round(seq(0, base, length.out = length(cards) + 1)))
  cards <- Map(function(card, part) replace(card, "points", list(card$points + part)), cards, parts)
  list(base = base - sum(parts), cards = cards)
}

# Cells of equal points become one bin. NULL if the column tells no rows apart.
merged_card <- function(cells, exact, trend) {
  ordinary <- seq_along(exact) <= cells$ordinary
  weights <- card_weights(cells)
  points <- round(exact)
  # Neutral cells get the others' mean, rounded up so that they are never a reason.
  neutral <- !ordinary & (cells$rows < least_level_rows |
                            abs(exact - weighted.mean(exact, weights * ordinary)) < 1e-6) %in% TRUE
  mean <- weighted.mean(points, weights * !neutral)
  points[neutral] <- if (is.finite(mean)) ceiling(mean - 1e-9) else 0
  if (!cells$forced && length(unique(points[cells$rows > 0])) == 1) return(NULL)
  own <- points[ordinary]
  if (cells$forced && length(unique(own)) == 1) own <- exact[ordinary]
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
    lapply(cells[card_counts], sum_by_code, bin))
}
