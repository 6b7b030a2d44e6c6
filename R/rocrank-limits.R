#' Limits of size
#'
#' Past a limit, a function refuses at once and says what to do instead. So does any step that would
#' need more memory than the machine or its container has. The package needs a 64-bit machine.
#'
#' * `counts` add up to less than 2^53, and the largest of `weights` lies between 1e-70 and 1e70.
#' * An `integer64` predictor is below 2^53 in size. A score has no such limit.
#' * [auc_test()] takes 1,000 scores or groups, and 2^31 - 1 rows if they are paired or clustered.
#'   `B` times the number of estimates is at most 10 million.
#' * The exact [w_test()] takes about 1,600 rows in equal classes with [phi_mww()], or 1,300 with
#'   ties, and about 48 with a `phi` such as [phi_normal()]. With few distinct scores, or one tiny
#'   class, it takes many more. Permutations take 2^26 rows, or 2^31 - 2 in two heavily tied
#'   samples. Groups are compared in pairs if there are at most 50.
#' * Times to an event may have 2^31 - 1 rows and 1,000 horizons.
#' * [multiclass_auc()] compares the pairs of at most 100 classes.
#' * [ranker_histogram()] takes 2^30 rows and a level of 16, and searches up to level 12.
#' * [ranker_tree()] takes 2^31 - 1 rows, and grows about 2,048 leaves at most, to a depth of 24.
#' * [ranker_linear()] takes 100 million rows, a degree of 10, and 5,000 products of columns.
#' * [ranker_boost()] takes 100 million rows, 256 leaves, 100 folds and 100,000 rounds. Where it
#'   chooses the rounds itself, it stops at 5,000.
#' * [ranker_scorecard()] gives a column at most 64 bins, or 1,000 fixed breaks. Other learners take
#'   30 special codes for a column.
#' * [ranker_strata()] makes at most 100 strata, and `predict()` gives at most 100 reasons.
#' * [homogeneity_test()] and [drift_report()] take 100 samples, 50 million rows and 1,000 million
#'   values, with `counts` expanded. `B` is at most 100,000, and `B` times the columns at most 250
#'   million. Past 500 rows, distances are read through 500 landmark rows. In a wide table only some
#'   pairs and triples of columns are searched. Past 128 columns no triples are, and the columns are
#'   not decorrelated. A column's 254 commonest categories are told apart.
#' * [drift_monitor()] keeps at most a million reference rows, and takes 1,000 periods in one call.
#' * [db_tally()] makes at most a million bins.
#' * A text file may have 2 GB if the shell must decode it, or if it has stray quotes.
#'
#' Long work stops within a second of an interrupt. Beyond ten million rows a single pass over them
#' may take longer, and a file that is being written is finished first, and then discarded.
#'
#' @name rocrank-limits
#' @examples
#' score <- qnorm(ppoints(500))
#' try(w_test(score, rep(0:1, 250), phi_normal(), method = "exact"))
NULL
