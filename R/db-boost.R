# A boosted rule in SQL. Its layout is described atop ranker-boost.R.

#' @export
score_sql.rocrank_boost <- function(fit, dialect) {
  rule <- fit$rule
  start <- sql_sum(linear_terms_sql(rule$start, fit$encoder, dialect))
  if (length(rule$sizes) == 0) return(start)
  start <- sql_staged(start, dialect)
  columns <- sql_columns(fit$encoder, rule$columns[rule$feature], dialect)[rule$columns]
  splits <- (if (is.null(dialect$stages)) inline_splits else binned_splits)(rule, columns, dialect)
  trees <- function(values) {
    leaf <- as.integer(rule$leaf) + 1L
    before <- cumsum(rule$sizes) - rule$sizes
    vapply(seq_along(rule$sizes), function(tree) {
      k <- before[tree] + seq_len(rule$sizes[tree])
      boost_tree_sql(splits$moves[k], splits$stays[k], leaf[k],
                     values[before[tree] + tree + 0:length(k)])
    }, "")
  }
  total <- if (is.null(dialect$stages)) {
    sql_long_sum(sql_double(trees(sql_number(rule$values, dialect)), dialect), dialect)
  } else {
    fixed_point_sum(trees, rule, dialect)
  }
  sql_sum(c(start, total))
}

# Whole numbers are shorter and quicker to read, and their sum is the same in any order.
fixed_point_sum <- function(trees, rule, dialect) {
  largest <- tapply(abs(rule$values), rep(seq_along(rule$sizes), rule$sizes + 1), max)
  scale <- 2^min(52, floor(62 - log2(sum(largest))))
  whole <- paste0("CAST(", trees(sprintf("%.0f", rule$values * scale)), " AS BIGINT)")
  paste(sql_double(sql_long_sum(whole, dialect), dialect), "/", sql_number(scale, dialect))
}

# Split k moves rows from `leaf[k]` to leaf k + 1. A row then meets the next split of its leaf.
boost_tree_sql <- function(conditions, opposites, leaf, values) {
  next_for <- -seq_along(values)
  yes <- no <- integer(length(leaf))
  for (k in rev(seq_along(leaf))) {
    yes[k] <- next_for[k + 1]
    no[k] <- next_for[leaf[k]]
    next_for[leaf[k]] <- k
  }
  sql_tree(conditions, yes, no, values, opposites)
}

# Whether each split `moves` a row, or the row `stays`. Each distinct split is written once.
inline_splits <- function(rule, columns, dialect) {
  bin <- as.integer(rule$bin)
  missing <- as.logical(rule$moves_missing)
  key <- (rule$feature * 256 + bin) * 2 + missing
  distinct <- which(!duplicated(key))
  moves <- vapply(distinct, function(k) {
    feature <- rule$feature[k]
    column <- columns[[feature]]
    cut <- c(-Inf, rule$cuts[[feature]])[bin[k] + 1]
    numbers <- rule$level_values[[feature]]
    if (is.null(numbers)) {
      return(sql_or_null(sql_at_least(column$value, cut, dialect), column$value, missing[k]))
    }
    moved <- as.integer(ifelse(is.na(numbers), missing[k], numbers >= cut))
    paste(category_numbers_sql(column, moved, dialect, sql_plain_number), "= 1")
  }, "")[match(key, key[distinct])]
  list(moves = moves, stays = paste0("(", moves, ") IS NOT TRUE"))
}

# The same, after a stage that finds each feature's bin. A missing value is above every bin for the
# splits that move it, and below for the others.
binned_splits <- function(rule, columns, dialect) {
  missing <- as.logical(rule$moves_missing)
  key <- rule$feature * 2 + missing
  distinct <- which(!duplicated(key))
  bins <- vapply(distinct, function(k) {
    feature <- rule$feature[k]
    feature_bin_sql(columns[[feature]], rule$cuts[[feature]], rule$level_values[[feature]],
                    if (missing[k]) 256 else -1, dialect)
  }, "")
  x <- sql_staged(bins, dialect)[match(key, key[distinct])]
  list(moves = paste0(x, ">=", as.integer(rule$bin)), stays = paste0(x, "<", as.integer(rule$bin)))
}

feature_bin_sql <- function(column, cuts, numbers, missing, dialect) {
  if (!is.null(numbers)) {
    bins <- replace(findInterval(numbers, cuts), is.na(numbers), missing)
    return(category_numbers_sql(column, bins, dialect, sql_plain_number))
  }
  x <- column$value
  # Bisection, down to a few bins.
  between <- function(low, high) {
    if (high - low < 12) {
      bins <- rev(low + seq_len(high - low))
      return(sql_case(if (high > low) sql_at_least(x, cuts[bins], dialect), bins, paste(low)))
    }
    middle <- (low + high + 1) %/% 2
    sql_case(sql_at_least(x, cuts[middle], dialect), between(middle, high),
             between(low, middle - 1))
  }
  sql_case(paste(x, "IS NULL"), missing, between(0, length(cuts)))
}
