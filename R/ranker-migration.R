#' How rows move between grades
#'
#' Counts the rows that went from each grade to each other one, such as a book of loans over a year.
#'
#' @param before,after Vectors with each row's grade at two times: factors, numbers or text. `NA`
#'   in `before` is a new row, and in `after` one that has left.
#' @param labels `NULL`, or a vector of all the grades from the bottom one, which is the safest, up.
#'   Numbers and ordered factors have their order already.
#' @param ... `subset`, `weights` and `counts`: see [rocrank-arguments].
#' @return A data frame with a row for each pair of grades `before` and `after`. It has their rows
#'   `n`, and their `share`, by weight, of the rows with that grade before. It prints and plots as a
#'   matrix.
#'
#' `summary()` gives the numbers of rows that are `new`, that `left` and that have `both` grades. Of
#' those with both, it gives the shares that kept the `same` grade, went `up` to a riskier one and
#' went `down`. The last two are `NA` if the grades have no known order.
#' @seealso [strata_table()] for the backtest of the grades.
#' @examples
#' before <- c("A", "A", "A", "B", "B", "C", "C", NA)
#' after <- c("A", "A", "B", "B", "A", "C", NA, "A")
#' moves <- strata_migration(before, after, labels = c("A", "B", "C"))
#' moves
#' summary(moves)
#' @export
strata_migration <- function(before, after, labels = NULL, ...) {
  if (missing(before) || missing(after)) abort("Give each row's grade `before` and `after`.")
  refuse_arguments(c("positive", "direction", "horizon", "na.rm", "data", "censoring_by"), ...)
  is_grades <- function(x) is.atomic(x) && is.null(dim(x)) && !is.na(column_type(x))
  if (!is_grades(before) || !is_grades(after)) {
    abort("`before` and `after` must be vectors of grades.")
  }
  input <- read_rows(list(before = before, after = after), NULL, ..., .name = "before",
                     .within = table_scope(NULL, parent.frame()))
  ordered <- !is.null(labels) || is.ordered(before) || (is.numeric(before) && is.numeric(after))
  labels <- labels %||% if (is.ordered(before)) {
    levels(before)
  } else {
    sort(unique(unlist(lapply(input$x, as.vector))), method = "radix")
  }
  labels <- check_labels(labels, length(labels))
  if (length(labels) > most_strata) {
    abort("There are ", format_count(length(labels)), " grades, but at most ", most_strata,
          " are allowed. Cut scores into grades with ranker_strata().")
  }
  size <- length(labels) + 1L
  codes <- lapply(input$x, function(x) as.integer(addNA(as_grades(x, labels))))
  sums <- function(x) weighted_counts(codes$after + size * (codes$before - 1L), size^2, x)
  grades <- factor(c(labels, NA), labels, ordered = ordered)
  weight <- sums(case_weights(input))
  total <- rep(colSums(matrix(weight, size)), each = size)
  table <- data.frame(before = rep(grades, each = size), after = grades, n = sums(input$counts),
                      share = ifelse(total > 0, weight / total, NA_real_))
  shown <- table$n > 0 | complete.cases(table[1:2])
  structure(whole_table(`row.names<-`(table[shown, ], NULL), "rocrank_migration"),
            weight = weight[shown])
}

#' @export
summary.rocrank_migration <- function(object, ...) {
  check_no_dots(...)
  steps <- as.integer(object$after) - as.integer(object$before)
  weight <- attr(object, "weight")
  both <- !is.na(steps)
  share <- function(flags) share_of(sum(weight[which(flags)]), sum(weight[both]))
  data.frame(new = sum(object$n[is.na(object$before) & !is.na(object$after)]),
             left = sum(object$n[is.na(object$after) & !is.na(object$before)]),
             both = sum(object$n[both]), same = share(steps == 0),
             up = if (is.ordered(object$before)) share(steps > 0) else NA_real_,
             down = if (is.ordered(object$before)) share(steps < 0) else NA_real_)
}

# The sums of `values` in a matrix with a row for each grade before, and a column for each after.
migration_matrix <- function(x, values) {
  named <- function(grade, none) {
    if (anyNA(grade)) `levels<-`(addNA(grade), c(levels(grade), none)) else grade
  }
  tapply(values, list(before = named(x$before, "(new)"), after = named(x$after, "(left)")), sum,
         default = 0)
}

#' @export
print.rocrank_migration <- function(x, ...) {
  shares <- migration_matrix(x, x$share)
  shown <- cbind(format_percent(shares), n = format_count(rowSums(migration_matrix(x, x$n))))
  names(dimnames(shown)) <- names(dimnames(shares))
  print(shown, quote = FALSE, right = TRUE)
  totals <- lapply(summary(x), format_percent)
  cat("\nOf the rows with both grades, ", totals$same, " kept theirs",
      if (is.ordered(x$before)) paste0(", ", totals$up, " went up to a riskier one and ",
                                       totals$down, " went down"), "\n", sep = "")
  invisible(x)
}
