#' Compare operating points, or binary tests
#'
#' Compares the sensitivity at a fixed specificity, the specificity at a fixed sensitivity, or the
#' rates at fixed thresholds: between scores on the same rows, or between groups. One score is
#' tested against `null`. Scores with two values each are binary tests, and need no threshold.
#'
#' A rate at a threshold has the interval of [operating_point()]. [compare_estimates()] describes
#' the tests of two rates, and [auc_test()] those of more.
#'
#' At a fixed rate the estimate is read off the broken line, so it need not be a point that a
#' threshold attains. Its variance allows for the threshold's having been estimated (Greenhouse and
#' Mantel 1950), through the curve's slope. That is measured over the 95% limits of the fixed rate,
#' as in Woodruff's interval for a quantile. [roc_band()] gives one score's interval by another
#' method, which needs no slope.
#'
#' Thresholds must have been fixed before these rows were seen. A lower threshold buys sensitivity
#' with specificity, so by default both are compared. The two-sided p-value, that the points are the
#' same, is the smallest after Holm's adjustment. A one-sided test, as of non-inferiority, must hold
#' for every rate, so its p-value is the greatest of theirs.
#'
#' @inheritParams auc_test
#' @param fpr,specificity `NULL`, or a number between 0 and 1: where to compare sensitivities.
#' @param tpr `NULL`, or a number between 0 and 1: where to compare specificities.
#' @param threshold `NULL`; a value of the scores' own type; or a vector or list with one for each
#'   score, in their order or by name. Give one of `fpr`, `specificity`, `tpr` and `threshold`.
#' @param rate Strings: what to compare at a `threshold`. They are any of `"sensitivity"`,
#'   `"specificity"`, and the predictive values `"ppv"` and `"npv"`. `"both"` is the first two, and
#'   `"all"` is all four.
#' @param block `NULL`, or a vector with each row's centre or matched set, looked up in `data`
#'   first. At a fixed rate each centre has its own threshold, and the estimate is the mean of the
#'   centres'. At a `threshold` the rates are unchanged, and small blocks count as clusters.
#' @param null `NULL`, or a number. For one score it is the value to test: at a fixed rate by
#'   default the diagonal's, while at a threshold it must be given. For two scores or groups it is
#'   the first minus the second, by default 0; a margin gives a test of non-inferiority.
#' @return An `htest` as from [auc_test()], with the same methods. With several rates, `estimates`,
#'   `pairs` and `tests` have the rows of each, and say which in `rate`.
#' @references Greenhouse, S. W. and Mantel, N. (1950). The evaluation of diagnostic tests.
#'   *Biometrics* 6, 399-412.
#' @seealso [operating_point()] to choose a threshold, and describe it.
#' @examples
#' point_test(case ~ spontaneous + induced, infert, specificity = 0.8)
#' point_test(case ~ spontaneous, infert, tpr = 0.6, by = parity > 1)
#'
#' # Two rules that were fixed in advance
#' point_test(case ~ spontaneous + age, infert, threshold = c(spontaneous = 1, age = 30))
#'
#' # Two binary tests: is the first at most 5 points worse, in sensitivity and in specificity?
#' point_test(am ~ I(wt < 3.2) + I(mpg > 20), mtcars, null = -0.05, alternative = "greater")
#' @export
point_test <- function(score, label, fpr = NULL, tpr = NULL, threshold = NULL, ...,
                       specificity = NULL, rate = "both", by = NULL, cluster = NULL,
                       null = NULL, alternative = c("two.sided", "less", "greater"),
                       conf.level = 0.95, adjust = NULL, block = NULL) {
  settings <- test_settings("logit", alternative, conf.level, B = 2)
  given <- only_given(fpr = fpr, tpr = tpr, specificity = specificity, threshold = threshold)
  fixed <- fpr %||% tpr %||% specificity
  if (!is.null(fixed) && !identical(rate, "both")) {
    abort("`rate` goes with a `threshold`. At a fixed `", given, "` the other rate is compared.")
  }
  if (!missing(score) && missing(label) && is.matrix(score)) score <- as_rank_tally(score)
  input <- read_tested(score, label, ..., .horizons = FALSE,
                       .extra = deferred_all(by, cluster, adjust, block))
  measure <- if (is.null(fixed)) {
    threshold_measure(check_point_rates(rate), threshold, input)
  } else {
    height_measure(given, check_number(fixed, given, 0, 1, open = TRUE))
  }
  alone <- score_count(input) == 1 & is.null(input$extra[["by"]]) & length(input$curves) < 2
  if (alone && is.null(fixed %||% null)) {
    abort("One score at a `threshold` has nothing to be compared with. Give a `rate` and its ",
          "`null`; or for the rates' intervals, use operating_point().")
  }
  words <- format_data_name(formula_of(score, label), substitute(score), substitute(label))
  test_measure(input, measure, settings, null, words, substitute(by))
}

tested_rates <- list(sensitivity = c("tp", "fn"), specificity = c("tn", "fp"), ppv = c("tp", "fp"),
                     npv = c("tn", "fn"))

