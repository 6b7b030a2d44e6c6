# Sampling weights and counts.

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
  if (is.null(input$weights)) input$counts else input$weights * (input$counts %||% 1)
}

# Each weight over the total of its class, so that no square or product of them underflows.
class_shares <- function(weights, class, counts = NULL) {
  mass <- if (is.null(counts)) weights else weights * counts
  weights / if (length(class) == 1) sum(mass) else sum_by_code(mass, class)[class]
}
