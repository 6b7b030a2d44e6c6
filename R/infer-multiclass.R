#' The AUC for many classes
#'
#' The mean of several AUCs, each from one class's predicted probability, with its interval and its
#' test against one half. The variance comes from the rows' influence values, as DeLong's does, and
#' the interval is the default one of [auc_test()].
#'
#' @param prob A matrix or data frame of probabilities with a column a class, or a formula
#'   `label ~ columns`. Columns are matched to classes by name, which may have a shared prefix such
#'   as `.pred_`, or have been through [make.names()]. Only columns with no names at all are taken
#'   in the order of the label's levels or values.
#' @param label A vector with the class of each row. After a formula, the data frame.
#' @param average A string. `"pairs"` is Hand and Till's mean over the ordered pairs of classes,
#'   which does not move with the classes' shares; it takes up to 100 classes. `"rest"` is the mean
#'   of each class against all the others.
#' @param ... `data`, `subset`, `weights`, `counts`, `na.rm` and `threads`: see [rocrank-arguments].
#' @param by `NULL`, or a vector or several columns with each row's group, looked up in `data`
#'   first.
#' @param cluster `NULL`, or a vector that says which rows belong to one subject, looked up in
#'   `data` first.
#' @param block `NULL`, or a vector with each row's centre, looked up in `data` first. The AUC is
#'   then the mean of the centres' own, as in [empirical_auc()]. One that lacks a class adds nothing.
#' @param conf.level A number between 0 and 1.
#' @return An `htest` of class `rocrank_multiclass_auc`, with `estimate`, `stderr`, `conf.int`, and:
#' * `pairs`: a data frame with a row for each two classes: `first`, `second`, their `auc` with its
#'   `std.error`, `conf.low` and `conf.high`, and the two AUCs of which it is the mean, `auc_first`
#'   and `auc_second`, from each one's own probability. `NULL` beyond 100 classes.
#' * `classes`: a data frame with each `class`, its `auc` against the rest, the same three columns,
#'   and its `rows`.
#' * `average`, `conf.level`, and the rows that `na.rm` `dropped`.
#'
#' `as.data.frame()` and `plot()` show the table that was averaged. With `by` or `block`, the
#' result is that of [auc_test()].
#' @references Hand, D. J. and Till, R. J. (2001). A simple generalisation of the area under the ROC
#'   curve for multiple class classification problems. *Machine Learning* 45, 171-186.
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' prob <- predict(MASS::lda(Species ~ Sepal.Length + Sepal.Width, iris))$posterior
#' result <- multiclass_auc(prob, iris$Species)
#' result
#' plot(result)
#' @export
multiclass_auc <- function(prob, label, average = c("pairs", "rest"), ..., by = NULL,
                           cluster = NULL, conf.level = 0.95, block = NULL) {
  average <- check_choice(average, c("pairs", "rest"), "average")
  settings <- test_settings("logit", "two.sided", conf.level, 2)
  input <- multiclass_input(prob, label, ..., .extra = deferred_all(by, cluster, block))
  count <- length(input$groups)
  if (average == "pairs" && count > most_paired_classes) {
    abort("There are ", format_count(count), " classes, and pairs of at most ", most_paired_classes,
          " are averaged. Use `average = \"rest\"`.")
  }
  # The columns are the parts of one score.
  input[c("x", "single")] <- list(list(AUC = input$x), TRUE)
  grouped <- !is.null(check_groups(input)$extra[["by"]] %||% input$extra[["block"]])
  of_rows <- function(rows) class_estimates(rows, average, !grouped)
  x <- estimate_each(input, if (is.null(input$extra[["block"]])) of_rows else function(rows) {
    across_blocks(rows, of_rows, design_of(rows, rows$outcome, count))
  })
  words <- format_data_name(formula_of(prob, label), substitute(prob), substitute(label))
  test_estimates(x, settings, NULL, list(
    measure = "AUC", class = if (!grouped) "rocrank_multiclass_auc", dropped = input$dropped,
    label = paste("the AUC of", count, "classes,", c(pairs = "by pairs (Hand and Till)",
                                                     rest = "each against the rest")[[average]]),
    data.name = format_test_data(words, substitute(by), input, x, format_outcome_rows(input)),
    average = average
  ), if (grouped) finish_test else finish_multiclass)
}

most_paired_classes <- 100

# The mean AUC. With `tables`, the estimates for its `pairs` and its `classes` go with it.
class_estimates <- function(rows, average, tables) {
  count <- length(rows$groups)
  design <- design_of(rows, rows$outcome, count)
  weight <- case_weights(rows)
  found <- .Call(C_class_placements, list(scores = rows$x[[1]], rows = rows$rows,
                                          class = design$class, weight = weight,
                                          threads = rows$threads))
  dim(found$auc) <- c(count, count)
  dim(found$pairs) <- dim(found$rest) <- c(rows$rows, count)
  auc <- found$auc
  own <- found$pairs
  rest <- found$rest
  totals <- found$weight
  against <- c(auc %*% totals) / (sum(totals) - totals)
  x <- if (average == "pairs") {
    centres <- (rowSums(auc) + colSums(auc)) / 2
    influence <- (rowSums(own) - centres[design$class]) / choose(count, 2)
    new_estimates(sum(auc) / count / (count - 1), influence, design, reach = 2 / count)
  } else {
    # A class is all of its own positives, and a share of each other class's negatives.
    part <- `diag<-`(outer(totals, sum(totals) - totals, `/`), 1) / count
    influence <- rowSums(rest * part[design$class, ]) - c(part %*% against)[design$class]
    new_estimates(mean(against), influence, design, reach = rowSums(part))
  }
  x$columns <- list(rows = sum(0, rows$counts %||% rows$rows))
  if (!tables) return(x)
  design$tracked <- FALSE
  two_classes <- function(value, placements, design, first) {
    design[c("class", "classes")] <- list(2L - first, 2L)
    new_estimates(value, placements - value, design)
  }
  x$classes <- bind_estimates(lapply(seq_len(count), function(k) {
    two_classes(against[k], rest[, k], design, design$class == k)
  }))
  x$classes$keys <- list(class = rows$groups)
  x$classes$columns <- list(rows = x$classes$columns$positives)
  if (count > most_paired_classes) return(x)
  members <- split(seq_len(rows$rows), design$class)
  pairs <- t(combn(count, 2))
  x$pairs <- bind_estimates(Map(function(a, b) {
    two_classes((auc[a, b] + auc[b, a]) / 2, c(own[members[[a]], b], own[members[[b]], a]),
                design_rows(design, c(members[[a]], members[[b]])),
                rep(c(TRUE, FALSE), lengths(members[c(a, b)])))
  }, pairs[, 1], pairs[, 2]))
  x$pairs$keys <- list(first = rows$groups[pairs[, 1]], second = rows$groups[pairs[, 2]])
  x$pairs$columns <- list(auc_first = auc[pairs], auc_second = t(auc)[pairs])
  x
}

finish_multiclass <- function(x, conf.level) {
  result <- finish_test(x, conf.level)
  for (part in intersect(c("pairs", "classes"), names(x))) {
    result[[part]] <- as.data.frame(estimates_table(x[[part]], conf.level))
    names(result[[part]])[names(result[[part]]) == "estimate"] <- "auc"
  }
  result$average <- x$about$average
  result$estimates <- result[[if (result$average == "pairs") "pairs" else "classes"]]
  result
}
