# The variance of an estimate from its units, which are rows or clusters. The estimate gains:
# * influence: a value a unit, whose cross-products are covariances.
# * adjusted: the same corrected for leverage, with a column a class and then one for censoring.
#   Rows of equal or slight weight need no correction, and have their `class` instead.
# * ids: the clusters or subjects that those belong to, if not to the rows.

with_influence <- function(estimate, influence, design, bessel = TRUE) {
  add_units <- if (is.null(design$cluster)) with_rows else with_clusters
  estimate <- add_units(estimate, influence, design, bessel)
  if (!is.null(design$censoring)) estimate <- with_censoring(estimate, influence, design)
  estimate$variance <- sum((estimate$obuchowski %||% estimate$influence)^2)
  adjusted <- estimate$adjusted
  if (!is.null(adjusted)) estimate$parts <- colSums(adjusted^2)[seq_len(design$classes)]
  estimate$corrected <- if (!is.null(adjusted)) {
    sum(rowSums(adjusted)^2)
  } else if (is.null(design$censoring)) {
    sum(estimate$parts)
  } else {
    estimate$variance
  }
  estimate
}

for_copies <- function(influence, counts) {
  if (is.null(counts)) influence else influence * sqrt(counts)
}

# The `factor` of each squared residual, and the `df` of their sum: see core/infer/leverage.h.
leverage <- function(weights, counts = NULL) {
  counts <- counts %||% rep(1, length(weights))
  .Call(C_leverage, list(weight = counts * weights, squares = counts * weights^2, units = counts))
}

# Whether no row has a thousandth of its class's sum of squared weights. The correction would then
# move a limit by about that share of its distance, and leave as many degrees of freedom.
has_slight_weights <- function(estimate, design) {
  max(design$weights)^2 * max(estimate$effective) <= 1 / ample_units
}

with_rows <- function(estimate, influence, design, bessel) {
  influence <- for_copies(influence, design$counts)
  factor <- bessel(estimate$rows)
  estimate$influence <- if (bessel) influence * sqrt(factor)[design$class] else influence
  if (is.null(design$weights) || has_slight_weights(estimate, design)) {
    estimate$parts <- factor * sum_by_class(influence^2, design)
    estimate$class <- design$class
    return(estimate)
  }
  estimate$adjusted <- matrix(0, design$rows, design$classes)
  for (class in seq_len(design$classes)) {
    rows <- which(design$class == class)
    found <- leverage(design$weights[rows], design$counts[rows])
    estimate$adjusted[rows, class] <- influence[rows] * sqrt(found$factor)
    estimate$df[class] <- found$df
  }
  estimate
}

# Each cluster's influence values are summed before they are squared. Each class is as good as a
# number of `independent` rows, between its clusters and its rows. Classes that share clusters share
# their degrees of freedom.
with_clusters <- function(estimate, influence, design, bessel) {
  weight <- cluster_sums(design$weights %||% 1, design)
  sums <- cluster_sums(influence, design)
  effective_rows <- estimate$effective
  estimate$ids <- unique(design$cluster)
  estimate$units <- colSums(weight > 0)
  estimate$effective <- pmin.int(estimate$units, effective_size(colSums(weight), colSums(weight^2)))
  found <- lapply(seq_len(design$classes), function(class) leverage(weight[, class]))
  estimate$df <- estimate_values(found, "df")
  estimate$adjusted <- sums * sqrt(unlist(lapply(found, `[[`, "factor")))
  parts <- colSums(estimate$adjusted^2)
  by_rows <- colSums(by_class(influence^2, design)) * bessel(estimate$rows)
  efficiency <- ifelse(parts > 1e-28, pmin.int(by_rows / parts, 1), 0)
  estimate$independent <- pmax.int(estimate$effective, efficiency * effective_rows)
  factor <- if (bessel) bessel(estimate$units) else rep(1, design$classes)
  estimate$influence <- drop(sums %*% sqrt(factor))
  # Obuchowski (1997) gives each class's squares the factor of its own number of clusters, and the
  # products between classes that of all the clusters.
  all <- if (bessel) bessel(nrow(sums)) else 1
  estimate$obuchowski <- cbind(sqrt(all) * rowSums(sums),
                               sums * rep(sqrt(pmax.int(factor - all, 0)), each = nrow(sums)))
  if (nrow(sums) < sum(estimate$units)) {
    estimate$shared_df <- leverage(drop(weight %*% (estimate$effective / colSums(weight))))$df
  }
  estimate
}

