#' A two-sample linear rank statistic
#'
#' The sum or mean over the positives of \eqn{\phi(R / (N + 1))}, where R is a row's rank among all
#' N rows. Unlike the AUC, W moves with the share of positives.
#'
#' Sampling weights are rescaled to sum to N, and the rows of a tie share its weight evenly. In a
#' tie of more than 4,000 rows, 1,000 ranks are summed at each end and on each side of a jump of
#' \eqn{\phi}, and the rest are integrated.
#'
#' @inheritParams rank_tally
#' @param phi A `rocrank_phi`, the score-generating function: see [phi].
#' @param ties A string. `"average"` gives tied rows the mean of \eqn{\phi} over their ranks, which
#'   keeps the mean under the null fixed. `"midrank"` applies \eqn{\phi} to their mean rank. `"max"`
#'   uses their highest rank, and so rewards ties.
#' @param scale A string: the `"mean"` over the positives, or the `"sum"`.
#' @return A number, or a named vector with one per column.
#' @references Clémençon, S., Limnios, M. and Vayatis, N. (2025). A bipartite ranking approach to
#'   the two-sample problem. *Electronic Journal of Statistics* 19, 2733-2779.
#' @examples
#' empirical_w(am ~ mpg + qsec, mtcars, phi = phi_push(3))
#' @export
empirical_w <- function(score, label, phi = phi_mww(), ties = c("average", "midrank", "max"),
                        scale = c("mean", "sum"), ...) {
  check_phi(phi)
  ties <- check_choice(ties, c("average", "midrank", "max"), "ties")
  scale <- check_choice(scale, c("mean", "sum"), "scale")
  each_number(tallies_of(score, label, ...), function(tally) tally_w(tally, phi, ties, scale))
}

# What each row of a tie adds to W.
tie_scores <- function(tally, phi, ties = "average") {
  .Call(C_tie_scores, list(tally = tally, phi = phi, ties = ties))
}

tally_w <- function(tally, phi, ties = "average", scale = "mean") {
  total <- sum(tally$positives * tie_scores(tally, phi, ties))
  if (scale == "mean") return(total / sum(tally$positives))
  total * rows_per_weight(tally)
}
