# The screening of a scorecard's candidates: what each is worth alone, and which repeat another.

# Bins of the size that a card has cannot tell two columns apart whose ranks agree this well.
twin_correlation <- 0.99

# For each column, the place of an earlier one that it repeats, or NA. Two columns repeat each other
# if they part the rows in the same way, or order them almost alike. No label is used. Columns of a
# higher `priority` count as earlier.
repeated_columns <- function(cells, bins, priority) {
  turn <- order(-priority)
  parts <- function(j) match(bins[[j]], unique(bins[[j]]))
  # Only columns whose cells have the same sizes need a look at their rows.
  keys <- lapply(cells[turn], function(x) sort.int(x$rows[x$rows > 0], method = "quick"))
  alike <- keys %in% keys[duplicated(keys)]
  keys[alike] <- lapply(turn[alike], parts)
  twin <- rep(NA_integer_, length(turn))
  for (k in which(duplicated(keys))) twin[k] <- Position(function(x) identical(x, keys[[k]]), keys)
  twin[turn] <- turn[twin]
  ordered <- turn[is.na(twin[turn]) & vapply(cells[turn], function(x) length(x$cuts) > 0, NA)]
  ranks <- function(j, rows = TRUE) match(bins[[j]][rows], seq_len(cells[[j]]$ordinary))
  # A sample of the rows finds the pairs that are worth a look at all of them.
  sampled <- spread_rows(length(bins[[1]]), 200)
  scaled <- scale(matrix(vapply(ordered, ranks, integer(length(sampled)), sampled),
                         length(sampled)))
  products <- crossprod(replace(scaled, is.na(scaled), 0))
  close <- abs(products) > 0.9 * sqrt(outer(diag(products), diag(products))) & upper.tri(products)
  for (pair in asplit(matrix(ordered[which(close, arr.ind = TRUE)], ncol = 2), 1)) {
    if (!all(is.na(twin[pair]))) next
    a <- ranks(pair[1])
    b <- ranks(pair[2])
    if (identical(is.na(a), is.na(b)) && abs(cor(a, b, "complete.obs")) >= twin_correlation) {
      twin[pair[2]] <- pair[1]
    }
  }
  twin
}

# A column's information value and AUC, and whether it `leaks` the label. Ranges are pooled into
# tenths. The AUC is cross-validated, since a column of many categories would flatter itself.
# `layer` numbers each row's fold, from 0, and for the positives goes on from `folds`.
screen_column <- function(cells, bins, layer, folds, weights) {
  pool <- seq_along(cells$rows)
  if (length(cells$cuts) >= 10) {
    ends <- group_ends(card_weights(cells)[seq_len(cells$ordinary)], 10)
    pool <- findInterval(pool - 1, c(0, ends, pool[-seq_len(cells$ordinary)]))
  }
  size <- max(pool)
  sums <- matrix(weighted_counts(pool[bins] + size * layer, 2L * folds * size, weights), size)
  negatives <- sums[, seq_len(folds), drop = FALSE]
  positives <- sums[, -seq_len(folds), drop = FALSE]
  seen <- function(held) if (folds > 1) rowSums(held) - held else held
  rate <- (seen(positives) + sum(positives) / sum(sums)) / (seen(positives + negatives) + 1)
  turn <- order(col(rate), rate, method = "radix")
  earlier <- cumsum(colSums(negatives)) - colSums(negatives)
  beaten <- cumsum(negatives[turn]) - negatives[turn] / 2 - earlier[col(rate)]
  auc <- share_of(sum(positives[turn] * beaten), sum(colSums(positives) * colSums(negatives)))
  # A column that was filled in after the outcome ranks almost perfectly, or has values that much of
  # the rarer class holds and hardly any other row does.
  rarer <- cells$positive_rows
  if (sum(rarer) > sum(cells$rows) / 2) rarer <- cells$rows - rarer
  pooled <- lapply(c(cells[card_counts], list(rarer = rarer)), sum_by_code, pool)
  alone <- function(rarer, rows) sum(rarer[rarer >= 0.99 * rows & rarer >= 5])
  held <- max(alone(rarer, cells$rows), alone(pooled$rarer, pooled$rows))
  c(iv = stability_index(pooled$positives, pooled$negatives), auc = auc,
    leaks = sum(rarer) >= 20 && (isTRUE(auc >= 0.95) || held >= sum(rarer) / 3))
}

screening_table <- function(fit) {
  names <- fit$encoder$names
  found <- fit$screening %||% list(iv = NA_real_, auc = NA_real_)
  kept <- seq_along(names) %in% card_columns(fit$rule)
  why <- ifelse(kept, "", "adds too little")
  why[which(found$twin > 0)] <- paste("repeats", names[found$twin[which(found$twin > 0)]])
  why[!kept & found$iv %in% 0] <- "does not vary"
  why[card_is_forced(fit$settings)] <- "kept on request"
  why[found$leaks] <- "all but gives the label away"
  table <- data.frame(column = names, iv = found$iv, auc = found$auc, kept, why)
  table$iv[card_columns(fit$rule)] <- vapply(fit$rule$cards, function(x) sum(bin_numbers(x)$iv), 0)
  `row.names<-`(table[order(!table$kept, -table$iv), ], NULL)
}

# NULL if no column leaks.
format_leaks <- function(fit) {
  names <- fit$encoder$names[fit$screening$leaks]
  if (length(names) == 0) return(NULL)
  paste0("The label is all but given away by ", listed(backticked(names)), ". Leave out any ",
         "column that is not yet known when a row is scored.")
}
