# A plan is the rankers that a table has, with their weights and sources. Here it goes to C.

# Past these many rows, the rankers on several columns cost far more than they can add.
most_joint_rows <- 4e5

# The rows for those rankers, or NULL for all: equally many from each bundle. They come bundle
# after bundle, so that the sum being added to stays in the cache.
joint_rows <- function(design) {
  if (is.null(design$turn) || length(design$unit) <= most_joint_rows) return(NULL)
  used <- design$unit > 0
  turns <- max(1, max(design$turn[used], 1) * most_joint_rows / sum(used))
  rows <- which(used & design$turn <= turns)
  if (length(rows) > 0) rows[order(design$unit[rows])]
}

# The rankers of single columns and of their links explain every test, so they are always there,
# but with the weight 0 unless they are among the `families`. `rows` are from joint_rows().
family_plan <- function(pool, table, families, rows = NULL) {
  views <- pool_views(table, pool$sparse, pool$threads, rows)
  sources <- c(column_sources(views), joint_sources(views, pool$threads))
  rankers <- intersect(names(ranker_families), source_rankers(sources))
  weights <- ranker_weights(rankers, views$maps$dimension) * ranker_families[rankers] %in% families
  kept <- weights > 0 | ranker_families[rankers] == "column" | rankers == "one product"
  rankers <- rankers[kept]
  list(views = views, sources = sources_of(sources, rankers), rankers = rankers, rows = rows,
       weights = weights[kept],
       squares = !rankers %in% source_rankers(sources, function(terms) terms$strength > 0))
}

with_views <- function(sources, views) {
  lapply(sources, function(source) replace(source, "view", views[source$view]))
}

# `rankers` has each one's statistic, a row a permutation and then a fold, and `reciprocals` their
# 1 / p. `columns` has that many columns' Bayes factors, a row a permutation. `learned` has an
# element a source: see src/core/homogeneity/combine.h.
weigh_sources <- function(plan, design, threads, columns = 0) {
  weigh <- function(sources, design, columns) {
    .Call(C_source_statistics, list(
      sources = with_views(sources, plan$views), design = design, rankers = length(plan$rankers),
      columns = columns, threads = threads,
      progress = progress_label("Learning under each permutation")
    ))
  }
  apart <- !is.null(plan$rows) & !vapply(plan$sources, `[[`, "", "view") %in% c("table", "sparse")
  found <- weigh(plan$sources[!apart], design, columns)
  if (any(apart)) {
    design[c("unit", "weights")] <- take(design[c("unit", "weights")], plan$rows)
    joint <- weigh(plan$sources[apart], design, 0)
    found$rankers <- found$rankers + joint$rankers
    found$learned <- c(found$learned, joint$learned)
  }
  models <- 1 + length(design$unit_fold) / sum(design$sizes) * (design$folds %||% 0)
  found$learned <- lapply(found$learned, matrix, panel_lanes * (2 + models))
  statistics <- matrix(found$rankers, design$permutations + models - 1, length(plan$rankers),
                       dimnames = list(NULL, plan$rankers))
  statistics[, !plan$squares] <- log(statistics[, !plan$squares] + 1e-30)
  replace(found, c("rankers", "reciprocals"),
          list(statistics, reciprocal_p(statistics, plan$squares, design$permutations)))
}

# The contrasts of source k with the samples as they are, a column a panel.
observed_contrasts <- function(found, k) {
  found$learned[[k]][2 * panel_lanes + seq_len(panel_lanes), , drop = FALSE]
}

least_ranker_share <- 0.05
most_log_evidence <- 5

# How much each ranker counts in a score, a row a model: its evidence over the greatest. Far out in
# a fitted tail, chance decides which ranker leads, so there all that come close take part.
tempered_shares <- function(evidence) {
  greatest <- evidence[cbind(seq_len(nrow(evidence)), max.col(evidence, "first"))]
  (evidence / greatest)^(most_log_evidence / pmax.int(log(greatest), most_log_evidence))
}

# What the rankers learned from all rows, and then in each fold, ready for family_scores(). `name`
# is the leading ranker.
family_model <- function(plan, found) {
  if (!any(plan$weights > 0)) return(list(name = "none", family = "none"))
  null <- seq_len(nrow(found$columns))
  models <- c(1, seq_len(nrow(found$rankers))[-null])
  # Far out, a Bayes factor is a better guide than the tail that was fitted to it.
  bounds <- exp(t(found$rankers[models, , drop = FALSE]) + ifelse(plan$squares, Inf, 5))
  evidence <- pmin(t(found$reciprocals[models, , drop = FALSE]), bounds + 1)
  shares <- tempered_shares(t(evidence * plan$weights))
  name <- plan$rankers[which.max(colSums(shares))]
  shares[shares < least_ranker_share] <- 0
  # James and Stein's factor: the part of a sum of squared contrasts that chance does not explain.
  for (k in which(plan$squares & colSums(shares) > 0)) {
    chance <- mean(found$rankers[null[-1], k]) / pmax.int(found$rankers[models, k], 1e-9)
    shares[, k] <- shares[, k] * pmax.int(1 - chance, 0.05)
  }
  used <- which(colSums(shares) > 0)
  sources <- Map(`[[<-`, plan$sources, "learned", found$learned)
  list(name = name, family = ranker_families[[name]], sources = sources_of(sources, used),
       shares = shares[, used, drop = FALSE])
}

without_folds <- function(model) {
  if (is.null(model$sources)) return(model)
  model$shares <- model$shares[1, ]
  model$sources <- lapply(model$sources, function(source) {
    replace(source, "learned", list(source$learned[seq_len(3 * panel_lanes), , drop = FALSE]))
  })
  model
}

# The score of each row of the `views`, a column for each column of `which`, the model to use: see
# src/core/homogeneity/combine.h. The prior odds that any of a ranker's terms differs are 1 to 2.
family_scores <- function(model, views, threads, which = matrix(1L, views$table$rows)) {
  if (is.null(model$sources)) return(0 * which)
  terms <- rowsum(unlist(lapply(model$sources, function(one) ncol(one$learned) * one$terms$weight)),
                  unlist(lapply(model$sources, function(one) one$terms$ranker)))
  matrix(ncol = ncol(which), .Call(C_source_scores, list(
    sources = with_views(model$sources, views), rows = nrow(which), model = which,
    odds = 0.5 / pmax.int(c(terms), 1), shares = model$shares, threads = threads
  )))
}
