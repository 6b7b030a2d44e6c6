#' The estimates behind a result
#'
#' Every result that has an interval keeps its estimates, and has these methods. That includes a
#' table such as [rank_summary()]'s, also after its rows have been sorted or filtered, and a curve,
#' whose estimate is its AUC.
#'
#' * `coef()` gives the estimates, and `vcov()` their covariances. A covariance is `NA` where two
#'   estimates share rows that the result has not kept, as two curves do.
#' * `confint()` gives their limits at any `level`. For a test that compares scores or groups, it
#'   gives those of each difference. For a table or a band, it gives every pair of limits in it.
#' * `as.data.frame()` gives each estimate with its interval, and `summary()` of a table adds the
#'   standard errors. `summary()` of a test prints all its tables.
#' * `tidy()` works where the package generics, or broom, is installed.
#'
#' @param object,x A result with intervals.
#' @param parm The names or numbers of the rows to give; by default all.
#' @param level,conf.level `NULL` for the result's own level, or a number between 0 and 1.
#' @param component `NULL`, or a string: the `"test"` in one row, which is the default for a test,
#'   or one of the result's tables, such as `"estimates"` or `"pairs"`.
#' @param interval A string, `"logit"`, `"wald"` or `"bootstrap"`: see [auc_test()].
#' @param B A whole number: the bootstrap's replicates.
#' @param threads `NULL`, or a whole number: see [rocrank-arguments].
#' @param row.names,optional As in [as.data.frame()].
#' @param ... Not used.
#' @return `confint()` gives a matrix with the lower and upper limits in two columns. A test's row
#'   in `tidy()` has those of `estimate`, `std.error`, `statistic`, `p.value`, `parameter`,
#'   `conf.low`, `conf.high`, `method` and `alternative` that apply. Several estimates are
#'   `estimate1`, `estimate2` and so on, and the difference of two is `estimate`. An F test has
#'   `parameter1` and `parameter2` too.
#' @seealso [compare_estimates()] for the differences between estimates.
#' @examples
#' result <- auc_test(am ~ mpg + drat, mtcars)
#' coef(result)
#' vcov(result)
#' confint(result, level = 0.9)
#' as.data.frame(result)
#' confint(empirical_roc(am ~ mpg + drat, mtcars), interval = "wald")
#' @name rocrank-estimates
#' @aliases confint.rocrank_roc tidy.rocrank_auc_test
NULL

# Gives any result the methods of this file. One that with_limits() cannot take to another level has
# `x$finish(x, conf.level)`, which makes it anew. In a table, `x$place` has the row of each
# estimate, if they are not in step.
with_estimates <- function(result, x, conf.level = 0.95) {
  x$conf.level <- conf.level
  if (inherits(result, "data.frame")) x$table <- c(result)
  attr(result, "estimates") <- `oldClass<-`(x, "rocrank_kept")
  if (inherits(result, "rocrank_estimates")) return(result)
  classes <- oldClass(result)
  general <- classes %in% c("htest", "data.frame")
  `oldClass<-`(result, c(classes[!general], "rocrank_estimates", classes[general]))
}

# Two results are equal if they show the same, in whatever order their rows came.
#' @method all.equal rocrank_kept
#' @export
all.equal.rocrank_kept <- function(target, current, ...) TRUE

#' @exportS3Method waldo::compare_proxy
compare_proxy.rocrank_kept <- function(x, path) list(object = NULL, path = path)

# A table with a row for each of the estimates, with their limits filled in.
with_limits <- function(table, x, conf.level) {
  limits <- estimate_limits(x, conf.level)
  table$conf.low <- limits[, 1]
  table$conf.high <- limits[, 2]
  x[c("finish", "place")] <- NULL
  with_estimates(table, x, conf.level)
}

# The result of a measure that has no form of its own.
estimates_table <- function(x, conf.level = 0.95) {
  columns <- list(estimate = x$estimate, std.error = sqrt(x$variance))
  columns$conf.high <- columns$conf.low <- NA * x$estimate
  with_limits(with_heading(keyed_table(key_columns(x), c(columns, x$columns)), NULL), x, conf.level)
}

