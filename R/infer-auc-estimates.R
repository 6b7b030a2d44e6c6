# The estimates that auc_test() reports on. Besides what new_estimates() gives them, they have the
# `phi`, the `share` of positives at which W is taken, a `tally` that describes all the rows, the
# `threads`, and the `design` if rows or clusters tie them together.

estimates_of_rows <- function(input, phi) {
  if (!is.null(input$extra[["by"]])) return(estimates_of_groups(input, phi))
  names <- score_names(input)
  check_compared(length(names), "scores")
  several <- length(names) > 1
  design <- if (several || has_design(input)) design_of(input, classes = 2)
  tallies <- lapply(seq_along(names), tally_rows, input = input, blocks = !is.null(design))
  designs <- lapply(tallies, placed_design, design, input)
  c(auc_estimates(setNames(tallies, names), if (several) "scores" else "one", phi, designs),
    list(design = design, threads = input$threads))
}

placed_design <- function(tally, design, input) {
  if (!is.null(design)) c(design, list(place = tally$block, bits = input$bits))
}

estimates_of_groups <- function(input, phi) {
  if (score_count(input) > 1) {
    abort("`by` compares groups on one score, but there are ", score_count(input), ". Test each ",
          "score in turn, or use rank_summary() for a table of them all.")
  }
  groups <- group_codes(input$extra$by, "by", TRUE)
  if (length(groups$values) < 2) abort("`by` has one group only, and a comparison needs two.")
  check_compared(length(groups$values), "groups")
  design <- if (has_design(input)) design_of(input, classes = 2)
  inputs <- split_input(input, groups$code)
  tallies <- lapply(inputs, tally_rows, blocks = !is.null(design))
  designs <- if (!is.null(design)) {
    Map(placed_design, tallies, lapply(split(seq_len(input$rows), groups$code), design_rows,
                                       design = design), inputs)
  }
  c(auc_estimates(setNames(tallies, as.character(groups$values)), "groups", phi, designs),
    list(design = design, threads = input$threads))
}

# Tallies have no rows to pair, so several can only be independent groups, which `by` names.
estimates_of_tallies <- function(score, tallies, by, phi, threads) {
  lapply(tallies, check_sampled)
  several <- length(tallies) > 1
  if (!is.null(by) && (!several || !is.atomic(by) || length(by) != length(tallies) || anyNA(by))) {
    abort("With tallies or curves, `by` gives one name to each of a list of them. To split rows ",
          "into groups, give the scores and labels.")
  }
  if (several && is.null(by)) {
    sizes <- unique(lapply(tallies, function(tally) class_sums(tally)$rows))
    if (is.object(score) || length(sizes) == 1) {
      abort("These curves or tallies may come from the same rows, and a paired test needs the ",
            "rows: use auc_test(label ~ a + b, data). If they are separate groups, name them in ",
            "`by`.")
    }
  }
  check_compared(length(tallies), "groups")
  if (!is.null(by)) names(tallies) <- as.character(by)
  estimates <- auc_estimates(tallies, if (several) "groups" else "one", phi)
  estimates$tally$dropped <- sum(estimate_values(tallies, "dropped"))
  c(estimates, list(threads = threads))
}

# A tally of one score, with the rows of all the groups.
pooled_counts <- function(tallies) {
  total <- function(part) sum(vapply(tallies, function(tally) sum(part(tally)), 0))
  pooled <- tallies[[1]]
  pooled$positives <- total(function(tally) tally$positives)
  pooled$negatives <- total(function(tally) tally$negatives)
  pooled$weighted <- if (!is.null(pooled$weighted)) {
    list(positive_rows = total(positive_rows), negative_rows = total(negative_rows))
  }
  pooled
}

auc_estimates <- function(tallies, kind, phi, designs = NULL) {
  pooled <- pooled_counts(if (kind == "groups") tallies else tallies[1])
  share <- positive_share(pooled)
  each <- Map(w_estimate, tallies, list(phi), share, designs %||% list(NULL))
  if (kind == "groups" && !is_auc(phi)) each <- on_one_range(each)
  c(new_estimates(each, kind, if (is_auc(phi)) "AUC" else "W", w_range(phi, share)),
    list(phi = phi, share = share, tally = pooled))
}

# The AUC, or W when the positives are `share` of the rows.
w_estimate <- function(tally, phi, share, design) {
  rows <- class_sums(tally)$rows
  if (is_auc(phi) || min(rows) == 0) return(tally_estimate(tally, design = design))
  influence <- w_influence(at_share(tally, share), phi)
  range <- w_range(phi, share, rows)
  spans <- c(diff(range(influence$positive)), diff(range(influence$negative)))
  tally_estimate(tally, influence, range, pmax.int(spans / width_of(range), 1), design)
}

# The bias of W depends on the number of rows, so each group is given that of the largest.
on_one_range <- function(each) {
  measured <- !is.na(estimate_values(each, "estimate"))
  range <- each[[which.max(measured * vapply(each, function(one) sum(one$rows), 0))]]$range
  each[measured] <- lapply(each[measured], function(one) {
    stretch <- width_of(range) / width_of(one$range)
    one$estimate <- carry_over(one$estimate, one$range, range)
    one$range <- range
    one$influence <- if (!is.null(one$influence)) one$influence * stretch
    one[c("variance", "parts")] <- lapply(one[c("variance", "parts")], `*`, stretch^2)
    one
  })
  each
}