# A subject has a say in the estimated censoring even if its weight is 0. Where `influence` was
# divided by the rows of a pair that a cluster `held`, each row's censoring weight acts in full.
with_censoring <- function(estimate, influence, design) {
  if (!is.null(design$held)) influence <- influence * design$held
  added <- censoring_influence(design$censoring, design$subject, influence)
  counts <- design$censoring$counts
  added <- if (is.null(design$cluster)) {
    for_copies(added, counts)
  } else {
    c(rowsum(added * (counts %||% 1), design$subject_cluster))
  }
  ids <- censored_alike(design$censoring, design$subject)
  if (!is.null(design$cluster)) ids <- sort(unique(design$subject_cluster[ids]))
  own <- estimate$ids %||% design$subject
  if (length(ids) < length(added)) {
    own <- match(own, ids)
    added <- added[ids]
  }
  if (is.null(estimate$adjusted)) {
    estimate$class <- replace(rep(design$classes, length(ids)), own, estimate$class)
  } else {
    adjusted <- matrix(0, length(ids), design$classes)
    adjusted[own, ] <- estimate$adjusted
    estimate$adjusted <- cbind(adjusted, added, deparse.level = 0)
  }
  added[own] <- added[own] + estimate$influence
  estimate$influence <- added
  estimate$obuchowski <- NULL
  estimate$ids <- ids
  estimate
}

# The subjects who share a curve of censoring with any of these.
censored_alike <- function(censoring, subjects) {
  if (is.null(censoring$groups)) return(seq_along(censoring$order))
  group <- subject_groups(censoring)
  which(group %in% group[subjects])
}

class_influence <- function(one) {
  if (!is.null(one$adjusted) || is.null(one$class)) return(one$adjusted)
  by_class(one$influence, list(rows = length(one$class), class = one$class,
                               classes = length(one$rows)))
}

all_ids <- function(each) unlist(lapply(each, `[[`, "ids"), use.names = FALSE)

# The cross-products of `values`, a vector or matrix for each estimate with a row a unit. The
# estimates are on the same rows, or each on some of the same clusters.
unit_products <- function(each, values) {
  known <- which(lengths(values) > 0)
  products <- matrix(0, length(each), length(each))
  if (length(known) == 0) return(products)
  ids <- unique(all_ids(each))
  columns <- Map(function(one, value) {
    if (is.null(ids)) return(value)
    spread <- matrix(0, length(ids), NCOL(value))
    spread[match(one$ids, ids), ] <- value
    c(spread)
  }, each[known], values[known])
  products[known, known] <- crossprod(do.call(cbind, unname(columns)))
  products
}

influence_covariance <- function(each) {
  unit_products(each, lapply(each, function(one) one$obuchowski %||% one$influence))
}

# From so many effective units a class, leverage is too slight to be worth a pass over the rows.
ample_units <- 1000

# The `corrected` covariances, and a list with each class's `parts` of them. NULL if not needed.
corrected_covariances <- function(each) {
  if (all(unlist(lapply(each, `[[`, "effective")) >= ample_units)) return(NULL)
  adjusted <- lapply(each, class_influence)
  products <- function(part) {
    unit_products(each, lapply(adjusted, function(x) if (!is.null(x)) part(x)))
  }
  list(corrected = products(rowSums),
       parts = lapply(seq_along(each[[1]]$rows), function(class) products(function(x) x[, class])))
}
