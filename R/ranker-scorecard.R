#' Rank by a scorecard
#'
#' Cuts each predictor into a few bins and gives each bin whole points, which add up to a row's
#' total. More points mean fewer positives. It needs no tuning, drops the columns that add nothing,
#' and draws no random numbers, so the same rows always give the same card.
#'
#' @inheritParams ranker_linear
#' @param max_bins A whole number from 2 to 64: the most bins of a column, besides those of missing
#'   values and special codes.
#' @param monotone `NULL`; `"auto"`, for a trend in each ordered column whose data allow one; or a
#'   numeric vector named by predictors. With 1 the risk never falls as that predictor rises, and
#'   with -1 it never rises: `c(income = -1)`. Missing values and special codes are not constrained.
#'   For `"auto"` with exceptions, write `c("auto", age = 0, income = -1)`, where 0 is no trend.
#' @param special `NULL`, or a named list of codes that are not ordinary values, such as
#'   `list(income = c(-1, -2))`. Each gets a bin of its own.
#' @param breaks `NULL`, or a named list that fixes some columns' bins, and keeps those columns. For
#'   an ordered column, give the least value of each bin but the first: `age = c(25, 40)`. For
#'   categories, give a list of groups, and the rest form one more: `home = list("owner", c("rent",
#'   "other"))`.
#' @param scaling A numeric vector: a row with these `points` has these `odds` of being negative,
#'   and `double` more points double the odds.
#' @param min_share A number from 0 to 0.5: the least share of the rows in a bin that is learned.
#'   Whatever this is, a bin needs at least the share of 5 rows.
#' @param keep `NULL`, or a character vector of predictors that stay even if they add nothing.
#' @param reasons `NULL`, or a character vector named by predictors: your own words or codes for
#'   their reasons, such as `c(income = "R07 Income too low")`. To word single bins, edit the table
#'   and use [as_scorecard()].
#' @return A model of class `rocrank_scorecard`, for [scorecard_table()],
#'   [predict()][predict.rocrank_ranker], [ranker_strata()], [as_sql()] and `plot()`. Its score is
#'   the log-odds that its points stand for. `summary()` describes each column.
#' @section Screening:
#' `summary(card, all = TRUE)` has a row for every candidate `column`, with its information value
#' `iv` and its `auc` alone, whether it was `kept`, and `why` not. The `auc` is cross-validated, on
#' a numeric column's deciles or on the categories. A dropped column's `iv` is on those too, and a
#' kept one's is on its bins.
#'
#' A column is dropped before the fit if it repeats an earlier one: it parts the rows in the same
#' way, or their ranks have a correlation of 0.99. A message points out a column that all but gives
#' the label away: its `auc` is 0.95 or more, or a third of the rarer class has values that hardly
#' any other row has.
#' @section Method:
#' A number is first cut at round values into up to 128 narrow cells. An additive logistic model is
#' fitted on those by backfitting, and each column's curve is shrunk by empirical Bayes, as in
#' adaptive shrinkage (Stephens 2017). Then bins and points are fitted together to that model's
#' probabilities: each column in turn gets its best bins by dynamic programming (Fisher 1958), given
#' the points of the others. So a bin's points allow for the other columns, and need not follow its
#' own rate. A bin or a column stays only if it adds enough likelihood, and of cuts that are nearly
#' as good the roundest wins. Rows are weighted by the slope of `phi` at their rank, as in
#' [ranker_boost()]. Uneven `weights` count as Kish's effective sample size.
#'
#' `"auto"` imposes the better trend if it costs a column's curve at most 2 units of log-likelihood,
#' plus 2% of what the opposite trend costs.
#'
#' Rare categories share a bin. Missing values and special codes get points of their own only if at
#' least 5 rows have them, and those points lie two standard errors from the column's mean.
#' Otherwise they get that mean, rounded up, so that a blank field neither pays nor costs. A fixed
#' range without rows continues the column's curve.
#'
#' The printed AUC is from five cards, each learned without the fifth of the rows that it scores.
#' Above 200,000 rows it is from one card, learned without a tenth.
#' @examples
#' fit <- ranker_scorecard(case ~ age + parity + spontaneous + induced + education, infert,
#'                         monotone = "auto")
#' fit
#' predict(fit, head(infert), type = "points")
#' predict(fit, head(infert), type = "reasons", most = 2)
#' @export
ranker_scorecard <- function(formula, data, max_bins = 8, monotone = NULL, special = NULL,
                             breaks = NULL, scaling = c(points = 600, odds = 50, double = 20), ...,
                             phi = phi_mww(), min_share = 0, keep = NULL, reasons = NULL) {
  input <- learner_input(formula, data, ..., .special = named_values(special, breaks),
                         .keep = c(names(monotone), names(breaks), names(reasons), keep))
  settings <- scorecard_settings(input, max_bins, monotone, special, breaks, scaling, phi,
                                 min_share, keep, reasons)
  fit_scorecard(input, settings, data_of(formula, data))
}

