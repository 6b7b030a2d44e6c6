# The methods of multiclass_auc()'s result.

averaged_part <- function(x) if (identical(x[["average"]], "rest")) "classes" else "pairs"

#' @export
as.data.frame.rocrank_multiclass_auc <- function(x, row.names = NULL, optional = FALSE, ...) {
  table <- if (is.list(x)) x[[averaged_part(x)]]
  if (!is.data.frame(table)) abort("The result is damaged. Call multiclass_auc() again.")
  as.data.frame(table, row.names = row.names)
}

print_multiclass <- function(x, parts, digits) {
  as.data.frame(x)
  digits <- check_whole(digits, "digits", 1, 22)
  print(structure(unclass(x), class = "htest"), digits = digits)
  titles <- c(pairs = "pairs of classes", classes = "each class against the rest")
  for (part in parts[lengths(x[parts]) > 0]) {
    title <- paste0(titles[[part]], ", with ", format(100 * x$conf.level), " percent intervals")
    print_head(x[[part]], title, part, max(3, digits - 3))
  }
}

#' @export
print.rocrank_multiclass_auc <- function(x, digits = getOption("digits"), ...) {
  print_multiclass(x, averaged_part(x), digits)
  invisible(x)
}

#' @export
summary.rocrank_multiclass_auc <- function(object, ...) {
  check_no_dots(...)
  as.data.frame(object)
  structure(object, class = c("rocrank_multiclass_summary", class(object)))
}

#' @export
print.rocrank_multiclass_summary <- function(x, digits = getOption("digits"), ...) {
  print_multiclass(x, c("pairs", "classes"), digits)
  invisible(x)
}

#' @exportS3Method generics::tidy
tidy.rocrank_multiclass_auc <- function(x, component = c("test", "pairs", "classes"), ...) {
  warn_other_level(x, ...)
  component <- check_choice(component, c("test", "pairs", "classes"), "component")
  if (component == "test") test_row(x) else x[[component]]
}

#' @export
confint.rocrank_multiclass_auc <- function(object, parm, level = object$conf.level, ...) {
  as.data.frame(object)
  object$pairs <- NULL
  confint.rocrank_auc_test(object, parm, level, ...)
}
