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
  rows[order(design$unit[rows])]
}

# `rows` are those for the rankers on several columns.
family_plan <- function(table, families, threads, rows = NULL, may_lack = FALSE) {
  joint <- if (is.null(rows)) table else table_subset(table, rows)
  sources <- c(column_sources(table),
               lapply(joint_sources(joint, families, threads), c, list(is_joint = TRUE)))
  made <- built_in_rankers$ranker %in% source_rankers(sources)
  rankers <- built_in_rankers[made & built_in_rankers$family %in% families, ]
  if (nrow(rankers) == 0 && any(table$distinct > 1) && !may_lack) {
    abort("These samples have too few columns that vary for the family ", listed(quoted(families)),
          ". Use `ranker = \"auto\"`.")
  }
  list(sources = sources, rankers = rankers, rows = rows,
       weights = ranker_weights(rankers, sum(table$distinct > 1)))
}

design_plan <- function(pool, table, design, families, may_lack = FALSE) {
  rows <- joint_rows(design)
  family_plan(table, families, pool$threads, if (length(rows) > 0) rows, may_lack)
}

# `rankers` has each one's statistic, a row a permutation and then a fold; `columns` the same for
# that many columns, as Bayes factors; and `observed` each source's observed contrasts, of which
# `products` are those of the links.
weigh_sources <- function(sources, rankers, design, threads, columns = 0, rows = NULL) {
  sources <- sources_of(sources, rankers)
  weigh <- function(sources, design) {
    .Call(C_source_statistics, list(
      sources = sources, design = design, rankers = length(rankers), columns = columns,
      threads = threads, progress = progress_label("Learning under each permutation")
    ))
  }
  apart <- !is.null(rows) & vapply(sources, function(source) isTRUE(source$is_joint), NA)
  found <- weigh(sources[!apart], design)
  if (any(apart)) {
    design[c("unit", "weights")] <- take(design[c("unit", "weights")], rows)
    joint <- weigh(sources[apart], design)
    found$rankers <- found$rankers + joint$rankers
    found$observed <- c(found$observed, joint$observed)
  }
  contrasts <- design$permutations + (design$folds %||% 0) * NCOL(design[["fold"]])
  dim(found$columns) <- c(contrasts, columns)
  found$rankers <- matrix(found$rankers, contrasts, length(rankers), dimnames = list(NULL, rankers))
  factors <- source_rankers(sources, function(terms) terms$strength > 0)
  found$rankers[, factors] <- log(found$rankers[, factors] + 1e-30)
  attr(found$rankers, "squares") <- !seq_along(rankers) %in% factors
  linking <- vapply(sources, function(source) "one product" %in% rankers[source$terms$ranker], NA)
  c(found, list(products = unlist(found$observed[linking])))
}

# weigh_sources() for each sample that is set against the rest.
weigh_plan <- function(pool, plan, design, columns = 0) {
  groups <- length(pool$samples)
  lapply(if (groups == 2) 0 else seq_len(groups) - 1, function(group) {
    weigh_sources(plan$sources, plan$rankers$ranker, c(design, list(group = group)), pool$threads,
                  columns, plan$rows)
  })
}

panel_count <- function(source) {
  size <- switch(source$kind, profile = 1, levels = 2, wave = 2, grid = 2 * source$parts, ball = 8,
                 ring = 8, 12)
  length(source$plan) / size
}

# Every row's score under these rankers: see src/core/homogeneity/scores.h. Beforehand, the odds
# that any of a ranker's terms differs are 1 to 2.
ranker_scores <- function(sources, rankers, design, threads, shares = NULL, model = NULL) {
  sources <- sources_of(sources, rankers)
  prior <- rowsum(unlist(lapply(sources, function(one) panel_count(one) * one$terms$weight)),
                  unlist(lapply(sources, function(one) one$terms$ranker)))
  .Call(C_source_scores, list(
    sources = sources, design = design, odds = 0.5 / pmax.int(c(prior), 1), model = model,
    shares = shares %||% rep(1, design$permutations * length(rankers)), threads = threads
  ))
}
