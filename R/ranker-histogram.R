# The histogram rule. src/core/histogram/grid.h explains its axes, steps and cells. The stored
# rule has:
#
#   columns        for each axis, its column of the encoder
#   cuts, depths   for each axis: the ascending cuts of a number, and the level from which each cut
#                  counts. Categories have no cuts, and a depth of 1 for each category.
#   step_axis, step_level   the chain of steps
#   examples       for each axis, the bin of each occupied finest cell: 0 for a missing value; else
#                  1 + the number of cuts <= x; or a category's code, and one more if unseen
#   parent, steps, example, score   for each cell, parents first, from the whole space. A cell holds
#                  the rows that fall with its example in each of its first `steps` steps.
#   has_missing, importance         for each axis
#   level, shrink  as used
#
# A row gets the score of the last cell that holds it. cell_bins() gives cells as ranges of bins.

#' Learn a ranking from a grid of cells
#'
#' The histogram rule cuts each predictor into intervals, and orders the cells of that grid by their
#' share of positives. No order of the same cells has a higher ROC curve on the training rows. Only
#' occupied cells are kept, so a fine grid on many columns needs no more memory than the rows do.
#'
#' @param formula A formula `label ~ predictors`; or the predictors, as a data frame, matrix or
#'   vector.
#' @param data A data frame; or after predictors, their label.
#' @param level A whole number from 1 to 16: how many times each axis is halved. `NULL` leaves it
#'   to `smoothness`, or else to `select`.
#' @param select A string: how to choose the level. `"cv"` takes the least leave-one-out squared
#'   error. `"penalty"` takes the greatest training AUC less the penalty of Clémençon and Vayatis,
#'   which is so cautious that it seldom goes past level 1.
#' @param smoothness A number above 0 and at most 1, if it is known that `K` cells miss the
#'   probability of a positive by about `K^-smoothness`: 1 for a smooth function of one predictor,
#'   and 1/2 of two. `N` rows then get about `N^(1 / (1 + 2 * smoothness))` cells.
#' @param grid A string: where to halve. `"quantile"` halves the rows, keeping equal values
#'   together; of more than 260,000 rows it halves a sample. `"range"` halves the range of the
#'   finite training values, and `"unit"` halves \eqn{[0, 1]}.
#' @param breaks Your own cuts: a list of vectors named by predictor, or one vector for every
#'   numeric predictor. These axes are cut exactly there, whatever the level.
#' @param shrink A number, at least 0. A cell's share of positives is pulled toward its parent's, as
#'   if it had this many more rows at that share. `NULL` chooses it by leave-one-out error.
#' @param pick A flag: whether to cut only the columns that matter, each as finely as helps, up to
#'   the level. By default `TRUE` when cross-validation chooses the level and there are no `breaks`.
#' @param ... `subset`, `weights`, `counts`, `positive`, `na.rm` and `threads`: see
#'   [rocrank-arguments]. And `cluster`, the subject of each row: see [rocrank-models].
#' @param special `NULL`, or a list of codes named by predictor: `list(income = c(-1, -2))`. Such a
#'   code is not treated as an amount. It counts as missing in its own column, and becomes a
#'   category of a new column, such as `income code`, so each code has its own effect, free of any
#'   order or constraint.
#' @return A model of class `rocrank_histogram`, for [predict()][predict.rocrank_ranker] and
#'   [strata_table()]. A score is the cell's share of positives, after shrinkage. `level` and
#'   `shrink` are those used. `selection` is a data frame with a row for each level tried:
#' * `level`, and `cells`: the size of the grid, empty cells included.
#' * `criterion`: higher is better. For `"cv"` it is the share of the label's variance that
#'   leave-one-out scores explain; for `"penalty"`, the penalised AUC.
#' * `occupied`, `columns`, `shrink`: the cells with rows, the columns cut, and the shrinkage.
#' @section Cells:
#' An interval includes its lower cut, and a value beyond the training range is in the nearest one.
#' Each level of a factor is an interval of its own, so a partition of your own can be given as one
#' factor. Missing values have their own too, as do new categories.
#'
#' The grid is built one halving at a time, the strongest column first, and a cell's parent is the
#' cell that it was split from. A new row in an empty cell gets the score of the nearest ancestor
#' that has rows. With `shrink = 0` it gets 0, and ties with the cells that have no positives:
#' `ranker_histogram(level = j, grid = "unit", shrink = 0)` is the rule of the paper.
#'
#' A stratum's rule in words lists its occupied cells. A grid has room for only a few columns. Where
#' many matter, [ranker_boost()] ranks better. A histogram's printed AUC is from the training rows,
#' and flatters a fine grid: [ranker_cv()] gives a held-out one.
#' @references Clémençon, S. and Vayatis, N. (2009). On partitioning rules for bipartite ranking.
#'   *AISTATS*, 97-104.
#' @examples
#' fit <- ranker_histogram(case ~ spontaneous + induced + age + parity, infert)
#' fit
#' fit$selection
#'
#' deep <- ranker_histogram(depth > 300 ~ long + lat, quakes, level = 4, grid = "range")
#' plot(deep)
#' predict(deep, data.frame(long = c(168, 181), lat = -20))
#' @export
ranker_histogram <- function(formula, data, level = NULL, select = c("cv", "penalty"),
                             smoothness = NULL, grid = c("quantile", "range", "unit"),
                             breaks = NULL, shrink = NULL, pick = NULL, ..., special = NULL) {
  settings <- histogram_settings(level, select, smoothness, grid, shrink, pick, !is.null(breaks))
  input <- with_special(learner_input(formula, data, ..., .special = special,
                                      .keep = names(breaks)), special)
  settings$breaks <- check_breaks(breaks, input$encoder)
  fit_histogram(input, settings)
}

