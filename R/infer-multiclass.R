#' The AUC for many classes
#'
#' The mean of several AUCs, each from one class's predicted probability, with its interval and its
#' test against one half. The variance comes from the rows' influence values, as DeLong's does, and
#' the interval is the logit interval of [auc_test()].
#'
#' @param prob A matrix or data frame of probabilities with a column a class, or a formula
#'   `label ~ columns`. Columns are matched to classes by name, which may have a shared prefix such
#'   as `.pred_`. If no name matches, they are taken in the order of the label's levels or values.
#' @param label A vector with the class of each row. After a formula, the data frame.
#' @param average A string. `"pairs"` is Hand and Till's mean over the ordered pairs of classes,
#'   which does not move with the classes' shares; it takes up to 100 classes. `"rest"` is the mean
#'   of each class against all the others.
#' @param ... `data`, `subset`, `weights`, `counts`, `na.rm` and `threads`: see [rocrank-arguments].
#' @param by `NULL`, or a vector or several columns with each row's group, looked up in `data`
#'   first.
#' @param cluster `NULL`, or a vector that says which rows belong to one subject, looked up in
#'   `data` first.
#' @param conf.level A number between 0 and 1.
#' @return An `htest` of class `rocrank_multiclass_auc`, with `estimate`, `stderr`, `conf.int`, and:
#' * `pairs`: a data frame with a row for each two classes: `first`, `second`, their `auc` with its
#'   `std.error`, `conf.low` and `conf.high`, and the two AUCs of which it is the mean, `auc_first`
#'   and `auc_second`, from each one's own probability. `NULL` beyond 100 classes.
#' * `classes`: a data frame with each `class`, its `auc` against the rest, the same three columns,
#'   and its `rows`.
#' * `average`, `conf.level`, and the rows that `na.rm` `dropped`.
#'
#' `as.data.frame()` and `plot()` show the table that was averaged. With `by`, the result is that of
#' [auc_test()] between groups.
#' @references Hand, D. J. and Till, R. J. (2001). A simple generalisation of the area under the ROC
#'   curve for multiple class classification problems. *Machine Learning* 45, 171-186.
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' prob <- predict(MASS::lda(Species ~ Sepal.Length + Sepal.Width, iris))$posterior
#' result <- multiclass_auc(prob, iris$Species)
#' result
#' plot(result)
#' @export
multiclass_auc <- function(prob, label, average = c("pairs", "rest"), ..., by = NULL,
                           cluster = NULL, conf.level = 0.95) {
  average <- check_choice(average, c("pairs", "rest"), "average")
  settings <- test_settings("logit", "two.sided", conf.level, 2)
  input <- multiclass_input(prob, label, ...,
                            .extra = list(by = deferred(by), cluster = deferred(cluster)))
  count <- length(input$groups)
  if (average == "pairs" && count > most_paired_classes) {
    abort("There are ", format_count(count), " classes, and pairs of at most ", most_paired_classes,
          " are averaged. Use `average = \"rest\"`.")
  }
  design <- design_of(input, input$outcome, count)
  about <- list(
    method = paste("AUC of", count, "classes,",
                   if (average == "pairs") "by pairs (Hand and Till)" else "each against the rest"),
    data.name = paste0(
      format_data_name(formula_of(prob, label), substitute(prob), substitute(label)),
      "\nrows:  ", format_count(sum(input$counts %||% input$rows)),
      if (!is.null(design$cluster)) paste0("; ", counted(max(design$cluster), "cluster")),
      if (input$dropped > 0) paste(";", format_count(input$dropped), "dropped for missing values")
    ),
    dropped = input$dropped
  )
  if (!is.null(design$group)) {
    result <- test_estimates(multiclass_groups(input, design, average), settings, NULL)
    return(structure(c(result, about), class = c("rocrank_auc_test", "htest")))
  }
  parts <- list(pairs = if (count <= most_paired_classes) class_pairs(input, design),
                rest = classes_against_rest(input, design))
  set <- new_estimates(list(AUC = parts[[average]]$mean), "one")
  result <- test_estimates(set, settings, NULL)
  result[c("estimates", "covariance")] <- NULL
  tables <- lapply(parts, multiclass_table, settings$conf.level)
  structure(c(result, about, list(pairs = tables$pairs, classes = tables$rest, average = average)),
            class = c("rocrank_multiclass_auc", "htest"))
}

