# Private values. Text that few rows hold can identify someone, so it is never stored or shown.

rare_label <- "other (rare)"

# The fewest rows that must hold a text value before it may be stored or shown.
min_count <- function() {
  count <- getOption("rocrank.min_count", 5)
  if (!is_number_within(count, 1, Inf) || count != trunc(count)) {
    abort("The option `rocrank.min_count` must be a whole number, 1 or more.")
  }
  count
}
