# The linearisation of W, and the range that W can take.

is_auc <- function(phi) phi$name == "mww"

# The tally with its classes reweighted, so that the positives make up `share` of it.
at_share <- function(tally, share) {
  own <- positive_share(tally)
  if (share == own) return(tally)
  factor <- c(share / own, (1 - share) / (1 - own))
  tally$weighted <- list(
    positive_squares = factor[1]^2 * (tally$weighted$positive_squares %||% tally$positives),
    negative_squares = factor[2]^2 * (tally$weighted$negative_squares %||% tally$negatives),
    positive_rows = positive_rows(tally), negative_rows = negative_rows(tally)
  )
  tally$positives <- factor[1] * tally$positives
  tally$negatives <- factor[2] * tally$negatives
  tally
}

# W, and what a row in each tie adds to its error: phi(F) + p Psi for a positive and (1 - p) Psi
# for a negative, where Psi(z) is the integral of phi'(F) over the positives above z.
w_influence <- function(tally, phi) {
  p <- positive_share(tally)
  positives <- tally$positives / sum(tally$positives)
  negatives <- tally$negatives / sum(tally$negatives)
  width <- p * positives + (1 - p) * negatives
  rows <- sum(positive_rows(tally), negative_rows(tally))
  # Ties end half a rank beyond their rows, which keeps an unbounded phi finite.
  edges <- phi$f(pmin(rev(cumsum(c(0, rev(width)))) * rows + 0.5, rows + 0.5) / (rows + 1))
  scores <- tie_scores(tally, phi)
  density <- ifelse(width > 0, positives / width, 0)
  psi <- cumsum(-density * diff(edges)) - density * (scores - edges[-1])
  centred <- function(values, shares) values - sum(shares * values)
  list(estimate = sum(positives * scores), positive = centred(scores + p * psi, positives),
       negative = centred((1 - p) * psi, negatives))
}

# W when the positives are all at the bottom, at chance, and all at the top, with `rows` in each
# class. The default stands for the population.
w_range <- function(phi, share, rows = pmax(1, round(1e13 * c(share, 1 - share)))) {
  w_of <- function(positive, negative) {
    counts <- list(rows[1] * positive, rows[2] * negative)
    tally <- list(positives = share * positive, negatives = (1 - share) * negative,
                  weighted = setNames(c(counts, counts), weighted_parts))
    tally_w(tally, phi)
  }
  range <- c(w_of(0:1, 1:0), w_of(1, 1), w_of(1:0, 0:1))
  if (any(diff(range) <= 1e-12 * max(abs(range)))) {
    abort("`phi` gives all ", format_count(sum(rows)), " ranks the same score, so W cannot vary. ",
          "Use a `phi` that looks at more of the list.")
  }
  range
}

# With a `share` and a number of `rows` in each class, W is given as it would be in such a sample.
# Ranks over N + 1 fall short of the ends of (0, 1), so a sample's W has a bias of order 1 / N, as
# large as its standard error in a small sample. Matching two ranges at their three points moves it.
w_measure <- function(phi, share = NULL, rows = NULL) {
  of_tally <- function(tally) {
    if (lacks_class(tally)) return(replace(tally_auc_estimate(tally), "tally", list(list(tally))))
    tally$share <- share <- share %||% positive_share(tally)
    if (min(share, 1 - share) < 1e-12) {
      abort("One class has next to none of the weight, so W cannot vary. Bring the classes' ",
            "`weights` nearer to each other, or use the AUC, which does not depend on that.")
    }
    found <- w_influence(at_share(tally, share), phi)
    own <- w_range(phi, share, class_sums(tally)$rows)
    ranges <- list(shown = if (is.null(rows)) own else w_range(phi, share, rows),
                   population = w_range(phi, share))
    values <- lapply(ranges, function(to) approx(own, to, found$estimate, rule = 2)$y)
    stretch <- vapply(ranges, function(to) (to[3] - to[1]) / (own[3] - own[1]), 0)
    spans <- c(diff(range(found$positive)), diff(range(found$negative))) / (own[3] - own[1])
    # Near its bound, W with a jump is a count of rare rows.
    x <- tally_estimates(tally, if (is.null(rows)) found$estimate else values$shown,
                         stretch[[1]] * c(found$positive, found$negative),
                         kind = if (length(phi$jumps) > 0) "rate" else "area",
                         range = ranges$population, reach = pmax.int(spans, 1))
    x[c("centre", "corrected", "chance_bias", "tally")] <- list(
      values$population, x$corrected * (stretch[[2]] / stretch[[1]])^2, own[2] - x$chance,
      list(tally)
    )
    x
  }
  for_groups <- function(input) {
    if (is.null(input$extra[["by"]]) && length(input$curves) < 2) return(w_measure(phi))
    if (length(input[["horizon"]]) > 1) abort("W in groups takes one `horizon` at a time.")
    tallies <- if (is.null(input$curves)) list(tally_rows(input)) else tallies_in(input$curves)
    sums <- Reduce(function(a, b) Map(`+`, a, b), lapply(tallies, class_sums))
    w_measure(phi, sums$weight[1] / sum(sums$weight), sums$rows)
  }
  list(name = "W", label = paste("W with", phi$label), phi = phi, of_tally = of_tally,
       for_groups = for_groups)
}
