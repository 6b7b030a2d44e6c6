#' The interval for a curve's AUC
#'
#' The interval of [auc_test()], for each curve or tally on its own. A tie counts one half.
#'
#' @param object A curve from [empirical_roc()], a tally, or the list that several columns give.
#' @param parm For a list, the names or numbers of those to use; by default all.
#' @param level A number between 0 and 1: the confidence.
#' @param interval A string, `"logit"`, `"wald"` or `"bootstrap"`: see [auc_test()].
#' @param B A whole number: the bootstrap's replicates.
#' @param threads `NULL`, or a whole number: see [rocrank-arguments].
#' @param ... Not used.
#' @return A matrix with a row a curve, and its lower and upper limit in two columns.
#' @examples
#' curves <- empirical_roc(am ~ mpg + drat, mtcars)
#' confint(curves)
#' confint(empirical_roc(case ~ spontaneous, infert), level = 0.9, interval = "wald")
#' @export
confint.rocrank_roc <- function(object, parm, level = 0.95,
                                interval = c("logit", "wald", "bootstrap"), B = 2000,
                                threads = NULL, ...) {
  if ("conf.level" %in% ...names()) abort("confint() calls the confidence `level`. Use that name.")
  check_no_dots(...)
  settings <- test_settings(interval, "two.sided", check_conf_level(level, "level"), B)
  tallies <- interval_tallies(object)
  if (!missing(parm)) tallies <- tallies[check_parm(parm, names(tallies))]
  limits <- vapply(seq_along(tallies), function(j) {
    set <- estimates_of_tallies(object, tallies[j], NULL, auc_measure(), check_threads(threads))
    set <- with_bootstrap(set, settings)
    method_limits(prepare_estimates(set, settings), settings, settings$tails)[1, ]
  }, numeric(2))
  structure(t(limits), dimnames = list(names(tallies), limit_names(settings$tails)))
}

#' @rdname confint.rocrank_roc
#' @export
confint.rocrank_rocs <- confint.rocrank_roc

#' @rdname confint.rocrank_roc
#' @export
confint.rocrank_tally <- confint.rocrank_roc

#' @rdname confint.rocrank_roc
#' @export
confint.rocrank_tallies <- confint.rocrank_roc

interval_tallies <- function(object) {
  objects <- if (is_tally_list(object)) unclass(object) else list(AUC = object)
  tallies <- lapply(objects, tally_of, "object")
  if (any(vapply(objects, function(x) identical(x[["ties"]], "strict"), NA))) {
    abort("The interval is for the AUC that counts a tie as one half. Make the curve with ",
          "`ties = \"half\"`.")
  }
  tallies
}

check_parm <- function(parm, names) {
  known <- if (is.character(parm)) names else if (is.numeric(parm)) seq_along(names)
  at <- if (!is.null(known)) match(parm, known)
  if (length(at) == 0 || anyNA(at)) {
    abort("`parm` must pick from ", listed(quoted(names)), ", by name or number, not ",
          describe(parm), ". The confidence is `level`.")
  }
  at
}
