#' The area under the ROC curve
#'
#' The share of positive-negative pairs in which the positive has the higher score. Pairs are
#' counted exactly, and no score is rounded.
#'
#' @inheritParams rank_tally
#' @param ties A string: `"half"` counts a tied pair as one half, the area under the broken line;
#'   `"strict"` counts it as 0, the area under the staircase.
#' @return A number, or a named vector with one a column.
#' @seealso [empirical_roc()] for the curve.
#' @examples
#' empirical_auc(mtcars$mpg, mtcars$am)
#' empirical_auc(am ~ mpg + hp + gear, mtcars, ties = "strict")
#' @export
empirical_auc <- function(score, label, ties = c("half", "strict"), ...) {
  ties <- check_auc_ties(ties)
  each_number(tallies_of(score, label, ...), function(tally) tally_auc(tally, ties))
}

check_auc_ties <- function(ties) check_choice(ties, c("half", "strict"), "ties")

tie_credit <- c(half = 0.5, strict = 0)

tally_auc <- function(tally, ties = "half") {
  .Call(C_tally_auc, list(tally = tally, tie = tie_credit[[ties]]))
}
