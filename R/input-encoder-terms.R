# The terms of a formula, stored so that they mean in new rows what they meant in training.

# Terms that need nothing but new data: poly() and the like keep what they learned, and a constant
# from the formula's environment is written in.
stored_terms <- function(source) {
  terms <- source$terms
  rows <- NROW(source$values[[1]])
  for (k in which(!vapply(terms, is.name, NA))) {
    outside <- setdiff(all.vars(terms[[k]]), names(source$data))
    values <- mget(outside, source$env, ifnotfound = list(NULL), inherits = TRUE)
    constants <- Filter(function(x) is.atomic(x) && !is.null(x) && NROW(x) != rows, values)
    term <- makepredictcall(source$values[[k]], terms[[k]])
    terms[[k]] <- do.call(substitute, list(term, constants))
    check_row_by_row(terms[[k]], names(source$values)[k], source$values[[k]], source)
  }
  list(setNames(terms, as_utf8(names(source$values))), unique(unlist(lapply(terms, all.vars))))
}

source_variables <- function(names, source) {
  lapply(setNames(nm = names), function(name) {
    if (name %in% names(source$data)) source$data[[name]] else get0(name, source$env)
  })
}

# Whether a term gives `value` from these variables, or NA if it fails on them.
gives_value <- function(term, variables, value, env) {
  plain <- function(x) if (is.factor(x)) as.character(x) else as.vector(unclass(x))
  again <- tryCatch(suppressWarnings(eval(term, variables, env)), error = identity)
  if (inherits(again, "error")) NA else isTRUE(all.equal(plain(again), plain(value)))
}

# A term such as rank(x) would give a new row a value that depends on the rows beside it. It shows
# itself on a few of the training rows that have its highest values, or on the first of them.
check_row_by_row <- function(term, name, value, source) {
  top <- head(order(head(as_columns(value, name)[[1]], 1000), decreasing = TRUE),
              min(NROW(value) %/% 2, 50))
  variables <- source_variables(all.vars(term), source)
  if (!all(vapply(variables, function(x) is.atomic(x) && NROW(x) == NROW(value), NA))) return()
  for (rows in c(list(top), if (!is.matrix(value)) list(head(top, 1)))) {
    if (isFALSE(gives_value(term, take(variables, rows), take(value, rows), source$env))) {
      abort("The term `", name, "` depends on the other rows, so it would mean something else in ",
            "new data. Write its constants in, or compute it as a column first.")
    }
  }
}

# What as.numeric(x) or format(x, "%H") gives depends on how x is held. So each variable inside a
# term leaves a vector of length 0, with its type, levels, units, time zone or value labels. A
# factor whose terms would do as well with text leaves text, so that it may have new categories.
term_prototypes <- function(terms, source) {
  calls <- which(!vapply(terms, is.name, NA))
  variables <- source_variables(unique(unlist(lapply(terms[calls], all.vars))), source)
  needs_levels <- function(name) {
    as_text <- replace(variables, name, list(as.character(variables[[name]])))
    users <- Filter(function(k) name %in% all.vars(terms[[k]]), calls)
    !all(vapply(users, function(k) {
      isTRUE(gives_value(terms[[k]], as_text, source$values[[k]], source$env))
    }, NA))
  }
  plain <- Filter(function(x) is.null(dim(x)) && !is.na(column_type(x)), variables)
  Map(function(x, name) {
    if (is.factor(x) && !is.ordered(x) && !needs_levels(name)) character() else unname(take(x, 0))
  }, plain, names(plain))
}

# A variable of new rows, held as it was in training.
like_prototype <- function(column, like, name) {
  if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
  if (is.factor(like)) {
    codes <- encode_column(column, name, "ordered", levels(like))
    return(`attributes<-`(as.integer(codes), attributes(like)))
  }
  if (is_labelled(like)) {
    if (is_labelled(column)) return(column)
    codes <- as.vector(like_prototype(column, bare_codes(like), name), typeof(like))
    return(`attributes<-`(codes, attributes(like)))
  }
  if (is.character(like)) return(category_text(plain_values(column, labels = is_coded(column))))
  column <- plain_values(column)
  if (is.numeric(like) && identical(column_type(column), "category")) {
    numbers <- suppressWarnings(as.double(as.character(column)))
    if (identical(is.na(numbers), is.na(column))) return(numbers)
  }
  check_same_type(column, name, column_type(like))
  if (inherits(column, "difftime")) units(column) <- units(like)
  if (inherits(column, "POSIXct")) attr(column, "tzone") <- attr(like, "tzone")
  column
}

# The value of each term, and in `unseen` words for the categories that a term has no place for.
term_values <- function(encoder, data) {
  names <- names(encoder$prototypes)
  held <- Map(like_prototype, .subset(data, names), encoder$prototypes, names)
  calls <- !vapply(encoder$terms, is.name, NA)
  values <- encoder$terms
  values[!calls] <- evaluate_terms(encoder$terms[!calls], data, globalenv())
  values[calls] <- evaluate_terms(encoder$terms[calls], replace(as.list(data), names, held),
                                  globalenv())
  factors <- setdiff(names(Filter(is.factor, held)), encoder$names)
  list(values = values,
       unseen = Map(format_unseen, .subset(data, factors), lapply(held[factors], unclass), factors))
}
