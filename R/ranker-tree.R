# The ranking tree. Its stored rule has an element a node in each of these, with the root first and
# children after their parent:
#
#   left                  the left child, or 0 for a leaf; the right child is left + 1
#   column                the encoder's column that the node splits, or 0 for a leaf
#   cut                   for a number: x < cut goes left. It may be -Inf or Inf. Else NA.
#   set_start, set_size   for categories: the codes sets[set_start + seq_len(set_size)] go left, and
#                         all others, unseen ones too, go right
#   missing_left          where a missing value goes
#   score                 a leaf's score, which all leaves of a stratum share; above, their mean
#   share, gain           the node's share of the training weight, and its split's worth to the AUC
#
# and besides: `sets`, and for each column of the encoder `has_missing`, in training.

#' Learn ordered strata with rules in words
#'
#' A ranking tree parts the rows by simple conditions, orders its leaves by their rate of positives,
#' and merges neighbours in that order into strata. So a stratum may have several alternative rules,
#' and a few strata rank much better than a classification tree with as few leaves.
#'
#' @inheritParams ranker_histogram
#' @param max_leaves A whole number: the most strata. With `NULL` the tree takes the size that ranks
#'   best, and its rules are often too long to read.
#' @param max_conditions A whole number: the most conditions in all the rules together. A range
#'   counts as two, and "or missing" as one more. By default there are 40, about a page, for 5 to
#'   8 strata; fewer or more for other `max_leaves`; and no limit without it.
#' @return A model of class `rocrank_tree`, for [predict()][predict.rocrank_ranker] and
#'   [strata_table()]. A score is its stratum's rate of positives, shrunk toward the overall rate by
#'   the amount that ranks best, which on few rows can be nearly all the way. So it orders the rows;
#'   for a probability, use `predict(type = "prob")`. `selection` is a data frame of the sizes
#'   tried: the tree's `leaves` before merging, and their held-out `auc`.
#' @section How it is learned:
#' As in TreeRank (Clémençon and Vayatis 2009), the aim is the AUC of an ordered partition, and a
#' cell of the ranking is a union of leaves. One large tree is grown, on up to 255 quantile bins per
#' numeric column. A column's categories are put in the order of their rates once (Wright and Koenig
#' 2019), and again inside a branch where they are few and that clearly pays. Each split has the
#' greatest likelihood ratio, less what its column would gain by chance. Rates are shrunk along the
#' branches, the subtree of each size that is worth most to the AUC is found exactly, and its leaves
#' are merged at the cuts that keep most AUC.
#'
#' A `special` code with at most 2% of the rows, and a rate that clearly differs, is split off first
#' and not merged with other rows. That is not done under `max_leaves` or `max_conditions`, where a
#' code must earn its place in the rules, nor for a code with under 1 row in 2,048.
#'
#' The size and the shrinkage are chosen by five-fold cross-validation, on folds that do not depend
#' on the seed. Large data need only some of the folds, and from about 200,000 rows the one tree
#' that was grown on four fifths is kept, with rates from all rows. If no size clearly beats chance,
#' the tree is one stratum. The printed AUC is from those folds, and slightly flatters, since they
#' chose the size: [ranker_cv()] does not. The strata's counts are from the training rows, so check
#' them on others with `strata_table(fit, newdata)`.
#' @section Rules:
#' Each rule stands alone: a row meets the rule of its own stratum and of no other. Conditions that
#' change no row's stratum are dropped. A missing value goes to whichever side suits it: it meets a
#' bound only if that says "or missing", and among categories it is one more, called `missing`. The
#' rules leave out what training never showed: there, a missing value or a new category follows the
#' larger part at each split.
#'
#' One tree is less accurate than [ranker_boost()], and other rows may give quite different rules
#' that rank as well.
#' @examples
#' fit <- ranker_tree(depth > 300 ~ ., quakes[1:700, ], max_leaves = 4)
#' fit
#' plot(fit)
#' strata_table(fit, quakes[701:1000, ])
#' @export
ranker_tree <- function(formula, data, max_leaves = NULL, ..., max_conditions = NULL,
                        special = NULL) {
  settings <- tree_settings(max_leaves, max_conditions)
  input <- with_special(learner_input(formula, data, ..., .special = special), special)
  learned <- learn_tree(input, settings)
  new_ranker("tree", learned$input, learned$rule, settings, learned$held_out,
             selection = learned$selection, scores = learned$scores)
}

tree_settings <- function(max_leaves, max_conditions) {
  if (!is.null(max_leaves)) {
    max_leaves <- check_whole(max_leaves, "max_leaves")
    # A page holds 40. Past that, each stratum needs a path of its own through a deeper tree.
    usual <- if (max_leaves <= 8) min(8 * max_leaves, 40) else max_leaves * (log2(max_leaves) + 2)
    max_conditions <- max_conditions %||% floor(usual)
  }
  if (!is.null(max_conditions)) {
    max_conditions <- check_whole(max_conditions, "max_conditions", 1, 1e15)
  }
  list(max_leaves = max_leaves, max_conditions = max_conditions)
}

