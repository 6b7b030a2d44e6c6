#' Compare operating points
#'
#' Compares the sensitivity at a fixed specificity, the specificity at a fixed sensitivity, or the
#' rates at fixed thresholds: between scores on the same rows, or between groups. One score is
#' tested against `null`. The intervals and comparisons are the default ones of [auc_test()].
#'
#' At a fixed rate the estimate is read off the broken line, so it need not be a point that a
#' threshold attains. Its variance allows for the threshold's having been estimated (Greenhouse and
#' Mantel 1950), through the curve's slope. That is measured over the 95% limits of the fixed rate,
#' as in Woodruff's interval for a quantile. [roc_band()] gives one score's interval by another
#' method, which needs no slope.
#'
#' Thresholds must have been fixed before these rows were seen. A lower threshold buys sensitivity
#' with specificity, so by default both are compared, and the p-value is the lesser of Holm's.
#'
#' @inheritParams auc_test
#' @param fpr,specificity `NULL`, or a number between 0 and 1: where to compare sensitivities.
#' @param tpr `NULL`, or a number between 0 and 1: where to compare specificities.
#' @param threshold `NULL`; a value of the scores' own type; or a vector or list with one for each
#'   score, in their order or by name. Give one of `fpr`, `specificity`, `tpr` and `threshold`.
#' @param rate A string: what to compare at a `threshold`. It is `"both"`, `"sensitivity"` or
#'   `"specificity"`. A `null` or a one-sided `alternative` needs one of the last two.
#' @param null `NULL`, or a number. For one score it is the value to test: at a fixed rate by
#'   default the diagonal's, while at a threshold it must be given. For two scores or groups it is
#'   the first less the second, by default 0; a margin gives a test of non-inferiority.
#' @return An `htest` as from [auc_test()], with the same methods. With both rates, `estimates`,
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
#' @export
point_test <- function(score, label, fpr = NULL, tpr = NULL, threshold = NULL, ...,
                       specificity = NULL, rate = c("both", "sensitivity", "specificity"),
                       by = NULL, cluster = NULL, null = NULL,
                       alternative = c("two.sided", "less", "greater"), conf.level = 0.95) {
  settings <- test_settings("logit", alternative, conf.level, B = 2)
  rule <- list(fpr = fpr, tpr = tpr, specificity = specificity, threshold = threshold)
  given <- do.call(only_given, rule, quote = TRUE) %||%
    abort("Say where to compare: give `specificity`, `fpr`, `tpr` or `threshold`.")
  rate <- check_choice(rate, c("both", point_rates), "rate")
  if (given != "threshold" && rate != "both") {
    abort("`rate` goes with a `threshold`. At a fixed `", given, "` the other rate is compared.")
  }
  extra <- list(by = deferred(by), cluster = deferred(cluster))
  input <- if (missing(score) || !is_tallied(score)) score_input(score, label, ..., .extra = extra)
  measures <- if (given == "threshold") {
    threshold <- threshold_each(threshold, if (is.null(input)) "score" else score_names(input))
    lapply(if (rate == "both") point_rates else rate, threshold_measure, threshold)
  } else {
    list(height_measure(given, check_number(rule[[given]], given, 0, 1, open = TRUE)))
  }
  sets <- if (is.null(input)) {
    lapply(measures, function(one, ...) read_estimates(..., .measure = one, .extra = extra),
           score, label, ...)
  } else {
    lapply(measures, estimates_of_rows, input = input)
  }
  if (given == "threshold") check_threshold_test(sets, null, settings)
  words <- format_data_name(formula_of(score, label), substitute(score), substitute(label))
  test <- function(set) finish_test(set, settings, null, words, extra$by$expression)
  if (length(sets) == 1) return(test(sets[[1]]))
  # Both rates rest on the same rows, so the second would only repeat the first's warnings.
  both_rates(list(test(sets[[1]]), suppressWarnings(test(sets[[2]]), classes = "rocrank_warning")))
}

point_rates <- c("sensitivity", "specificity")