check_point_rates <- function(rate) {
  choices <- c("both", names(tested_rates), "all")
  rate <- if (is.character(rate) && length(rate) > 1) rate else list(rate)
  rate <- vapply(rate, check_choice, "", choices, "rate")
  tested_rates[names(tested_rates) %in% rate | "all" %in% rate | 1:4 <= 2 & "both" %in% rate]
}

# A list with the threshold of each of the scores that have these `names`.
threshold_each <- function(threshold, names) {
  if (inherits(threshold, "POSIXlt")) threshold <- as.POSIXct(threshold)
  if (!(is.atomic(threshold) || is.list(threshold)) ||
        !length(threshold) %in% c(1, length(names))) {
    abort("`threshold` must have one value, or one for each score, not ", describe(threshold), ".")
  }
  each <- lapply(seq_along(threshold), function(k) threshold[[k]])
  if (any(lengths(each) != 1) || !all(vapply(each, is.atomic, NA))) {
    abort("`threshold` must have one value for each score.")
  }
  if (length(names) == 1 || is.null(names(threshold))) return(rep_len(each, length(names)))
  if (!setequal(names(threshold), names)) {
    abort("The names of `threshold` must be those of the scores: ", listed(backticked(names)), ".")
  }
  each[match(names, names(threshold))]
}

# The measures are as in R/infer-auc.R. Without a `threshold`, the scores must be binary.
threshold_measure <- function(rates, threshold, input) {
  names <- if (is.null(input$curves)) score_names(input) else "score"
  thresholds <- if (!is.null(threshold)) threshold_each(threshold, names)
  thresholds <- thresholds %||% binary_thresholds(input)
  of_tally <- function(tally, j = 1) {
    cut <- cuts_at_threshold(tally, check_threshold(thresholds[[j]], tally, "threshold"))
    x <- cut_rates(tally, cut, rates)
    x$columns <- lapply(setNames(class_sums(tally)$rows, class_nouns), rep, length(rates))
    replace(x, "keys", list(if (length(rates) > 1) list(rate = names(rates))))
  }
  stated <- !is.null(threshold)
  shown <- vapply(thresholds, score_text, "")
  where <- if (all(shown %in% shown[1])) paste("threshold", shown[1])
  list(name = if (length(rates) == 1) names(rates) else "rate", of_tally = of_tally, pooled = TRUE,
       of_rows = function(rows) of_tally(tally_rows(rows), rows$column %||% 1),
       label = paste0("the ", sub("(.*),", "\\1 and", toString(names(rates))), if (stated) {
         paste(" at the", where %||% paste("thresholds", listed(shown)))
       }))
}

# The value of each score that calls a row positive.
binary_thresholds <- function(input) {
  tallies <- if (is.null(input$curves)) input_tallies(input) else tallies_in(input$curves)
  lapply(tallies, function(tally) {
    if (tally$type == "logical") return(tally$direction == "higher")
    if (length(tally$score) != 2) {
      abort("Say where to compare: give `specificity`, `fpr`, `tpr` or `threshold`. Only a score ",
            "with two values needs none of them.")
    }
    take(tally$score, 1)
  })
}

# A specificity at a fixed sensitivity is a height of the mirrored curve. A positive above the cut
# lifts the curve, and a negative there moves it sideways.
height_measure <- function(axis, value) {
  mirrored <- axis == "tpr"
  at <- if (axis == "fpr") value else 1 - value
  of_tally <- function(tally) {
    if (lacks_class(tally)) return(tally_auc_estimate(tally))
    shown <- if (mirrored) mirror_tally(tally) else tally
    rates <- tally_rates(shown)
    height <- function(fpr) height_at(rates$fpr, rates$tpr, fpr)
    rows <- class_sums(shown)$effective[2]
    reach <- qnorm(0.975) * sqrt(at * (1 - at) / rows)
    window <- clamped(at + c(-reach, reach), 0, 1)
    slope <- diff(height(window)) / diff(window)
    before <- head(rates$fpr, -1)
    above <- ifelse(rates$fpr[-1] <= at + rate_tolerance, 1, pmax(at - before, 0) / diff(rates$fpr))
    above[is.nan(above)] <- 0
    centred <- function(weights) above - weighted.mean(above, weights)
    influence <- c(centred(shown$positives), -slope * centred(shown$negatives))
    turned <- if (mirrored) rev else identity
    x <- tally_estimates(tally, height(at), range = c(0, at, 1), influence = turned(influence),
                         reach = turned(c(1, max(slope, 1))))
    # It is a count of positives, and so takes a rate's correction for continuity.
    x$kind[!is.na(x$variance)] <- "rate"
    # A few negatives cannot show the slope, so one more of them is allowed for.
    x <- with_hidden(x, (max(slope, 1) / rows)^2)
    # The k-th of m negatives has the mean rate k / (m + 1), so the curve's height is biased upward.
    # Its mean over the one step around that rank is not.
    step <- clamped(at + c(at - 1, at) / rows, 0, 1)
    area <- area_within(list(tally = shown, ties = "half"), list(range = step, mirrored = FALSE))
    replace(x, "centre", clamped(area / diff(step) + (x$centre - x$estimate), 0, 1))
  }
  rates <- names(tested_rates)[if (mirrored) 2:1 else 1:2]
  list(name = rates[1], of_tally = of_tally,
       label = paste("the", rates[1], "at a", rates[2], "of", format(1 - at)))
}