most_levels <- 16L

histogram_settings <- function(level = NULL, select = "cv", smoothness = NULL, grid = "quantile",
                               shrink = NULL, pick = NULL, has_breaks = FALSE) {
  select <- check_choice(select, c("cv", "penalty"), "select")
  if (!is.null(level) && !is.null(smoothness)) abort("Give `level` or `smoothness`, not both.")
  if (!is.null(smoothness) && (!is_number_within(smoothness, 0, 1) || smoothness == 0)) {
    abort("`smoothness` must be one number above 0 and at most 1, not ", describe(smoothness), ".")
  }
  by_cv <- is.null(level) && is.null(smoothness) && select == "cv"
  list(level = if (!is.null(level)) check_whole(level, "level", 1, most_levels),
       select = select, smoothness = smoothness,
       grid = check_choice(grid, c("quantile", "range", "unit"), "grid"),
       shrink = if (!is.null(shrink)) check_number(shrink, "shrink", 0, 1e15),
       pick = check_flag(pick %||% (by_cv && !has_breaks), "pick"))
}

fit_histogram <- function(input, settings) {
  learned <- learn_histogram(input, settings)
  new_ranker("histogram", input, learned$rule, settings, level = learned$rule$level,
             shrink = learned$rule$shrink, selection = learned$selection, scores = learned$scores)
}

