drift_format <- 1L
most_drift_pictures <- 100

#' Report how a table has drifted
#'
#' Compares a current table with a reference: changes of schema, one overall test that sees the
#' columns together, and for each column an effect, an adjusted p-value and the stability index.
#'
#' @param reference,current Data frames or matrices. Columns are matched by name.
#' @param ignore A character vector: columns to leave out altogether.
#' @param key A character vector: the columns that name a row, when the tables are two snapshots
#'   with rows in common.
#' @param min_effect A number from 0 to 0.5, on the scale of held-out AUC - 1/2. A smaller effect
#'   raises no alarm, however significant.
#' @param ... Arguments of [homogeneity_test()], namely `ranker`, `phi`, `method` and `threads`.
#'   There is no `counts`: identifiers and shared rows are found from the rows as they stand.
#' @param alpha A number: the level of the test.
#' @param keep A character vector: columns to compare although they look like identifiers.
#' @param cluster A string: the column that names the subject, where a subject has several rows.
#'   It is not compared, and may be part of `key`.
#' @param B A whole number: the permutations. By default 999, or more if `alpha` is very small.
#' @return A list of class `rocrank_drift`, which holds no rows of either table.
#' * `alarm`: `TRUE` if there is drift or the schema changed.
#' * `drift`: `TRUE` if `p.value` is at most `alpha`, and `effect` at least `min_effect`.
#' * `p.value`, `auc`, `conf.int`, `effect`, `method`: the overall test, with the held-out AUC of
#'   current against reference rows, its interval, and that AUC less 1/2.
#' * `columns`: a data frame, with the strongest evidence first. It has `column`, `effect`,
#'   `p.value`, `p.adjusted`, `stability`, `drift`, `type`, the shares `missing_reference` and
#'   `missing_current`, the current table's kind of `difference`, and the `change` in the share of
#'   the bin that adds most to the stability index. `as.data.frame()` and `tidy()` return it.
#' * `schema`: a data frame of `column`, `change` (`"added"`, `"removed"` or `"type"`) and `detail`.
#' * `set_aside`: a data frame of `column` and `reason`.
#' * `tables`: a data frame of each table's `name`, `rows` and rows `compared`.
#' * `overlap`: about how many rows both tables hold, if more than chance would give; else 0.
#' * `bins`, `pictures`, `roc`: the counts, shares and curve that the plots show.
#'
#' @section Schema and identifiers:
#' A column that was added or removed, or that changed between numbers, text, dates and times, is a
#' change of schema and stays out of the test. Integers, doubles and flags are all numbers; factors
#' are text. A column that is wholly missing in one table has drifted.
#'
#' Identifiers would tell any two batches apart, so they are named and set aside: text with hardly
#' a repeat; whole numbers that count up or never repeat where measurements would; a column
#' with a name like `id` and many values, of which the tables share hardly any; and dates or times
#' that are in order, or that start in one table where they end in the other. These are rules of
#' thumb, so look at `set_aside`, and correct it with `ignore` and `keep`. Numbers are compared to
#' 15 significant digits, so a table and its copy in a text file agree.
#'
#' @section Snapshots that overlap:
#' Shared rows hide a difference, and draw a warning. With `key`, a row that has the same key and
#' values in both tables is left out, and the effects describe the changed rows. Where a table has
#' mostly grown or shrunk, the shared rows stay on the side that would otherwise have too few.
#'
#' @section The stability index:
#' It is the sum of (current share - reference share) * log(current share / reference share) over
#' the reference's deciles or the commonest categories, with a bin for missing values. It describes
#' and does not test: in small tables it is large by chance.
#'
#' @seealso [write_drift_report()] for an HTML page, [plot.rocrank_drift()], and [rocrank_main()]
#'   for the same from a shell.
#' @examples
#' set.seed(1)
#' old <- quakes[1:500, ]
#' new <- transform(quakes[501:1000, ], mag = mag + 0.2, source = "feed")
#' report <- drift_report(old, new, B = 199)
#' report
#' as.data.frame(report)
#' @export
drift_report <- function(reference, current, ignore = NULL, key = NULL, min_effect = 0, ...,
                         alpha = 0.05, keep = NULL, cluster = NULL, B = NULL) {
  if (missing(reference) || missing(current)) abort("Give two tables, `reference` and `current`.")
  settings <- list(alpha = check_number(alpha, "alpha", 0, 1, open = TRUE),
                   min_effect = check_number(min_effect, "min_effect", 0, 0.5))
  B <- permutations_for(settings$alpha, B)
  check_test_arguments(...)
  if (!is.null(cluster)) check_string(cluster, "cluster")
  tables <- drift_tables(reference, current,
                         list(ignore = ignore, key = key, keep = keep, cluster = cluster))
  pair <- comparable_columns(tables, setdiff(ignore, cluster), setdiff(key, cluster),
                             c(keep, cluster))
  if (!all(cluster %in% names(pair$tables$reference))) {
    abort("The `cluster` column `", cluster, "` must be in both tables, with the same type.")
  }
  rows <- if (is.null(key)) pair$tables else changed_rows(pair$tables, lapply(tables, `[`, key))
  identifiers <- pair$set_aside$column[pair$set_aside$reason %in% c("identifier", "row number")]
  overlap <- if (is.null(key)) unkeyed_overlap(rows, lapply(tables, `[`, identifiers)) else 0
  test <- drift_test(rows, cluster = cluster, B = B, ...)
  drift <- is_drift(test$p.value, test$auc - 0.5, settings)
  bins <- Map(column_bins, rows$reference[test$columns$column], rows$current[test$columns$column])
  structure(
    c(list(format = drift_format, alarm = drift || nrow(pair$schema) > 0, drift = drift,
           effect = test$auc - 0.5),
      test[c("p.value", "auc", "conf.int", "method", "roc")], settings,
      list(columns = drift_columns(test$columns, rows, bins, drift, settings), bins = bins,
           pictures = drift_pictures(rows, head(names(bins), most_drift_pictures)),
           schema = pair$schema, set_aside = pair$set_aside, overlap = overlap, key = key,
           tables = data.frame(name = names(tables), rows = row_counts(tables),
                               compared = row_counts(rows)))),
    class = "rocrank_drift"
  )
}

