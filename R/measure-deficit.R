#' The best ROC curve, and a score's distance from it
#'
#' For simulations, in which each row's true probability `eta` of being positive is known. A row
#' counts as `eta` of a positive and `1 - eta` of a negative, and all pairs of rows count, a row
#' with itself too. No score has a higher curve than `eta` itself, which `optimal_roc()` gives.
#'
#' `auc_deficit()` takes the rows that share a score as a cell, and splits the optimal AUC less the
#' score's strict AUC into three parts (Theorem 8 of the reference).
#' * `misordered`: pairs that the score ranks the wrong way. A better order of the cells reduces it.
#' * `within`: pairs in one cell whose `eta` differ. A finer partition reduces it.
#' * `ties`: the half credit that the strict AUC denies to tied pairs. The usual AUC loses only the
#'   first two parts.
#'
#' @param eta Numbers from 0 to 1: each row's true probability. After a formula, the data frame.
#' @param score A vector of scores, or a formula `eta ~ score`.
#' @param ... `weights`, `counts`, `subset` and `na.rm`, and for `auc_deficit()` also `data`,
#'   `direction` and `threads`: see [rocrank-arguments].
#' @return `optimal_roc()` gives a `rocrank_roc`, as [empirical_roc()] does. `auc_deficit()` gives a
#'   list of class `rocrank_deficit`.
#' * `optimal_auc`, `auc`, `strict_auc`: the best AUC, and the score's with ties at one half and 0.
#' * `deficit`, `strict_deficit`: `optimal_auc` less each of those.
#' * `parts`: the three parts, which add up to `strict_deficit`.
#' * `cells`: a data frame with one row per cell, from the top: its `score`, its `mass` (share of
#'   the rows), its mean `eta`, its amount of each part, and its `share` of `deficit`. A misordered
#'   pair is charged half to each of its cells.
#' * `dropped`: the rows that `na.rm` removed.
#'
#' `as.data.frame()` gives the cells, and `summary()` one row with the areas and the parts. `plot()`
#' shows what the cells that lose most lose to each part.
#' @references Clémençon, S. and Vayatis, N. (2009). On partitioning rules for bipartite ranking.
#'   *AISTATS*, 97-104.
#' @examples
#' x <- ppoints(1000)
#' eta <- x^2
#' optimal_roc(eta)
#' auc_deficit(ceiling(4 * x), eta)
#' @export
optimal_roc <- function(eta, ...) {
  if (missing(eta)) abort("`eta` is missing. Give each row's true probability.")
  if (inherits(eta, "formula") || "direction" %in% ...names()) {
    abort("optimal_roc() ranks by `eta` itself. Give numbers, with no formula or `direction`.")
  }
  input <- eta_input(check_eta(eta, "eta"), eta, ..., .missing = NULL)
  new_roc(eta_tally(input, input$x, "higher"), "eta")
}

#' @rdname optimal_roc
#' @export
auc_deficit <- function(score, eta, ...) {
  if (missing(score)) abort("`score` is missing. Give the scores, or a formula eta ~ score.")
  input <- eta_input(score, eta, ...)
  tally <- eta_tally(input, input$x, input$direction, placed = TRUE)
  best <- tally_auc(eta_tally(input, input$eta, "higher"))
  areas <- c(auc = tally_auc(tally), strict_auc = tally_auc(tally, "strict"))
  cells <- deficit_cells(tally, input$eta, input$mass)
  structure(
    c(list(deficit = max(best - areas[[1]], 0), strict_deficit = max(best - areas[[2]], 0),
           parts = colSums(cells[c("misordered", "within", "ties")]), optimal_auc = best),
      areas, list(cells = cells, dropped = input$dropped)),
    class = "rocrank_deficit"
  )
}

check_eta <- function(eta, name) {
  if (!is_bare_number(eta) || NCOL(eta) != 1 || any(eta < 0 | eta > 1, na.rm = TRUE)) {
    abort("`", name, "` must be a vector of probabilities from 0 to 1, not ", describe(eta), ".")
  }
  as.double(eta)
}

true_probabilities <- list(
  name = "eta", noun = "true probability", check = check_eta,
  read = function(input, positive) {
    if (all(input$label == 0) || all(input$label == 1)) {
      abort("`", input$label_name, "` leaves a class empty. It needs a value above 0 and one ",
            "below 1.", class = "rocrank_one_class")
    }
    c(input, list(eta = input$label))
  }
)