# The values that the analyst names are not pooled, however rare they are.
named_values <- function(special, breaks) {
  if (!is.null(special) && !is.list(special)) return(NULL)
  groups <- lapply(Filter(is.list, if (is.list(breaks)) breaks), unlist, use.names = FALSE)
  replace(as.list(special), names(groups), Map(c, as.list(special)[names(groups)], groups))
}

scorecard_settings <- function(input, max_bins = 8, monotone = NULL, special = NULL, breaks = NULL,
                               scaling = standard_scaling, phi = phi_mww(), min_share = 0,
                               keep = NULL, reasons = NULL) {
  encoder <- input$encoder
  if (!is.null(keep) && !is.character(keep)) {
    abort("`keep` must be names of predictors, not ", describe(keep), ".")
  }
  if (!is.null(reasons) && (!is.character(reasons) || is.null(names(reasons)))) {
    abort("`reasons` must be named text, such as c(income = \"Income too low\"), not ",
          describe(reasons), ".")
  }
  c(card_settings(max_bins, scaling, min_share), list(
    phi = stored_phi(phi),
    monotone = check_trends(monotone, encoder), special = check_special(special, input),
    breaks = by_predictor(breaks, encoder, "breaks", "list(age = c(25, 40))", fixed_bins),
    keep = named_places(setNames(nm = unique(keep)), encoder, "keep"),
    reasons = replace(rep(NA_character_, length(encoder$names)),
                      named_places(reasons, encoder, "reasons"), as_utf8(as.character(reasons)))
  ))
}

fit_scorecard <- function(input, settings, data) {
  folds <- pmin(default_folds(input), 5)
  if (folds[["held"]] == 1) folds[["dealt"]] <- 10
  learned <- learn_scorecard(input, settings, folds)
  rule <- learned$rule
  held_out <- if (length(rule$cards) > 0 && folds[["held"]] > 0) {
    (rule$offset - logit_points(learned$held_out, rule)) / rule$factor
  }
  fit <- new_ranker("scorecard", learned$input, rule, settings, held_out,
                    screening = learned$screening, calibration = plain_logistic)
  fit$unselected <- unselected_rows(input, data)
  if (any(fit$screening$leaks)) message(format_leaks(fit))
  fit
}

# How many rows of `data` a subset or a weight of 0 left out, or NULL for none.
unselected_rows <- function(input, data) {
  left <- NROW(data) - (input$follow_up %||% input)$rows - input$dropped
  if (is.null(input$counts) && left > 0) left
}

card_settings <- function(max_bins, scaling, min_share) {
  list(max_bins = check_whole(max_bins, "max_bins", 2, 64), scaling = check_scaling(scaling),
       min_share = check_number(min_share, "min_share", 0, 0.5))
}

