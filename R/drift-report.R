drift_format <- 3L

#' Report how a table has drifted
#'
#' Compares a current table with a reference: changes of schema, one overall test that sees the
#' columns together, and for each column an effect, an adjusted p-value and the stability index.
#' With a `model`, it also says whether the change matters: see [drift-impact].
#'
#' @param reference,current Data frames, matrices, or tables in a database from dbplyr. Columns
#'   are matched by name.
#' @param ignore A character vector: columns to leave out altogether.
#' @param key A character vector: the columns that name a row, when the tables are two snapshots
#'   with rows in common.
#' @param min_effect A number from 0 to 0.5, on the scale of held-out AUC - 1/2. A smaller effect
#'   raises no alarm, however significant. With a `model`, the impact decides instead.
#' @param ... Arguments of [homogeneity_test()], namely `ranker`, `phi`, `method` and `threads`.
#'   There is no `counts`: identifiers and shared rows are found from the rows as they stand.
#' @param alpha A number: the level of the test.
#' @param keep A character vector: columns to compare although they look like identifiers.
#' @param cluster A string: the column that names the subject, where a subject has several rows.
#'   It is not compared, and may be part of `key`.
#' @param B A whole number of permutations, or `NULL` to draw them until the verdict is settled.
#' @param weights A string: the column of sampling weights, in either table or both. The shares are
#'   then weighted, and the test is that of [homogeneity_test()] with weights.
#' @param model A model from one of the learners, a `glm` or any other with a `predict()` method, or
#'   a function of a data frame that gives one score per row. Higher must mean more likely positive.
#' @param score A string: the column of logged scores, for a model that is outside R. It replaces
#'   `model`. The cost of a change in another column is then unknown, so any drift raises the alarm.
#' @param label A string: the column with the two classes, which is not compared. The reference must
#'   have it if there is a `model`; the current table may lack it, in all rows or some. By default,
#'   the column that one of our models was fitted to.
#' @param min_impact A number: the least loss of AUC that raises the alarm, with a `model`.
#' @param min_shift A number: with a `model`, the alarm is also raised when the share of rows above
#'   some cut-off of the score moves by this much (Kolmogorov and Smirnov's distance).
#' @param positive One value of the label: the positive class, where it is neither obvious nor known
#'   to the model.
#' @return A list of class `rocrank_drift`, which holds no rows of either table, and no text value
#'   that fewer than 5 rows hold.
#' * `alarm`: `TRUE` if there is drift or the schema changed; with a `model`, if the change matters.
#' * `status`: `"alarm"`; `"changed"`, for a change that raises no alarm; or `"quiet"`.
#' * `drift`: `TRUE` if `p.value` is at most `alpha`, and `effect` at least `min_effect`.
#' * `p.value`, `auc`, `conf.int`, `effect`, `method`: the overall test, with the held-out AUC of
#'   current against reference rows, its interval, and that AUC less 1/2, or a changed
#'   column's own effect if that is larger.
#' * `columns`: a data frame, with the strongest evidence first. It has `column`, `effect`,
#'   `p.value`, `p.adjusted`, `stability`, `drift`, `type`, the shares `missing_reference` and
#'   `missing_current`, the current table's kind of `difference`, and the `change` in the share of
#'   the bin that adds most to the stability index.
#'   Then come `stability_noise`; `changed`, which is `drift` without regard to `min_effect`; and
#'   the `partners` that it no longer follows, with `p.dependence`. `as.data.frame()` and `tidy()`
#'   return it, and `summary()` gives the whole report in one row.
#' * `impact`, `reasons`: with a `model`, see [drift-impact].
#' * `schema`: a data frame of `column`, `change` (`"added"`, `"removed"` or `"type"`) and `detail`.
#' * `set_aside`: a data frame of `column` and `reason`.
#' * `tables`: a data frame of each table's `name`, `rows` and rows `compared`.
#' * `overlap`: how many rows were set aside because both tables hold them.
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
#' Rows that both tables hold would hide a difference, so they are set aside and counted. With
#' `key`, those are the rows with the same key and values in both. Where a table has mostly grown or
#' shrunk, they stay on the side that would otherwise have too few.
#'
#' @section The stability index:
#' It is the sum of (current share - reference share) * log(current share / reference share) over
#' the reference's deciles or the commonest categories, with a bin for missing values. In small
#' tables it is large by chance, so read it beside `stability_noise`, which chance alone passes
#' about one time in 20. It is Yurdakul and Naranjo's (2020), or a permutation quantile where a bin
#' expects under 10 rows.
#'
#' @section In a database:
#' The shares and the stability index come from exact counts in the engine. The test and the impact
#' use a random sample of 100,000 rows per table, which is drawn there. There is no `key`.
#'
#' @seealso [drift_monitor()] for many periods, [write_drift_report()] for an HTML page,
#'   [plot.rocrank_drift()], and [rocrank_main()] for the same from a shell.
#' @examples
#' set.seed(1)
#' old <- quakes[1:500, ]
#' new <- transform(quakes[501:1000, ], mag = mag + 0.2, source = "feed")
#' report <- drift_report(old, new, B = 199)
#' report
#' as.data.frame(report)
#' @export
drift_report <- function(reference, current, ignore = NULL, key = NULL, min_effect = 0, ...,
                         alpha = 0.05, keep = NULL, cluster = NULL, B = NULL, weights = NULL,
                         model = NULL, label = NULL, min_impact = 0.01, min_shift = 0.1,
                         positive = NULL, score = NULL) {
  if (missing(reference) || missing(current)) abort("Give two tables, `reference` and `current`.")
  settings <- drift_settings(model, positive, alpha, min_effect, min_impact, min_shift,
                             list(label = label, score = score, ignore = ignore, key = key,
                                  keep = keep, cluster = cluster, weights = weights))
  # These are checked here, since with no changed row the test is not run.
  settings$threads <- (function(..., ranker, phi, method) only_threads(...))(...)
  if (!is.null(B) && alpha < 1 / (check_whole(B, "B") + 1)) {
    abort("With ", counted(B, "permutation"), " no p-value reaches `alpha`. Raise `alpha` or `B`.")
  }
  readers <- list(reference = table_reader(reference, "reference"),
                  current = table_reader(current, "current"))
  if (!is.null(key) && !in_every(readers, function(reader) reader$whole)) {
    abort("`key` needs both tables in memory. In a database, select the changed rows first.")
  }
  with_fixed_seed({
    tables <- Map(reader_rows, readers, names(readers), list(settings))
    check_named_columns(tables, settings)
    baseline <- new_baseline(model, tables$reference, settings)
    settings$keep <- union(settings$keep, baseline$declared)
    comparison <- new_comparison(tables, settings)
    test <- drift_test(comparison, settings, B = B, ...)
    report <- with_drift(new_report(comparison, test, readers, settings, most_drift_pictures))
    if (is.null(baseline)) report else with_impact(report, baseline, comparison, settings)
  })
}

