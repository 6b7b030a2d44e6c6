# A rank test's result in words, and as a table.

format_w_method <- function(distribution, settings, input) {
  count <- length(input$groups)
  blocked <- !is.null(input$extra$block)
  mww <- if (count == 2) "Wilcoxon rank-sum" else if (input$ordered) "Rank" else "Kruskal-Wallis"
  name <- switch(settings$phi$name, mww = mww, normal = "van der Waerden", savage = "Savage",
                 median = "Median", paste(settings$phi$label, "rank"))
  title <- paste0(
    name, " test",
    if (count > 2) paste(if (input$ordered) " of a trend over" else " of", count, "groups"),
    if (blocked) " in blocks", if (blocked && name == "Wilcoxon rank-sum") ", by van Elteren",
    if (settings$adjusted) ", adjusted for covariates by Koch's method"
  )
  methods <- c("exact", "asymptotic", "permutation")
  draws <- if (any(distribution == "permutation")) paste(", B =", format_count(settings$B))
  paste0(title, " (", methods, c("", "", draws %||% ""), ")")[match(distribution, methods)]
}

describe_groups <- function(input, rows) {
  words <- if (rows$groups == 2) {
    format_rows(rows$totals, input[c("classes", "direction", "dropped")], FALSE, NULL)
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
#' `print()` shows the test, with the AUC, the win odds and the shift of two groups, or the tables
#' of more. `plot()` draws the shifts with their intervals. `tidy()` needs the package generics.
#'
#' @param x,object A result of [w_test()].
#' @param component A string: the `"test"` in one row, or for three groups or more the table of
#'   `"estimates"` or of `"pairs"`.
#' @param parm The names or numbers of the rows to give; by default all the shifts. For two groups
#'   it may also be `"auc"` and `"win_odds"`, which are the default where there is no shift.
#' @param level,conf.level `NULL` for the test's own level, or a number between 0 and 1.
#' @param digits A whole number: the significant digits.
#' @param row.names,optional As in [as.data.frame()].
#' @param ... For `plot()`, graphical parameters. Otherwise not used.
#' @return `as.data.frame()` and `tidy()` give one row per test. For two groups it has `w`, and
#'   `auc`, `win_odds` and `shift`, each with limits such as `auc.low` and `auc.high`. `summary()`
#'   gives one row per pair of groups, where the limits are the shift's. `confint()` gives a matrix
#'   of limits. `coef()` and `vcov()` give the AUC of two groups and its variance.
#' @examples
#' result <- w_test(group ~ weight, PlantGrowth)
#' summary(result)
#' confint(result)
#' plot(result)
#' confint(w_test(am ~ mpg, mtcars), "win_odds", level = 0.9)
#' @export
summary.rocrank_w_test <- function(object, ...) {
  check_no_dots(...)
  each_test(object, NULL, function(test) {
    shift <- test[["shift"]] %||% rep(NA_real_, 3)
    test[["pairs"]] %||% test[["estimates"]] %||% new_table(list(
      auc = test$auc, shift = shift[[1]], conf.low = shift[[2]], conf.high = shift[[3]],
      statistic = test$statistic[[1]], p.value = test$p.value, distribution = test$distribution
    ))
  })
}

# The table `make(test)` at a `level`. Several tests' tables are stacked, and may lack some columns.
each_test <- function(x, level, make) {
  if (!inherits(x, "rocrank_list")) return(make(w_test_at(x, level)))
  tables <- lapply(unclass(x), each_test, level, make)
  columns <- unique(unlist(lapply(tables, names)))
  tables <- lapply(tables, function(table) replace(table, setdiff(columns, names(table)), NA))
  stack_tables(tables, "score")[c("score", columns)]
}

w_test_at <- function(test, level) {
  if (!is.list(test) || !is.numeric(test[["p.value"]])) abort("The result is damaged. Test again.")
  if (is.null(level) || identical(level, test$conf.level)) return(test)
  settings <- modifyList(test$source$settings, list(conf.level = check_conf_level(level), B = 0))
  input <- replace(test$source$input, "x", list(test$scores))
  again <- suppressWarnings(test_columns(input, settings, ""))[[1]]
  if (!is.null(test[["pairs"]])) test$pairs[4:6] <- again$pairs[4:6]
  fields <- intersect(c("auc_se", "auc_limits", "win_odds", "shift", "conf.level"), names(again))
  replace(test, fields, again[fields])
}

# A matrix with the estimate and the limits of each measure of two groups.
effects_of <- function(test) {
  rbind(auc = c(estimate = test$auc, test$auc_limits), win_odds = test$win_odds, shift = test$shift)
}

#' @rdname summary.rocrank_w_test
#' @export
print.rocrank_w_test <- function(x, digits = getOption("digits"), ...) {
  digits <- check_whole(digits, "digits", 1, 22)
  if (inherits(x, "rocrank_list")) {
    table <- as.data.frame(x)
    shown <- intersect(c("score", "auc", "auc.low", "auc.high", "shift", "statistic", "p.value"),
                       names(table))
    writeLines(paste0(sub(" \\(.*", "", table$method[1]), ": ", counted(nrow(table), "score")))
    print(head(table[shown], most_printed), digits = max(3, digits - 3), row.names = FALSE)
    print_more(nrow(table) - most_printed, "score", where = "as.data.frame()")
    return(invisible(x))
  }
  w_test_at(x, NULL)
  shown <- unclass(x)[c("statistic", "parameter", "p.value", "method", "data.name")]
  two <- is.null(x[["estimates"]])
  phrases <- if (two) {
    paste("the positives rank", c("higher or lower", "lower", "higher"), "than the negatives")
  } else {
    paste("the ranks", c("rise or fall", "fall", "rise"), "with the group")
  }
  if (!is.null(x$alternative)) {
    shown$alternative <- phrases[match(x$alternative, c("two.sided", "less", "greater"))]
  }
  print(structure(shown, class = "htest"), digits = digits, ...)
  if (two) print_two_groups(x, max(3, digits - 3)) else print_groups(x, max(3, digits - 3))
  invisible(x)
}

print_two_groups <- function(x, digits) {
  number <- function(values) vapply(values, format, "", digits = digits)
  effects <- effects_of(x)
  writeLines(c(
    paste0(c("AUC", "win odds", "shift (Hodges-Lehmann)")[seq_len(nrow(effects))], ": ",
           number(effects[, 1]), if (!is.null(x$conf.level)) {
             paste0(", ", format(100 * x$conf.level), " percent interval ", number(effects[, 2]),
                    " to ", number(effects[, 3]))
           }),
    if (!is_auc(x$source$settings$phi)) {
      paste0("mean rank score W of the positives: ", number(x$estimate), ", against ",
             number(x$null.value), " by chance")
    }, ""
  ))
}

print_groups <- function(x, digits) {
  print_head(x$estimates, "groups, with their mean rank score", "estimates", digits)
  if (is.null(x$pairs)) return(cat("Pairs are tested for up to", most_paired_groups, "groups.\n"))
  shown <- setdiff(names(Filter(Negate(is_all_missing), x$pairs)), c("statistic", "distribution"))
  print_head(x$pairs[shown], "pairs, the first against the second", "pairs", digits)
}

#' @rdname summary.rocrank_w_test
#' @exportS3Method generics::tidy
tidy.rocrank_w_test <- function(x, component = c("test", "estimates", "pairs"), conf.level = NULL,
                                ...) {
  if (asks_for_terms(...)) return(term_table(x))
  component <- check_choice(component, c("test", "estimates", "pairs"), "component")
  each_test(x, conf.level, function(test) {
    if (component != "test") {
      return(test[[component]] %||% abort("This test has no `", component, "`. Use \"test\"."))
    }
    effects <- if (is.null(test[["estimates"]])) effects_of(test)
    names <- paste0(rep(rownames(effects), each = 3), c("", ".low", ".high"))
    new_table(lapply(Filter(length, c(
      if (!is.null(effects)) c(setNames(as.list(t(effects)), names), list(w = test$estimate)),
      unclass(test)[c("statistic", "p.value", "parameter", "method", "alternative")]
    )), unname))
  })
}

#' @rdname summary.rocrank_w_test
#' @export
as.data.frame.rocrank_w_test <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(tidy.rocrank_w_test(x), row.names = row.names)
}

#' @export
coef.rocrank_w_test <- function(object, ...) c(AUC = two_groups_only(object)$auc)

#' @export
vcov.rocrank_w_test <- function(object, ...) {
  matrix(two_groups_only(object)$auc_se^2, dimnames = list("AUC", "AUC"))
}

two_groups_only <- function(test) {
  if (is.list(test) && is.numeric(test[["auc_se"]])) return(test)
  abort("This needs the test of one score in two groups. For others, use summary() or auc_test().")
}

# The `name`, `estimate`, `low` and `high` of each pair's shift, or of two groups' other `measures`.
w_test_rows <- function(x, level, measures = NULL) {
  table <- each_test(x, level, function(test) {
    pairs <- test[["pairs"]]
    if (is.null(test[["estimates"]])) {
      effects <- effects_of(test)
      kept <- intersect(measures %||% if (is.null(test$shift)) rownames(effects) else "shift",
                        rownames(effects))
      pairs <- list(name = kept, shift = effects[kept, 1], conf.low = effects[kept, 2],
                    conf.high = effects[kept, 3])
    }
    new_table(list(name = pairs[["name"]] %||% paste(pairs$first, "-", pairs$second),
                   estimate = unname(pairs$shift), low = unname(pairs$conf.low),
                   high = unname(pairs$conf.high)))
  })
  if (all(is.na(table$low))) {
    abort("The test has no intervals. They need a `conf.level`, and for three groups or more ",
          "numeric scores.")
  }
  if (!is.null(table[["score"]])) table$name <- sub(" shift$", "", paste(table$score, table$name))
  table
}

#' @rdname summary.rocrank_w_test
#' @export
confint.rocrank_w_test <- function(object, parm, level = NULL, ...) {
  check_no_level(...)
  named <- !missing(parm) && length(parm) > 0 && all(parm %in% c("auc", "win_odds", "shift"))
  table <- w_test_rows(object, level, if (named) parm)
  test <- if (inherits(object, "rocrank_list")) object[[1]] else object
  tails <- tails_of(level %||% test$conf.level,
                    if (is.null(test[["estimates"]])) test$alternative else "two.sided")
  limits <- cbind(table$low, table$high)
  if (named) return(limits_matrix(limits, table$name, tails))
  limits_matrix(limits, table$name, tails, parm)
}
