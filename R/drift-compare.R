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

# The raw `tables`; the columns to compare, `paired`; and of those the `rows` to test, with the
# columns of the design. `aside` gives reasons to leave out more columns, by their names.
new_comparison <- function(tables, settings, aside = NULL) {
  roles <- c(settings$cluster, settings$weights)
  # Where one table has weights, the other's rows count alike.
  tables <- lapply(tables, function(table) {
    replace(table, setdiff(settings$weights, names(table)), list(rep(1, row_count(table))))
  })
  ignore <- setdiff(settings$ignore, roles)
  aside <- c(setNames(rep("ignored", length(ignore)), ignore), aside,
             if (!is.null(settings$label)) setNames("label", settings$label))
  key <- settings$key
  pair <- comparable_columns(tables, aside, setdiff(key, roles), c(settings$keep, roles))
  if (!all(roles %in% names(pair$tables$reference))) {
    abort("The `cluster` column `", settings$cluster, "` must be in both tables, with the same ",
          "type.")
  }
  rows <- pair$tables
  if (!is.null(key)) rows <- changed_rows(rows, Map(key_hashes, tables, list(key), names(tables)))
  list(tables = tables, paired = lapply(pair$tables, without, roles), rows = rows,
       schema = pair$schema, set_aside = pair$set_aside)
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

drift_pictures <- function(rows, names, settings) {
  table <- rep(1:2, row_counts(rows))
  weights <- unlist(lapply(unname(rows), function(own) table_design(own, settings)$weights))
  lapply(setNames(nm = head(names, most_drift_pictures)), function(name) {
    column_picture(joined_columns(lapply(rows, `[[`, name), name), table, name,
                   if (!is.null(settings$weights)) weights)
  })
}

# A report that has yet to get its verdict. What the `test` lacks is missing.
new_report <- function(comparison, test, readers, settings) {
  rows <- comparison$rows
  names <- as.character(test$columns$column)
  bins <- comparison_bins(rows, names, readers, settings)
  each <- function(f, ..., like = 0) vapply(bins, f, like, ..., USE.NAMES = FALSE)
  given <- function(name, otherwise) test$columns[[name]] %||% rep(otherwise, length(names))
  columns <- data.frame(
    column = names, lapply(setNames(nm = c("effect", "p.value", "p.adjusted")), given, NA_real_),
    stability = each(function(bins) stability_index(bins$reference, bins$current)),
    drift = given("drift", FALSE),
    type = vapply(rows$reference[names], column_kind, "", USE.NAMES = FALSE),
    missing_reference = each(missing_share, "reference"),
    missing_current = each(missing_share, "current"), difference = given("difference", ""),
    change = each(largest_change, like = ""), stability_noise = each(bins_noise),
    changed = given("changed", FALSE), partners = given("partners", ""),
    p.dependence = given("p.dependence", NA_real_)
  )
  report <- list(
    format = drift_format, alarm = FALSE, drift = FALSE, status = "quiet", effect = NA_real_,
    p.value = NA_real_, auc = NA_real_, conf.int = c(NA_real_, NA_real_), overlap = 0,
    alpha = settings$alpha, min_effect = settings$min_effect, columns = columns, bins = bins,
    schema = comparison$schema, set_aside = comparison$set_aside, key = settings$key,
    tables = data.frame(name = c("reference", "current"), compared = row_counts(rows),
                        rows = c(readers[[1]]$rows, readers[[2]]$rows))[c(1, 3, 2)]
  )
  structure(modifyList(report, without(test, "columns")), class = "rocrank_drift")
}

# For each of the `names`, its bins' `label`s and their rows in the `reference` and in the `current`
# table. The last bin is for missing values. Rows in a database are counted there. With weights or
# clusters, the counts add up to the effective sample size.
comparison_bins <- function(tables, names, readers, settings) {
  binnings <- lapply(Map(list, tables[[1]][names], tables[[2]][names]), column_binning)
  counts <- Map(function(reader, rows) {
    design <- table_design(rows, settings)
    weighted <- any(design$weights != 1)
    counts <- if (reader$whole) {
      Map(bin_counts, rows[names], binnings, list(if (weighted) design$weights))
    } else if (length(names) > 0) {
      reader$counts(binnings, if (weighted) settings$weights)
    }
    if (!weighted && is.null(design$cluster)) return(as.list(counts))
    # A sample holds few of each cluster's rows, so it gives only a lower bound for their number.
    sampled <- if (reader$whole || !is.null(design$cluster)) 1 else row_count(rows) / reader$rows
    lapply(lapply(counts, proportions), `*`, do.call(independent_rows, design) / sampled)
  }, readers, tables)
  Map(function(binning, reference, current) {
    used <- used_bins(rbind(reference, current), binning)
    list(label = binning$label[used], reference = reference[used], current = current[used])
  }, binnings, counts[[1]], counts[[2]])
}

bins_noise <- function(bins) stability_noise(bins$reference, bins$current)

missing_share <- function(bins, table) tail(proportions(bins[[table]]), 1)

# The bin that adds most to the stability index, or the missing values if they are all there is.
largest_change <- function(bins) {
  terms <- stability_terms(bins$reference, bins$current)
  if (max(terms) == 0) return("none")
  shares <- rbind(proportions(bins$reference), proportions(bins$current))
  k <- if (any(shares[, length(terms)] == 1)) length(terms) else which.max(terms)
  paste0(bins$label[k], ": ", paste(format_share(shares[, k]), collapse = " -> "))
}
