# Which columns differ, by how much, and how. Each column is judged by its own values alone.

# Westfall and Young's step-down p-values: a column is set against the greatest, in each
# permutation, of those with no more evidence than it has.
step_down_p <- function(factors, weights) {
  p <- adjusted <- rep(1, ncol(factors))
  live <- which(weights > 0)
  rising <- live[order(factors[1, live] / weights[live])]
  greatest <- 0
  for (j in rising) {
    own <- factors[, j] / weights[j]
    greatest <- pmax.int(greatest, own)
    p[j] <- observed_rank_p(own)
    adjusted[j] <- observed_rank_p(greatest)
  }
  adjusted[rev(rising)] <- cummax(adjusted[rev(rising)])
  list(p.value = p, p.adjusted = adjusted)
}

# `z` has a column's contrasts in each of its columns. The plainest account wins unless another has
# clearly more evidence, on the scale of squared contrasts.
number_differences <- function(z) {
  largest <- function(lanes) do.call(pmax.int, lapply(lanes, function(lane) z[lane, ]^2))
  shape <- pmax.int(z[3, ]^2 + z[4, ]^2 - 5, colSums(z[11:16, , drop = FALSE]^2) - 12,
                    largest(c(8, 17:32)) - 8)
  account <- max.col(cbind(z[1, ]^2, z[5, ]^2, z[2, ]^2 - 2, shape / 1.5), "first")
  rises <- z[cbind(c(1, 5, 2, 1)[account], seq_len(ncol(z)))] > 0
  words <- rbind(c("lower", "fewer missing", "narrower", "other shape"),
                 c("higher", "more missing", "wider", "other shape"))
  replace(words[cbind(1 + rises, account)], colSums(z^2) < 1e-4, "none")
}

# The word for the level whose share differs most surely.
category_difference <- function(first, all) {
  share <- sum(first) / sum(all)
  excess <- (first - share * all) / sqrt(pmax(all * (1 - all / sum(all)), 1e-9))
  if (which.max(abs(excess)) == code_count) {
    return(if (excess[code_count] > 0) "more missing" else "fewer missing")
  }
  # A level counts as absent from a sample that would be expected to hold 3 rows of it.
  level <- seq_len(code_count) < code_count & abs(excess) >= max(abs(excess)) / 2
  if (any(level & first == all & all * (1 - share) >= 3)) return("extra categories")
  if (any(level & first == 0 & all * share >= 3)) "absent categories" else "other mix"
}

# The numbers' contrasts are the first that are `observed`.
column_differences <- function(table, observed) {
  words <- rep("none", length(table$distinct))
  numbers <- !table$is_category & table$distinct > 1
  if (any(numbers)) words[numbers] <- number_differences(matrix(observed[[1]], panel_lanes))
  for (j in which(table$is_category & table$distinct > 1)) {
    words[j] <- category_difference(table$first_counts[, j], table$counts[, j])
  }
  words
}

# AUC - 1/2 of the best plain ranker on the column: its values, whether they are missing, or (for
# any other difference) its cells in an order learned on other rows.
column_effects <- function(pool, table, difference) {
  first <- sum(pool$first)
  gaps <- table$first_counts[code_count, ]
  gaps <- cbind(gaps / first, (table$counts[code_count, ] - gaps) / (table$rows - first))
  cells <- .Call(C_crossed_cell_aucs, list(table = table, is_category = table$is_category,
                                           first_rows = first, key = draw_key(),
                                           threads = pool$threads))
  pmax(abs(table$auc - 0.5) * (1 - gaps[, 1]) * (1 - gaps[, 2]), abs(gaps[, 1] - gaps[, 2]) / 2,
       (cells - 0.5) * !difference %in% c("higher", "lower"))
}

weigh_columns <- function(pool, table, B) {
  sources <- column_sources(table)
  rankers <- source_rankers(sources, function(terms) terms$of_column)
  weigh_sources(sources, rankers, new_design(pool, B), pool$threads, length(pool$x))
}

column_table <- function(pool, table, found) {
  difference <- column_differences(table, found$observed)
  columns <- list2DF(c(
    list(column = pool$encoder$names, effect = column_effects(pool, table, difference)),
    step_down_p(found$columns, found$column_weights), list(difference = difference)
  ))
  columns <- columns[order(columns$p.adjusted, columns$p.value, -columns$effect), ]
  `rownames<-`(columns, NULL)
}

top_pictures <- function(pool, columns, most = 5) {
  lapply(head(columns$column, most),
         function(name) column_picture(pool$data[[name]], pool$first, name))
}
