# The one reader of rows, as every function on scores or predictors takes them: see
# ?"rocrank-arguments". `x` is a vector, a matrix, or a named list of columns.

# The result has: x; rows; label_name; weights and counts (each NULL or above 0); extra; direction;
# na.rm; threads; dropped; what the outcome adds, or for a `Surv` label what at_horizon() does; and
# for a formula, its terms, data and environment in `source`.
#
# .outcome   reads the label: see input-outcome.R.
# .extra     has more arguments from deferred_all(), with a value a row. Those among
#            `grouping_arguments` come back as a vector, or as a named list of several columns.
# .check     checks and returns x.
# .missing   gives the rows that x lacks (NULL if none), or is NULL to keep them all.
# .within    a table_scope() for the arguments, if there is no formula. `reserved` then names the
#            columns that they took, and the label may be NULL.
# .numbered  whether to add `origin`, each row's number as it was given.
# .scores    whether x holds scores, each of which may have its own direction.
# .horizons  whether there may be several. The input is then only fit for each_horizon().
read_rows <- function(x, label, ..., data = NULL, subset = NULL, weights = NULL, counts = NULL,
                      positive = NULL, direction = "higher", na.rm = FALSE, threads = NULL,
                      horizon = NULL, censoring_by = NULL, .name, .outcome = two_classes,
                      .extra = NULL, .check = NULL, .missing = NULL, .within = NULL,
                      .numbered = FALSE, .scores = FALSE, .horizons = FALSE) {
  check_no_dots(...)
  if (missing(x)) abort("`", .name, "` is missing. Give the data, or a formula.")
  arguments <- deferred_all(subset, weights, counts, censoring_by)
  arguments <- c(.extra[lengths(lapply(.extra, `[[`, "expression")) > 0], arguments)
  input <- gather_rows(x, label, data, arguments, .name, .outcome, .within)
  input <- check_times_placed(input, .scores)
  input$na.rm <- check_flag(na.rm, "na.rm")
  input$threads <- check_threads(threads)
  if (!is.null(.check)) input$x <- .check(input$x, input[["label"]])
  input$direction <- check_directions(direction, if (.scores) score_names(input))
  labelled <- is.null(.within) || !is.null(input[["label"]])
  if (labelled) {
    .outcome <- outcome_for(input, .outcome, horizon, .horizons)
    input$label <- .outcome$check(input[["label"]], input$label_name)
  }
  # Scores share their censoring weights, and so their rows.
  if (.scores && isTRUE(.outcome$classified)) .missing <- missing_scores
  input$rows <- check_lengths(input, .name, by_label = is.null(.within))
  if (.numbered) input$origin <- seq_len(input$rows)
  input <- complete_input(select_rows(input), if (labelled) .outcome$pack, .missing, .name)
  if (labelled) input <- .outcome$read(input, positive)
  input$label <- input$packed <- NULL
  input
}

# Subsetting drops the class of an integer64 unless bit64 is loaded.
take <- function(x, rows) {
  if (is.matrix(x)) return(x[rows, , drop = FALSE])
  if (is.list(x)) return(lapply(x, take, rows))
  if (inherits(x, "integer64")) structure(unclass(x)[rows], class = class(x)) else x[rows]
}

# A missing value in a logical subset stays, to be counted with the other missing values.
apply_subset <- function(input) {
  subset <- input$extra[["subset"]]
  if (is.logical(subset)) return(keep_rows(input, subset | is.na(subset)))
  valid <- is.numeric(subset) && !anyNA(subset) && all(abs(subset) <= input$rows) &&
    (all(subset >= 0) || all(subset <= 0))
  if (!valid) abort("`subset` must be logical, or row numbers up to ", input$rows, ".")
  if (length(subset) == input$rows && all(subset %in% 0:1)) {
    abort("`subset` has a 0 or a 1 for each row, which would be read as row numbers. Compare it, ",
          "as in `subset = flag == 1`.")
  }
  input$extra$subset <- NULL
  keep_rows(input, subset)
}

# Applies the subset, and drops rows that weigh nothing.
select_rows <- function(input) {
  if (length(input$extra) == 0) return(input)
  if (!is.null(input$extra[["subset"]])) input <- apply_subset(input)
  for (name in c("weights", "counts")) {
    if (is.null(input$extra[[name]])) next
    values <- input$extra[[name]] <- check_weights(input$extra[[name]], name, name == "counts")
    if (weight_range(values)[1] == 0) input <- keep_rows(input, values > 0 | is.na(values))
  }
  input
}

