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

# Each sample's rows on each code of each column; with weights, its effective rows. Blocks are
# weighted so that each has the same share of both samples.
side_counts <- function(side, table, is_whole) {
  if (is_whole && is.null(side$weights) && is.null(side$block)) {
    return(list(first = table$first_counts + 0, second = table$counts - table$first_counts + 0,
                auc = table$auc))
  }
  weights <- side$weights %||% rep(1, table$rows)
  if (!is.null(side$block)) {
    share <- ave(weights * side$first, side$block) / ave(weights, side$block)
    weights <- weights * abs(side$first - share)
  }
  lapply(list(first = weights * side$first, second = weights * !side$first), function(weights) {
    weights <- weights * sum(weights) / max(sum(weights^2), 1e-300)
    matrix(.Call(C_code_weights, list(table = table, weights = weights)), code_count)
  })
}

# The numbers' contrasts are the first that are `observed`.
column_differences <- function(table, counts, observed) {
  words <- rep("none", length(table$distinct))
  numbers <- !table$is_category & table$distinct > 1
  if (any(numbers)) words[numbers] <- number_differences(matrix(observed[[1]], panel_lanes))
  for (j in which(table$is_category & table$distinct > 1 & sum(counts$first) > 0)) {
    words[j] <- category_difference(counts$first[, j], counts$first[, j] + counts$second[, j])
  }
  words
}

# AUC - 1/2 of each column alone, with its missing values at the better end. A number is ranked by
# its value, unless its distance from the median or its cells do clearly better.
column_effects <- function(table, counts) {
  request <- c(counts, list(table = table, is_category = table$is_category))
  aucs <- matrix(.Call(C_column_aucs, request), 3)
  sizes <- pmax.int(c(sum(counts$first[, 1]), sum(counts$second[, 1])), 1e-9)
  gaps <- list(counts$first[code_count, ] / sizes[1], counts$second[code_count, ] / sizes[2])
  with_gaps <- function(auc) {
    abs(auc - 0.5) * (1 - gaps[[1]]) * (1 - gaps[[2]]) + abs(gaps[[1]] - gaps[[2]]) / 2
  }
  noise <- sum(1 / sizes) / 12
  plain <- with_gaps(counts$auc %||% aucs[1, ])
  unless_clearly <- function(effect, other, squares) {
    ifelse(other > 0 & other^2 > effect^2 + squares * noise * !table$is_category, other, effect)
  }
  effect <- unless_clearly(unless_clearly(plain, with_gaps(aucs[2, ]), 8), aucs[3, ] - 0.5, 16)
  effect[effect < 1e-12] <- 0
  list(effect = effect, deviate = effect / sqrt(noise))
}

# Of three samples or more, a column is described by the one that stands out most surely in it.
column_accounts <- function(pool, table, weighed) {
  each <- Map(function(side, found) {
    counts <- side_counts(side, table, length(weighed) == 1)
    c(column_effects(table, counts),
      list(difference = column_differences(table, counts, found$observed),
           sample = rep(side$samples[1], length(pool$x))))
  }, pool_sides(pool), weighed)
  Reduce(function(a, b) Map(function(old, new) ifelse(b$deviate > a$deviate, new, old), a, b), each)
}

# The plan's rankers that weigh the columns and their links, for a test that did not.
explaining_plan <- function(pool, table, design) {
  plan <- design_plan(pool, table, design, c("column", if (is.null(pool$weights)) "dependence"))
  plan$rankers <- plan$rankers[plan$rankers$family == "column" |
                                 plan$rankers$ranker == "one product", ]
  plan
}

# The data frames `columns` and `links`. Links are looked for only if the `test` rejects.
explain_pool <- function(pool, table, plan, weighed, alpha, test) {
  p <- if (is.null(pool$weights)) {
    total <- function(part) Reduce(`+`, lapply(weighed, `[[`, part))
    step_down_p(total("columns"), total("column_weights"))
  } else {
    adjusted_column_p(test$column_p)
  }
  names <- pool$encoder$names
  links <- link_table(pool, plan, weighed, p$p.adjusted <= alpha, alpha * (test$p.value <= alpha))
  blamed <- factor(links$column, seq_along(names))
  accounts <- column_accounts(pool, table, weighed)
  columns <- list2DF(c(
    list(column = names, effect = accounts$effect), p,
    accounts[c("difference", if (length(weighed) > 1) "sample")],
    list(partners = vapply(split(names[links$partner], blamed), toString, "", USE.NAMES = FALSE),
         p.dependence = as.double(tapply(links$p.adjusted, blamed, min)))
  ))
  strongest <- order(pmin(columns$p.adjusted, columns$p.dependence, na.rm = TRUE), columns$p.value,
                     -columns$effect)
  ends <- cbind(pmin(links$column, links$partner), pmax(links$column, links$partner))
  links <- links[!duplicated(ends), ]
  links[c("column", "partner", "z")] <- list(names[links$column], names[links$partner], NULL)
  list(columns = `rownames<-`(columns[strongest, ], NULL), links = `rownames<-`(links, NULL))
}

most_pictured_rows <- 1e5

top_pictures <- function(pool, columns, most = 5) {
  rows <- unlist(lapply(split(seq_along(pool$group), pool$group), function(rows) {
    rows[spread_rows(length(rows), most_pictured_rows)]
  }), use.names = FALSE)
  lapply(head(columns$column, most), function(name) {
    column_picture(take(pool$data[[name]], rows), pool$group[rows], name, pool$weights[rows])
  })
}
