# Checks of single arguments. Each returns the value to use.

check_no_dots <- function(...) {
  if (...length() == 0) return(invisible())
  names <- ...names() %||% rep("", ...length())
  names <- names[!is.na(names) & nzchar(names)]
  if (length(names) == 0) abort("There is one unnamed argument too many. Name it, or remove it.")
  abort("Unknown argument ", listed(backticked(names)), ". Check its spelling in the help page.")
}

check_flag <- function(x, name) {
  if (!is.logical(x) || !is_plain_scalar(x)) {
    abort("`", name, "` must be TRUE or FALSE, not ", describe(x), ".")
  }
  x[[1]]
}

check_string <- function(x, name) {
  if (!is_string(x)) {
    abort("`", name, "` must be one string, not ", describe(x), ".")
  }
  x[[1]]
}

# As match.arg(): the whole vector of choices means the first, and a unique prefix will do.
check_choice <- function(x, choices, name) {
  if (identical(x, choices)) return(choices[1])
  found <- if (is.character(x) && length(x) == 1) pmatch(x, choices) else NA
  if (is.na(found)) {
    abort("`", name, "` must be one of ", listed(quoted(choices), Inf), ", not ", describe(x), ".")
  }
  choices[found]
}

format_bounds <- function(least, most, open) {
  bounds <- c(
    if (least > -Inf) paste(if (open) "above" else "at least", format_count(least)),
    if (most < Inf) paste(if (open) "below" else "at most", format_count(most))
  )
  if (length(bounds) == 0) "" else paste0(", ", paste(bounds, collapse = " and "))
}

# `open` leaves the bounds themselves out.
check_number <- function(x, name, least = -Inf, most = Inf, open = FALSE) {
  if (!is_number_within(x, least, most, open)) {
    abort("`", name, "` must be one finite number", format_bounds(least, most, open), ", not ",
          describe(x), ".")
  }
  as.double(x)
}

check_whole <- function(x, name, least = 1, most = .Machine$integer.max) {
  if (!is_number_within(x, least, most) || x != trunc(x)) {
    abort("`", name, "` must be one whole number", format_bounds(least, most, FALSE), ", not ",
          describe(x), ".")
  }
  if (most > .Machine$integer.max) as.double(x) else as.integer(x)
}

check_conf_level <- function(x, name = "conf.level") {
  if (identical(x, 0.95)) x else check_number(x, name, 0, 1, open = TRUE)
}

check_threads <- function(threads = NULL) {
  if (is.null(threads)) threads <- getOption("rocrank.threads", 2L)
  # The usual values skip the full check, which costs as much as a small AUC.
  if (identical(threads, 2L) || identical(threads, 1L) || identical(threads, 1)) {
    return(as.integer(threads))
  }
  check_whole(threads, "threads")
}

check_direction <- function(direction) {
  if (length(direction) > 1) abort("`direction` must be one string for one score.")
  check_choice(direction, c("higher", "lower"), "direction")
}

# One string if all the `scores` share it, and else one for each. With names, the rest are "higher".
check_directions <- function(direction, scores) {
  if (identical(direction, "higher")) return(direction)
  given <- names(direction)
  if (length(direction) <= 1 && is.null(given) || length(scores) <= 1) {
    return(check_direction(direction))
  }
  unknown <- c(setdiff(given, scores), given[duplicated(given)])
  if (length(unknown) > 0 || (is.null(given) && length(direction) != length(scores))) {
    abort("`direction` must be one string, or one for each of the scores ",
          listed(backticked(scores)), ", in their order or by name, as in c(", scores[1],
          " = \"lower\").")
  }
  each <- vapply(direction, check_direction, "", USE.NAMES = FALSE)
  if (!is.null(given)) each <- c(each, "higher")[match(scores, given, length(each) + 1)]
  if (all(each == each[1])) each[1] else each
}

# For what users store. `what` is "tally" or "model".
check_format <- function(object, newest, what) {
  format <- if (is.list(object)) object[["format"]]
  if (!is_number_within(format, 1, Inf) || format != trunc(format)) {
    abort("The ", what, " is damaged: it has no format version. Make it again from the data.")
  }
  if (format > newest) {
    abort("The ", what, " has format version ", format, ", but this rocrank reads up to version ",
          newest, ". Update rocrank.")
  }
}

# Whether a value is of some kind. Each gives TRUE or FALSE, whatever it is given.

is_plain_scalar <- function(x) is.atomic(x) && length(x) == 1 && !is.object(x) && !is.na(x)

is_string <- function(x) is.character(x) && is_plain_scalar(x)

is_flag <- function(x) isTRUE(x) || isFALSE(x)

is_bare_number <- function(x) is.numeric(x) && !is.object(x)

is_plain_double <- function(x) is.double(x) && !is.object(x)

is_number_within <- function(x, least, most, open = FALSE) {
  is.numeric(x) && is_plain_scalar(x) && is.finite(x) &&
    if (open) x > least && x < most else x >= least && x <= most
}

is_index <- function(x, most, least = 1) is.integer(x) && !anyNA(x) && all(x >= least & x <= most)

is_ascending <- function(x) is.double(x) && !anyNA(x) && !is.unsorted(x, strictly = TRUE)

is_rate <- function(x) is.double(x) && !anyNA(x) && all(x >= 0 & x <= 1)
