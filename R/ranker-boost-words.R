# A boosted rule in the user's terms: summary() and print().

#' @rdname plot.rocrank_boost
#' @export
summary.rocrank_boost <- function(object, ...) {
  check_no_dots(...)
  rule <- check_model(object, "object")$rule
  table <- data.frame(
    column = object$encoder$names, importance = rule$importance / max(sum(rule$importance), 1e-300),
    splits = tabulate(rule$columns[rule$feature], length(rule$importance)),
    monotone = c("falls", "", "rises")[object$settings$monotone + 2]
  )
  table <- table[order(-table$importance), ]
  row.names(table) <- NULL
  table
}

#' @rdname plot.rocrank_boost
#' @export
print.rocrank_boost <- function(x, ...) {
  rule <- check_model(x, "x")$rule
  styles <- with_context(format_base_learners(x$styles, rule$start),
                         "The model is damaged in its styles")
  print_model_header(x, paste0("Boosted ranking for ", x$settings$phi$label, ": ",
                               counted(length(rule$sizes), "tree")))
  cat("\n", paste0(styles, "\n"), sep = "")
  table <- summary(x)
  print_leading(table[c(TRUE, TRUE, TRUE, any(nzchar(table$monotone)))], "column")
  invisible(x)
}

format_base_learners <- function(styles, start) {
  small <- if (any(start$importance > 0)) ", from a linear start" else ""
  used <- styles[styles$share > 0, ]
  paste0(if (nrow(used) > 1) sprintf("%.0f%%: ", 100 * used$share),
         ifelse(used$members > 1, paste(used$members, "fold models of "), ""),
         vapply(used$rounds, counted, "", "tree"), " with up to ", used$leaves, " leaves",
         ifelse(used$style == "deep", " and random cuts", small))
}