learn_tree <- function(input, settings) {
  grown <- grow_trees(input, codes_first = is.null(settings$max_conditions))
  aucs <- vapply(tree_shrinks, mean_held_auc, 0, trees = grown$fold_trees, sizes = whole_tree)
  shrink <- tree_shrinks[c(which.max(round(aucs, 10)), 1)[1]]
  finish <- function(size) {
    strata <- tree_strata(list(grown$final), shrink, size, settings$max_leaves)
    c(strata, list(rule = stored_tree(grown, strata)))
  }
  fits <- function(size) {
    is.null(settings$max_conditions) ||
      count_conditions(finish(size)$rule, input$encoder) <= settings$max_conditions
  }
  most <- largest_fitting(fits, min(sum(grown$final$left == 0), settings$max_conditions + 1))
  sizes <- as.integer(unique(c(round(1.25^seq.int(0, log(most, 1.25))), most)))
  selection <- list2DF(list(leaves = sizes, auc = mean_held_auc(grown$fold_trees, shrink, sizes)))
  size <- best_tree_size(selection, grown$fold_trees)
  while (size < most && !fits(size)) size <- size - 1L
  chosen <- finish(size)
  held_out <- if (chosen$count > 1 && length(grown$fold_trees) > 0) {
    # Without `max_leaves`, merging loses next to nothing.
    most <- if (is.null(settings$max_leaves)) Inf else chosen$count
    strata <- tree_strata(grown$fold_trees, shrink, size, most)
    rows <- grown$input$rows
    strata$row_scores[seq_len(rows) + rows * (grown$input$fold - 1)]
  }
  list(input = grown$input, rule = chosen$rule, scores = chosen$row_scores, selection = selection,
       held_out = held_out)
}

tree_folds <- 5
enough_held_out <- 5000 # rows of the rarer class: an AUC to about 0.005, and differences far closer
most_grown_leaves <- 2048
enough_to_grow <- 100 * most_grown_leaves # rows; a fifth more would change little

# The `final` tree and the `fold_trees`, as src/core/tree/grow.h has them; the `cuts` of each
# number; and the `input`, whose rows the folds may have split. `codes_first` lengthens every rule.
grow_trees <- function(input, codes_first = FALSE) {
  codes <- seq_along(input$x) %in% which(input$encoder$code_of > 0)
  rarer <- rarer_rows(input)
  folds <- min(tree_folds, rarer)
  held <- if (folds > 1) min(folds, ceiling(folds * enough_held_out / rarer)) else 0
  once <- held == 1 && input$rows >= enough_to_grow
  input <- with_folds(input, folds)
  # Multiples of 2^-20 add up exactly, so a node's sums less one child's are the other child's.
  weights <- if (is_reweighted(input)) {
    pmax(round(effective_weights(input) / input$design_effect * 2^20), 1) / 2^20 *
      (input$counts %||% 1)
  } else {
    input$counts
  }
  total <- sum(weights %||% input$rows)
  least <- max(total / most_grown_leaves, min(5, ceiling(total / 20)))
  data <- c(input[c("x", "bits", "rows", "fold")],
            list(weights = weights, folds = folds, held_folds = held))
  categories <- ordered_categories(data, c(seq_len(held), if (!once) 0))
  grown <- .Call(C_grow_trees, list(
    data = data, categories = categories, codes = codes & codes_first, least = least,
    room = 2 * floor(total / least), threads = input$threads,
    progress = progress_label("Growing trees")
  ))
  trees <- Map(function(tree, own) {
    c(tree, list(trust = c(1, own$trust)[tree$column + 1], level_bins = own$level_bins,
                 declared = c(FALSE, codes)[tree$column + 1]))
  }, grown$trees, categories)
  final <- trees[[length(trees)]]
  final$grown <- final$grown + final$held
  list(final = final, fold_trees = trees[seq_len(held)], cuts = grown$cuts, input = input)
}

tree_scores <- function(rule, columns, threads, terms = FALSE) {
  .Call(C_tree_scores, list(rule = rule, x = columns, terms = terms, threads = threads,
                            progress = if (terms) progress_label("Shapley values")))
}

#' @export
rule_scores.rocrank_tree <- function(fit, columns, threads) tree_scores(fit$rule, columns, threads)

#' @export
rule_importance.rocrank_tree <- function(fit) {
  sum_by_code(fit$rule$gain, fit$rule$column + 1, length(fit$encoder$names) + 1)[-1]
}

# C checks the shape of the tree as it reads it.
#' @export
check_rule.rocrank_tree <- function(fit) {
  rule <- fit$rule
  do.call(tree_settings, fit$settings, quote = TRUE)
  tree_scores(rule, no_rows(fit$encoder), 1)
  owner <- rep(seq_along(rule$left), rule$set_size)
  all(is_rate(c(rule$score, rule$share, rule$gain)), length(rule$gain) == length(rule$left),
      is_flags(rule$missing_left), is_flags(rule$has_missing, length(fit$encoder$names)),
      is.na(rule$cut) == c(TRUE, fit$encoder$types == "category")[rule$column + 1],
      identical(rule$set_start, cumsum(rule$set_size) - rule$set_size),
      length(rule$sets) == length(owner), diff(rule$sets) > 0 | diff(owner) > 0,
      is_index(rule$sets, c(0, lengths(fit$encoder$levels))[rule$column[owner] + 1]),
      are_strata_of(rule$score[rule$left == 0], fit))
}
