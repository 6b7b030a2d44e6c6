# Rows that are copies of each other, as after a careless join, are not independent, and make the
# test reject far too often. Equal rows are common in tables of few values, though, so copies must
# be told from those that chance makes.

# A code that equal rows share; NULL if no two are equal. The finest columns come first, and only
# the rows that still have an equal are followed.
equal_rows <- function(columns, distinct) {
  code <- seq_along(columns[[1]])
  rows <- code
  shared <- NULL
  for (column in columns[order(-distinct)]) {
    values <- column[rows]
    same <- match(values, values)
    shared <- if (is.null(shared)) same else code_pairs(shared, same)
    again <- tabulate(shared)[shared] > 1
    if (!any(again)) return(NULL)
    rows <- rows[again]
    shared <- shared[again]
  }
  code[rows] <- rows[match(shared, shared)]
  match(code, unique(code))
}

# Chance makes 14 counts all even once in 16,000 times. `counts` has a row for each distinct row and
# a column a sample. A planned layout, the same in every sample, is not a fault.
are_multiples <- function(counts) {
  multiples <- function(counts) sum(counts > 0) >= 14 && greatest_divisor(c(counts)) > 1
  shares <- counts / rep(colSums(counts), each = nrow(counts))
  any(abs(shares - shares[, 1]) > 1e-9) && (multiples(counts) || any(apply(counts, 2, multiples)))
}

# Whether equal rows keep to one sample more than chance allows, in 2% of its rows or more: to a
# given sample, or to any.
keep_to_one_sample <- function(counts) {
  sizes <- colSums(counts)
  counts <- counts[rowSums(counts) > 1, , drop = FALSE]
  copies <- rowSums(counts)
  any(vapply(c(seq_along(sizes), list(seq_along(sizes))), function(g) {
    alone <- rowSums(counts[, g, drop = FALSE] == copies)
    chance <- colSums(outer(sizes[g] / sum(sizes), copies, `^`))
    sum((alone - chance) * copies) >= 0.02 * sum(sizes[g]) &&
      pbinom(sum(alone) - 1, length(alone), mean(chance), lower.tail = FALSE) < 1e-3
  }, NA))
}

# Whether rows agree in their columns of many values far more often than they would by chance.
are_too_alike <- function(columns, code) {
  if (length(columns) < 2) return(FALSE)
  agreement <- function(x) {
    counts <- as.double(tabulate(match(x, x)))
    sum(counts * (counts - 1)) / length(x)^2
  }
  # The finest column's values are equal mostly because the rows are, so it is taken with them.
  among_distinct <- vapply(take(columns, !duplicated(code)), agreement, 0)
  finest <- which.min(among_distinct)
  agreement(code) > 10 * agreement(columns[[finest]]) * prod(among_distinct[-finest])
}

warn_if_copies <- function(pool, table) {
  if (!is.null(pool$subject) || pool$counted || any(table$untied == 1)) return()
  code <- equal_rows(pool$x, table$distinct)
  if (is.null(code)) return()
  groups <- length(pool$samples)
  counts <- matrix(tabulate(code + max(code) * (pool$group - 1), max(code) * groups), ncol = groups)
  copied <- are_multiples(counts) ||
    (keep_to_one_sample(counts) && are_too_alike(pool$x[table$distinct > 20], code))
  if (!copied) return()
  warning(warningCondition(class = c("rocrank_repeats", "rocrank_warning"), paste0(
    format_count(sum(counts) - sum(counts > 0)), " of the ", format_count(sum(counts)), " rows ",
    "repeat another row of their sample, which chance does not explain. The test takes rows as ",
    "independent, so its p-value is too small. Drop the copies, or name each row's subject in ",
    "`cluster`."
  )))
}