check_threshold_test <- function(sets, null, settings) {
  if (sets[[1]]$kind == "one" && (is.null(null) || length(sets) > 1)) {
    abort("One score at a `threshold` has nothing to be compared with. Give a `rate` and its ",
          "`null`; or for the rates' intervals, use operating_point().")
  }
  if (length(sets) > 1 && (!is.null(null) || settings$alternative != "two.sided")) {
    abort("`null` and `alternative` speak of one `rate`. Set it to \"sensitivity\" or ",
          "\"specificity\".")
  }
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

# The measures are as in R/infer-auc-measures.R.
threshold_measure <- function(rate, thresholds) {
  class <- match(rate, point_rates)
  estimate <- function(tally, design, j) {
    cut <- cuts_at_threshold(tally, check_threshold(thresholds[[j]], tally, "threshold"))
    if (lacks_class(tally)) return(tally_estimate(tally, design = design))
    right <- (seq_along(tally$positives) <= cut) == (class == 1)
    value <- weighted.mean(right, tally[[class_nouns[class]]])
    influence <- list(estimate = value, positive = (right - value) * (class == 1),
                      negative = (right - value) * (class == 2))
    tally_estimate(tally, influence, reach = as.double(1:2 == class), design = design)
  }
  shown <- vapply(thresholds, score_text, "")
  where <- if (all(shown %in% shown[1])) paste("threshold", shown[1])
  list(name = rate, range = c(0, 0.5, 1), estimate = estimate,
       label = paste("the", rate, "at the", where %||% paste("thresholds", listed(shown))))
}

# A specificity at a fixed sensitivity is a height of the mirrored curve.
height_measure <- function(axis, value) {
  mirrored <- axis == "tpr"
  at <- if (axis == "fpr") value else 1 - value
  range <- c(0, at, 1)
  estimate <- function(tally, design, j) {
    if (lacks_class(tally)) return(tally_estimate(tally, range = range, design = design))
    rows <- class_sums(without_underflow(tally, with_class_shares(design)))$effective[2 - mirrored]
    found <- height_influence(if (mirrored) mirror_tally(tally) else tally, at, rows)
    reach <- c(1, max(found$slope, 1))
    influence <- c(found["estimate"],
                   if (mirrored) mirror_influence(found) else found[c("positive", "negative")])
    tally_estimate(tally, influence, range, if (mirrored) rev(reach) else reach, design)
  }
  rates <- if (mirrored) rev(point_rates) else point_rates
  list(name = rates[1], range = range, estimate = estimate,
       label = paste("the", rates[1], "at a", rates[2], "of", format(1 - at)))
}

# The broken line's height at a false positive rate, with its influence values and its `slope`. A
# positive above the cut lifts the curve, and a negative there moves it sideways. `rows` is the
# negatives' effective sample size.
height_influence <- function(tally, at, rows) {
  rates <- tally_rates(tally)
  height <- function(fpr) height_at(rates$fpr, rates$tpr, fpr)
  window <- clamped(at + c(-1, 1) * qnorm(0.975) * sqrt(at * (1 - at) / rows), 0, 1)
  slope <- diff(height(window)) / diff(window)
  whole <- head(rates$fpr, -1) <= at + rate_tolerance
  above <- ifelse(rates$fpr[-1] <= at + rate_tolerance, 1,
                  ifelse(whole, pmax(at - head(rates$fpr, -1), 0) / diff(rates$fpr), 0))
  centred <- function(weights) above - weighted.mean(above, weights)
  list(estimate = height(at), slope = slope, positive = centred(tally$positives),
       negative = -slope * centred(tally$negatives))
}

# The tests of sensitivity and of specificity as one. The two points are the same only if both hold.
both_rates <- function(tests) {
  stacked <- function(part, named = NULL) {
    do.call(rbind, Map(function(test, rate) {
      table <- part(test)
      table[named] <- lapply(table[named], paste0, ": ", rate)
      cbind(table, rate = rate)
    }, tests, point_rates))
  }
  with_holm <- function(table) replace(table, "p.holm", list(p.adjust(table$p.value, "holm")))
  result <- tests[[1]][c("conf.level", "method", "dropped", "data.name")]
  result$method <- sub("the sensitivity", "both rates", result$method, fixed = TRUE)
  result$estimates <- stacked(function(test) test$estimates, "name")
  result$pairs <- with_holm(stacked(function(test) test$pairs, "second"))
  result$tests <- with_holm(stacked(function(test) test$tests %||% list2DF(test["p.value"])))
  result$tests <- result$tests[union("rate", names(result$tests))]
  p <- result$tests$p.holm
  structure(c(list(p.value = if (all(is.na(p))) NA_real_ else min(p, na.rm = TRUE),
                   estimate = setNames(result$estimates$estimate, result$estimates$name),
                   measure = "rate"), result), class = class(tests[[1]]))
}
