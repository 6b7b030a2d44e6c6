# Tests by a learner: on a split, fitted again under each permutation, and the histogram rule.

# Learns from the rows `learn`, and scores the rows `scored`.
learner_scores <- function(pool, ranker, label, learn, scored) {
  arguments <- list(quote(rows), quote(label))
  learn <- which(learn)
  if (ranker$name != "custom") {
    arguments[c("weights", "threads")] <- list(quote(weights), pool$threads)
  } else if (!is.null(pool$weights)) {
    # A user's function takes no weights, so its rows are drawn in proportion to them.
    learn <- learn[sample.int(length(learn), replace = TRUE, prob = pool$weights[learn])]
  }
  given <- list(rows = pool_rows(pool, learn), label = label[learn], weights = pool$weights[learn])
  fit <- with_context(eval(as.call(c(ranker$learner, arguments)), given), "`ranker` failed")
  suppressWarnings(classes = "rocrank_unseen", score_rows(
    fit, pool_rows(pool, scored), pool$threads, "The model that `ranker` returned"
  ))
}

check_halves <- function(learn) {
  if (is.null(learn)) {
    abort("This test learns on half of the rows, so each sample needs at least 2 rows, ",
          "clusters or blocks. Without `weights`, `ranker = \"auto\"` with ",
          "`method = \"permutation\"` needs one.")
  }
  learn
}

one_family <- function(fit, p) {
  list2DF(list(family = fit$family, p.value = p, share = 1, ranker = fit$name))
}

# `sums` are W less its null mean, for each permutation.
held_out_test <- function(pool, fit, learn, phi, sums) {
  p <- observed_rank_p(sums)
  tally <- rank_tally(fit$score[!learn], pool$first[!learn], threads = pool$threads)
  list(statistic = c("held-out W" = tally_w(tally, phi)), p.value = p,
       families = one_family(fit, p), half = c(fit, list(learn = learn)))
}

split_test <- function(pool, fit, learn, settings) {
  phi <- settings$phi %||% phi_mww()
  design <- new_design(pool, settings$B, !learn)
  unit <- design$unit[!learn]
  unit_sums <- rowsum(centred_row_scores(fit$score[!learn], phi)[unit > 0], unit[unit > 0])
  sums <- vapply(0:settings$B, function(index) sum(unit_sums[first_group(design, index)]), 0)
  held_out_test(pool, fit, learn, phi, sums)
}

permuted_label <- function(design, index) c(FALSE, first_group(design, index))[design$unit + 1]

# Each half is permuted by itself, so that both always hold both samples.
refitting_test <- function(pool, fit, learn, settings) {
  phi <- settings$phi %||% phi_mww()
  designs <- lapply(list(learn, !learn), new_design, pool = pool, B = settings$B, bundle = FALSE)
  held_out_sum <- function(score, label) sum(centred_row_scores(score, phi)[label[!learn]])
  meter <- progress_label("Learning under each permutation")
  old <- options(rocrank.progress = FALSE)
  on.exit({
    options(old)
    if (!is.null(meter)) cat("\r", strrep(" ", nchar(meter) + 5), "\r", sep = "", file = stderr())
  })
  permuted <- vapply(seq_len(settings$B), function(index) {
    if (!is.null(meter)) {
      cat(sprintf("\r%s %3.0f%%", meter, 100 * index / settings$B), file = stderr())
    }
    label <- permuted_label(designs[[1]], index) | permuted_label(designs[[2]], index)
    held_out_sum(learner_scores(pool, settings$ranker, label, learn, !learn), label)
  }, 0)
  held_out_test(pool, fit, learn, phi, c(held_out_sum(fit$score[!learn], pool$first), permuted))
}

# Each row's interval when column j is halved `level` times at its quantiles, from 1. Categories and
# missing values are intervals as they stand.
column_intervals <- function(table, j, level) {
  counts <- table$counts[-code_count, j]
  share <- (cumsum(counts) - counts / 2) / max(sum(counts), 1)
  interval <- if (table$is_category[j]) seq_along(counts) else 1 + floor(share * 2^level)
  c(interval, code_count)[column_codes(table, j)]
}

# The occupied cells of a grid, numbered from 1; or NULL if most rows would be alone in theirs.
grid_cells <- function(table, columns, level) {
  cell <- 0
  for (j in columns) {
    cell <- cell * code_count + column_intervals(table, j, level)
    cell <- match(cell, unique(cell))
    if (max(cell) > max(table$rows / 2, 2)) return(NULL)
  }
  cell
}

# A full grid soon has a cell for every row, so single columns and pairs are tried as well. Each of
# the three kinds of grid has the same weight.
histogram_grids <- function(table) {
  columns <- which(table$distinct > 1)
  kinds <- list(
    list(sets = if (length(columns) > 0) list(columns), levels = 1:6),
    list(sets = if (length(columns) > 1) as.list(columns), levels = 1:3),
    list(sets = if (length(columns) > 2) asplit(column_pairs(columns, 45), 2), levels = 1:2)
  )
  unlist(lapply(kinds, function(kind) {
    count <- length(kind$sets) * length(kind$levels)
    Map(function(set, level) list(columns = set, level = level, weight = 1 / count),
        rep(kind$sets, each = length(kind$levels)), rep_len(kind$levels, count))
  }), recursive = FALSE)
}

histogram_test <- function(pool, table, settings) {
  design <- new_design(pool, settings$B, bundle = FALSE)
  cumulative <- cumulative_scores(settings$phi %||% phi_mww(), table$rows)
  grids <- histogram_grids(table)
  sums <- lapply(grids, function(grid) {
    cell <- grid_cells(table, grid$columns, grid$level)
    if (is.null(cell)) return(NULL)
    .Call(C_design_rank_sums, list(
      design = design, cell = cell, cells = max(cell), cumulative = cumulative,
      threads = pool$threads, progress = progress_label("Learning under each permutation")
    ))
  })
  grids <- grids[lengths(sums) > 0]
  words <- vapply(grids, function(grid) {
    paste("level", grid$level, "on", listed(pool$encoder$names[grid$columns], 3))
  }, "")
  reciprocals <- weighted_reciprocals(matrix(as.double(unlist(sums)), design$permutations),
                                      vapply(grids, `[[`, 0, "weight"))
  harmonic_mean_test(reciprocals, list(family = rep("histogram", length(grids)), ranker = words))
}
