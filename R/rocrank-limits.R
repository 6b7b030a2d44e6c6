#' Limits of size
#'
#' Past a limit, a function refuses at once and says what to do instead. So does any step that would
#' need more memory than the machine has. The package needs a 64-bit machine.
#'
#' * `counts`: less than 2^53 in all.
#' * `weights`: the largest lies between 1e-70 and 1e70.
#' * An `integer64` predictor: below 2^53 in size; scores have no such limit.
#' * [auc_test()]: 1,000 scores or groups; 2^31 - 1 rows when paired or clustered; `B` times the
#'   estimates at most 10 million.
#' * The exact [w_test()]: about 1,600 rows in equal classes with [phi_mww()], or 1,300 with ties;
#'   about 48 with a `phi` such as [phi_normal()]. Few distinct scores, or one tiny class, go much
#'   further.
#' * [ranker_histogram()]: level 16, of which 12 are searched; 2^30 rows.
#' * [ranker_tree()]: 2^31 - 1 rows; it grows about 2,048 leaves at most, 24 deep.
#' * [ranker_linear()]: 100 million rows; degree 10; 5,000 products.
#' * [ranker_boost()]: 100 million rows; 256 leaves; 100 folds; 100,000 rounds, or 5,000 when it
#'   stops by itself.
#' * [ranker_strata()]: 100 strata.
#' * [homogeneity_test()], [drift_report()]: 50 million rows and 1,000 million values, with `counts`
#'   expanded; `B` at most 100,000, and `B` times the columns at most 250 million.
#' * Its families with a `phi`, permuted: 10,000 rows, and rows times `B` at most 20 million.
#' * [db_tally()]: a million bins.
#' * `rocrank --encoding`: files of 2 GB.
#'
#' Long work stops within a second of an interrupt, except while one column of tens of millions of
#' rows is being sorted for a histogram rule or a test of homogeneity.
#'
#' @name rocrank-limits
#' @examples
#' score <- qnorm(ppoints(500))
#' try(w_test(score, rep(0:1, 250), phi_normal(), method = "exact"))
NULL
