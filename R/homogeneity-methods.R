#' @rdname plot.rocrank_homogeneity
#' @export
print.rocrank_homogeneity <- function(x, ...) {
  say <- function(...) writeLines(strwrap(paste0(...), getOption("width"), exdent = 2))
  cat("\n", paste0("\t", strwrap(x$method, getOption("width") - 8), "\n"), "\n", sep = "")
  cat("data:  ", x$data.name, "\n", sep = "")
  say(counted(x$sizes[1], "row"), " (", x$samples[1], ") against ", format_count(x$sizes[2]), " (",
      x$samples[2], "), on ", counted(nrow(x$columns), "column"),
      if (x$dropped > 0) paste0("; ", counted(x$dropped, "row"), " dropped"))
  say("p-value = ", format(x$p.value, digits = 3), ", from ",
      counted(x$parameter[[1]], "permutation"))
  if (!is.na(x$estimate)) say(format_effect(x))
  alpha <- 1 - attr(x$conf.int, "conf.level")
  if (x$p.value <= alpha && nrow(x$families) > 1) {
    shown <- head(x$families[order(-x$families$share), ], 3)
    shown <- shown[shown$p.value <= alpha, ]
    if (nrow(shown) > 0) {
      say("families: ", toString(paste0(shown$family, " (p = ", signif(shown$p.value, 2), ")")))
    }
  }
  print_differing_columns(x)
  cat("\n")
  invisible(x)
}

format_effect <- function(x) {
  interval <- if (!anyNA(x$conf.int)) {
    sprintf(", %s%% interval %.3f to %.3f", 100 * attr(x$conf.int, "conf.level"), x$conf.int[1],
            x$conf.int[2])
  }
  paste0(sprintf("held-out AUC = %.3f", x$estimate), interval, " (ranker: ", x$ranker, ")")
}

differing_columns <- function(x) {
  x$columns[x$columns$p.adjusted <= 1 - attr(x$conf.int, "conf.level") + 1e-12, ]
}

print_differing_columns <- function(x, most = 8) {
  columns <- differing_columns(x)
  if (nrow(columns) == 0) return(cat("No single column is shown to differ.\n"))
  cat("\nColumns that differ (", x$samples[1], " against ", x$samples[2], "):\n", sep = "")
  shown <- head(columns, most)[c("column", "difference", "effect", "p.adjusted")]
  shown$effect <- sprintf("%.3f", shown$effect)
  shown$p.adjusted <- format(signif(shown$p.adjusted, 2))
  print(shown, row.names = FALSE, right = FALSE)
  print_more(nrow(columns) - most, "column", where = "`$columns`")
}

#' @rdname plot.rocrank_homogeneity
#' @export
summary.rocrank_homogeneity <- function(object, ...) {
  check_no_dots(...)
  data.frame(estimate = unname(object$estimate), conf.low = object$conf.int[1],
             conf.high = object$conf.int[2], statistic = unname(object$statistic),
             p.value = object$p.value, ranker = object$ranker, method = object$method)
}

#' @rdname plot.rocrank_homogeneity
#' @export
as.data.frame.rocrank_homogeneity <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(x$columns, row.names = row.names)
}

#' @rdname plot.rocrank_homogeneity
#' @export
confint.rocrank_homogeneity <- function(object, parm, level = attr(object$conf.int, "conf.level"),
                                        ...) {
  check_no_dots(...)
  if (check_conf_level(level, "level") != attr(object$conf.int, "conf.level")) {
    abort("The interval was made at another `level`. Run the test with `conf.level = ", level, "`.")
  }
  matrix(object$conf.int, 1,
         dimnames = list(names(object$estimate), limit_names(tails_of(level, "two.sided"))))
}

#' @rdname plot.rocrank_homogeneity
#' @exportS3Method generics::tidy
tidy.rocrank_homogeneity <- function(x, component = c("test", "columns", "families", "rows"), ...) {
  component <- check_choice(component, c("test", "columns", "families", "rows"), "component")
  if (component == "test") summary(x) else x[[component]]
}