# `gaps` has for each argument the rows in which it is missing, as flags or as their number.
abort_missing <- function(gaps) {
  counts <- vapply(gaps, function(rows) counted(sum(rows), "missing value"), "")
  abort(listed(paste(backticked(names(gaps)), "has", counts)), ". Use `na.rm = TRUE` to drop ",
        "those rows.", class = "rocrank_missing")
}

drop_missing <- function(input, gaps) {
  if (!input$na.rm) abort_missing(gaps)
  gone <- Reduce(`|`, gaps)
  input$dropped <- sum(input$extra[["counts"]][gone] %||% gone, na.rm = TRUE)
  keep_rows(input, !gone)
}

missing_rows <- function(x) {
  if (is.list(x)) return(Reduce(`|`, lapply(x, is.na)))
  if (NCOL(x) > 1) !complete.cases(x) else is.na(x)
}

# Drops or refuses the rows that lack a value, and moves the weights and counts out of `extra`.
complete_input <- function(input, pack, missing_in, name) {
  label <- input[["label"]]
  input$packed <- if (!is.null(pack)) pack(label, input$threads)
  gaps <- if (!is.null(missing_in)) missing_in(input$x, name)
  if (is.null(input$packed) && anyNA(label)) gaps[[input$label_name]] <- missing_rows(label)
  for (argument in names(input$extra)) {
    value <- input$extra[[argument]]
    if (anyNA(value, recursive = TRUE)) gaps[[argument]] <- missing_rows(value)
  }
  input$dropped <- 0
  if (length(gaps) > 0) {
    input <- drop_missing(input, gaps)
    input$packed <- if (!is.null(pack)) pack(input$label, input$threads)
  }
  if (input$rows == 0) {
    abort("`", if (is.null(label)) name else input$label_name, "` has no rows to use.")
  }
  input$weights <- input$extra[["weights"]]
  input$counts <- input$extra[["counts"]]
  input$extra$subset <- input$extra$weights <- input$extra$counts <- NULL
  input
}

# Some rows of an input, such as one group or one fold. They may lack a class.
keep_rows <- function(input, rows, positive = is_positive(input)) {
  if (!is.null(input$bits)) input$bits <- pack_bits(positive[rows])
  for (part in c("x", "label", "weights", "counts", "extra", "outcome", "origin")) {
    input[[part]] <- take(input[[part]], rows)
  }
  input$rows <- length(seq_len(input$rows)[rows])
  input
}

# Squares and products of weights must stay far from overflow and underflow.
weight_limits <- c(1e-70, 1e70)

# As min(1, values, na.rm = TRUE) and max(0, values, na.rm = TRUE), in one pass.
weight_range <- function(values) .Call(C_weight_range, list(weights = values))

check_weights <- function(values, name, whole) {
  if (is_labelled(values)) values <- plain_values(values)
  if (inherits(values, "integer64")) need_package("bit64", paste0("An integer64 `", name, "`"))
  if (!is.numeric(values)) abort("`", name, "` must be numeric, not ", describe(values), ".")
  values <- as.double(values)
  range <- weight_range(values)
  most <- range[2]
  if (range[1] < 0 || most == Inf) {
    bad <- which(values < 0 | values == Inf)
    abort("`", name, "` has ", counted(length(bad), "negative or infinite value"), ", the first ",
          "in row ", bad[1], ". Each must be finite and at least 0.")
  }
  if (whole) check_counts(values, name)
  if (most > weight_limits[2] || (most > 0 && most < weight_limits[1])) {
    abort("The largest of `", name, "` must lie between 1e-70 and 1e70. Rescale them.")
  }
  values
}

check_counts <- function(values, name) {
  if (any(values != trunc(values), na.rm = TRUE)) {
    abort("`", name, "` must be whole numbers. For sampling weights, use `weights`.")
  }
  if (sum(values, na.rm = TRUE) >= 2^53) {
    abort("`", name, "` must add up to less than 2^53. For larger numbers, use `weights`.")
  }
}

# Each row's weight times its count, or NULL if all rows weigh the same.
case_weights <- function(input) {
  if (is.null(input$counts)) input$weights else input$counts * (input$weights %||% 1)
}

# Each weight over the total of its class, so that no square or product of them underflows.
class_shares <- function(weights, class, counts = NULL) {
  mass <- if (is.null(counts)) weights else weights * counts
  weights / if (length(class) == 1) sum(mass) else sum_by_code(mass, class)[class]
}
