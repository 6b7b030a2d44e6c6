# A design says which rows are independent, and every variance reads it. A unit is what is sampled
# whole: a cluster, or else a row.
# * rows, weights, counts: as in an input.
# * class: codes from 1 to `classes` of the samples that are averaged apart, or NULL for one sample.
# * cluster: NULL, or each row's.
# * censoring: NULL, or the curve behind the weights, with each row's number in it as `subject`.
# * adjustment, validation: NULL, or as in R/measure-adjust.R and R/measure-validated.R.
# * tally: in place of the rows, a tally that has not kept them.
# * tracked: whether to keep each unit's influence, so that estimates can be paired.

design_of <- function(input, class = 2L - is_positive(input), classes = max(class, 1L)) {
  cluster <- input$extra[["cluster"]]
  censoring <- input[["censoring"]]
  list(rows = input$rows %||% length(class), class = class, classes = classes,
       weights = input[["weights"]], counts = input[["counts"]], cluster = cluster,
       censoring = censoring, subject = input$extra[["subject"]],
       adjustment = input[["adjustment"]], validation = input[["validation"]],
       tracked = isTRUE(input[["tracked"]]) || !is.null(cluster))
}

# NULL if the tally has not kept its rows. Otherwise the design has each row's `place` in the tally.
tally_design <- function(tally) {
  sample <- tally[["sample"]]
  if (!is.null(sample)) c(design_of(sample, classes = 2L), sample[c("place", "bits")])
}

is_independent <- function(design) {
  is.null(design$cluster %||% design$censoring %||% design$adjustment %||% design$validation)
}

design_rows <- function(design, rows) {
  parts <- c("class", "weights", "counts", "cluster", "subject")
  design[parts] <- take(design[parts], rows)
  design$rows <- length(rows)
  design
}

# What C needs to sum the `influence` of a design's rows by unit: see core/infer/units.h.
unit_request <- function(design, influence, place, added) {
  if (!is.null(design$censoring)) {
    design <- with_own_censoring(design)
    censoring <- design$censoring
    place <- place %||% seq_len(design$rows)
    share <- class_shares(design$weights, design$class %||% 1L, design$counts) *
      (design$held %||% 1)
    influence <- as.matrix(influence)
    subjects <- length(censoring$order)
    # A censored subject weighs nothing, and still has a say in the others' weights.
    widened <- function(x, other) `[<-`(rep(other, subjects), design$subject, x)
    added <- lapply(seq_len(ncol(influence)), function(j) {
      pull <- share * influence[place, j]
      if (is.null(added)) return(censoring_influence(censoring, design$subject, pull))
      own <- matrix(added, design$rows)[, j]
      widened(own, 0) + censoring_influence(censoring, design$subject, pull + own)
    })
    added <- if (length(added) == 1) added[[1]] else unlist(added)
    place <- widened(place, 1L)
    design <- list(rows = subjects, class = widened(design$class %||% 1L, 1L),
                   weights = widened(design$weights, 0), counts = censoring$counts,
                   cluster = censoring$cluster, id = censoring$id)
  }
  if (!is.null(design$cluster)) {
    clusters <- unit_codes(design$cluster)
    design[c("cluster", "id")] <- list(clusters, attr(clusters, "id"))
  }
  list(design = design, influence = influence, place = place, added = added)
}

# Codes from 1, with the distinct values as their attribute `id`. Taking some rows drops that.
unit_codes <- function(values) {
  if (!is.null(attr(values, "id"))) return(values)
  # Subjects are often numbered, and small numbers need no hash table.
  if (is_bare_number(values) && min(values) >= 1 && (most <- max(values)) <= 4 * length(values) &&
        (is.integer(values) || all(values == trunc(values)))) {
    present <- tabulate(values, most) > 0
    codes <- if (all(present)) as.integer(values) else cumsum(present)[values]
    return(`attr<-`(codes, "id", which(present)))
  }
  groups <- group_codes(values, "cluster")
  `attr<-`(groups$code, "id", groups$values)
}

# Only the curves of censoring that the rows lie on, so that many groups take linear time.
with_own_censoring <- function(design) {
  whole <- design$censoring
  if (is.null(whole$groups)) return(design)
  own <- whole$place[design$subject]
  ends <- c(0L, whole$ends)[range(whole$groups[own]) + 0:1]
  places <- seq(ends[1] + 1L, ends[2])
  subjects <- whole$order[places]
  design$subject <- own - ends[1]
  design$censoring <- c(take(whole[c("groups", "per_risk", "odds")], places),
                        take(whole[c("weights", "counts", "cluster")], subjects),
                        list(order = seq_along(places), id = subjects))
  design
}

# The input with its clusters and blocks as codes, and with small blocks as its clusters.
#
# Rows can be the units, but then each pair's own noise counts once for each of its rows, which is
# 3 / (N + 1) too much in blocks of N rows. Blocks can be the units, but B of them leave B - 1
# degrees of freedom. The two cost alike where B = N, so the more numerous kind is taken.
with_unit_codes <- function(input) {
  censored <- !is.null(input[["censoring"]])
  subjects <- if (censored) input$censoring else c(input$extra, list(counts = input$counts))
  if (is.null(subjects[["cluster"]]) && is.null(subjects[["block"]])) return(input)
  cluster <- if (!is.null(subjects[["cluster"]])) unit_codes(subjects$cluster)
  block <- if (!is.null(subjects[["block"]])) group_codes(subjects$block, "block")$code
  input$clusters <- length(attr(cluster, "id"))
  if (!is.null(block) && (is.null(cluster) || is_nested(cluster, block))) {
    units <- if (is.null(cluster)) subjects[["counts"]] else !duplicated(cluster)
    if (are_small(sum_by_code(units %||% rep(1, length(block)), block))) {
      cluster <- unit_codes(block)
    }
  }
  of_rows <- function(codes) if (censored) codes[input$extra$subject] else codes
  if (censored) input$censoring$cluster <- cluster
  input$extra$cluster <- of_rows(cluster)
  input$extra$block <- of_rows(block)
  input
}

# Whether blocks of these sizes are, in effect, more than the units in one of them.
are_small <- function(sizes) sum(sizes) >= (sum(sizes^2) / sum(sizes))^2

# For each row, 2 if its cluster holds its whole block, and so has each of its pairs twice; or 1.
pair_rows_held <- function(block, cluster) {
  if (is.null(block) || is.null(cluster)) return(1)
  2 - block %in% block[cluster != cluster[match(block, block)]]
}
