# The cells of a column: the many narrow bins from which a scorecard's few are merged. They are laid
# out as a card's bins are, and are made without the labels.

# Fewer rows than this say too little to get their own points.
least_level_rows <- 5

# A card with the number of its `ordinary` cells, whether they are `fixed`, and for a number
# the `tolls` of a cut above each.
column_cells <- function(j, input, settings) {
  x <- input$x[[j]]
  special <- settings$special[[j]]
  breaks <- settings$breaks[[j]]
  card <- if (input$encoder$types[j] == "category") {
    groups <- breaks %||% seq_along(input$encoder$levels[[j]])
    usual <- sort(unique(groups[!seq_along(groups) %in% special]))
    # Special levels go last, each in a cell of its own.
    list(groups = replace(match(groups, usual), special, length(usual) + seq_along(special)),
         ordinary = max(length(usual), 1L))
  } else {
    most <- round(clamped(2 * sqrt(total_rows(input)), 16, 128))
    usual <- if (anyNA(x) || length(special) > 0) !is.na(x) & !x %in% special else TRUE
    cuts <- breaks %||% cell_cuts(x[usual], case_weights(input)[usual], most)
    list(cuts = cuts, special = as.double(special), ordinary = length(cuts) + 1L,
         tolls = c(cut_tolls(cuts) * (input$encoder$types[j] == "number"), 0))
  }
  c(card, list(column = j, fixed = !is.null(breaks),
               forced = !is.null(breaks) || j %in% settings$keep))
}

# Round numbers between about `most` cells of equal weight. A heavy value has a cell to itself.
cell_cuts <- function(x, weights, most) {
  if (length(x) == 0) return(double())
  tally <- tally_scores(x, logical(length(x)), weights, direction = "lower")
  values <- tally$score
  share <- cell_shares(tally$negatives, most)
  middle <- cumsum(share) - share / 2
  low <- which(diff(floor(middle)) > 0)
  high <- low + 1L
  # Between light values a cut may move by most of half a cell, to reach a rounder number.
  free <- pmax.int(share[low], share[high]) < 0.5
  edge <- floor(middle[high[free]])
  low[free] <- pmin.int(findInterval(edge - 0.45, middle) + 1L, low[free])
  high[free] <- pmax.int(findInterval(edge + 0.45, middle), high[free])
  cuts <- round_cuts(values[low], values[high])
  above_zero <- values[low] == 0
  cuts[above_zero] <- as.double(sub("^[^e]*e", "1e", sprintf("%.17e", cuts[above_zero])))
  cuts <- sort.int(replace(cuts, values[low] < 0 & values[high] >= 0, 0), method = "quick")
  cuts[!duplicated(findInterval(cuts, values, left.open = TRUE))]
}

# Many cuts are nearly as good as the best, so each pays for its digits, and a round one wins. A
# last 5 is half a digit. The tolls are shares of a bin's price, and the roundest cuts pay none.
cut_tolls <- function(cuts) {
  figures <- sub("0*e.*", "", sprintf("%.14e", abs(cuts)))
  digits <- nchar(figures) - 1 - endsWith(figures, "5") / 2
  clamped(digits - sort.int(digits, method = "quick")[ceiling(length(digits) / 10)], 0, 2) / 2
}

# The part of a cell that each value fills, where none fills more than one.
cell_shares <- function(weights, cells) {
  if (length(weights) <= cells) return(rep(1, length(weights)))
  heavy <- logical(length(weights))
  repeat {
    share <- signif(weights / sum(weights[!heavy]) * (cells - sum(heavy)), 10)
    if (!any(share > 1 & !heavy)) return(replace(share, heavy, 1))
    heavy <- heavy | share > 1
  }
}

# The mean of a standard normal over each of the slices that these shares make.
normal_scores <- function(shares) {
  shares <- (shares + 1e-6) / sum(shares + 1e-6)
  -diff(dnorm(qnorm(c(0, head(cumsum(shares), -1), 1)))) / shares
}
