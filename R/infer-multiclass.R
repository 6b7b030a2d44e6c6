#' The AUC for many classes
#'
#' The mean of several AUCs, each from one class's predicted probability, with its interval and its
#' test against one half. The variance comes from the rows' influence values, as DeLong's does, and
#' the interval is the default one of [auc_test()].
#'
#' @param prob A matrix or data frame of probabilities with one column per class, or a formula
#'   `label ~ columns`. Columns are matched to classes by name, which may have a shared prefix such
#'   as `.pred_`, or have been through [make.names()]. Only columns with no names at all are taken
#'   in the order of the label's levels or values.
#' @param label A vector with the class of each row. After a formula, the data frame.
#' @param average A string. `"pairs"` is Hand and Till's mean over the ordered pairs of classes,
#'   which does not move with the classes' shares; it takes up to 100 classes. `"rest"` is the mean
#'   of each class against all the others.
#' @param ... `data`, `subset`, `weights`, `counts`, `na.rm` and `threads`: see [rocrank-arguments].
#' @inheritParams concordance_test
#' @param block `NULL`, or a vector with each row's centre, looked up in `data` first. The AUC is
#'   then the mean of the centres' own, as in [empirical_auc()]. A centre that lacks a class adds
#'   nothing.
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
    label = paste("the AUC of", count, "classes,",
                  if (average == "pairs") "by Hand and Till's pairs" else "each against the rest"),
    data.name = format_test_data(words, substitute(by), input, x, format_outcome_rows(input)),
    average = average, blocked = !is.null(input$extra[["block"]])
  ), if (grouped) finish_test else finish_multiclass)
}

most_paired_classes <- 100

# The mean AUC. With `tables`, the estimates for its `pairs` and its `classes` go with it. A row's
# influence on the mean is the mean of its influence on the AUCs that it has a part in.
class_estimates <- function(rows, average, tables) {
  count <- length(rows$groups)
  design <- design_of(rows, rows$outcome, count)
  paired <- average == "pairs" || tables && count <= most_paired_classes
  pairs <- if (paired) class_pairs(rows, design, tables)
  against_rest <- function(k) c(one_score(rows, k), list(bits = pack_bits(design$class == k)))
  x <- if (average == "pairs") {
    new_estimates(pairs$mean, pairs$influence, design, reach = 2 / count)
  } else {
    # A class is all of its own positives, and a share of each other class's negatives.
    totals <- sum_by_code(case_weights(rows) %||% rep(1, rows$rows), design$class, count)
    part <- `diag<-`(outer(totals, sum(totals) - totals, `/`), 1) / count
    estimate <- influence <- 0
    for (k in seq_len(count)) {
      found <- placements(against_rest(k))
      estimate <- estimate + found$estimate / count
      influence <- influence + found$influence * part[design$class, k]
    }
    new_estimates(estimate, influence, design, reach = rowSums(part))
  }
  x$columns <- list(rows = sum(0, rows$counts %||% rows$rows))
  if (!tables) return(x)
  x$pairs <- pairs$estimates
  x$classes <- bind_estimates(lapply(seq_len(count), function(k) auc_estimate(against_rest(k))))
  x$classes$keys <- list(class = rows$groups)
  x$classes$columns <- list(rows = x$classes$columns$positives)
  x
}

