# Two tables side by side, the test on them, and the report that describes them.

most_drift_pictures <- 100
most_sampled_rows <- 1e5

# All rows of a table in memory, or a sample of one in a database; none with a weight of 0.
reader_rows <- function(reader, name, settings) {
  if (reader$rows == 0) abort("`", name, "` has no rows. Each sample needs at least one.")
  table <- reader$sample(if (reader$whole) Inf else most_sampled_rows)
  if (!isTRUE(settings$weights %in% names(table))) return(table)
  weights <- check_weights(table[[settings$weights]], "weights", whole = FALSE)
  if (anyNA(weights) || !any(weights > 0)) {
    abort("The `weights` in `", name, "` are ", if (anyNA(weights)) "missing in some rows" else
      "all 0", ". Give each row a weight.")
  }
  take(table, weights > 0)
}

# Each row's `weights`, with a mean of 1, and the code of its `cluster`, or NULL if there are none.
table_design <- function(table, settings) {
  column <- function(role) if (!is.null(settings[[role]])) table[[settings[[role]]]]
  weights <- as.double(column("weights") %||% rep(1, row_count(table)))
  cluster <- column("cluster")
  list(weights = weights / mean(weights), cluster = if (!is.null(cluster)) match(cluster, cluster))
}

# Kish's effective sample size, if a cluster's rows were all alike.
independent_rows <- function(weights, cluster = NULL) {
  if (!is.null(cluster)) weights <- rowsum(weights, cluster)
  effective_size(sum(weights), sum(weights^2))
}

drift_test <- function(comparison, settings, ...) {
  rows <- comparison$rows
  names <- names(comparison$paired[[1]])
  if (length(names) == 0) return(list(method = "No column can be compared"))
  if (row_count(rows[[1]]) == 0) return(list(method = "No row has changed", p.value = 1))
  test <- homogeneity_test(list2DF(rows$current), list2DF(rows$reference), ..., keep = names,
                           cluster = settings$cluster, weights = settings$weights,
                           alpha = settings$alpha)
  # A few hundred of the curve's corners are enough to draw it.
  corners <- unique(findInterval(seq(0, 2, length.out = 500), test$roc$fpr + test$roc$tpr))
  c(test[c("p.value", "effect", "method", "columns")],
    list(auc = unname(test$estimate), conf.int = as.vector(test$conf.int),
         overlap = as.double(test$shared),
         roc = if (!is.null(test$roc)) list2DF(take(test$roc[c("fpr", "tpr")], corners))))
}

# A report that has yet to get its verdict. What the `test` lacks is missing. So many of the first
# columns are `pictured`.
new_report <- function(comparison, test, readers, settings, pictured) {
  rows <- comparison$rows
  names <- as.character(test$columns$column)
  designs <- lapply(rows, table_design, settings)
  bins <- comparison_bins(lapply(rows, `[`, names), designs, readers, settings)
  each <- function(f, like = 0) vapply(bins, f, like, USE.NAMES = FALSE)
  given <- function(name, otherwise) test$columns[[name]] %||% rep(otherwise, length(names))
  missing_share <- function(table) each(function(bins) tail(proportions(bins[[table]]), 1))
  columns <- data.frame(
    column = names, lapply(setNames(nm = c("effect", "p.value", "p.adjusted")), given, NA_real_),
    stability = each(function(bins) stability_index(bins$reference, bins$current)),
    drift = given("drift", FALSE),
    type = vapply(rows$reference[names], column_kind, "", USE.NAMES = FALSE),
    missing_reference = missing_share("reference"), missing_current = missing_share("current"),
    difference = given("difference", ""), change = each(largest_change, ""),
    stability_noise = each(bins_noise), changed = given("changed", FALSE),
    partners = given("partners", ""), p.dependence = given("p.dependence", NA_real_)
  )
  weights <- if (!is.null(settings$weights)) c(designs[[1]]$weights, designs[[2]]$weights)
  pictures <- lapply(setNames(nm = head(names, pictured)), function(name) {
    column_picture(joined_columns(lapply(rows, `[[`, name), name), rep(1:2, row_counts(rows)), name,
                   weights)
  })
  report <- list(
    format = drift_format, alarm = FALSE, drift = FALSE, status = "quiet", effect = NA_real_,
    p.value = NA_real_, auc = NA_real_, conf.int = c(NA_real_, NA_real_), overlap = 0,
    alpha = settings$alpha, min_effect = settings$min_effect, columns = columns, bins = bins,
    pictures = pictures, schema = comparison$schema, set_aside = comparison$set_aside,
    key = settings$key,
    tables = data.frame(name = names(rows), rows = c(readers[[1]]$rows, readers[[2]]$rows),
                        compared = row_counts(rows))
  )
  structure(modifyList(report, without(test, "columns")), class = "rocrank_drift")
}

# For each column, its bins' `label`s and their rows in the `reference` and in the `current` table.
# The last bin is for missing values. Rows in a database are counted there. With weights or
# clusters, the counts add up to the effective sample size.
comparison_bins <- function(tables, designs, readers, settings) {
  binnings <- lapply(Map(list, tables[[1]], tables[[2]]), column_binning)
  if (length(binnings) == 0) return(list())
  counts <- Map(function(reader, rows, design) {
    weighted <- any(design$weights != 1)
    counts <- if (reader$whole) {
      Map(bin_counts, rows, binnings, list(if (weighted) design$weights))
    } else {
      reader$counts(binnings, if (weighted) settings$weights)
    }
    if (!weighted && is.null(design$cluster)) return(counts)
    # A sample holds few of each cluster's rows, so it gives only a lower bound for their number.
    sampled <- if (reader$whole || !is.null(design$cluster)) 1 else row_count(rows) / reader$rows
    lapply(lapply(counts, proportions), `*`, do.call(independent_rows, design) / sampled)
  }, readers, tables, designs)
  Map(function(binning, reference, current) {
    used <- used_bins(rbind(reference, current), binning)
    list(label = binning$label[used], reference = reference[used], current = current[used])
  }, binnings, counts[[1]], counts[[2]])
}

bins_noise <- function(bins) stability_noise(bins$reference, bins$current)

# The bin that adds most to the stability index, or the missing values if they are all there is.
largest_change <- function(bins) {
  terms <- stability_terms(bins$reference, bins$current)
  if (max(terms) == 0) return("none")
  shares <- rbind(proportions(bins$reference), proportions(bins$current))
  k <- if (any(shares[, length(terms)] == 1)) length(terms) else which.max(terms)
  paste0(bins$label[k], ": ", paste(format_share(shares[, k]), collapse = " -> "))
}
