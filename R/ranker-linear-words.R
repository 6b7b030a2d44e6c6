# A linear rule in the user's terms: coef(), summary() and print().

# A row for each coefficient that can apply: the terms, then the levels of each category.
coefficient_table <- function(fit) {
  rule <- fit$rule
  names <- fit$encoder$names
  scales <- matrix(c(1, rule$scale)[pmax(rule$factors, 0) + 1], nrow(rule$factors))
  terms <- data.frame(
    term = vapply(unname(split(rule$factors, col(rule$factors))), product_name, "", names),
    coefficient = rule$slopes / Reduce(`*`, split(scales, row(scales)), 1),
    standardised = rule$slopes
  )
  levels <- lapply(which(lengths(rule$effects) > 0), function(j) {
    effects <- rule$effects[[j]]
    missing <- effects[1] != 0
    shown <- c(effects[-(1:2)], effects[1][missing])
    term <- c(sprintf("%s = %s", names[j], fit$encoder$levels[[j]]),
              missing_name(names[j])[missing])
    data.frame(term, coefficient = shown, standardised = shown)
  })
  do.call(rbind, c(list(terms), levels))
}

missing_name <- function(name) paste(name, "is missing")

product_name <- function(factors, names) {
  if (factors[1] < 0) return(missing_name(names[-factors[1]]))
  runs <- rle(factors[factors > 0])
  powers <- ifelse(runs$lengths > 1, paste0("^", runs$lengths), "")
  paste0(names[runs$values], powers, collapse = ":")
}

#' @rdname ranker_linear
#' @param object A model from `ranker_linear()`.
#' @export
coef.rocrank_linear <- function(object, ...) {
  check_no_dots(...)
  rule <- check_model(object, "object")$rule
  table <- coefficient_table(object)
  coefficients <- setNames(c(rule$intercept, table$coefficient), c("(Intercept)", table$term))
  columns <- sort(unique(rule$factors[rule$factors > 0]))
  if (nrow(rule$factors) > 1) {
    return(structure(coefficients, centre = setNames(rule$centre, object$encoder$names)[columns]))
  }
  # Measured from 0, a missing number has to be carried to the centre by its own coefficient.
  factors <- rule$factors[1, ]
  at_centre <- replace(double(length(rule$centre)), columns,
                       table$coefficient[match(columns, factors)] * rule$centre[columns])
  flags <- which(factors < 0)
  coefficients[1] <- coefficients[1] - sum(at_centre)
  coefficients[flags + 1] <- coefficients[flags + 1] + at_centre[-factors[flags]]
  coefficients
}

#' @rdname plot.rocrank_boost
#' @export
summary.rocrank_linear <- function(object, ...) {
  check_no_dots(...)
  table <- coefficient_table(check_model(object, "object"))
  table$coefficient <- unname(coef(object))[-1]
  table <- table[order(-abs(table$standardised)), ]
  row.names(table) <- NULL
  table
}

#' @rdname plot.rocrank_boost
#' @export
print.rocrank_linear <- function(x, ...) {
  degree <- check_model(x, "x")$settings$degree
  kind <- if (degree == 1) "Linear ranking" else paste("Polynomial ranking of degree", degree)
  print_model_header(x, paste0(kind, " for ", x$settings$phi$label, ", with ridge ",
                               signif(x$ridge, 2)))
  print_leading(summary(x), "term")
  invisible(x)
}

# The first rows of a summary, whose first column is text.
print_leading <- function(table, noun, most = 12) {
  if (nrow(table) == 0) return(cat("\nNo predictor varies, so every row has the same score.\n"))
  shown <- head(table, most)
  shown[] <- lapply(shown, function(column) {
    if (is.double(column)) formatC(column, digits = 3, format = "g") else column
  })
  first <- format(encodeString(c(names(shown)[1], shown[[1]])))
  shown[[1]] <- first[-1]
  names(shown)[1] <- first[1]
  cat("\n")
  print(shown, row.names = FALSE)
  print_more(nrow(table) - most, noun, where = "summary()")
}
