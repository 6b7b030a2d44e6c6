# A boosted rule in SQL. Its layout is described atop ranker-boost.R.

# The trees give whole numbers, which are quicker to read, and whose sum is the same in any order.
#' @export
score_sql.rocrank_boost <- function(fit, dialect) {
  rule <- fit$rule
  start <- sql_sum(linear_terms_sql(rule$start, fit$encoder, dialect))
  if (length(rule$sizes) == 0) return(start)
  start <- sql_staged(start, dialect)
  tree <- seq_along(rule$sizes)
  values <- split(rule$values, rep(tree, rule$sizes + 1))
  scale <- 2^min(52, floor(62 - log2(sum(vapply(values, function(x) max(abs(x)), 0)))))
  splits <- boost_splits_sql(rule, fit$encoder, dialect)
  leaf <- as.integer(rule$leaf) + 1L
  trees <- mapply(function(k, values) {
    boost_tree_sql(splits$moves[k], splits$stays[k], leaf[k], sprintf("%.0f", values * scale))
  }, split(seq_along(leaf), factor(rep(tree, rule$sizes), tree)), values)
  trees <- paste0("CAST(", trees, " AS BIGINT)")
  total <- if (is.null(dialect$sum)) sql_sum(trees) else sql_sum(trees, 256, dialect$sum, ", ")
  sql_sum(c(start, paste(sql_double(total, dialect), "/", sql_number(scale, dialect))))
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

# Whether each split `moves` a row, or the row `stays`. With stages, each feature's bin is found
# once, which engines plan far faster. A missing value is then above every bin for the splits that
# move it, and below for the others.
boost_splits_sql <- function(rule, encoder, dialect) {
  columns <- sql_columns(encoder, rule$columns[rule$feature], dialect)[rule$columns]
  bin <- as.integer(rule$bin)
  missing <- as.logical(rule$moves_missing)
  staged <- !is.null(dialect$stages)
  key <- (rule$feature * 256 + if (staged) 0 else bin) * 2 + missing
  sql <- vapply(which(!duplicated(key)), function(k) {
    column <- columns[[rule$feature[k]]]
    cuts <- c(-Inf, rule$cuts[[rule$feature[k]]])
    numbers <- rule$level_values[[rule$feature[k]]]
    absent <- if (missing[k]) 256 else -1
    if (!is.null(numbers)) {
      bins <- replace(findInterval(numbers, cuts) - 1, is.na(numbers), absent)
      if (staged) return(sql_lookup(column, bins, dialect))
      return(paste(sql_lookup(column, bins >= bin[k], dialect), "= 1"))
    }
    if (staged) return(sql_steps(column$value, cuts, c(absent, seq_along(cuts) - 1), dialect))
    sql_or_null(sql_at_least(column$value, cuts[bin[k] + 1], dialect), column$value, missing[k])
  }, "")
  x <- sql_staged(sql, dialect)[match(key, unique(key))]
  if (!staged) return(list(moves = x, stays = paste0("(", x, ") IS NOT TRUE")))
  list(moves = paste0(x, ">=", bin), stays = paste0(x, "<", bin))
}
