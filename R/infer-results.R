# The words in a test's result, and its print and tidy methods.

# do.call() passes the data themselves, which may be huge.
format_expression <- function(expression) {
  if (!is.language(expression) && length(expression) > 1) return("the values given")
  lines <- deparse(expression, width.cutoff = 60, nlines = 2)
  paste0(lines[1], if (length(lines) > 1) "...")
}

format_data_name <- function(formula, score_expression, label_expression) {
  words <- if (inherits(formula, "formula")) {
    c(format_expression(formula[[3]]), format_expression(formula[[2]]))
  } else {
    c(format_expression(score_expression), format_expression(label_expression))
  }
  paste(words[nzchar(words)], collapse = " by ")
}

format_test_rows <- function(set) {
  design <- set$design
  if (!is.null(set$lower)) set$tally$direction <- "higher"
  paste(c(
    paste("rows: ", describe_rows(set$tally)),
    if (!is.null(set$lower)) paste("lower scores mean positive for", listed(set$lower)),
    if (!is.null(design$cluster) && is.null(design$whole_blocks)) {
      counted(length(unique(design$cluster)), "cluster")
    },
    if (!is.null(design$block)) format_blocks(design)
  ), collapse = "; ")
}

format_subject <- function(set, measure) {
  counts <- lengths(lapply(set$cells, unique))
  switch(set$kind,
    one = paste("Test of", measure),
    scores = paste("Paired test of", measure, "for", length(set$each), "scores"),
    groups = paste("Test of", measure, "between", length(set$each), "groups"),
    crossed = paste("Tests of", measure, "for", counts[1], "scores in", counts[2], "groups")
  )
}

format_method <- function(set, settings) {
  variance <- if (is.null(set$replicates)) {
    set$measured$variance
  } else {
    paste(format_count(settings$B), "bootstrap replicates")
  }
  interval <- c(logit = "logit", wald = "Wald", bootstrap = "percentile")[[settings$interval]]
  paste0(format_subject(set, set$measured$label), " (",
         paste(c(variance, paste(interval, "interval")), collapse = ", "), ")")
}

most_printed <- 20

print_head <- function(table, title, part, digits) {
  cat(title, ":\n", sep = "")
  print(head(table, most_printed), digits = digits, row.names = FALSE)
  print_more(nrow(table) - most_printed, "row", where = paste0("$", part))
  cat("\n")
}

#' @export
print.rocrank_auc_test <- function(x, digits = getOption("digits"), ...) {
  digits <- check_whole(digits, "digits", 1, 22)
  shown <- structure(unclass(x), class = "htest")
  if (!is.null(x$pairs)) shown[c("estimate", "estimates")] <- NULL
  print(shown, digits = digits, ...)
  if (is.null(x$pairs)) return(invisible(x))
  level <- paste0(", with ", format(100 * x$conf.level), " percent intervals")
  print_head(x$estimates, paste0("estimates", level), "estimates", max(3, digits - 3))
  if (!is.null(x$tests)) print_head(x$tests, "tests of equality", "tests", max(3, digits - 3))
  if (nrow(x$pairs) > 1) {
    columns <- c("first", "second", "difference", "conf.low", "conf.high", "p.value", "p.holm")
    print_head(x$pairs[columns], paste0("differences", level), "pairs", max(3, digits - 3))
  }
  invisible(x)
}

#' A test's result as a data frame
#'
#' These methods work where the package generics, or broom, is installed.
#'
#' @param x A result of [auc_test()].
#' @param component A string: the `"test"` in one row, or the table of `"estimates"` or of
#'   `"pairs"`.
#' @param ... Ignored.
#' @return A data frame. A test's row has those of `estimate`, `std.error`, `statistic`, `p.value`,
#'   `parameter`, `conf.low`, `conf.high`, `method` and `alternative` that apply. Several estimates
#'   are `estimate1`, `estimate2` and so on, and the difference of two is `estimate`. An F test has
#'   `parameter1` and `parameter2` too.
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' result <- auc_test(am ~ mpg + drat + qsec, mtcars)
#' generics::tidy(result)
#' generics::tidy(result, "pairs")
#' @name tidy.rocrank_auc_test
#' @exportS3Method generics::tidy
tidy.rocrank_auc_test <- function(x, component = c("test", "estimates", "pairs"), ...) {
  warn_other_level(x, ...)
  component <- check_choice(component, c("test", "estimates", "pairs"), "component")
  if (component == "test") return(test_row(x))
  x[[component]] %||% abort("A test of one score has no `pairs`. Use \"test\" or \"estimates\".")
}