# The `mean` of all pairs of classes, each row's `influence` on it, and with `tables` the pairs'
# own `estimates`. A pair's AUC is the mean of two, one from each class's probability.
class_pairs <- function(rows, design, tables) {
  members <- lapply(seq_len(design$classes), function(k) which(design$class == k))
  pairs <- combn(design$classes, 2)
  untracked <- replace(design, c("class", "classes", "tracked"), list(NULL, 2L, FALSE))
  found <- list(mean = 0, influence = numeric(rows$rows))
  estimates <- vector("list", ncol(pairs))
  for (j in seq_along(estimates)) {
    kept <- unlist(members[pairs[, j]])
    own <- design_rows(untracked, kept)
    own$class <- rep.int(1:2, lengths(members[pairs[, j]]))
    two <- placements(c(own, list(x = take(rows$x[pairs[, j]], kept), threads = rows$threads,
                                  bits = pack_bits(own$class == 1L),
                                  direction = c("higher", "lower"))))
    dim(two$influence) <- c(own$rows, 2)
    influence <- drop(two$influence %*% c(0.5, 0.5))
    found$mean <- found$mean + mean(two$estimate) / ncol(pairs)
    found$influence[kept] <- found$influence[kept] + influence / ncol(pairs)
    if (tables) {
      x <- new_estimates(mean(two$estimate), influence, own)
      x$keys <- list(first = rows$groups[pairs[1, j]], second = rows$groups[pairs[2, j]])
      x$columns <- list(auc_first = two$estimate[1], auc_second = two$estimate[2])
      estimates[[j]] <- x
    }
  }
  c(found, list(estimates = if (tables) bind_estimates(estimates)))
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

# Adds `outcome` (each row's class, from 1) and `groups` (their names). `levels` also has the names
# of classes that no row has.
many_classes <- list(
  name = "label", noun = "class",
  check = function(label, name) plain_values(check_label_type(label, name)),
  read = function(input, positive) {
    values <- sorted_values(input$label)
    if (length(values) == 1) abort_one_class(values, NULL, input$label_name)
    c(input, list(outcome = match(unclass(input$label), unclass(values)),
                  groups = category_text(values),
                  levels = unname(levels(values)) %||% category_text(values)))
  }
)

# As read_rows(), with the columns of `x` in the order of the classes.
multiclass_input <- function(prob, label, ..., .extra) {
  refuse_arguments(c("positive", "direction"), ...)
  input <- read_rows(prob, label, ..., .name = "prob", .outcome = many_classes, .extra = .extra,
                     .check = check_class_probabilities, .missing = missing_scores)
  named <- !is.null(input$source) || !is.null(if (is.list(prob)) names(prob) else colnames(prob))
  input$x <- input$x[class_columns(names(input$x), named, input)]
  input
}

check_class_probabilities <- function(x, label) {
  columns <- lapply(as_columns(x, "prob"), plain_values)
  for (k in seq_along(columns)) {
    column <- columns[[k]]
    if (!is_bare_number(column) || !is_rate(weight_range(as.double(column)))) {
      abort("The column `", names(columns)[k], "` must hold probabilities from 0 to 1. Give each ",
            "class's predicted probability, and not its name or its logit.")
    }
  }
  columns
}

# The column of each class that some row has.
class_columns <- function(names, named, input) {
  classes <- input$groups
  names <- composed(names)
  # data.frame() makes names syntactic, and may put an X before them.
  inside <- function(x) substring(make.names(paste0("X", x)), 2)
  for (spell in if (named) c(identity, make.names, inside)) {
    wanted <- spell(classes)
    for (prefix in c("", unique(substring(names, 1, nchar(names) - nchar(wanted[1]))))) {
      found <- match(paste0(prefix, wanted), names)
      if (!anyNA(found) && !anyDuplicated(found)) return(with_unused_columns(found, names, input))
    }
  }
  known <- if (length(names) == length(input$levels)) input$levels else classes
  if (named || length(names) != length(known)) {
    abort("`prob` has the columns ", listed(backticked(names)), ", but `", input$label_name,
          "` has the classes ", listed(quoted(classes)), ". Give each class a column of its name.")
  }
  with_unused_columns(match(classes, known), names, input)
}

with_unused_columns <- function(used, names, input) {
  check_unique_names(names, names[used], "prob")
  if (length(used) < length(names)) {
    message("No row of `", input$label_name, "` has the class of ",
            listed(backticked(names[-used])), ". That column is left out of the mean.")
  }
  used
}
