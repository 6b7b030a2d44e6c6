# A rank test's result in words, and as a table.

format_w_method <- function(distribution, settings, input) {
  count <- length(input$groups)
  blocked <- !is.null(input$extra$block)
  mww <- if (count == 2) "Wilcoxon rank-sum" else if (input$ordered) "Rank" else "Kruskal-Wallis"
  name <- switch(settings$phi$name, mww = mww, normal = "van der Waerden", savage = "Savage",
                 median = "Median", paste(settings$phi$label, "rank"))
  paste0(name, " test",
         if (count > 2) paste(if (input$ordered) " of a trend over" else " of", count, "groups"),
         if (blocked) " in blocks", if (blocked && name == "Wilcoxon rank-sum") ", by van Elteren",
         " (", distribution, if (any(distribution == "permutation")) {
           ifelse(distribution == "permutation", paste(", B =", format_count(settings$B)), "")
         }, ")")
}

describe_groups <- function(input, rows) {
  words <- if (rows$groups == 2) {
    describe_rows(list(positives = rows$totals[1], negatives = rows$totals[2],
                       dropped = input$dropped, classes = input$classes,
                       direction = input$direction))
  } else {
    paste0(format_count(sum(rows$totals)), " in ", rows$groups, " groups",
           if (rows$lower) "; lower scores rank higher",
           if (input$dropped > 0) paste(";", counted(input$dropped, "row"), "dropped"))
  }
  if (is.null(rows$block)) return(words)
  idle <- sum(rowSums(rows$sizes > 0) == 1)
  paste0(words, "; ", counted(rows$blocks, "block"),
         if (idle > 0) paste0(", ", format_count(idle), " with one group only"))
}

#' A rank test's result
#'
#' `print()` shows the test, with the AUC and the shift of two groups, or the tables of more.
#' `plot()` draws the shifts with their intervals. `tidy()` needs the package generics, or broom.
#'
#' @param x,object A result of [w_test()].
#' @param component A string: the `"test"` in one row, or for three groups or more the table of
#'   `"estimates"` or of `"pairs"`.
#' @param parm The names or numbers of the rows to give; by default all.
#' @param level A number: the confidence, which must be the test's `conf.level`.
#' @param digits A whole number: the significant digits.
#' @param row.names,optional As in [as.data.frame()].
#' @param ... For `plot()`, graphical parameters. Otherwise not used.
#' @return `as.data.frame()` and `tidy()` give a row a test, with the `auc`, `shift`, `shift.low`
#'   and `shift.high` of two groups. `summary()` gives a row a pair of groups. `confint()` gives a
#'   matrix with the limits of each pair's shift.
#' @examples
#' result <- w_test(group ~ weight, PlantGrowth)
#' summary(result)
#' confint(result)
#' plot(result)
#' @export
summary.rocrank_w_test <- function(object, ...) {
  check_no_dots(...)
  test_row(object)
  if (!is.null(object$estimates)) return(object$pairs %||% object$estimates)
  shift <- object$shift %||% rep(NA_real_, 3)
  data.frame(auc = object$auc, shift = shift[[1]], conf.low = shift[[2]], conf.high = shift[[3]],
             statistic = object$statistic[[1]], p.value = object$p.value,
             distribution = object$distribution)
}

# One table from those of several tests, which may have different columns.
each_score_table <- function(tests, make) {
  tables <- Map(function(name, test) cbind(score = name, make(test)), names(tests), unclass(tests))
  columns <- unique(unlist(lapply(tables, names)))
  do.call(rbind, lapply(unname(tables), function(table) {
    table[setdiff(columns, names(table))] <- NA
    table[columns]
  }))
}

#' @export
summary.rocrank_w_tests <- function(object, ...) {
  each_score_table(object, function(test) summary(test, ...))
}

#' @rdname summary.rocrank_w_test
#' @export
print.rocrank_w_test <- function(x, digits = getOption("digits"), ...) {
  digits <- check_whole(digits, "digits", 1, 22)
  shown <- unclass(x)[intersect(c("statistic", "parameter", "p.value", "method", "data.name"),
                                names(x))]
  phrases <- if (is.null(x$estimates)) {
    paste("the positives rank", c("higher or lower", "lower", "higher"), "than the negatives")
  } else {
    paste("the ranks", c("rise or fall", "fall", "rise"), "with the group")
  }
  if (!is.null(x$alternative)) {
    shown$alternative <- phrases[match(x$alternative, c("two.sided", "less", "greater"))]
  }
  print(structure(shown, class = "htest"), digits = digits, ...)
  digits <- max(3, digits - 3)
  if (is.null(x$estimates)) print_two_groups(x, digits) else print_groups(x, digits)
  invisible(x)
}