# Parts that are not given keep their standard values.
check_scaling <- function(scaling) {
  parts <- names(scaling) %||% if (length(scaling) == 3) names(standard_scaling)
  if (!is_bare_number(scaling) || is.null(parts) || anyDuplicated(parts) ||
        !all(parts %in% names(standard_scaling))) {
    abort("`scaling` must be like c(points = 600, odds = 50, double = 20), not ",
          describe(scaling), ".")
  }
  scaling <- replace(standard_scaling, parts, scaling)
  c(points = check_number(scaling[["points"]], "scaling[\"points\"]", -1e6, 1e6),
    odds = check_number(scaling[["odds"]], "scaling[\"odds\"]", 0, 1e9, open = TRUE),
    double = check_number(scaling[["double"]], "scaling[\"double\"]", 1, 1e6))
}

check_trends <- function(monotone, encoder) {
  if (!is.character(monotone) && !is.list(monotone)) return(check_monotone(monotone, encoder))
  named <- nzchar(names(monotone) %||% character(length(monotone)))
  if (!identical(unname(unlist(monotone[!named])), "auto")) {
    abort("`monotone` must be \"auto\" or a named vector such as c(income = -1), or both as in ",
          "c(\"auto\", age = 0), not ", describe(monotone), ".")
  }
  given <- unlist(monotone[named])
  signs <- check_monotone(setNames(suppressWarnings(as.double(given)), names(given)), encoder)
  ifelse(encoder$names %in% names(given), signs, automatic_trend * (encoder$types != "category"))
}

# A column's cuts, or the group of each of its levels.
fixed_bins <- function(values, name, type, levels) {
  if (type == "category") return(fixed_groups(values, name, levels))
  cuts <- if (is.atomic(values) && !is.null(values)) {
    tryCatch(encode_column(values, name, type, levels), rocrank_error = function(e) NULL)
  }
  if (is.null(cuts) || anyNA(cuts) || length(cuts) > 1000) {
    abort("The `breaks` of `", name, "` must be up to 1,000 ", type_nouns[[type]], " like its ",
          "own, with none missing, not ", describe(values), ".")
  }
  cuts <- cuts[is.finite(cuts) & (type != "ordered" | cuts > 1)]
  # A file keeps 15 digits, so a cut such as 2 / 3 is rounded down to those.
  sort(unique(round_cuts(cuts - abs(cuts) * 2e-14 * (cuts %% 1 != 0), cuts)))
}

fixed_groups <- function(groups, name, levels) {
  if (!is.list(groups) || !all(vapply(groups, is.atomic, NA))) {
    abort("`", name, "` has categories, so its `breaks` must be a list of groups, such as ",
          "list(\"a\", c(\"b\", \"c\")), not ", describe(groups), ".")
  }
  codes <- unlist(lapply(groups, encode_levels, levels, 0L))
  wrong <- is.na(codes) | codes == 0 | duplicated(codes)
  if (any(wrong)) {
    abort("The `breaks` of `", name, "` have ",
          listed(quoted(unlist(lapply(groups, as.character))[wrong])), ". Name each of its ",
          "categories at most once: ", listed(quoted(levels), 10), ".")
  }
  replace(rep(length(groups) + 1L, length(levels)), codes, rep(seq_along(groups), lengths(groups)))
}

validate_card_settings <- function(settings, encoder) {
  do.call(card_settings, settings[names(formals(card_settings))], quote = TRUE)
  sound <- function(special, breaks, type, levels) {
    if (type != "category") return(is_ascending(c(double(), special)) &&
                                     is_ascending(c(double(), breaks)))
    is_index(c(integer(), special), length(levels)) &&
      (is.null(breaks) || (is_index(breaks, Inf) && length(breaks) == length(levels)))
  }
  all(validate_phi(settings$phi), is_index(settings$monotone, automatic_trend, -1),
      lengths(settings[c("monotone", "special", "breaks")]) == length(encoder$names),
      mapply(sound, settings$special, settings$breaks, encoder$types, encoder$levels))
}
