# Which columns differ, by how much, and how. Each column is judged by its own values alone.

# The names of the columns that are tested one by one. Distances have none.
tested_columns <- function(pool) {
  if (is.null(pool$embedding)) pool$encoder$names else as.character(pool$embedding$columns)
}

# Westfall and Young's step-down p-values: a column is set against the greatest, in each
# permutation, of those with no more evidence than it has. Columns of weight 0 are left out.
step_down_p <- function(factors, weights = rep(1, ncol(factors))) {
  p <- adjusted <- rep(1, length(weights))
  live <- which(weights > 0)
  rising <- live[order(factors[1, live] / weights[live])]
  greatest <- 0
  for (j in rising) {
    own <- factors[, j] / weights[j]
    greatest <- pmax.int(greatest, own)
    p[j] <- sum(own >= own[1] * (1 - 1e-5)) / length(own)
    adjusted[j] <- sum(greatest >= own[1] * (1 - 1e-5)) / length(own)
  }
  adjusted[rev(rising)] <- cummax(adjusted[rev(rising)])
  list(p.value = p, p.adjusted = adjusted)
}

# A false discovery rate needs p-values far below 1 / (B + 1). A Bayes factor has the mean 1 under
# the null, so its tail falls at least as fast as 1 / t. For a column that beats every permutation,
# the p-value follows that line on from the tenth greatest.
column_p <- function(weighed, columns, B) {
  total <- function(part) Reduce(`+`, lapply(weighed, `[[`, part))
  factors <- total("columns")
  if (nrow(factors) > B + 1) factors <- factors[seq_len(B + 1), , drop = FALSE]
  p <- step_down_p(factors, total("column_weights")[seq_len(columns)])
  place <- min(10, B)
  for (j in which(p$p.value < 1.5 / (B + 1))) {
    anchor <- -sort.int(-factors[-1, j], partial = place)[place]
    p$p.value[j] <- min(1, place * anchor / factors[1, j]) / (B + 1)
  }
  p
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

# Each row's weight in the first sample and in the second, as two columns. Blocks are weighted so
# that each has the same share of both samples.
side_weights <- function(side) {
  weights <- side$weights %||% rep(1, length(side$first))
  if (!is.null(side$block)) {
    share <- sum_by_code(weights * side$first, side$block) / sum_by_code(weights, side$block)
    weights <- weights * abs(side$first - share[side$block])
  }
  cbind(weights * side$first, weights * !side$first)
}

# Each sample's rows on each code of each column; with weights, its effective rows. The exact `auc`
# of each column is known only for plain rows.
side_counts <- function(side, table, is_whole) {
  if (is_whole && is.null(side$weights) && is.null(side$block)) {
    return(list(first = table$first_counts, second = table$counts - table$first_counts,
                auc = table$auc))
  }
  lapply(setNames(asplit(side_weights(side), 2), c("first", "second")), function(weights) {
    weights <- weights * sum(weights) / max(sum(weights^2), 1e-300)
    sums <- function(j) sum_by_code(weights, column_codes(table, j), code_count)
    vapply(seq_along(table$distinct), sums, numeric(code_count))
  })
}

# The AUC of cells that are ranked in their order, from each sample's rows in each.
rising_auc <- function(first, second) {
  pairs <- sum(first + 0) * sum(second)
  if (pairs > 0) sum(first * (cumsum(second) - second / 2)) / pairs else 0.5
}

# The same for cells that are ranked by their ratio, by leave-pair-out cross-validation (Airola and
# others 2011). Each cell has one more row, shared as the samples' sizes are.
leave_pair_out_auc <- function(first, second) {
  share <- sum(first) / max(sum(first, second), 1e-300)
  own <- outer(pmax.int(first - 1, 0) + share, pmax.int(second - 1, 0) + 1 - share)
  wins <- `diag<-`(sign(own - outer(second + 1 - share, first + share)), 0)
  0.5 + sum(outer(first, second) * wins) / max(2 * sum(first) * sum(second), 1e-300)
}

# How far the AUC of each column alone lies from 1/2, with its missing values at the better end. A
# number is ranked by its value, unless its `difference` is in spread or shape, and its distance
# from the median or its 16 quantile groups do clearly better.
column_effects <- function(table, counts, difference) {
  sizes <- pmax.int(c(sum(counts$first[, 1]), sum(counts$second[, 1])), 1e-9)
  noise <- sum(1 / sizes) / 12
  gaps <- rbind(counts$first[code_count, ], counts$second[code_count, ]) / sizes
  with_gaps <- function(auc, j = TRUE) {
    abs(auc - 0.5) * (1 - gaps[1, j]) * (1 - gaps[2, j]) + abs(gaps[1, j] - gaps[2, j]) / 2
  }
  auc <- counts$auc %||% vapply(seq_along(difference), function(j) {
    rising_auc(counts$first[-code_count, j], counts$second[-code_count, j])
  }, 0)
  effect <- with_gaps(replace(auc, table$is_category, 0.5))
  for (j in which(table$is_category | difference %in% c("wider", "narrower", "other shape"))) {
    held <- which(table$counts[, j] > 0)
    sums <- function(cell) {
      lapply(counts[1:2], function(side) sum_by_code(side[held[seq_along(cell)], j], cell))
    }
    rows <- table$counts[held[held < code_count], j]
    share <- (cumsum(rows) - rows / 2) / sum(rows)
    if (table$is_category[j] || difference[j] == "other shape") {
      cell <- seq_along(held)
      if (!table$is_category[j] && length(held) > 16) cell <- c(ceiling(16 * share), 17)[cell]
      other <- do.call(leave_pair_out_auc, sums(cell)) - 0.5
    } else {
      other <- with_gaps(do.call(rising_auc, sums(1 + floor(abs(share - 0.5) * 512))), j)
    }
    margin <- noise * if (table$is_category[j]) 0 else 8 + 8 * (difference[j] == "other shape")
    if (other > sqrt(effect[j]^2 + margin)) effect[j] <- other
  }
  list(effect = effect, deviate = effect / sqrt(noise), difference = difference)
}

side_accounts <- function(side, table, found, is_whole) {
  if (!is.null(side$embedding)) {
    shares <- prop.table(side_weights(side) + 1e-300, 2)
    effect <- double()
    if (!is.null(side$sparse)) effect <- sparse_aucs(side$sparse, shares[, 1], shares[, 2]) - 0.5
    return(list(effect = abs(effect), deviate = abs(effect) / sqrt(sum(shares^2)),
                difference = c("lower", "none", "higher")[2 + sign(effect)]))
  }
  counts <- side_counts(side, table, is_whole)
  words <- rep("none", length(table$distinct))
  numbers <- !table$is_category & table$distinct > 1
  if (any(numbers)) words[numbers] <- number_differences(observed_contrasts(found, 1))
  for (j in which(table$is_category & table$distinct > 1 & sum(counts$first) > 0)) {
    words[j] <- category_difference(counts$first[, j], counts$first[, j] + counts$second[, j])
  }
  column_effects(table, counts, words)
}

# Of three samples or more, a column is described by the one that stands out most surely in it.
column_accounts <- function(pool, table, weighed) {
  each <- Map(function(side, found) {
    accounts <- side_accounts(side, table, found, length(weighed) == 1)
    c(accounts, list(sample = rep(side$samples[1], length(accounts$effect))))
  }, pool_sides(pool), weighed)
  Reduce(function(a, b) {
    Map(function(old, new) replace(old, b$deviate > a$deviate, new[b$deviate > a$deviate]), a, b)
  }, each)
}

# The data frames `columns` and `links`. Links are looked for only if the `test` rejects.
explain_pool <- function(pool, plan, test, alpha) {
  p <- test$column_p
  names <- tested_columns(pool)
  weighed <- test$weighed
  links <- link_table(pool, plan, weighed, p$p.adjusted <= alpha, alpha * (test$p.value <= alpha))
  blamed <- factor(links$column, seq_along(names))
  accounts <- column_accounts(pool, plan$views$table, weighed)
  columns <- list2DF(c(
    list(column = names, effect = accounts$effect), p,
    accounts[c("difference", if (length(weighed) > 1) "sample")],
    list(partners = vapply(split(names[links$partner], blamed), toString, "", USE.NAMES = FALSE),
         p.dependence = as.double(tapply(links$p.adjusted, blamed, min)),
         q.value = p.adjust(p$p.value, "BH"))
  ))
  strongest <- order(pmin(columns$p.adjusted, columns$p.dependence, na.rm = TRUE), columns$p.value,
                     -columns$effect)
  ends <- pmin(links$column, links$partner) * length(names) + pmax(links$column, links$partner)
  links <- take(as.list(links), !duplicated(ends))
  links[c("column", "partner")] <- list(names[links$column], names[links$partner])
  links$z <- NULL
  list(columns = list2DF(take(as.list(columns), strongest)), links = list2DF(links))
}

most_pictured_rows <- 1e5

column_pictures <- function(pool, names) {
  rows <- which(sequence(tabulate(pool$group)) <= most_pictured_rows)
  Map(function(j, name) {
    column <- take(pool$data[[j]], rows)
    # The encoder's levels have the rare text pooled.
    levels <- unname(pool$encoder$levels[[j]])
    if (!is.null(levels)) {
      column <- factor(levels[pool$x[[j]][rows]], levels, ordered = is.ordered(column))
    }
    column_picture(column, pool$group[rows], name, pool$weights[rows])
  }, match(names, pool$encoder$names), names)
}