row_count <- function(columns) if (length(columns) == 0) 0L else length(columns[[1]])

row_counts <- function(tables) vapply(tables, row_count, 0L, USE.NAMES = FALSE)

# Checked here too, since with no changed row the test is not run.
check_test_arguments <- function(..., ranker, phi, method, threads) {
  if (any(c("counts", "weights") %in% ...names())) {
    abort("A report takes no `counts` or `weights`, since it finds identifiers and shared rows ",
          "from the rows as they stand. For counts, repeat the rows or use homogeneity_test().")
  }
  check_no_dots(...)
}

# No p-value is below 1 / (B + 1), so too few permutations would never raise the alarm.
permutations_for <- function(alpha, B) {
  most <- most_test_permutations
  B <- check_whole(B %||% min(max(999, round(5 / alpha) - 1), most), "B", most = most)
  if (alpha < 1 / (B + 1)) {
    abort("With ", counted(B, "permutation"), " no p-value reaches `alpha`, ", alpha, ". Raise ",
          "`alpha`", if (B < most) " or `B`", ".")
  }
  B
}

is_drift <- function(p, effect, settings) {
  large <- settings$min_effect == 0 | is.na(effect) | effect >= settings$min_effect
  !is.na(p) & p <= settings$alpha & large
}

drift_test <- function(rows, ...) {
  if (row_count(rows[[1]]) == 0) {
    same <- length(rows[[1]]) > 0
    return(list(
      p.value = if (same) 1 else NA_real_, auc = NA_real_, conf.int = c(NA_real_, NA_real_),
      method = if (same) "No row has changed" else "No column can be compared", roc = NULL,
      columns = data.frame(column = character(), effect = double(), p.value = double(),
                           p.adjusted = double(), difference = character())
    ))
  }
  test <- homogeneity_test(list2DF(rows$current), list2DF(rows$reference), ...)
  list(p.value = test$p.value, auc = unname(test$estimate), conf.int = as.vector(test$conf.int),
       method = test$method, roc = outline_of(test$roc), columns = test$columns)
}

# A few hundred of the curve's corners are enough to draw it.
outline_of <- function(roc) {
  if (is.null(roc)) return(NULL)
  kept <- unique(c(1, findInterval(seq(0, 2, length.out = 500), roc$fpr + roc$tpr),
                   length(roc$fpr)))
  data.frame(fpr = roc$fpr[kept], tpr = roc$tpr[kept])
}

drift_pictures <- function(rows, names) {
  first <- rep(c(TRUE, FALSE), row_counts(rows))
  Map(function(old, new, name) column_picture(pooled_column(old, new, name), first, name),
      rows$reference[names], rows$current[names], names)
}

# A column is blamed only if the table as a whole has drifted.
drift_columns <- function(evidence, rows, bins, drift, settings) {
  columns <- evidence[c("column", "effect", "p.value", "p.adjusted")]
  each <- function(f, like) vapply(bins, f, like, USE.NAMES = FALSE)
  columns$stability <- each(function(bin) stability_index(bin$reference, bin$current), 0)
  columns$drift <- drift & is_drift(columns$p.adjusted, columns$effect, settings)
  columns$type <- vapply(rows$reference[columns$column], column_kind, "", USE.NAMES = FALSE)
  columns$missing_reference <- each(function(bin) missing_share(bin, "reference"), 0)
  columns$missing_current <- each(function(bin) missing_share(bin, "current"), 0)
  columns$difference <- evidence$difference
  columns$change <- each(largest_change, "")
  columns
}