# The keys as a table shows them: without the name of a lone score, and with the user's own columns.
key_columns <- function(x) {
  keys <- x$keys[!names(x$keys) %in% c(if (isTRUE(x$single)) "score", if (!is.null(x$by)) "group")]
  c(keys, x$by)
}

estimate_labels <- function(x) {
  varying <- Filter(function(key) length(unique(key)) > 1, x$keys)
  if (length(varying) == 0) return(rep(x$measure %||% "estimate", length(x$estimate)))
  do.call(paste, c(unname(lapply(varying, score_text)), sep = ", "))
}

kept_estimates <- function(result, name) {
  x <- unclass(attr(result, "estimates"))
  if (!is.list(x)) {
    abort("`", name, "` holds no intervals. Give `conf.level` to the function that makes it, and ",
          "keep all the result's columns.")
  }
  # Estimates that would take much memory are made only when they are asked for.
  if (is.function(x[["make"]])) c(x$make(x), x[c("table", "conf.level")]) else x
}

estimates_of <- function(result, name = "object") {
  if (inherits(result, "rocrank_cvs")) {
    x <- measure_estimates(list(curves = curves_of(result, name)), auc_measure)
    return(c(x, measure = "AUC", conf.level = attr(result[[1]]$conf.int, "conf.level")))
  }
  if (is.null(attr(result, "estimates")) && is_tallied(result)) return(curve_aucs(result, name))
  x <- kept_estimates(result, name)
  if (is.null(x$estimate)) abort("`", name, "` has limits, but no estimates with a variance.")
  if (!is.data.frame(result)) return(x)
  place <- match(x$place %||% seq_along(x$estimate), kept_rows(result, x))
  some_estimates(x, order(place, na.last = NA))
}

# Where the rows of a table lay when it was made.
kept_rows <- function(table, x) {
  if (identical(c(table), x$table)) return(seq_len(nrow(table)))
  columns <- intersect(names(table), names(x$table))
  rows <- if (length(columns) > 0) {
    match(row_hashes(c(table)[columns]), row_hashes(x$table[columns]))
  }
  if (length(rows) == 0 || anyNA(rows)) {
    abort("The table's values have changed since it was made, so its estimates are unknown. Use ",
          "the result as it came, or some of its rows.")
  }
  rows
}

# The result with its intervals at another level.
at_level <- function(result, level, name) {
  if (is.null(level)) return(result)
  x <- kept_estimates(result, "object")
  if (check_conf_level(level, name) == x$conf.level) return(result)
  if (is.null(x$finish) && is.data.frame(result)) {
    return(with_limits(result, estimates_of(result), level))
  }
  remade <- (x$finish %||% estimates_table)(x, level)
  if (is.data.frame(result)) remade[kept_rows(result, x), ] else remade
}

#' @rdname rocrank-estimates
#' @export
coef.rocrank_estimates <- function(object, ...) {
  check_no_dots(...)
  x <- estimates_of(object)
  setNames(x$estimate, estimate_labels(x))
}

#' @rdname rocrank-estimates
#' @export
vcov.rocrank_estimates <- function(object, ...) {
  x <- estimates_of(object)
  if (length(x$estimate) > 5000) abort("vcov() takes at most 5,000 estimates. Take fewer rows.")
  `dimnames<-`(covariance_of(x), rep(list(estimate_labels(x)), 2))
}

#' @rdname rocrank-estimates
#' @export
confint.rocrank_estimates <- function(object, parm, level = NULL, ...) {
  check_no_level(...)
  if (inherits(object, "rocrank_measures")) {
    return(table_limits(at_level(object, level, "level"), parm))
  }
  x <- estimates_of(object)
  level <- check_conf_level(level %||% x$conf.level, "level")
  tails <- tails_of(level, x$alternative %||% "two.sided")
  if (!inherits(object, "htest") || !is.numeric(object[["pairs"]][["difference"]])) {
    return(limits_matrix(estimate_limits(x, tails = tails), estimate_labels(x), tails, parm))
  }
  pairs <- at_level(object, level, "level")$pairs
  names <- paste(pairs$first, "-", pairs$second)
  if (!is.null(pairs[["rate"]])) names <- paste0(names, ": ", pairs$rate)
  limits_matrix(cbind(pairs$conf.low, pairs$conf.high), names, tails, parm)
}

