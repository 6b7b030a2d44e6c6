#' rocrank: measure, learn and test rankings
#'
#' Two groups differ exactly as much as some score can rank one above the other. Start with
#' `vignette("rocrank")`. See [rocrank-arguments] for what all functions share, and
#' [rocrank-limits] for sizes.
#'
#' * **Measure** a ranking: [empirical_auc()], [empirical_roc()], [empirical_pr()], [empirical_w()],
#'   [rank_summary()], [gains_table()], [partial_auc()], [operating_point()], [roc_band()].
#' * **Test** a score: [auc_test()], [w_test()]; plan a study with [auc_power()].
#' * **Learn** a ranking: [ranker_histogram()], [ranker_tree()], [ranker_linear()],
#'   [ranker_boost()]; then [ranker_strata()], [strata_table()], [ranker_cv()].
#' * **Compare two samples**: [homogeneity_test()], [drift_report()].
#' * **Batch jobs and databases**: [rocrank_main()], [db_tally()], [db_histogram()], [as_sql()].
#'
#' @import graphics grDevices stats utils
#' @useDynLib rocrank, .registration = TRUE, .fixes = "C_"
#' @keywords internal
"_PACKAGE"

#' Arguments and conventions that the functions share
#'
#' Every function on scores or predictors takes these through `...`, by their full names. Any other
#' name there is an error.
#'
#' * `data`: a data frame, list or environment, when the first argument is a formula
#'   `label ~ scores`. It may also come second, unnamed. The right side adds terms with `+` and
#'   removes them with `-`. `.` stands for every column but those of the label, the weights, the
#'   counts and any grouping.
#' * `subset`: logical or numeric; the rows to use. Like `weights` and `counts`, it is looked up in
#'   `data` first.
#' * `weights`: numeric sampling weights. Their scale changes no estimate and no interval. A row of
#'   weight 0 is as if absent. Permutation tests refuse weights.
#' * `counts`: whole numbers. A row stands for that many rows.
#' * `positive`: one value of the label, the positive class.
#' * `direction`: `"higher"` (the default) if a higher score means "more likely positive", else
#'   `"lower"`. It is never guessed.
#' * `na.rm`: logical. A missing score, label or weight is an error unless this is `TRUE`. The
#'   result then says how many rows went: in its `dropped` element, or for numbers and data frames
#'   in that attribute. Each column of scores loses only its own missing rows, unless columns are
#'   being compared. A missing *predictor* is a value of its own, and its row stays.
#' * `threads`: a whole number, by default `getOption("rocrank.threads", 2L)`. No result depends on
#'   it.
#'
#' @section The positive class:
#' Without `positive`, it is `TRUE`; the larger of two numbers; or the first of yes/no, true/false,
#' case/control, positive/negative and bad/good, in any letter case. Of any other factor it is the
#' second level present, as in [glm()], with a message. Any other text is an error.
#'
#' @section Scores:
#' Scores are double, integer, logical, ordered factors, dates, times or `integer64`. None is
#' rounded. Infinite scores are ordinary, and `-0` ties with `0`.
#'
#' @section Errors:
#' Errors are conditions of class `rocrank_error`, and warnings of class `rocrank_warning`.
#'
#' @section Options:
#' `rocrank.threads` sets the default threads. `rocrank.progress` (by default, whether the session
#' is interactive) shows a meter for long work. `rocrank.portable = TRUE` turns the AVX2 code off,
#' which changes no result.
#'
#' @name rocrank-arguments
#' @examples
#' empirical_auc(case ~ spontaneous, infert, subset = age < 35, weights = parity)
#' empirical_auc(am ~ wt, mtcars, direction = "lower")
NULL
