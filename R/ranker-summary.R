#' Summarise strata
#'
#' Shows a model's strata, with their rules, rates and intervals, and its most important columns.
#'
#' @param object A model from [ranker_strata()].
#' @param ... Must be empty.
#' @return A list with a `print()` method: the `model`, its `strata` as from [strata_table()], and
#'   the `importance` of its columns as from [ranker_importance()].
#' @examples
#' summary(ranker_strata(case ~ spontaneous, infert))
#' @export
summary.rocrank_ranker <- function(object, ...) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  structure(list(model = fit, strata = strata_table(fit), importance = ranker_importance(fit)),
            class = "rocrank_model_summary")
}

#' @export
print.rocrank_model_summary <- function(x, ...) {
  fit <- check_model(x$model, "x")
  print_model_header(fit, paste0("Model from ranker_", fit$learner, "()"))
  cat("\nStrata, counted on", format_rows_used(fit$strata$held_out), "rows:\n")
  print(x$strata)
  used <- x$importance[x$importance$importance > 0, ]
  if (nrow(used) > 0) {
    cat("\nShare of the importance:\n")
    print(round(head(setNames(used$importance, used$column), 10), 3))
  }
  invisible(x)
}

#' Strata as plain tables
#'
#' A model stands for its [strata_table()]. `as.data.frame()` gives that table as a plain data
#' frame, `confint()` the interval of each stratum's rate, and `summary()` of the table its totals.
#'
#' @param x,object A model, or a result of [strata_table()].
#' @param row.names,optional Not used.
#' @param parm The numbers of the strata to give; by default all.
#' @param level A number between 0 and 1: the confidence. A table has only the level it was made at.
#' @param ... For a model, arguments of [strata_table()].
#' @return A data frame; or from `confint()`, a matrix with a row a stratum and a column a limit.
#' @examples
#' strata <- ranker_strata(case ~ spontaneous, infert)
#' confint(strata, level = 0.9)
#' summary(strata_table(strata, infert[1:100, ]))
#' @name rocrank-strata-methods
NULL

#' @rdname rocrank-strata-methods
#' @export
as.data.frame.rocrank_ranker <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(ignoring("stringsAsFactors", strata_table)(x, ...))
}

#' @export
as.data.frame.rocrank_strata_table <- function(x, row.names = NULL, optional = FALSE, ...) x[]

#' @rdname rocrank-strata-methods
#' @export
confint.rocrank_ranker <- function(object, parm, level = 0.95, ...) {
  confint(strata_table(object, conf.level = check_conf_level(level, "level"), ...), parm)
}

#' @export
confint.rocrank_strata_table <- function(object, parm, level = attr(object, "conf.level"), ...) {
  check_no_dots(...)
  if (!identical(level, attr(check_strata_table(object, "object"), "conf.level"))) {
    abort("The table has intervals at another `level`. Set `conf.level` in strata_table().")
  }
  limits <- matrix(c(object$conf.low, object$conf.high), ncol = 2,
                   dimnames = list(as.character(object$stratum), limit_names(tails_of(level))))
  if (missing(parm)) return(limits)
  limits[check_parm(if (is.numeric(parm)) paste(parm) else parm, rownames(limits)), , drop = FALSE]
}

#' @rdname rocrank-strata-methods
#' @export
summary.rocrank_strata_table <- function(object, ...) {
  check_no_dots(...)
  table <- check_strata_table(object, "object")
  list2DF(c(list(strata = nrow(table), n = sum(table$n), positives = sum(table$positives)),
            attributes(table)[intersect(c("auc", "old_auc", "stability_index"),
                                        names(attributes(table)))]))
}

#' @export
summary.rocrank_strata_tables <- function(object, ...) {
  tables <- group_tables(object, "object")
  keys <- object[!duplicated(rep(names(tables), each = nrow(tables[[1]]))),
                 seq_len(ncol(object) - ncol(tables[[1]])), drop = FALSE]
  data.frame(keys, do.call(rbind, lapply(tables, summary, ...)), row.names = NULL,
             check.names = FALSE)
}

#' @export
as.data.frame.rocrank_strata_tables <- as.data.frame.rocrank_strata_table

#' @export
confint.rocrank_strata_tables <- function(object, parm, ...) {
  tables <- group_tables(object, "object")
  limits <- if (missing(parm)) lapply(tables, confint, ...) else lapply(tables, confint, parm, ...)
  names <- paste0(rep(names(tables), vapply(limits, nrow, 0)), ": ", rownames(limits[[1]]))
  `rownames<-`(do.call(rbind, limits), names)
}
