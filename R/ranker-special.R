# Special codes for the learners that have no bins to give them. A predictor with codes becomes two
# terms: itself with the codes missing, and a category that names the code. Scores, rules, plots and
# SQL then need to know nothing more. `encoder$code_of` has 0 for each column, or for such a
# category the place of its predictor.

most_special_codes <- 30

with_special <- function(input, special) {
  encoder <- input$encoder
  codes <- check_special(special, input)
  coded <- which(lengths(codes) > 0 & encoder$types != "category")
  if (length(coded) == 0) return(input)
  if (is.null(encoder$terms)) {
    encoder[c("terms", "variables")] <- list(sapply(encoder$names, as_symbol), encoder$names)
  }
  named <- setNames(codes, encoder$names)[coded]
  refuse_named(named, !names(named) %in% names(encoder$terms), "special",
               ", which is one column of a term with several. Make it a column of the data.")
  refuse_named(named, lengths(named) > most_special_codes, "special", " with too many codes: it ",
               "takes at most ", most_special_codes, ". Recode them, or make them a factor.")
  encoder$code_of <- c(integer(length(codes)), coded)
  for (j in coded) {
    name <- encoder$names[j]
    shown <- special_values(codes[[j]], encoder$types[j], encoder$levels[[j]])
    names <- c(name, tail(make.unique(c(encoder$names, paste(name, "code")), " "), 1))
    input$x[names] <- parted_codes(input$x[[j]], codes[[j]])
    if (!is.null(input$follow_up)) {
      input$follow_up$x[names] <- parted_codes(input$follow_up$x[[j]], codes[[j]])
    }
    encoder$terms[names] <- special_terms(encoder$terms[[name]], shown)
    encoder$names <- c(encoder$names, names[2])
    encoder$types <- c(encoder$types, "category")
    encoder$levels <- c(encoder$levels, list(shown$levels))
    if (!is.null(encoder$shares)) {
      encoder$shares <- Map(c, encoder$shares, list(encoder$shares$missing[j], 0))
    }
  }
  replace(input, "encoder", list(encoder))
}

parted_codes <- function(column, codes) {
  found <- replace(match(column, codes, nomatch = length(codes) + 1L), is.na(column), NA)
  list(replace(column, found <= length(codes), NA), found)
}

# The codes as `values` that a column of that type can equal, and as the `levels` of a category.
special_values <- function(codes, type, levels) {
  values <- switch(type, ordered = levels[codes], logical = codes > 0, date = .Date(codes),
                   time = .POSIXct(codes), duration = .difftime(codes, "secs"), codes)
  words <- if (type %in% c("ordered", "logical")) paste(values) else cut_text(codes, type)
  list(values = values, levels = make.unique(c(words, "none"), " "))
}

special_terms <- function(term, shown) {
  tests <- lapply(seq_along(shown$values), function(k) call("==", term, unname(shown$values[k])))
  named <- Reduce(function(k, rest) call("ifelse", tests[[k]], shown$levels[k], rest),
                  seq_along(tests), tail(shown$levels, 1), right = TRUE)
  list(call("replace", term, Reduce(function(a, b) call("|", a, b), tests), NA), named)
}

# A vector, or the columns of a matrix, with each code's added to its predictor's.
fold_codes <- function(values, encoder) {
  if (is.null(encoder$code_of)) return(values)
  if (!is.matrix(values)) return(c(rowsum(values, predictor_places(encoder))))
  structure(unname(t(rowsum(t(values), predictor_places(encoder)))),
            constant = attr(values, "constant"))
}
