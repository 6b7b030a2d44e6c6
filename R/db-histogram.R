#' Fit a histogram rule inside a database
#'
#' The engine counts each class in each cell, and only those counts reach R. The model is the one
#' that [ranker_histogram()] fits in memory with the same `breaks`, and every column is cut.
#'
#' @inheritParams db_tally
#' @param formula A formula `label ~ predictors` on the table's columns, with the terms that
#'   [as_sql()] translates. Text is a category.
#' @param breaks The cuts of every numeric predictor: a list of vectors named by predictor, or one
#'   vector for all. An interval includes its lower cut.
#' @param shrink As in [ranker_histogram()].
#' @param counts `NULL`, or a string that names a column of whole numbers: a row stands for that
#'   many.
#' @param positive,na.rm As in [rocrank-arguments].
#' @return A model of class `rocrank_histogram`.
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' DBI::dbWriteTable(con, "infert", infert)
#' db_histogram(con, "infert", case ~ spontaneous + age, list(spontaneous = 1:2, age = 35))
#' DBI::dbDisconnect(con)
#' @export
db_histogram <- function(con, table, formula, breaks = NULL, shrink = NULL, ..., counts = NULL,
                         positive = NULL, na.rm = FALSE, dialect = NULL) {
  if (!missing(con) && is_lazy_table(con)) return(call_with_connection(con))
  check_no_dots(...)
  source <- with_first_row(db_source(con, table, dialect, na.rm))
  histogram_settings(shrink = shrink)
  design <- db_design(source, formula, counts)
  encoder <- design$encoder
  breaks <- check_breaks(breaks, encoder) %||% vector("list", length(encoder$names))
  uncut <- vapply(breaks, is.null, NA) & !encoder$types %in% c("category", "logical")
  if (any(uncut)) {
    abort("`breaks` has no cuts for ", listed(backticked(encoder$names[uncut])), ". In a database ",
          "every number needs them.")
  }
  source <- audit_rows(with_db_masses(source, NULL, counts),
                       setNames(design$label, term_name(formula[[2]])))
  keys <- unlist(Map(cell_key, design$values, breaks, encoder$types, list(source$dialect)))
  cells <- db_query(source, grouped_sql(source, c(setNames(keys, paste0("x", seq_along(keys))),
                                                  y = design$label)))
  if (nrow(cells) == 0) abort("`table` has no rows to use. Both classes need at least one.")
  label <- if (design$flag) as.logical(cells$y) else cells$y
  input <- score_input(cells$n, label, counts = cells$n, positive = positive)
  bins <- lapply(cells[seq_along(keys)], function(key) as.vector(long_digits(key)))
  for (j in which(encoder$types == "category")) {
    found <- factor_like(bins[[j]], design$like[[j]])
    encoder$levels[[j]] <- predictor_levels(found, "category")
    bins[[j]] <- replace(encode_levels(found, encoder$levels[[j]], 0L), is.na(found), 0L)
  }
  histogram_of_cells(encoder, breaks, unname(bins), cells$n * is_positive(input),
                     cells$n * !is_positive(input),
                     input$classes, shrink, formula[[2]], source$dropped)
}

# The encoder, still without its categories, and the SQL of the label and of each predictor. The
# types are found by evaluating the formula on one value of each column.
db_design <- function(source, formula, counts) {
  if (missing(formula) || !inherits(formula, "formula")) {
    abort("`formula` must be a formula, as in label ~ age + region.")
  }
  dialect <- source$dialect
  names <- names(source$first)
  if (!"." %in% all.vars(formula)) names <- intersect(names, all.vars(formula))
  example <- lapply(setNames(sql_name(names, dialect), names),
                    function(column) db_example(source, column)[1])
  parts <- suppressWarnings(formula_parts(formula, example, if (is.character(counts)) counts))
  encoder <- new_encoder(as_columns(parts$x, "table"))
  source_terms <- list(terms = parts$terms, values = parts$x, data = example, env = parts$env)
  encoder <- c(encoder, stored_terms(source_terms)[c("terms", "variables")])
  check_has_columns(example, c(encoder$variables, all.vars(formula[[2]])), "table")
  if (any(encoder$types == "ordered")) {
    abort("A table has no order of categories. Use factor(), or numbers with `breaks`.")
  }
  values <- vapply(seq_along(encoder$names), function(j) {
    value <- sql_column(encoder, j, dialect)$value
    if (is.null(encoder$levels[[j]])) value else key_sql(encoder_term(encoder, j), example, source)
  }, "")
  list(encoder = encoder, values = values, flag = is.logical(parts$label), like = encoder$levels,
       label = naming_term(term_name(formula[[2]]), key_sql(formula[[2]], example, source)))
}

# A category is grouped by the values that it is made from, since its levels are not known yet.
key_sql <- function(term, example, source) {
  term <- without_factor(term)
  if (is_text_term(term)) return(text_sql(term, source$dialect))
  if (!is.name(term)) return(clean_number(term, source$dialect))
  db_values(source, variable_sql(term, source$dialect), example[[symbol_names(term)]])
}

# A category is its own key. Any other value has its bin, or 0 if it is missing.
cell_key <- function(x, cuts, type, dialect) {
  if (type == "category") return(x)
  cuts <- c(-Inf, if (type == "logical") 1 else cuts)
  sql_steps(x, cuts, 0:length(cuts), dialect)
}

# An engine may give flags as numbers, and SQLite dates too.
factor_like <- function(keys, example_levels) {
  if (is.character(keys)) return(keys)
  if (is.numeric(keys) && !all(is.na(iso_days(example_levels)))) keys <- .Date(keys)
  factor(if (any(example_levels %in% c("FALSE", "TRUE"))) as.logical(keys) else keys)
}
