# Studies with several readers, by the method of Obuchowski and Rockette (1995) with the degrees of
# freedom of Hillis (2007). A "test" is a score in a group, such as one modality. Readers and cases
# are both random: the readers' estimates vary, and their errors are correlated through the cases.

# The mean over the readers for each test.
reader_estimates <- function(input, measure, settings) {
  if (is.null(input$extra[["cluster"]])) {
    abort("`reader` needs `cluster`, the case that each row is a reading of.")
  }
  drawn <- length(measure$phi$jumps) > 0
  if (settings$interval != "logit" || drawn || length(input[["horizon"]]) > 1) {
    abort("`reader` has an interval of its own. Remove `interval`, and give one `horizon` at most ",
          "and no `phi` with a jump.")
  }
  readers <- group_codes(input$extra$reader, "reader", TRUE)
  count <- length(readers$values)
  groups <- if (!is.null(input$extra[["by"]])) group_codes(input$extra$by, "by", TRUE)
  input$extra$by <- readers$code + count * ((groups$code %||% 1L) - 1L)
  each <- measure_estimates(input, measure)
  tests <- score_count(input) * max(groups$code, 1L)
  if (count < 2 || length(each$estimate) < count * tests || anyNA(each$variance)) {
    abort("`reader` needs two readers or more, each of whom read two positives and two negatives ",
          "in every group. Leave out the others with `subset`.")
  }
  values <- matrix(each$estimate, count)
  # The mean covariance of two tests' errors, when different readers read them.
  test <- rep(seq_len(tests), each = count)
  reader <- rep(seq_len(count), tests)
  errors <- covariance_of(each) * outer(reader, reader, "!=")
  shared <- unname(rowsum(t(rowsum(errors, test)), test)) / (count * (count - 1))
  spread <- cov(values) / count
  own <- reader_variance(diag(spread), diag(shared), count - 1)
  between <- function(m) (mean(diag(m)) - mean(m)) * tests / max(tests - 1, 1)
  contrast <- reader_variance(between(spread), between(shared), (tests - 1) * (count - 1))
  if (tests > 1 && contrast$variance < 1e-14) {
    abort("The tests differ by the same amount for every reader and every case, so nothing shows ",
          "how uncertain that is. Compare them for one reader, without `reader`.")
  }
  # Each test has its own variance, and every difference has twice that of the analysis.
  covariance <- outer(own$variance, own$variance, `+`) / 2 - contrast$variance * (1 - diag(tests))
  first <- some_estimates(each, !duplicated(test))
  x <- given_estimates(colMeans(values), covariance, own$df, "area",
                       c(first$low[1], first$chance[1], first$high[1]), size = first$size)
  x$keys <- c(first$keys["score"], if (!is.null(groups)) {
    list(group = take(groups$values, rep_len(seq_along(groups$values), tests)))
  })
  x[c("columns", "clusters", "single")] <- list(first$columns, each$clusters, each$single)
  x$design_df[] <- contrast$df
  # A case's rows are counted in the first of its readings.
  case <- group_codes(input$extra$cluster, "cluster")$code
  once <- input$extra$by == input$extra$by[match(case, case)]
  rows <- sum_by_code((input$counts %||% 1) * once, 2L - is_positive(input))
  x$readers <- list(variance = contrast$variance, rows = rows, table = keyed_table(
    c(take(key_columns(x), test), list(reader = take(readers$values, reader))),
    list(estimate = each$estimate, std.error = sqrt(each$variance))
  ))
  x
}

# The cases' part of a variance cannot be negative, and costs no degrees of freedom.
reader_variance <- function(readers, cases, df) {
  variance <- readers + pmax(cases, 0)
  list(variance = variance, df = df * ifelse(readers > 0, variance / readers, Inf)^2)
}

finish_readers <- function(x, conf.level) {
  result <- finish_test(x, conf.level)
  tests <- length(x$estimate)
  if (tests > 2 && is.null(result[["tests"]])) {
    ratio <- var(x$estimate) / max(x$readers$variance, 1e-300)
    found <- f_test(ratio, tests - 1, x$design_df[1], "")
    result[c("statistic", "parameter", "p.value")] <- found[c("statistic", "parameter", "p.value")]
  }
  result$readers <- x$readers$table
  result$method <- paste0(sub(" \\(.*", "", result$method), ", averaged over ",
                          nrow(result$readers) / tests, " readers (Obuchowski and Rockette's ",
                          "method with DeLong's covariances and Hillis's degrees of freedom)")
  result
}
