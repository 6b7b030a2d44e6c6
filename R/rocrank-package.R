#' rocrank: measure, learn and test rankings
#'
#' Two groups differ exactly as much as some score can rank one above the other. Start with
#' `vignette("rocrank")`. See [rocrank-arguments] for what all functions share, [rocrank-models] for
#' what a model stores, and [rocrank-limits] for sizes.
#'
#' @section Measure a ranking:
#' | You have | You want | Call |
#' |---|---|---|
#' | A score and two classes | The AUC, Gini and KS | [empirical_auc()], [rank_summary()] |
#' | | Its interval; a comparison of scores or groups | [auc_test()] |
#' | | A curve, and its band | [empirical_roc()], [roc_band()], [empirical_pr()] |
#' | | A cut-off; a comparison of sensitivities | [operating_point()], [point_test()] |
#' | | Only the top of the list | [partial_auc()], [gains_table()], [empirical_w()] |
#' | A score and two groups or more | A rank test, exact or in blocks | [w_test()] |
#' | Times to an event | Any of those, for an event by a set time | `horizon`: see [rocrank-times] |
#' | Times, grades or amounts | Harrell's or Uno's C | [concordance_test()] |
#' | Probabilities of many classes | One AUC, and each pair's | [multiclass_auc()] |
#' | Probabilities | Whether they match the observed rates | [empirical_calibration()] |
#' | | Whether they are worth acting on | [net_benefit()] |
#' | Any result with intervals | Differences between its estimates | [compare_estimates()] |
#' | A study to plan | Its size | [auc_power()] |
#'
#' @section Learn a ranking:
#' | You have | You want | Call |
#' |---|---|---|
#' | Predictors and a label | The best ranking | [ranker_boost()] |
#' | | A table of points | [ranker_scorecard()], [scorecard_table()] |
#' | | A few rules in words | [ranker_tree()], [ranker_histogram()] |
#' | | A weighted sum of the predictors | [ranker_linear()] |
#' | | A cross-validated AUC for any learner | [ranker_cv()] |
#' | A model | Scores, probabilities and reasons | [predict()][predict.rocrank_ranker] |
#' | | Grades, and their backtest | [ranker_strata()], [strata_table()] |
#' | | The columns that matter | [ranker_importance()] |
#' | | Probabilities for another population | [ranker_calibrate()] |
#' | | A cut-off for approvals | [strategy_table()] |
#' | A table of points | A model that scores by it | [as_scorecard()] |
#' | Grades at two dates | Who moved where | [strata_migration()] |
#' | A tidymodels workflow | These learners in it | [parsnip_ranker()] |
#'
#' @section Compare samples:
#' | You have | You want | Call |
#' |---|---|---|
#' | Two tables or more | Whether they differ, and where | [homogeneity_test()] |
#' | Old rows, new rows and a model | Whether the change matters | [drift_report()] |
#' | A batch every period | Alarms for unusual periods | [drift_monitor()], [drift_accept()] |
#'
#' @section Batch jobs and databases:
#' | You have | You want | Call |
#' |---|---|---|
#' | Files and a scheduler | Commands with exit statuses | [rocrank_main()] |
#' | Scores in batches | Counts that can be merged | [rank_tally()] |
#' | A table in a database | Curves or a rule, from counts alone | [db_tally()], [db_histogram()] |
#' | | A model's scores there | [db_predict()], [as_sql()] |
#'
#' @import graphics grDevices stats utils
#' @useDynLib rocrank, .registration = TRUE, .fixes = "C_"
#' @keywords internal
"_PACKAGE"

#' Arguments and conventions that the functions share
#'
#' Every function that takes scores or predictors accepts these arguments through `...`, by their
#' full names. Any other name there is an error.
#'
#' * `data`: a data frame, list or environment, when the first argument is a formula
#'   `label ~ scores`. It may also come second, unnamed. The right side adds terms with `+` and
#'   removes them with `-`. `.` stands for every column but those of the label, the weights, the
#'   counts and any grouping.
#' * `subset`: logical or numeric; the rows to use. Like `weights` and `counts`, it is looked up in
#'   `data` first.
#' * `weights`: numeric sampling weights. Their scale changes no estimate and no interval. A row of
#'   weight 0 is as if absent. Permutation tests refuse weights.
#' * `counts`: whole numbers. Each row stands for that many identical rows.
#' * `positive`: one value of the label, the positive class.
#' * `direction`: `"higher"` (the default) if a higher score means "more likely positive", else
#'   `"lower"`. It is never guessed. Several scores may each have their own.
#' * `horizon`, `censoring_by`: for a `Surv` label. See [rocrank-times].
#' * `na.rm`: logical. A missing score, label or weight is an error unless this is `TRUE`. The
#'   result then counts the rows that were left out, in its element `dropped`, or in that attribute
#'   of a number or a data frame. Each score loses only its own missing rows, unless scores are
#'   being compared. A missing *predictor* is a value of its own, and its row stays.
#' * `threads`: a whole number, by default `getOption("rocrank.threads", 2L)`. No result depends on
#'   it.
#'
#' @section Study designs:
#' A **cluster** is a subject with several rows: variances take it as one unit, and it is resampled
#' whole. A **block** is a centre, a matched set or a pair: rows are compared, and labels permuted,
#' only inside it. `by` gives a result for each group, of one column or several. A **stratum** is
#' always a risk group. Each function's page says which of these it takes.
#'
#' @section The positive class:
#' Without `positive`, it is `TRUE`; the larger of two numbers; or the first of yes/no, true/false,
#' case/control, positive/negative and bad/good, in any letter case. Of any other factor it is the
#' second level present, as in [glm()], and a message says so. You must give `positive` for any
#' other text, and for a factor whose first level names an event, such as "default".
#'
#' @section Scores:
#' Scores are double, integer, logical, ordered factors, dates, times or `integer64`. None is
#' rounded. Infinite scores are ordinary, and `-0` ties with `0`.
#'
#' @section Errors:
#' Errors are conditions of class `rocrank_error`, and warnings of class `rocrank_warning`.
#'
#' @section Options:
#' `rocrank.threads` sets the default number of threads. `rocrank.progress` shows a meter for long
#' work, by default in an interactive session. `rocrank.portable = TRUE` turns the processor's
#' vector instructions off, which changes no result. `rocrank.min_count` (by default 5) is the
#' fewest rows that must hold a text value before a model, report or monitor may store or show it.
#'
#' @name rocrank-arguments
#' @examples
#' empirical_auc(case ~ spontaneous, infert, subset = age < 35, weights = parity)
#' empirical_auc(am ~ wt, mtcars, direction = "lower")
NULL