# As score_input(), with probabilities for the label. The result has `eta`, and each row's `mass`.
eta_input <- function(score, eta, ..., .missing = missing_scores) {
  refuse_arguments("positive", ...)
  input <- read_rows(score, eta, ..., .name = "score", .outcome = true_probabilities,
                     .check = check_scores, .missing = .missing)
  if (score_count(input) != 1) abort("`score` has several columns. Give one at a time.")
  input$x <- score_column(input, 1)
  mass <- case_weights(input) %||% rep(1, input$rows)
  c(input, list(mass = mass * (input$rows / sum(mass))))
}

# The tally in which each row is part positive and part negative.
eta_tally <- function(input, score, direction, placed = FALSE) {
  places <- tally_scores(score, logical(length(score)), threads = input$threads, placed = TRUE,
                         direction = direction)
  places$positives <- sum_by_code(input$mass * input$eta, places$place)
  places$negatives <- sum_by_code(input$mass * (1 - input$eta), places$place)
  places$classes <- c(positive = "positive", negative = "negative")
  places$dropped <- input$dropped
  if (!placed) places$place <- NULL
  places
}

# With D = eta - eta' and S the sign of the scores' difference, a pair from different cells has
# |D| - D S = 2 |D| if it is misordered, and 0 otherwise. Sums of |D| and of D S need no pairs.
deficit_cells <- function(tally, eta, mass) {
  positives <- tally$positives
  negatives <- tally$negatives
  size <- positives + negatives
  scale <- 4 * sum(positives) * sum(negatives)
  below_less_above <- function(x) sum(x) - 2 * cumsum(x) + x
  signed <- positives * below_less_above(size) - size * below_less_above(positives)
  apart <- sum_by_code(mass * eta_distances(eta, mass, integer(length(eta))), tally$place)
  within <- sum_by_code(mass * eta_distances(eta, mass, tally$place), tally$place) / scale
  misordered <- (apart - signed) / scale - within
  misordered[misordered < 1e-13 * apart / scale] <- 0
  lost <- misordered + within
  list2DF(list(score = tally$score, mass = size / sum(size), eta = positives / size,
               misordered = misordered, within = within, ties = 2 * positives * negatives / scale,
               share = if (sum(lost) > 0) lost / sum(lost) else lost))
}

# For each row, the sum of mass * |eta - eta'| over the rows of its cell. In the order of eta, each
# gap between neighbours counts once for all the mass on its far side.
eta_distances <- function(eta, mass, cell) {
  rows <- order(cell, eta, method = "radix")
  one_way <- function(rows) {
    starts <- !duplicated(cell[rows])
    from_start <- function(x) x - x[starts][cumsum(starts)]
    behind <- from_start(cumsum(mass[rows]) - mass[rows])
    replace(eta, rows, from_start(cumsum(abs(c(0, diff(eta[rows]))) * behind)))
  }
  one_way(rows) + one_way(rev(rows))
}

#' @export
print.rocrank_deficit <- function(x, ...) {
  cat(sprintf("AUC %.4f against the optimal %.4f: a deficit of %.4g\n", x$auc, x$optimal_auc,
              x$deficit),
      sprintf("  %-11s%.4g\n", names(x$parts)[1:2], x$parts[1:2]),
      sprintf("The strict AUC loses %.4g more to ties\n", x$parts[["ties"]]),
      if (x$dropped > 0) paste(counted(x$dropped, "row"), "with missing values dropped\n"),
      "\nOf ", counted(nrow(x$cells), "cell"), ", those that lose most:\n", sep = "")
  print(x$cells[head(order(-x$cells$share), 5), ], digits = 3, row.names = FALSE)
  invisible(x)
}

#' @export
summary.rocrank_deficit <- function(object, ...) {
  check_no_dots(...)
  areas <- object[c("auc", "strict_auc", "optimal_auc", "deficit", "strict_deficit")]
  list2DF(c(areas, as.list(object$parts), cells = nrow(object$cells)))
}

#' @export
as.data.frame.rocrank_deficit <- function(x, ...) as.data.frame(x$cells, ...)

#' @exportS3Method generics::tidy
tidy.rocrank_deficit <- function(x, ...) x$cells
