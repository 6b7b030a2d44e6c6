#' Times to an event as the label
#'
#' Every function that takes a label also takes a right-censored `Surv(time, status)`, with a
#' `horizon`. A case is a row with an event by that time, and a control is one followed past it:
#' the cumulative cases and dynamic controls of Heagerty and Zheng (2005). For all times at once,
#' see [empirical_concordance()].
#'
#' * `horizon`: a number, in the unit of the times. It must not come before the first event, nor
#'   after the last follow-up.
#' * `positive`: where the status is a factor of causes, whose first level means censored, the cause
#'   that makes a case. Rows with an event of another cause are controls.
#' * `censoring_by`: a vector, or several columns, looked up in `data` first. The censoring is
#'   estimated in each of its groups, and always in each group of `by`.
#'
#' @section Censoring:
#' A row censored by the horizon has no known class, and its weight passes to the rows that were
#' followed for longer. With G the Kaplan-Meier curve of censoring, a row with an event at T weighs
#' 1 / G(T-), and one followed past the horizon t weighs 1 / G(t). An event comes before a censoring
#' of the same time. Rows censored exactly at the horizon are controls if they outnumber those
#' followed past it, as at a study's planned end.
#'
#' Times that differ only by rounding, such as exit age less entry age, are tied, as in survival.
#' For that they keep only the decimals that give their mean 9 digits.
#'
#' This assumes that, within each group of `censoring_by`, censoring is independent of the score and
#' of the event. Variances allow for the estimated G (Blanche and others 2013). The bootstrap, and a
#' tally from [rank_tally()], which keeps no rows, take the weights as known, which overstates the
#' variance a little. A warning says if one row stands for 4 or more, and for 5% of its class.
#'
#' As in DeLong's variance, each class's part has the factor n / (n - 1) of its own rows.
#' `riskRegression::Score()` takes that of all the rows, and so gives slightly smaller standard
#' errors for the same AUC.
#'
#' Permutation tests cannot take these weights. Delayed entry, and left or interval censoring, are
#' refused. With `na.rm = TRUE`, a row that lacks any score is left out before G is estimated.
#'
#' @section The AUC over time:
#' With several horizons, [empirical_auc()], [rank_summary()] and the curves give a result for each.
#' [auc_test()] gives a list of class `rocrank_auc_over_time`, with `print()`, `summary()`,
#' `as.data.frame()`, `confint()`, `tidy()` and [`plot()`][plot.rocrank_auc_over_time]:
#' * `estimates`: the `horizon`, the columns that one horizon gives, and `band.low` and `band.high`.
#'   The band holds the truth at all the given horizons together. Its width comes from Efron's
#'   (1997) bound, which uses the correlation of neighbouring horizons and no random numbers.
#' * `pairs`: for several scores or groups, their differences at each `horizon`.
#' * `p.value`: the p-value at each horizon, not adjusted for the number of horizons.
#'
#' @references Heagerty, P. J. and Zheng, Y. (2005). Survival model predictive accuracy and ROC
#'   curves. *Biometrics* 61, 92-105.
#'
#'   Blanche, P., Dartigues, J.-F. and Jacqmin-Gadda, H. (2013). Estimating and comparing
#'   time-dependent areas under receiver operating characteristic curves for censored event times
#'   with competing risks. *Statistics in Medicine* 32, 5381-5397.
#'
#'   Efron, B. (1997). The length heuristic for simultaneous hypothesis tests. *Biometrika* 84,
#'   143-157.
#' @name rocrank-times
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' library(survival)
#' trial <- pbc[1:312, ]
#' auc_test(Surv(time, status == 2) ~ bili + protime, trial, horizon = 1826)
#' auc_test(Surv(time, status == 2) ~ bili, trial, horizon = 365 * 1:6)
#'
#' # Transplant as a competing event
#' trial$cause <- factor(trial$status, 0:2, c("censored", "transplant", "death"))
#' empirical_roc(Surv(time, cause) ~ bili, trial, horizon = 1826, positive = "death")
NULL
