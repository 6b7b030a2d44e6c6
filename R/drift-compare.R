# Two tables side by side, the test on them, and the report that describes them.

most_drift_pictures <- 100
most_sampled_rows <- 1e5

# All rows of a table in memory, or a sample of one in a database; none with a weight of 0.
reader_rows <- function(reader, name, settings,
                        most = if (reader$whole) Inf else most_sampled_rows) {
  if (reader$rows == 0) abort("`", name, "` has no rows. Each sample needs at least one.")
  table <- reader$sample(most)
  if (!isTRUE(settings$weights %in% names(table))) return(table)
  weights <- check_weights(table[[settings$weights]], "weights", whole = FALSE)
  if (anyNA(weights) || !any(weights > 0)) {
    abort("The `weights` in `", name, "` are ", if (anyNA(weights)) "missing in some rows" else
      "all 0", ". Give each row a weight.")
  }
  take(table, weights > 0)
}

table_design <- function(table, settings) {
  column <- function(role) if (!is.null(settings[[role]])) table[[settings[[role]]]]
  weights <- column("weights")
  cluster <- column("cluster")
  list(weights = if (!is.null(weights)) as.double(weights) / mean(as.double(weights)),
       cluster = if (!is.null(cluster)) match(cluster, cluster))
}

# The raw `tables`; the columns to compare, `paired`; and of those the `rows` to test, with the
# columns of the design. `aside` gives reasons to leave out more columns, by their names.
new_comparison <- function(tables, settings, aside = NULL) {
  roles <- c(settings$cluster, settings$weights)
  if (!is.null(settings$weights)) tables <- lapply(tables, with_unit_weights, settings$weights)
  ignore <- setdiff(settings$ignore, roles)
  aside <- c(setNames(rep("ignored", length(ignore)), ignore), aside,
             if (!is.null(settings$label)) setNames("label", settings$label))
  key <- settings$key
  pair <- comparable_columns(tables, aside, setdiff(key, roles), c(settings$keep, roles))
  if (!all(roles %in% names(pair$tables$reference))) {
    abort("The `cluster` column `", settings$cluster, "` must be in both tables, with the same ",
          "type.")
  }
  rows <- if (is.null(key)) pair$tables else changed_rows(pair$tables, lapply(tables, `[`, key))
  identifiers <- pair$set_aside$column[pair$set_aside$reason %in% c("identifier", "row number")]
  without <- function(tables, names) lapply(tables, function(table) table[!names(table) %in% names])
  overlap <- if (is.null(key)) {
    unkeyed_overlap(without(rows, settings$weights), lapply(tables, `[`, identifiers))
  }
  list(tables = tables, paired = without(pair$tables, roles), rows = rows, schema = pair$schema,
       set_aside = pair$set_aside, overlap = overlap %||% 0)
}

# Where one table has weights, the other's rows count alike.
with_unit_weights <- function(table, name) {
  if (!name %in% names(table)) table[[name]] <- rep(1, row_count(table))
  table
}

row_count <- function(columns) if (length(columns) == 0) 0L else length(columns[[1]])

row_counts <- function(tables) vapply(tables, row_count, 0L, USE.NAMES = FALSE)

test_rows <- function(test, rows, settings, ...) {
  test(list2DF(rows$current), list2DF(rows$reference), cluster = settings$cluster,
       weights = settings$weights, ...)
}

drift_test <- function(comparison, settings, ...) {
  rows <- comparison$rows
  if (row_count(rows[[1]]) == 0 || length(comparison$paired[[1]]) == 0) {
    same <- length(comparison$paired[[1]]) > 0
    return(list(
      p.value = if (same) 1 else NA_real_, auc = NA_real_, effect = NA_real_,
      conf.int = c(NA_real_, NA_real_), roc = NULL,
      method = if (same) "No row has changed" else "No column can be compared",
      columns = data.frame(column = character(), effect = double(), p.value = double(),
                           p.adjusted = double(), difference = character())
    ))
  }
  test <- test_rows(homogeneity_test, rows, settings, ...)
  list(p.value = test$p.value, auc = unname(test$estimate),
       effect = test[["effect"]] %||% unname(test$estimate - 0.5),
       conf.int = as.vector(test$conf.int), roc = outline_of(test$roc), method = test$method,
       columns = test$columns)
}

# A few hundred of the curve's corners are enough to draw it.
outline_of <- function(roc) {
  if (is.null(roc)) return(NULL)
  kept <- unique(c(1, findInterval(seq(0, 2, length.out = 500), roc$fpr + roc$tpr),
                   length(roc$fpr)))
  data.frame(fpr = roc$fpr[kept], tpr = roc$tpr[kept])
}

drift_pictures <- function(rows, names, settings) {
  first <- rep(c(TRUE, FALSE), row_counts(rows))
  weights <- unlist(lapply(rows, function(table) table_design(table, settings)$weights))
  lapply(setNames(nm = head(names, most_drift_pictures)), function(name) {
    column_picture(joined_columns(lapply(rows, `[[`, name), name), first, name, unname(weights))
  })
}

# A report that has yet to get its verdict.
new_report <- function(comparison, test, bins, sizes, settings) {
  rows <- comparison$rows
  structure(
    c(list(format = drift_format, alarm = FALSE, drift = FALSE, status = "quiet"),
      test[c("effect", "p.value", "auc", "conf.int", "method", "roc")],
      settings[c("alpha", "min_effect")],
      list(columns = drift_columns(test$columns, rows, bins[test$columns$column]),
           bins = bins[test$columns$column], schema = comparison$schema,
           set_aside = comparison$set_aside, overlap = comparison$overlap, key = settings$key,
           tables = data.frame(name = c("reference", "current"), rows = sizes,
                               compared = row_counts(rows)))),
    class = "rocrank_drift"
  )
}

drift_columns <- function(evidence, rows, bins) {
  columns <- evidence[c("column", "effect", "p.value", "p.adjusted")]
  each <- function(f, like) vapply(bins, f, like, USE.NAMES = FALSE)
  columns$stability <- each(function(bin) stability_index(bin$reference, bin$current), 0)
  columns$drift <- logical(nrow(columns))
  columns$type <- vapply(rows$reference[columns$column], column_kind, "", USE.NAMES = FALSE)
  columns$missing_reference <- each(function(bin) missing_share(bin, "reference"), 0)
  columns$missing_current <- each(function(bin) missing_share(bin, "current"), 0)
  columns$difference <- evidence$difference
  columns$change <- each(largest_change, "")
  columns$stability_noise <- each(bins_noise, 0)
  columns$changed <- columns$drift
  columns$partners <- evidence[["partners"]] %||% character(nrow(columns))
  columns$p.dependence <- evidence[["p.dependence"]] %||% rep(NA_real_, nrow(columns))
  columns
}
