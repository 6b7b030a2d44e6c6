# The terms of a linear rule, whose layout is in ranker-linear.R.

most_products <- 5000

# A rule whose coefficients are all 0. `used` says which numeric columns get terms. `winsorise`
# holds each within the bulk of its training values.
blank_linear_rule <- function(input, degree, used = TRUE, winsorise = FALSE) {
  used <- used & input$encoder$types != "category"
  rows <- spread_rows(input$rows, 2e4)
  scales <- vapply(seq_along(used), function(j) {
    if (used[j]) column_scale(input$x[[j]], input$training$weights, rows, winsorise) else flat_scale
  }, flat_scale)
  gaps <- which(used & vapply(input$x, anyNA, NA, USE.NAMES = FALSE))
  flags <- matrix(0L, degree, length(gaps))
  flags[1, ] <- -gaps
  factors <- cbind(product_terms(pmin(scales["powers", ], degree), degree), flags)
  part <- function(name) unname(scales[name, ])
  list(intercept = 0, lower = part("lower"), upper = part("upper"), centre = part("centre"),
       scale = part("scale"), factors = factors, slopes = double(ncol(factors)),
       effects = lapply(level_slots(input$encoder), function(slots) if (slots > 0) double(slots)),
       importance = double(length(used)))
}

flat_scale <- c(lower = 0, upper = 0, centre = 0, scale = 1, powers = 0)

# The centre and scale come from the bulk of the values in `rows`, so that no outlier flattens the
# rest. `powers` is the highest power that adds anything: 1 for a flag.
column_scale <- function(column, weights, rows, winsorise) {
  rows <- rows[is.finite(column[rows])]
  if (length(rows) == 0 || all(column[rows] == column[rows[1]])) rows <- which(is.finite(column))
  x <- clamped(column[rows], -1e300, 1e300)
  if (length(x) == 0 || all(x == x[1])) return(infinite_scale(column, c(x, 0)[1]))
  places <- ceiling(0.01 * length(x))
  places <- c(places, length(x) + 1 - places)
  bulk <- sort.int(x, partial = places)[places]
  if (bulk[1] == bulk[2]) bulk <- range(x)
  spread <- centre_and_scale(clamped(x, bulk[1], bulk[2]), weights[rows])
  limits <- if (winsorise) bulk else finite_limits(column, spread)
  c(lower = limits[1], upper = limits[2], spread, powers = length(unique(x)) - 1)
}

# A column with one finite value can still differ by its infinite ones.
infinite_scale <- function(column, value) {
  if (!any(is.infinite(column))) return(flat_scale)
  step <- max(1, abs(value))
  c(lower = value - step, upper = value + step, centre = value, scale = step, powers = 1)
}

centre_and_scale <- function(x, weights) {
  width <- max(x) - min(x)
  shares <- if (is.null(weights)) 1 / length(x) else weights / sum(weights)
  unit <- (x - min(x)) / width
  middle <- sum(shares * unit)
  deviation <- max(sqrt(sum(shares * (unit - middle)^2)), 1e-6)
  c(centre = min(x) + width * middle, scale = max(width * deviation, 1e-300))
}

finite_limits <- function(column, spread) {
  limits <- spread[["centre"]] + c(-1e6, 1e6) * spread[["scale"]]
  infinite <- is.infinite(c(min(column, na.rm = TRUE), max(column, na.rm = TRUE)))
  if (any(infinite)) {
    limits[infinite] <- clamped(range(column, finite = TRUE), limits[1], limits[2])[infinite]
  }
  clamped(limits, -1e300, 1e300)
}

