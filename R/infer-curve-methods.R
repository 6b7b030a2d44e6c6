#' Summaries of curves, and the limits in a table
#'
#' `summary()` of a ROC or precision-recall curve gives its row of [rank_summary()]. `confint()` of
#' a band or a table of measures gives the limits that it holds, at the level that it was made with.
#'
#' @param object For `summary()`, a result of [empirical_roc()] or [empirical_pr()]. For
#'   `confint()`, a table with limits, such as a [roc_band()] or a [gains_table()].
#' @param conf.level A number between 0 and 1.
#' @param parm The names or numbers of the limits' rows to give; by default all.
#' @param level Not taken: give `conf.level` to the function that makes the table.
#' @param ... Must be empty.
#' @return `summary()` gives a data frame with a row a curve. The AUC of a curve with strict ties,
#'   or of an [optimal_roc()], has no interval. `confint()` gives a matrix with the columns
#'   `conf.low` and `conf.high`.
#' @examples
#' curves <- empirical_roc(am ~ mpg + drat, mtcars)
#' summary(curves)
#' confint(roc_band(curves$mpg, fpr = c(0.1, 0.2)))
#' @export
summary.rocrank_roc <- function(object, conf.level = 0.95, ...) {
  check_no_dots(...)
  curves <- curves_of(object, "object")
  tallies <- tallies_in(curves)
  lapply(tallies, warn_fitted)
  table <- summarise_scores(tallies, check_conf_level(conf.level))
  strict <- vapply(curves, is_staircase, NA)
  table$auc[strict] <- vapply(tallies[strict], tally_auc, 0, "strict")
  table$gini[strict] <- NA
  expected <- vapply(tallies, function(tally) any(positive_rows(tally) %% 1 > 0), NA)
  table[strict | expected, c("conf.low", "conf.high")] <- NA_real_
  if (attr(curves, "single")) return(table)
  keyed <- c(curve_keys(curves), unclass(table)[-1])
  table <- list2DF(setNames(keyed, rev(make.unique(rev(names(keyed))))))
  with_heading(note_dropped(table, dropped_from(curves)), tallies)
}

#' @export
summary.rocrank_rocs <- summary.rocrank_roc

#' @export
summary.rocrank_pr <- summary.rocrank_roc

#' @export
summary.rocrank_prs <- summary.rocrank_roc

#' @export
summary.rocrank_tally <- summary.rocrank_roc

#' @export
summary.rocrank_tallies <- summary.rocrank_roc

#' @rdname summary.rocrank_roc
#' @export
confint.rocrank_measures <- function(object, parm, level, ...) {
  check_no_dots(...)
  # A threshold's limits may be dates or text.
  numbers <- names(Filter(is.numeric, unclass(object)))
  measures <- sub("\\.low$", "", grep("\\.low$", numbers, value = TRUE))
  if (!missing(level) || length(measures) == 0) {
    abort("A table has only the limits that it was made with. Give `conf.level` to the function ",
          "that makes it.")
  }
  side <- function(end) unlist(unclass(object)[paste0(measures, end)], use.names = FALSE)
  limits <- cbind(conf.low = side(".low"), conf.high = side(".high"))
  rownames(limits) <- if (identical(measures, "conf")) {
    rownames(object)
  } else {
    paste0(rep(measures, each = nrow(object)), if (nrow(object) > 1) paste0(".", rownames(object)))
  }
  if (missing(parm)) limits else limits[check_parm(parm, rownames(limits)), , drop = FALSE]
}

#' @export
confint.rocrank_band <- confint.rocrank_measures

# A band has a thousand rows by default, and an even spread of them gives its shape.
#' @export
print.rocrank_band <- function(x, ...) {
  shown <- if (nrow(x) > 50) round(seq(1, nrow(x), length.out = 21)) else seq_len(nrow(x))
  print(as.data.frame(x)[shown, , drop = FALSE], ...)
  print_more(nrow(x) - length(shown), "row", where = "as.data.frame()")
  invisible(x)
}

#' @export
confint.rocrank_pr <- function(object, parm, level, ...) {
  abort("A precision-recall curve has no interval of its own. summary() gives that of its AUC, ",
        "and operating_point() those of the precision and the recall at a threshold.")
}

#' @export
confint.rocrank_prs <- confint.rocrank_pr
