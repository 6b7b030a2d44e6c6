#' Limits of size
#'
#' Past a limit, a function refuses at once and says what to do instead. So does any step that would
#' need more memory than the machine or its container has. The package needs a 64-bit machine.
#'
#' * `counts`: less than 2^53 in all.
#' * `weights`: the largest lies between 1e-70 and 1e70.
#' * An `integer64` predictor: below 2^53 in size; scores have no such limit.
#' * [auc_test()]: 1,000 scores or groups; 2^31 - 1 rows when paired or clustered; `B` times the
#'   estimates at most 10 million.
#' * The exact [w_test()]: about 1,600 rows in equal classes with [phi_mww()], or 1,300 with ties;
#'   about 48 with a `phi` such as [phi_normal()]. Few distinct scores, or one tiny class, go much
#'   further.
#' * [w_test()]: 2^26 rows for permutations, or 2^31 - 2 in two heavily tied samples;
#'   pairs of 50 groups.
#' * Times to an event: 2^31 - 1 rows; 1,000 horizons. [multiclass_auc()]: pairs of 100 classes.
#' * [ranker_histogram()]: level 16, of which 12 are searched; 2^30 rows.
#' * [ranker_tree()]: 2^31 - 1 rows; it grows about 2,048 leaves at most, 24 deep.
#' * [ranker_linear()]: 100 million rows; degree 10; 5,000 products.
#' * [ranker_boost()]: 100 million rows; 256 leaves; 100 folds; 100,000 rounds, or 5,000 when it
#'   stops by itself.
#' * [ranker_scorecard()]: 64 bins, or 1,000 fixed breaks, a column. Other learners take 30 special
#'   codes a column.
#' * [ranker_strata()]: 100 strata. `predict()`: 100 reasons.
#' * [homogeneity_test()], [drift_report()]: 50 million rows and 1,000 million values, with `counts`
#'   expanded; `B` at most 100,000, and `B` times the columns at most 250 million; 100 samples.
#'   Past 500 rows, distances are read through 500 landmark rows. In wide tables, only some pairs
#'   and triples of columns are searched; past 128 columns, no triples are, and correlations are not
#'   undone. A column's 254 commonest categories are told apart.
#' * [drift_monitor()]: it keeps a million reference rows at most, and takes 1,000 periods a call.
#' * [db_tally()]: a million bins.
#' * `rocrank --encoding`: files of 2 GB.
#'
#' Long work stops within a second of an interrupt. Beyond ten million rows a single pass over them
#' may take longer, and a file that is being written is finished first, and then discarded.
#'
#' @name rocrank-limits
#' @examples
#' score <- qnorm(ppoints(500))
#' try(w_test(score, rep(0:1, 250), phi_normal(), method = "exact"))
NULL