test_row <- function(x) {
  if (!is.list(x) || !is.numeric(x[["p.value"]])) abort("The result is damaged. Test again.")
  numbered <- function(values, name) {
    names <- if (length(values) == 1) name else sprintf("%s%d", name, seq_along(values))
    setNames(as.list(values), names)
  }
  columns <- c(
    if (length(x$estimate) == 2) list(estimate = x$pairs$difference),
    numbered(x$estimate, "estimate"),
    list(std.error = x$stderr, statistic = x$statistic, p.value = x$p.value),
    if (length(x$parameter) == 2) list(parameter = x$parameter[1]),
    numbered(x$parameter, "parameter"),
    list(conf.low = x$conf.int[1], conf.high = x$conf.int[2], method = x$method,
         alternative = x$alternative)
  )
  list2DF(lapply(Filter(Negate(is.null), columns), unname))
}

#' A test's intervals and estimates
#'
#' `confint()` gives the interval of what was tested: the one estimate, or the difference of each
#' pair. `as.data.frame()` gives each score's or group's own estimate and interval. `summary()`
#' prints those, the test and every figure of the pairs, and has them in `test`, `estimates` and
#' `pairs`.
#'
#' @param object,x A result of [auc_test()].
#' @param parm The names or numbers of the rows to give; by default all.
#' @param level A number: the confidence, which must be the test's `conf.level`.
#' @param row.names,optional As in [as.data.frame()].
#' @param ... Not used.
#' @return `confint()` gives a matrix with the lower and upper limits in two columns.
#'   `as.data.frame()` gives the test's `estimates`.
#' @examples
#' result <- auc_test(am ~ mpg + drat, mtcars)
#' confint(result)
#' as.data.frame(result)
#' @export
confint.rocrank_auc_test <- function(object, parm, level = object$conf.level, ...) {
  check_no_dots(...)
  row <- test_row(object)
  if (!is.numeric(object[["conf.level"]]) || !is.numeric((object$pairs %||% row)[["conf.low"]])) {
    abort("The result is damaged. Test again.")
  }
  if (!isTRUE(all.equal(check_conf_level(level, "level"), object$conf.level))) {
    abort("The test has ", format(100 * object$conf.level), "% intervals. For another `level`, ",
          "test again with `conf.level = ", level, "`.")
  }
  pairs <- object$pairs
  table <- pairs %||% row
  names <- if (is.null(pairs)) names(object$estimate) else paste(pairs$first, "-", pairs$second)
  limits <- cbind(table$conf.low, table$conf.high)
  dimnames(limits) <- list(names, limit_names(tails_of(level, object$alternative %||% "two.sided")))
  if (missing(parm)) limits else limits[check_parm(parm, names), , drop = FALSE]
}

limit_names <- function(tails) {
  paste(format(100 * c(tails[1], 1 - tails[2]), trim = TRUE, digits = 3), "%")
}

#' @rdname confint.rocrank_auc_test
#' @export
as.data.frame.rocrank_auc_test <- function(x, row.names = NULL, optional = FALSE, ...) {
  if (!is.list(x) || !is.data.frame(x[["estimates"]])) abort("The result is damaged. Test again.")
  as.data.frame(x$estimates, row.names = row.names)
}

#' @rdname confint.rocrank_auc_test
#' @export
summary.rocrank_auc_test <- function(object, ...) {
  check_no_dots(...)
  tables <- list(test = test_row(object), estimates = as.data.frame(object), pairs = object$pairs)
  tables$tests <- object$tests
  structure(c(tables, object[c("method", "data.name", "conf.level")]),
            class = "rocrank_auc_test_summary")
}

#' @export
print.rocrank_auc_test_summary <- function(x, digits = 4, ...) {
  digits <- check_whole(digits, "digits", 1, 22)
  cat(x$method, "\ndata:  ", x$data.name, "\n\n", sep = "")
  shown <- grepl("^(statistic|parameter|p.value|alternative)", names(x$test))
  level <- paste0(", with ", format(100 * x$conf.level), " percent intervals")
  print_head(x$test[shown], "test", "test", digits)
  print_head(x$estimates, paste0("estimates", level), "estimates", digits)
  if (!is.null(x$tests)) print_head(x$tests, "tests of equality", "tests", digits)
  if (!is.null(x$pairs)) print_head(x$pairs, paste0("differences", level), "pairs", digits)
  invisible(x)
}
