# The estimates that auc_test() reports on. Besides what new_estimates() gives them, they have what
# is `measured` (see R/infer-auc-measures.R), a `tally` that describes all the rows, the `threads`,
# and the `design` if rows or clusters tie them together.

# `.extra` has the deferred() `by`, `cluster` and `block`.
read_estimates <- function(score, label, ..., .measure, .extra) {
  if (missing(score) || !is_tallied(score)) {
    return(estimates_of_rows(score_input(score, label, ..., .extra = .extra), .measure))
  }
  for (name in setdiff(names(.extra), "by")) check_no_rows(.extra[[name]]$value(), name)
  by <- with_context(if (!is.null(.extra$by)) .extra$by$value(),
                     "A tally or curve has no rows for `by`")
  estimates_of_tallies(score, tallies_of(score, label, ...), by, .measure, threads_in(...))
}

threads_in <- function(..., threads = NULL) check_threads(threads)

estimates_of_rows <- function(input, measure) {
  names <- score_names(input)
  several <- length(names) > 1
  groups <- compared_groups(input, length(names))
  tied <- several || has_design(input) || !is.null(input$extra[["block"]])
  design <- if (tied) with_whole_blocks(design_of(input, classes = 2))
  inputs <- if (is.null(groups)) list(input) else split_input(input, groups$code)
  designs <- if (tied && !is.null(groups)) {
    lapply(split(seq_len(input$rows), groups$code), design_rows, design = design)
  } else {
    list(design)
  }
  score <- rep(seq_along(names), each = length(inputs))
  merged <- !tied && identical(measure$name, "AUC")
  tallies <- if (merged) Map(merged_tally, inputs, score) else Map(tally_rows, inputs, score, tied)
  cells <- list(score = names[score], group = rep(as.character(groups$values), length(names)))
  kind <- c("one", "scores", "groups", "crossed")[1 + several + 2 * !is.null(groups)]
  names(tallies) <- switch(kind, groups = cells$group, cells$score,
                           crossed = paste(cells$score, "in", cells$group))
  designs <- Map(placed_design, tallies, designs, inputs)
  set <- measured_estimates(tallies, kind, measure, score, designs)
  if (kind == "crossed") {
    set$cells <- cells
    set$covariance <- crossed_covariance(set$each, rep(seq_along(inputs), length(names)))
  }
  if (length(input$direction) > 1) set$lower <- names[input$direction == "lower"]
  c(set, list(design = design, threads = input$threads))
}

compared_groups <- function(input, scores) {
  check_compared(scores, "scores")
  if (is.null(input$extra[["by"]])) return(NULL)
  groups <- group_codes(input$extra$by, "by", TRUE)
  if (length(groups$values) < 2) abort("`by` has one group only, and a comparison needs two.")
  check_compared(scores * length(groups$values), if (scores > 1) "scores in groups" else "groups")
  groups
}

placed_design <- function(tally, design, input) {
  if (!is.null(design)) c(design, list(place = tally$block, bits = input$bits))
}

# Tallies have no rows to pair, so several can only be independent groups, which `by` names.
estimates_of_tallies <- function(score, tallies, by, measure, threads) {
  lapply(tallies, check_sampled)
  several <- length(tallies) > 1
  if (!is.null(by) && (!several || !is.atomic(by) || length(by) != length(tallies) || anyNA(by))) {
    abort("With tallies or curves, `by` gives one name to each of a list of them. To split rows ",
          "into groups, give the scores and labels.")
  }
  if (several && is.null(by)) check_separate(score, tallies)
  check_compared(length(tallies), "groups")
  if (!is.null(by)) names(tallies) <- as.character(by)
  set <- measured_estimates(tallies, if (several) "groups" else "one", measure)
  set$tally$dropped <- sum(estimate_values(tallies, "dropped"))
  c(set, list(design = if (!several) set$each[[1]]$design, threads = threads))
}

check_separate <- function(score, tallies) {
  sizes <- unique(lapply(tallies, function(tally) class_sums(tally)$rows))
  if (is.object(score) || length(sizes) == 1) {
    abort("These curves or tallies may come from the same rows, and a paired test needs the ",
          "rows: use auc_test(label ~ a + b, data). If they are separate groups, name them in ",
          "`by`.")
  }
}

# A tally of one score, with the rows of all the groups.
pooled_counts <- function(tallies) {
  sums <- lapply(tallies, class_sums)
  total <- function(part) rowSums(vapply(sums, `[[`, c(0, 0), part))
  pooled <- tallies[[1]]
  pooled[c("positives", "negatives")] <- total("weight")
  pooled$weighted <- if (!is.null(pooled$weighted)) {
    setNames(as.list(total("rows")), c("positive_rows", "negative_rows"))
  }
  censored <- unlist(lapply(tallies, function(tally) tally$sample$censoring$censored_rows))
  if (!is.null(pooled$sample$censoring)) pooled$sample$censoring$censored_rows <- sum(censored)
  pooled
}

# `score` has the number of each tally's score. Tallies that come without `designs` number their
# clusters each on its own, and so share none.
measured_estimates <- function(tallies, kind, measure, score = 1, designs = NULL) {
  pooled <- pooled_counts(tallies[score == 1])
  moves <- !is.null(measure$at_share)
  if (moves) measure <- measure$at_share(positive_share(pooled))
  own_design <- function(design, tally) design %||% tally_design(tally)
  each <- Map(measure$estimate, tallies, Map(own_design, designs %||% list(NULL), tallies), score)
  if (is.null(designs)) each <- lapply(each, replace, "ids", list(NULL))
  if (moves && kind %in% c("groups", "crossed")) each <- on_one_range(each)
  c(new_estimates(each, kind, measure$name, measure$range),
    list(measured = measure, tally = pooled))
}
