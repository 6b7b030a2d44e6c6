# Each learner's rule in SQL. The layouts are described atop the learners' files.

# A cell is tested on what its parent leaves open. A row inside it goes on to the first child, and
# one outside to the next sibling; where there is none, it has its score.
#' @export
steps_sql.rocrank_histogram <- function(fit, dialect, leaves) {
  rule <- fit$rule
  cells <- seq_along(rule$score)[-1]
  parent <- rule$parent[cells]
  columns <- sql_columns(fit$encoder, rule$columns, dialect)[rule$columns]
  conditions <- Map(function(column, cuts, bins) {
    narrower <- bins$first[cells] != bins$first[parent] | bins$last[cells] != bins$last[parent]
    own <- take(bins, cells[narrower])
    replace(character(length(cells)), narrower,
            bins_sql(column, cuts, own$first, own$last, dialect))
  }, columns, rule$cuts, cell_bins(rule))
  both <- function(a, b) paste0(a, ifelse(nzchar(a) & nzchar(b), " AND ", ""), b)
  condition <- sub("^$", "1 = 1", Reduce(both, conditions, character(length(cells))))
  child <- match(cells, parent)
  has_sibling <- c(diff(parent) == 0, FALSE)
  sql_tree(condition, ifelse(is.na(child), -cells, child),
           ifelse(has_sibling, seq_along(cells) + 1, -parent), leaves(rule$score))
}

# Whether a value is in the bins from `first` to `last`.
bins_sql <- function(column, cuts, first, last, dialect) {
  x <- column$value
  if (!is.null(column$levels)) {
    return(ifelse(first == 0, paste(x, "IS NULL"),
                  paste0(x, " IN (", column$levels[pmax(first, 1)], ")")))
  }
  lower <- sql_at_least(x, c(-Inf, cuts)[pmax(first, 1)], dialect)
  upper <- paste0("NOT ", sql_at_least(x, c(cuts, Inf)[pmax(last, 1)], dialect))
  ifelse(last == 0, paste(x, "IS NULL"),
         ifelse(last > length(cuts), lower, ifelse(first == 1, upper, paste(lower, "AND", upper))))
}

#' @export
steps_sql.rocrank_tree <- function(fit, dialect, leaves) {
  rule <- fit$rule
  splits <- which(rule$column > 0)
  columns <- sql_columns(fit$encoder, rule$column[splits], dialect)
  goes_left <- vapply(splits, function(k) {
    column <- columns[[rule$column[k]]]
    sql_or_null(if (is.null(column$levels)) {
      paste("NOT", sql_at_least(column$value, rule$cut[k], dialect))
    } else {
      sql_in(column$value, column$levels[rule$sets[rule$set_start[k] + seq_len(rule$set_size[k])]])
    }, column$value, rule$missing_left[k])
  }, "")
  target <- function(nodes) ifelse(nodes %in% splits, match(nodes, splits), -nodes)
  sql_tree(goes_left, target(rule$left[splits]), target(rule$left[splits] + 1), leaves(rule$score))
}

#' @export
score_sql.rocrank_linear <- function(fit, dialect) {
  sql_case(sql_sum(unname(wild_sql(fit, dialect)), between = " OR "), "NULL",
           sql_sum(linear_terms_sql(fit$rule, fit$encoder, dialect)))
}

# For each number of a linear model, the condition that it is wild, as wild_rows() has it.
wild_sql <- function(fit, dialect) {
  if (!inherits(fit, "rocrank_linear")) return(character())
  rule <- fit$rule
  products <- linear_terms_sql(rule, fit$encoder, dialect)[-1]
  limits <- lapply(far_limits(rule), sql_number, dialect)
  numbers <- setdiff(rule$factors[rule$factors > 0], which(lengths(fit$encoder$levels) > 0))
  columns <- sql_columns(fit$encoder, numbers, dialect)
  vapply(setNames(numbers, fit$encoder$names[numbers]), function(j) {
    own <- which(colSums(rule$factors == j) > 0)
    owners <- vapply(own, function(term) length(setdiff(rule$factors[, term], 0)), 0L)
    paste0("(", columns[[j]]$value, " NOT BETWEEN ", limits$low[j], " AND ", limits$high[j],
           " AND ABS(", sql_sum(paste(products[own], "/", owners)), ") > ", wild_logits, ")")
  }, "")
}

# The intercept, each product, and each category's effect.
linear_terms_sql <- function(rule, encoder, dialect) {
  number <- function(x) sql_number(x, dialect)
  categories <- which(vapply(rule$effects, has_effect, NA))
  factors <- rule$factors * rep(rule$slopes != 0, each = nrow(rule$factors))
  columns <- sql_columns(encoder, c(setdiff(abs(factors), 0), categories), dialect)
  factor_sql <- function(code) {
    j <- abs(code)
    x <- columns[[j]]$value
    if (code < 0) return(sql_case(paste(x, "IS NULL"), "1", "0"))
    paste0("COALESCE((", sql_clamp(x, rule$lower[j], rule$upper[j], dialect), " - ",
           number(rule$centre[j]), ") / ", number(rule$scale[j]), ", 0)")
  }
  products <- vapply(seq_along(rule$slopes), function(term) {
    codes <- factors[, term]
    paste(c(number(rule$slopes[term]), vapply(codes[codes != 0], factor_sql, "")), collapse = " * ")
  }, "")
  effects <- vapply(categories, \(j) sql_lookup(columns[[j]], rule$effects[[j]], dialect), "")
  c(sql_double(number(rule$intercept), dialect), products, sql_double(effects, dialect))
}