print_two_groups <- function(x, digits) {
  number <- function(value) format(unname(value), digits = digits)
  writeLines(c(
    paste("AUC:", number(x$auc)),
    if (!is.null(x$shift)) {
      paste0("shift (Hodges-Lehmann): ", number(x$shift[1]), ", ", format(100 * x$conf.level),
             " percent interval ", number(x$shift[2]), " to ", number(x$shift[3]))
    },
    paste0("mean rank score W of the positives: ", number(x$estimate), ", against ",
           number(x$null.value), " by chance"), ""
  ))
}

print_groups <- function(x, digits) {
  print_head(x$estimates, "groups, with their mean rank score", "estimates", digits)
  if (is.null(x$pairs)) return(cat("Pairs are tested for up to", most_paired_groups, "groups.\n"))
  shown <- setdiff(names(Filter(Negate(is_all_missing), x$pairs)), c("statistic", "distribution"))
  print_head(x$pairs[shown], "pairs, the first against the second", "pairs", digits)
}

#' @export
print.rocrank_w_tests <- function(x, ...) {
  for (test in unclass(x)) print(test, ...)
  invisible(x)
}

#' @rdname summary.rocrank_w_test
#' @exportS3Method generics::tidy
tidy.rocrank_w_test <- function(x, component = c("test", "estimates", "pairs"), ...) {
  warn_other_level(x, ...)
  component <- check_choice(component, c("test", "estimates", "pairs"), "component")
  if (component != "test") {
    return(x[[component]] %||% abort("This test has no `", component, "`. Use \"test\"."))
  }
  if (!is.null(x$estimates)) return(test_row(x))
  shift <- if (!is.null(x$shift)) setNames(x$shift, c("shift", "shift.low", "shift.high"))
  list2DF(c(test_row(x), list(auc = x$auc), as.list(shift)))
}

#' @exportS3Method generics::tidy
tidy.rocrank_w_tests <- function(x, ...) {
  each_score_table(x, function(test) tidy.rocrank_w_test(test, ...))
}

#' @rdname summary.rocrank_w_test
#' @export
as.data.frame.rocrank_w_test <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(tidy.rocrank_w_test(x), row.names = row.names)
}

#' @export
as.data.frame.rocrank_w_tests <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(tidy.rocrank_w_tests(x), row.names = row.names)
}

# The shifts of a test, or of a list of them, each with a `name`.
shift_table <- function(x) {
  table <- summary(x)
  if (all(is.na(table$shift))) {
    abort("The test has no shift, which needs numeric scores and a `conf.level`. For an interval ",
          "of W, use auc_test() with the same `phi`.")
  }
  pair <- if (!is.null(table$first)) paste(table$first, "-", table$second)
  table$name <- trimws(paste(table[["score"]], pair %||% if (is.null(table[["score"]])) "shift"))
  table
}

#' @rdname summary.rocrank_w_test
#' @export
confint.rocrank_w_test <- function(object, parm, level = NULL, ...) {
  check_no_dots(...)
  table <- shift_table(object)
  test <- if (inherits(object, "rocrank_w_tests")) object[[1]] else object
  if (!is.null(level) && !isTRUE(all.equal(check_conf_level(level, "level"), test$conf.level))) {
    abort("The test has ", format(100 * test$conf.level), "% intervals. For another `level`, run ",
          "w_test() with `conf.level = ", level, "`.")
  }
  limits <- cbind(table$conf.low, table$conf.high)
  sides <- if (is.null(table$first)) test$alternative else "two.sided"
  dimnames(limits) <- list(table$name, limit_names(tails_of(test$conf.level, sides)))
  if (missing(parm)) limits else limits[check_parm(parm, table$name), , drop = FALSE]
}

#' @export
confint.rocrank_w_tests <- confint.rocrank_w_test
