# A design says which rows are independent. Every variance and every bootstrap reads it.
# * rows, weights and counts, as in an input.
# * class: codes from 1 to `classes` of the samples that are averaged apart.
# * cluster, block, group: NULL, or a code a row.
# * censoring: NULL, or what censoring_influence() needs; and each row's `subject` in that.
# * origin: after design_rows(), each row's number in the whole.
# A unit is what is drawn whole: a cluster, or else a row.

design_of <- function(input, class = 2L - is_positive(input), classes = max(class)) {
  extra <- input$extra
  codes <- function(values, name, ...) if (!is.null(values)) group_codes(values, name, ...)$code
  design <- list(
    rows = length(class), class = class, classes = classes, weights = input[["weights"]],
    counts = input[["counts"]], cluster = codes(extra[["cluster"]], "cluster"),
    block = codes(extra[["block"]], "block"), group = codes(extra[["by"]], "by", TRUE),
    censoring = input[["censoring"]], subject = extra[["subject"]]
  )
  if (!is.null(design$censoring$cluster)) {
    design$subject_cluster <- codes(design$censoring$cluster, "cluster")
    design$cluster <- design$subject_cluster[design$subject]
  }
  design
}

# NULL if the tally's rows are independent. Otherwise the design has each row's `place` in it.
tally_design <- function(tally) {
  sample <- tally[["sample"]]
  if (!is.null(sample)) c(design_of(sample, classes = 2), sample[c("place", "bits")])
}

design_rows <- function(design, rows) {
  parts <- c("class", "weights", "counts", "cluster", "block", "group", "subject")
  design[parts] <- take(design[parts], rows)
  design$origin <- seq_len(design$rows)[rows]
  design$rows <- length(design$class)
  design
}

with_class_shares <- function(design) {
  if (is.null(design$weights)) return(design)
  design$weights <- class_shares(design$weights, design$class, design$counts)
  design
}

# Whether each cluster has one of `codes` only.
is_nested <- function(cluster, codes) all(codes == codes[match(cluster, cluster)])

# A code for each unit, within which a bootstrap draws it. Rows stay in their class and their group,
# and so do clusters, unless some cluster has several.
resampling_strata <- function(design) {
  cluster <- design$cluster
  shared <- function(codes) {
    if (is.null(codes) || (!is.null(cluster) && !is_nested(cluster, codes))) 0L else codes
  }
  strata <- rep_len(design$classes * shared(design$group) - shared(design$class), design$rows)
  if (is.null(cluster)) strata else strata[!duplicated(cluster)]
}

# Each row's value, times its count, in the column of its class.
by_class <- function(values, design) {
  columns <- matrix(0, design$rows, design$classes)
  columns[cbind(seq_len(design$rows), design$class)] <- values * (design$counts %||% 1)
  columns
}

# The same, summed in each cluster, in the order of unique(design$cluster).
cluster_sums <- function(values, design) {
  unname(rowsum(by_class(values, design), design$cluster, reorder = FALSE))
}

sum_by_class <- function(values, design) {
  if (design$classes == 1) sum(values) else sum_by_code(values, design$class, design$classes)
}

# As class_sums().
design_sums <- function(design) {
  counts <- design$counts
  total <- function(values) sum_by_class(if (is.null(counts)) values else values * counts, design)
  rows <- if (is.null(counts)) as.double(tabulate(design$class, design$classes)) else total(1)
  if (is.null(design$weights)) return(list(rows = rows, weight = rows, effective = rows))
  weight <- total(design$weights)
  list(rows = rows, weight = weight,
       effective = pmin.int(rows, effective_size(weight, total(design$weights^2))))
}

# A matrix whose cross-products are the covariances of the columns of `influence`.
unit_influence <- function(influence, design) {
  columns <- asplit(as.matrix(influence), 2)
  do.call(cbind, lapply(columns, function(x) new_estimate(0, c(x), design, NULL)$influence))
}