check_no_level <- function(...) {
  if ("conf.level" %in% ...names()) abort("confint() calls the confidence `level`. Use that name.")
  check_no_dots(...)
}

limits_matrix <- function(limits, names, tails, parm) {
  dimnames(limits) <- list(names, limit_names(tails))
  if (missing(parm)) limits else limits[check_parm(parm, names), , drop = FALSE]
}

limit_names <- function(tails) {
  paste(format(100 * c(tails[1], 1 - tails[2]), trim = TRUE, digits = 3), "%")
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

# Every pair of numeric limits in a table. A threshold's may be dates or text.
table_limits <- function(table, parm) {
  measures <- sub("\\.low$", "", grep("\\.low$", names(Filter(is.numeric, c(table))), value = TRUE))
  if (length(measures) == 0) kept_estimates(NULL, "object")
  side <- function(end) unlist(c(table)[paste0(measures, end)], use.names = FALSE)
  limits <- cbind(conf.low = side(".low"), conf.high = side(".high"))
  rownames(limits) <- if (identical(measures, "conf")) {
    rownames(table)
  } else {
    paste0(rep(measures, each = nrow(table)), if (nrow(table) > 1) paste0(".", rownames(table)))
  }
  if (missing(parm)) limits else limits[check_parm(parm, rownames(limits)), , drop = FALSE]
}

#' @rdname rocrank-estimates
#' @export
as.data.frame.rocrank_estimates <- function(x, row.names = NULL, optional = FALSE, ...) {
  table <- if (is.data.frame(x)) x else if (is.list(x)) x[["estimates"]]
  if (!is.data.frame(table)) table <- summary.rocrank_estimates(x)
  attributes(table)[c("estimates", "heading", "class")] <- list(NULL, NULL, "data.frame")
  as.data.frame(table, row.names = row.names)
}

#' @rdname rocrank-estimates
#' @export
summary.rocrank_estimates <- function(object, ...) {
  if (is.data.frame(object) && is.null(attr(object, "estimates")$estimate)) return(NextMethod())
  check_no_dots(...)
  x <- estimates_of(object)
  if (!inherits(object, "htest")) return(estimates_table(x, x$conf.level))
  tables <- c(list(test = test_row(object)), unclass(object)[tables_in(object)])
  structure(c(tables, object[c("method", "data.name", "conf.level")]),
            class = "rocrank_auc_test_summary")
}

#' @rdname rocrank-estimates
#' @exportS3Method generics::tidy
tidy.rocrank_estimates <- function(x, component = NULL, conf.level = NULL, ...) {
  if (asks_for_terms(...)) return(term_table(x))
  if (!is.null(attr(x, "estimates"))) x <- at_level(x, conf.level, "conf.level")
  own <- tables_in(x)
  choices <- union(c(if (inherits(x, "htest")) "test", "estimates"), own)
  switch(component <- check_choice(component %||% choices, choices, "component"),
         test = test_row(x), estimates = as.data.frame(x), x[[component]])
}

test_row <- function(x) {
  if (!is.list(x) || !is.numeric(x[["p.value"]])) abort("The result is damaged. Test again.")
  numbered <- function(values, name) {
    names <- if (length(values) == 1) name else sprintf("%s%d", name, seq_along(values))
    setNames(as.list(values), names)
  }
  columns <- c(
    if (length(x$estimate) == 2 && !is.null(x$stderr)) list(estimate = x$pairs$difference),
    numbered(x$estimate, "estimate"),
    list(std.error = x$stderr, statistic = x$statistic, p.value = x$p.value),
    if (length(x$parameter) == 2) list(parameter = x$parameter[1]),
    numbered(x$parameter, "parameter"),
    list(conf.low = x$conf.int[1], conf.high = x$conf.int[2], method = x$method,
         alternative = x$alternative)
  )
  list2DF(lapply(Filter(Negate(is.null), columns), unname))
}

table_titles <- c(estimates = "estimates", tests = "tests", pairs = "pairs",
                  classes = "each class against the rest")

tables_in <- function(x) intersect(names(table_titles), names(Filter(is.data.frame, unclass(x))))

most_printed <- 20

print_head <- function(table, title, part, digits) {
  cat(title, ":\n", sep = "")
  print(head(table, most_printed), digits = digits, row.names = FALSE)
  print_more(nrow(table) - most_printed, "row", where = paste0("$", part))
  cat("\n")
}

# Those of a result's tables that are named in `parts`, without the `hidden` columns.
print_tables <- function(x, parts, digits, hidden = NULL) {
  digits <- check_whole(digits, "digits", 1, 22)
  for (part in intersect(parts, tables_in(x))) {
    table <- x[[part]]
    title <- if (is.null(table[["difference"]])) table_titles[[part]] else "differences"
    level <- paste0(", with ", format(100 * x$conf.level), " percent intervals")[part != "tests"]
    shown <- setdiff(names(table), c(hidden, if (part == "pairs") "std.error"[length(hidden) > 0]))
    print_head(table[shown], paste0(title, level), part, digits)
  }
}

#' @export
print.rocrank_auc_test <- function(x, digits = getOption("digits"), ...) {
  digits <- check_whole(digits, "digits", 1, 22)
  table <- as.data.frame(x)
  shown <- structure(unclass(x), class = "htest")
  if (length(x$estimate) > 1) shown[c("estimate", "estimates")] <- NULL
  print(shown, digits = digits, ...)
  if (nrow(table) > 1 || !is.null(x[["average"]])) {
    pairs <- if (length(x$estimate) > 2) "pairs"
    print_tables(x, c("estimates", "tests", pairs), max(3, digits - 3),
                 c("statistic", "df", "comparable", "somers_d.low", "somers_d.high"))
  } else if (!is.null(table[["somers_d"]])) {
    d <- format(unlist(table[paste0("somers_d", c("", ".low", ".high"))]),
                digits = max(3, digits - 3), trim = TRUE)
    cat("Somers' D: ", d[1], " (", d[2], " to ", d[3], ")\n\n", sep = "")
  }
  invisible(x)
}

#' @export
print.rocrank_auc_test_summary <- function(x, digits = 4, ...) {
  digits <- check_whole(digits, "digits", 1, 22)
  writeLines(c(strwrap(x$method), paste0("data:  ", x$data.name), ""))
  print_head(x$test[grepl("^(statistic|parameter|p.value|alternative)", names(x$test))], "test",
             "test", digits)
  parts <- names(table_titles)
  print_tables(x, parts[!duplicated(unclass(x)[parts])], digits)
  invisible(x)
}

# mice::pool() calls tidy(effects = "fixed") for the terms to pool, and glance() for their degrees
# of freedom.
asks_for_terms <- function(..., effects = NULL) identical(effects, "fixed")

# A row for each difference, if the result has those, and else for each estimate.
term_table <- function(x) {
  pairs <- if (is.data.frame(x)) x else x[["pairs"]]
  if (is.null(pairs[["difference"]])) {
    return(new_table(list(term = names(coef(x)), estimate = unname(coef(x)),
                          std.error = sqrt(diag(vcov(x), names = FALSE)))))
  }
  keys <- c(pairs)[intersect(c("measure", "rate", "threshold", "horizon"), names(pairs))]
  term <- do.call(paste, c(unname(keys), list(paste(pairs$first, "-", pairs$second)), sep = ", "))
  new_table(list(term = term, estimate = pairs$difference, std.error = pairs$std.error))
}

#' @exportS3Method generics::glance
glance.rocrank_estimates <- function(x, ...) {
  if (inherits(x, "rocrank_w_test")) {
    x <- with_estimates(list(), trial_estimates(replace(x$source$input, "x", list(x$scores))))
  }
  kept <- attr(x, "estimates")
  x <- if (!is.null(kept)) kept[["compared"]] %||% estimates_of(x, "x")
  new_table(list(nobs = max(x$rows %||% NA), df.residual = min(x$design_df, 1e6, na.rm = TRUE)))
}

#' @exportS3Method generics::glance
glance.rocrank_measures <- glance.rocrank_estimates

#' @exportS3Method generics::glance
glance.rocrank_w_test <- glance.rocrank_estimates
