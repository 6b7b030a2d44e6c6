#' Fit a histogram rule inside a database
#'
#' The engine counts each class in each cell, and only those counts reach R. The model is the one
#' that [ranker_histogram()] fits in memory with the same `breaks`, and every column is cut.
#'
#' @inheritParams db_tally
#' @param formula A formula `label ~ predictors` on the table's columns, with the terms that
#'   [as_sql()] translates. Text is a category.
#' @param breaks The cuts of every numeric predictor: a list of numeric vectors named by predictor,
#'   or one vector for all. An interval includes its lower cut.
#' @param shrink `NULL`, or a number: as in [ranker_histogram()].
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
  settings <- histogram_settings(shrink = shrink, has_breaks = TRUE)
  design <- db_design(source, formula, counts)
  encoder <- design$encoder
  settings$breaks <- check_breaks(breaks, encoder) %||% vector("list", length(encoder$names))
  uncut <- vapply(settings$breaks, is.null, NA) & !encoder$types %in% c("category", "logical")
  if (any(uncut)) {
    abort("`breaks` has no cuts for ", listed(backticked(encoder$names[uncut])), ". In a database ",
          "every number needs them.")
  }
  source <- audit_rows(with_db_masses(source, NULL, counts),
                       setNames(design$label, term_name(formula[[2]])))
  # A category is its own key. Any other value has the number of its bin, whose start stands for it.
  starts <- Map(\(cuts, type) switch(type, category = NULL, logical = c(0, 1), c(-Inf, cuts)),
                settings$breaks, encoder$types)
  keys <- mapply(function(x, starts) {
    if (is.null(starts)) x else sql_steps(x, starts, c("NULL", seq_along(starts)), source$dialect)
  }, setNames(design$values, paste0("x", seq_along(starts))), starts)
  cells <- db_query(source, grouped_sql(source, c(keys, y = design$label)))
  if (nrow(cells) == 0) abort("`table` has no rows to use. Both classes need at least one.")
  label <- if (design$flag) as.logical(cells$y) else cells$y
  input <- score_input(cells$n, label, counts = cells$n, positive = positive)
  input$x <- setNames(lapply(cells[names(keys)], \(key) as.vector(long_digits(key))), encoder$names)
  for (j in seq_along(keys)) {
    if (is.null(starts[[j]])) {
      found <- factor_like(input$x[[j]], encoder$levels[[j]])
      encoder$levels[[j]] <- predictor_levels(found, "category")
      input$x[[j]] <- encode_levels(found, encoder$levels[[j]], 0L)
    } else {
      input$x[[j]] <- starts[[j]][as.integer(input$x[[j]])]
    }
  }
  input[c("encoder", "response", "dropped")] <- list(encoder, formula[[2]], source$dropped)
  # The cells are not the training rows.
  `[[<-`(fit_histogram(with_rare_pooled(input), settings), "sketch", NULL)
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
  if ("ordered" %in% encoder$types) {
    abort("A table has no order of categories. Use factor(), or numbers with `breaks`.")
  }
  values <- vapply(seq_along(encoder$names), function(j) {
    value <- sql_column(encoder, j, dialect)$value
    if (is.null(encoder$levels[[j]])) value else key_sql(encoder_term(encoder, j), example, source)
  }, "")
  list(encoder = encoder, values = values, flag = is.logical(parts$label),
       label = naming_term(term_name(formula[[2]]), key_sql(formula[[2]], example, source)))
}

# A category is grouped by the values that it is made from, since its levels are not known yet.
key_sql <- function(term, example, source) {
  term <- without_factor(term)
  if (is_text_term(term)) return(text_sql(term, source$dialect))
  if (!is.name(term)) return(clean_number(term, source$dialect))
  db_values(source, variable_sql(term, source$dialect), example[[symbol_names(term)]])
}

# An engine may give flags as numbers, and SQLite dates too.
factor_like <- function(keys, example_levels) {
  if (is.character(keys)) return(keys)
  if (is.numeric(keys) && !all(is.na(iso_days(example_levels)))) keys <- .Date(keys)
  factor(if (any(example_levels %in% c("FALSE", "TRUE"))) as.logical(keys) else keys)
}