# `named` has the arguments that name columns.
drift_settings <- function(model, positive, alpha, min_effect, min_impact, min_shift, named) {
  if (!is.null(model) && !is.null(named$score)) abort("Give `model` or `score`, but not both.")
  response <- if (is_our_model(model)) check_model(model, "model")$response
  if (is.null(named$label) && is.name(response)) named$label <- as.character(response)
  for (argument in names(Filter(Negate(is.null), named))) {
    wanted <- named[[argument]]
    if (!argument %in% c("ignore", "key", "keep")) check_string(wanted, argument)
    if (!is.character(wanted) || anyNA(wanted)) {
      abort("`", argument, "` must be names of columns, not ", describe(wanted), ".")
    }
    named[[argument]] <- composed(wanted)
  }
  if (identical(named$key, character())) abort("`key` names no column. Use NULL for no key.")
  needy <- names(Filter(Negate(is.null), list(model = model, score = named$score,
                                              positive = positive)))
  if (is.null(named$label) && length(needy) > 0) {
    abort("`", needy[1], "` needs `label`, the name of the reference's column of two classes.")
  }
  c(named, list(positive = positive, alpha = check_number(alpha, "alpha", 0, 1, open = TRUE),
                min_effect = check_number(min_effect, "min_effect", 0, 0.5),
                min_impact = check_number(min_impact, "min_impact", 0, 1),
                min_shift = check_number(min_shift, "min_shift", 0, 1)))
}

only_threads <- function(..., threads = NULL) c(check_no_dots(...), check_threads(threads))