# Keeps the axes and cuts that the chain uses. Without shrinkage only the finest cells score.
stored_histogram <- function(axes, units, trial) {
  cells <- trial$cells
  used <- sort(unique(trial$step_axis))
  step_axis <- match(trial$step_axis, used)
  kept <- Map(function(axis, level) lapply(axis, function(x) x[axis$depth[seq_along(x)] <= level]),
              axes[used], vapply(split(trial$step_level, step_axis), max, 0L))
  finest <- cells$unit[cells$leaves]
  examples <- Map(function(j, kept_axis) {
    intervals <- c(0L, cumsum(c(1L, axes[[j]]$depth <= max(kept_axis$depth, 1))))
    intervals[units$bins[[j]][finest] + 1L]
  }, used, kept)
  rule <- list(columns = used, cuts = unname(lapply(kept, `[[`, "cuts")),
               depths = unname(lapply(kept, `[[`, "depth")), step_axis = step_axis,
               step_level = trial$step_level, examples = examples, parent = cells$parent,
               steps = cells$steps, example = match(cells$unit, finest), score = cells$share,
               has_missing = vapply(examples, min, 0L) == 0,
               importance = step_importance(cells, step_axis, length(used)), level = trial$level,
               shrink = cells$shrink)
  if (cells$shrink == 0 && length(used) > 0) finest_cells_only(rule, cells$leaves) else rule
}

finest_cells_only <- function(rule, leaves) {
  rule$score <- c(0, rule$score[leaves])
  rule$parent <- rep(1L, length(rule$score))
  rule$steps <- c(0L, rep(length(rule$step_axis), length(leaves)))
  rule$example <- c(1L, seq_along(leaves))
  rule
}

# The variance of the scores that each axis's steps add.
step_importance <- function(cells, step_axis, width) {
  moved <- (cells$positives + cells$negatives) * (cells$share - cells$share[cells$parent])^2
  sum_by_code(moved[-1], step_axis[cells$steps[-1]], width)
}

#' @export
rule_scores.rocrank_histogram <- function(fit, columns, threads) {
  rule <- fit$rule
  rows <- length(columns[[1]])
  if (length(rule$columns) == 0) return(rep(rule$score[1], rows))
  request <- c(rule[c("depths", "step_axis", "step_level", "parent", "steps", "example")], list(
    bins = grid_bins(columns[rule$columns], rule$cuts, rule$depths, threads), rows = rows,
    example_bins = rule$examples, examples = length(rule$examples[[1]]), threads = threads
  ))
  rule$score[.Call(C_grid_lookup, request)]
}

#' @export
rule_importance.rocrank_histogram <- function(fit) {
  replace(double(length(fit$encoder$names)), fit$rule$columns, fit$rule$importance)
}

# C checks the chain, and the bins and places of the cells, as it reads them.
#' @export
check_rule.rocrank_histogram <- function(fit) {
  rule <- fit$rule
  breaks <- fit$settings$breaks
  options <- fit$settings[names(fit$settings) != "breaks"]
  rule_scores(fit, no_rows(fit$encoder), 1)
  category <- fit$encoder$types[rule$columns] == "category"
  all(
    identical(do.call(histogram_settings, options, quote = TRUE), options),
    length(breaks) %in% c(0, length(fit$encoder$names)),
    vapply(c(Filter(length, breaks), rule$cuts), is_ascending, NA),
    is_index(rule$columns, length(fit$encoder$names)),
    vapply(rule$depths, is_index, NA, most_levels),
    lengths(rule$depths) == lengths(ifelse(category, fit$encoder$levels[rule$columns], rule$cuts)),
    seq_along(rule$columns) %in% rule$step_axis, is_flags(rule$has_missing, length(rule$columns)),
    validate_importance(rule, length(rule$columns)),
    is_rate(rule$score), length(rule$score) == length(rule$parent), rule$steps[1] == 0,
    (rule$parent < seq_along(rule$parent) & rule$steps > rule$steps[rule$parent])[-1],
    are_strata_of(rule$score[finest_cells(rule)], fit),
    is_number_within(rule$level, 1, most_levels), is_number_within(rule$shrink, 0, Inf),
    is.data.frame(fit$selection), vapply(fit$selection[c("level", "criterion")], is.numeric, NA)
  )
}

# Each distinct score of the occupied cells or the leaves is one stratum.
are_strata_of <- function(scores, fit) {
  identical(head(sort(unique(scores), decreasing = TRUE), -1), fit$strata$cuts)
}
