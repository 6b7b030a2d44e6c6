# The estimates that concordance_test() reports on. The input's clusters and blocks are codes.

# One for each score in each group.
concordance_estimates <- function(input) {
  scores <- score_names(input)
  groups <- compared_groups(input, length(scores))
  if (is.null(groups)) {
    each <- concordances_of(input)
    check_comparable(each[[1]], input)
    kind <- if (length(each) == 1) "one" else "scores"
    return(new_estimates(setNames(each, scores), kind, "concordance"))
  }
  by_blocks <- has_small_blocks(input)
  each <- lapply(unname(split(seq_len(input$rows), groups$code)), function(rows) {
    concordances_of(keep_rows(input, rows), by_blocks)
  })
  group <- rep(seq_along(each), length(scores))
  score <- rep(seq_along(scores), each = length(each))
  each <- Map(function(k, j) each[[k]][[j]], group, score)
  cells <- list(score = scores[score], group = as.character(groups$values)[group])
  if (length(scores) == 1) {
    return(new_estimates(setNames(each, cells$group), "groups", "concordance"))
  }
  names(each) <- paste(cells$score, "in", cells$group)
  c(new_estimates(each, "crossed", "concordance"),
    list(cells = cells, covariance = crossed_covariance(each, group)))
}

least_small_blocks <- 10

has_small_blocks <- function(input) {
  blocks <- max(0, input$extra[["block"]])
  cluster <- input$extra[["cluster"]]
  if (blocks < least_small_blocks) return(FALSE)
  if (is.null(cluster)) return(blocks^2 > sum(input$counts %||% input$rows))
  blocks^2 > max(cluster) && is_nested(cluster, input$extra$block)
}

concordances_of <- function(input, by_blocks = has_small_blocks(input)) {
  pairs <- comparable_pairs(input)
  cluster <- input$extra[[if (by_blocks) "block" else "cluster"]]
  design <- list(rows = input$rows, class = rep(1L, input$rows), classes = 1, counts = input$counts,
                 cluster = cluster)
  held <- pair_rows_held(input$extra[["block"]], cluster)
  lapply(seq_len(score_count(input)), function(j) {
    sums <- concordance_sums(one_score(input, j), pairs, by_row = TRUE, held)
    if (is.na(sums$estimate)) return(c(new_estimate(NA, NULL, design), sums["comparable"]))
    if (j == 1 && input$uno) warn_thin_follow_up(input, pairs, sums$share)
    one <- new_estimate(sums$estimate, sums$influence, design, bessel = FALSE)
    c(with_shares(one, sums$share, design), sums["comparable"])
  })
}

# A unit's `share` of the pairs is its leverage. Satterthwaite's degrees of freedom follow from the
# shares, and the greatest bounds what one unit can do. With two classes, one of them small, both
# come to the size of that class.
with_shares <- function(one, share, design) {
  copies <- design$counts
  if (!is.null(design$cluster)) {
    share <- pmin.int(c(cluster_sums(share, design)), 1)
    copies <- NULL
  }
  squares <- share * share
  effective <- sum(if (is.null(copies)) squares else copies * squares)^2 /
    c(crossprod(for_copies(squares, copies)))
  one <- with_effective(one, effective)
  greatest <- max(share)
  one$reach <- one$effective * greatest
  # A unit that is in every pair has no influence, whatever its score.
  if (greatest > 1 - 1e-9) one$variance <- NA_real_
  one
}

# A row a replicate and a column an estimate. Each replicate estimates the censoring again.
bootstrap_concordance <- function(input, B, estimates) {
  if (!is.null(input$extra[["block"]])) {
    abort("The bootstrap does not take `block`. Use `interval = \"logit\"`.")
  }
  copies <- input$counts %||% rep(1, input$rows)
  if (B > most_replicates / estimates || sum(copies) > .Machine$integer.max) {
    abort("The bootstrap takes at most ", format_count(most_replicates), " estimates in all its ",
          "replicates, on fewer than 2^31 rows. Lower `B`, or use `interval = \"logit\"`.")
  }
  design <- design_of(input, rep(1L, input$rows), 1)
  cluster <- design$cluster
  sizes <- if (is.null(cluster)) copies else rep(1, max(cluster))
  strata <- split(seq_along(sizes), resampling_strata(design))
  groups <- split(seq_len(input$rows), design$group %||% 1)
  replicates <- replicate(B, {
    drawn <- sizes
    for (units in strata) drawn[units] <- rmultinom(1, sum(sizes[units]), sizes[units])
    input$counts <- if (is.null(cluster)) drawn else drawn[cluster] * copies
    c(do.call(rbind, lapply(groups, function(rows) {
      part <- keep_rows(input, rows[input$counts[rows] > 0])
      pairs <- if (part$rows > 0) comparable_pairs(part)
      vapply(seq_len(score_count(input)), function(j) {
        concordance_sums(one_score(part, j), pairs)$estimate
      }, 0)
    })))
  })
  matrix(replicates, B, byrow = TRUE)
}