most_paired_classes <- 100

multiclass_groups <- function(input, design, average) {
  names <- as.character(group_codes(input$extra$by, "by", TRUE)$values)
  if (length(names) < 2) abort("`by` has one group only, and a comparison needs two.")
  check_compared(length(names), "groups")
  each <- lapply(split(seq_len(input$rows), design$group), function(rows) {
    own <- design_rows(design, rows)
    if (length(unique(own$class)) < own$classes) return(new_estimate(NA, NULL, own))
    averaged <- if (average == "pairs") class_pairs else classes_against_rest
    averaged(keep_rows(input, rows), own)$mean
  })
  new_estimates(setNames(each, names), "groups")
}

# The AUC of a class's own probability among some `rows`, and the `influence` of each of those.
class_auc <- function(input, class, rows) {
  part <- keep_rows(c(input[c("weights", "counts", "outcome", "rows", "threads")],
                      list(x = input$x[[class]], direction = "higher")), rows)
  part$outcome <- list(value = part$outcome == class)
  concordance_sums(part, comparable_pairs(part), by_row = TRUE)
}

# The estimate of a mean of `aucs` on some `rows`, with the `first` of them as one class.
two_class_estimate <- function(aucs, design, rows, first) {
  design <- replace(design_rows(design, rows), c("class", "classes"), list(2L - first, 2))
  influence <- Reduce(`+`, lapply(aucs, `[[`, "influence")) / length(aucs)
  one <- new_estimate(mean(estimate_values(aucs, "estimate")), influence, design)
  list(estimate = one[names(one) != "influence"], influence = influence)
}

# These two give `each` estimate, their `mean`, and the columns that come `before` and `after` the
# estimates in a table.
class_pairs <- function(input, design) {
  pairs <- combn(design$classes, 2)
  members <- split(seq_len(input$rows), design$class)
  influence <- numeric(input$rows)
  each <- vector("list", ncol(pairs))
  own <- matrix(0, 2, ncol(pairs))
  for (k in seq_along(each)) {
    rows <- unlist(members[pairs[, k]], use.names = FALSE)
    aucs <- lapply(pairs[, k], class_auc, input = input, rows = rows)
    pair <- two_class_estimate(aucs, design, rows, design$class[rows] == pairs[1, k])
    each[[k]] <- pair$estimate
    own[, k] <- estimate_values(aucs, "estimate")
    influence[rows] <- influence[rows] + pair$influence / length(each)
  }
  list(each = each, mean = new_estimate(mean(own), influence, design, reach = 2 / design$classes),
       before = list(first = input$groups[pairs[1, ]], second = input$groups[pairs[2, ]]),
       after = list(auc_first = own[1, ], auc_second = own[2, ]))
}

classes_against_rest <- function(input, design) {
  rows <- seq_len(input$rows)
  influence <- numeric(input$rows)
  each <- vector("list", design$classes)
  for (k in seq_along(each)) {
    class <- two_class_estimate(list(class_auc(input, k, rows)), design, rows, design$class == k)
    each[[k]] <- class$estimate
    influence <- influence + class$influence / length(each)
  }
  sums <- design_sums(design)
  # A class is all of its own positives, and a share of each other class's negatives.
  others <- 1 / (sum(sums$weight) - sums$weight)
  reach <- (1 + sums$weight * (sum(others) - others)) / length(each)
  list(each = each, before = list(class = input$groups), after = list(rows = sums$rows),
       mean = new_estimate(mean(estimate_values(each, "estimate")), influence, design,
                           reach = reach))
}

multiclass_table <- function(part, conf.level) {
  if (is.null(part)) return(NULL)
  limits <- estimate_limits(part$each, conf.level)
  list2DF(c(part$before, list(auc = estimate_values(part$each, "estimate"),
                              std.error = sqrt(estimate_values(part$each, "variance")),
                              conf.low = limits[, 1], conf.high = limits[, 2]), part$after))
}
