# Categories. A category is its value, whatever holds it: 4, 4L and "4" are one, as are TRUE and
# "true", and a code and its value label. Levels that are value labels are named by their codes.

# Text is sorted by its bytes, so that a model does not depend on the locale.
predictor_levels <- function(column, type) {
  if (!type %in% c("ordered", "category")) return(NULL)
  if (is.character(column) && !is_labelled(column)) {
    return(sort(unique(composed(unique(as.vector(column)))), method = "radix"))
  }
  column <- plain_values(column, labels = TRUE)
  present <- type == "ordered" | tabulate(column, nlevels(column)) > 0
  as_utf8(levels(column)[present & !is.na(levels(column))])
}

# The place of each value among the levels, NA for a missing one, and `unseen` for any other.
encode_levels <- function(column, levels, unseen) {
  column <- if (is_labelled(column)) labelled_factor(column) else long_digits(column)
  values <- if (is.factor(column)) levels(column) else unique(column)
  places <- level_places(values, levels)
  if (!is.null(names(values))) {
    places[is.na(places)] <- level_places(names(values)[is.na(places)], level_values(levels))
  }
  places[is.na(places) & !is.na(values)] <- unseen
  if (is.factor(column)) places[column] else places[match(column, values)]
}

# An exact match comes first, since "1.1" and "1.10" may both be levels.
level_places <- function(values, levels) {
  stored <- level_values(levels)
  places <- match(as_utf8(category_text(values)), if (is.character(values)) levels else stored)
  lost <- which(is.na(places) & !is.na(values))
  if (length(lost) == 0) return(places)
  if (is.character(values)) {
    found <- match(one_spelling(values[lost]), one_spelling(c(levels, stored)))
    return(replace(places, lost, rep(seq_along(levels), 2)[found]))
  }
  if (is.object(values)) return(places)
  numbers <- suppressWarnings(as.double(stored))
  numbers[is.na(numbers)] <- match(one_spelling(stored[is.na(numbers)]), c("FALSE", "TRUE")) - 1
  # factor() writes 15 digits.
  replace(places, lost, match(signif(as.double(values[lost]), 15), signif(numbers, 15)))
}

one_spelling <- function(text) {
  text <- composed(text)
  flags <- grepl("^(true|false)$", text, ignore.case = TRUE, useBytes = TRUE)
  replace(text, flags, toupper(text[flags]))
}

# Numbers may stand for categories that look like numbers, but not for others.
check_coded_categories <- function(codes, name, found, levels) {
  all_unseen <- !all(is.na(codes)) && all(codes == 0, na.rm = TRUE)
  flags <- found == "logical" && all(one_spelling(levels) %in% c("FALSE", "TRUE"))
  if (all_unseen && !flags && all(is.na(suppressWarnings(as.double(level_values(levels)))))) {
    abort("The column `", name, "` has ", type_nouns[[found]], ", but had the categories ",
          listed(quoted(levels)), " in training. Convert it.")
  }
}

# Words for the rows of a column that have a category which training lacked, or NULL for none.
# `codes` have 0 for those, or NA where the categories are ordered.
format_unseen <- function(column, codes, name) {
  if (is_labelled(column)) column <- labelled_factor(column)
  rows <- which(is.na(codes) | codes == 0)
  values <- na.omit(category_text(column[rows]))
  if (length(values) == 0) return(NULL)
  paste0(backticked(name), " has ", counted(length(values), "row"), " with a category that the ",
         "model has not seen, such as ", quoted(shortened(values[1])))
}

# Cross-validation meets such rows by design, and muffles the class.
warn_unseen <- function(words) {
  if (length(words) == 0) return(invisible())
  warning(warningCondition(class = c("rocrank_unseen", "rocrank_warning"), paste0(
    paste(c(head(words, 10), format_more(length(words) - 10, "column")), collapse = "; "),
    ". Check the spelling, or fit again on rows that have them."
  )))
}

without_unseen_warning <- function(code) suppressWarnings(code, classes = "rocrank_unseen")
