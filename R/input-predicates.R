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