# Every product of up to `degree` columns in which column j stands at most powers[j] times.
product_terms <- function(powers, degree) {
  columns <- which(powers > 0)
  last <- matrix(columns, 1)
  terms <- last
  for (size in seq_len(degree - 1)) {
    from <- match(last[size, ], columns)
    from <- from + (colSums(last == rep(last[size, ], each = size)) >= powers[last[size, ]])
    more <- length(columns) + 1L - from
    if (ncol(terms) - length(columns) + sum(as.double(more)) > most_products) {
      abort("`degree` = ", degree, " on ", counted(length(columns), "numeric column"),
            " makes more than ", format_count(most_products), " products. Lower it, use fewer ",
            "columns, or use ranker_boost().")
    }
    last <- rbind(last[, rep(seq_along(more), more), drop = FALSE], columns[sequence(more, from)])
    terms <- cbind(rbind(terms, integer(ncol(terms))), last)
  }
  unname(terms)
}

# The rule with C's coefficients, on the scale of a logit_line().
filled_rule <- function(rule, coefficients, line = c(intercept = 0, slope = 1), squares = NULL) {
  owner <- factor(rep(seq(0, length(rule$effects)), c(length(rule$slopes), lengths(rule$effects))),
                  seq(0, length(rule$effects)))
  parts <- unname(split(line[["slope"]] * coefficients, owner))
  category <- lengths(rule$effects) > 0
  rule$intercept <- line[["intercept"]]
  rule$slopes <- parts[[1]]
  rule$effects[category] <- parts[-1][category]
  if (!is.null(squares)) rule$importance <- linear_importance(rule, split(squares, owner))
  rule
}

# Roughly the standard deviation that each column gives the score. A product's factors share it.
linear_importance <- function(rule, squares) {
  columns <- abs(rule$factors)
  flag <- rule$factors[1, ] < 0
  each <- rule$slopes^2 * squares[[1]] * (1 - flag * squares[[1]]) / colSums(columns > 0)
  terms <- tapply(each[col(columns)], factor(columns, seq_along(rule$effects)), sum, default = 0)
  levels <- mapply(function(effects, shares) sum(shares * (effects - sum(shares * effects))^2),
                   rule$effects, squares[-1])
  sqrt(pmax(as.vector(terms) + levels, 0))
}

standardised <- function(rule, columns, j) {
  z <- (clamped(columns[[j]], rule$lower[j], rule$upper[j]) - rule$centre[j]) / rule$scale[j]
  replace(z, is.na(z), 0)
}

# A value is wild if it lies further outside the training range than that is wide, and alone moves
# the log-odds by more than this. Models of format 1 know no range, and take 7 standard deviations.
wild_logits <- 10

far_limits <- function(rule) {
  low <- rule[["least"]] %||% (rule$centre - 7 * rule$scale)
  high <- rule[["most"]] %||% (rule$centre + 7 * rule$scale)
  list(low = 2 * low - high, high = 2 * high - low)
}

# The rows to which a linear model can give no prediction, since they have a wild value.
wild_rows <- function(fit, columns) {
  if (!inherits(fit, "rocrank_linear")) return(integer())
  limits <- far_limits(fit$rule)
  far <- Map(function(x, low, high) if (is.double(x)) which(x < low | x > high),
             columns, limits$low, limits$high)
  rows <- unique(unlist(far))
  if (length(rows) == 0) return(integer())
  parts <- abs(linear_parts(fit$rule, take(columns, rows)))
  wild <- Map(function(at, j) at[parts[match(at, rows), j] > wild_logits], far, seq_along(far))
  warn_wild(lengths(wild))
  unique(unlist(wild, use.names = FALSE))
}

warn_wild <- function(counts) {
  counts <- counts[which(counts > 0)]
  if (length(counts) == 0) return(invisible())
  warn(listed(paste(backticked(names(counts)), "has", vapply(counts, counted, "", "value"))),
       " infinite or far outside the training range, so those rows get NA. Check them; if they ",
       "are codes, declare them in `special`.")
}

# The rule with the least and greatest finite training value of each number.
with_ranges <- function(rule, columns) {
  ranges <- vapply(seq_along(columns), function(j) {
    range(rule$centre[j], if (is.double(columns[[j]])) columns[[j]], finite = TRUE)
  }, c(0, 0))
  c(rule, list(least = ranges[1, ], most = ranges[2, ]))
}
