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
  places <- match(category_text(values), if (is.character(values)) levels else stored)
  lost <- if (anyNA(places)) which(is.na(places) & !is.na(values))
  if (length(lost) == 0) return(places)
  if (is.character(values)) {
    text <- composed(values[lost])
    spellings <- c(levels, stored)
    level <- rep(seq_along(levels), 2)
    keys <- loose_text(spellings)
    keys[is_ambiguous(keys, level)] <- NA
    found <- match(text, spellings)
    found[is.na(found)] <- match(loose_text(text[is.na(found)]), keys)
    return(replace(places, lost, level[found]))
  }
  if (is.object(values)) return(places)
  numbers <- suppressWarnings(as.double(stored))
  numbers[is.na(numbers)] <- match(loose_text(stored[is.na(numbers)]), c("false", "true")) - 1
  # factor() writes 15 digits.
  replace(places, lost, match(signif(as.double(values[lost]), 15), signif(numbers, 15)))
}

# Latin, Greek and Cyrillic capitals, and their small letters. tolower() depends on the locale.
capital_letters <- c(65:90, 0xc0:0xd6, 0xd8:0xde, 0x391:0x3a1, 0x3a3:0x3ab, 0x410:0x42f)
paired_letters <- c(seq(0x100, 0x12e, 2), seq(0x139, 0x147, 2), seq(0x14a, 0x176, 2), 0x179, 0x17b,
                    0x17d)
letter_cases <- c(upper = intToUtf8(c(capital_letters, paired_letters)),
                  lower = intToUtf8(c(capital_letters + 32, paired_letters + 1)))

# Text without its letter case and its outer spaces. factor() writes 100000 as "1e+05".
loose_text <- function(text) {
  text <- gsub("^ +| +$", "", valid_utf8(text), perl = TRUE)
  powers <- grep("^-?\\d(\\.\\d+)?e[-+]\\d\\d$", text, perl = TRUE)
  text[powers] <- category_text(as.double(text[powers]))
  chartr(letter_cases[["upper"]], letter_cases[["lower"]], text)
}

# Whether each key belongs to more than one level.
is_ambiguous <- function(keys, level) keys %in% keys[level != level[match(keys, keys)]]

# Numbers may stand for categories that look like numbers, but not for others.
check_coded_categories <- function(codes, name, found, levels) {
  all_unseen <- !all(is.na(codes)) && all(codes == 0, na.rm = TRUE)
  flags <- found == "logical" && all(loose_text(levels) %in% c("false", "true"))
  if (all_unseen && !flags && all(is.na(suppressWarnings(as.double(level_values(levels)))))) {
    abort("The column `", name, "` has ", type_nouns[[found]], ", but had the categories ",
          listed(quoted(levels)), " in training. Convert it.")
  }
}

# An encoded input in which the categories of fewer than min_count() rows, or clusters, are one
# level, `rare_label`. Their names are forgotten, so any unknown value gets that level too. The
# encoder's `shares` say how much of each column was `missing`, and how much was `rare`.
with_rare_pooled <- function(input) {
  encoder <- input$encoder
  cluster <- input$extra[["cluster"]]
  cluster <- if (!is.null(cluster)) group_codes(cluster, "cluster")$code
  for (j in which(lengths(encoder$levels) > 0)) {
    levels <- encoder$levels[[j]]
    codes <- input$x[[j]]
    counts <- if (is.null(cluster)) input$counts else 1 - duplicated(codes * max(cluster) + cluster)
    held <- weighted_counts(codes, length(levels), counts)
    named <- encode_levels(encoder$special[[encoder$names[j]]] %||% character(), levels, 0L)
    rare <- held < min_count() & !seq_along(levels) %in% named
    if (!any(rare) || min_count() == 1) next
    encoder$levels[[j]] <- pooled_levels(levels, rare, held, encoder$types[j] == "ordered")
    old <- structure(seq_along(levels), levels = levels, class = "factor")
    places <- encode_column(old, "", encoder$types[j], encoder$levels[[j]])
    input$x[[j]] <- places[codes]
    if (!is.null(input$follow_up)) {
      unseen <- match(rare_label, encoder$levels[[j]])
      input$follow_up$x[[j]] <- c(unseen, places)[input$follow_up$x[[j]] + 1]
    }
  }
  share <- function(flags) sum(input$counts[flags] %||% flags) / sum(input$counts %||% input$rows)
  encoder$shares <- list(
    missing = vapply(input$x, function(x) if (anyNA(x)) share(is.na(x)) else 0, 0),
    rare = mapply(function(x, code) if (code > 0) share(x %in% code) else 0, input$x,
                  rare_codes(encoder))
  )
  replace(input, "encoder", list(encoder))
}

# Ordered levels can be pooled only if they lie together. Otherwise they count as missing, as do
# those that no row holds: a subset of a table keeps the levels of the rows that it left out.
pooled_levels <- function(levels, rare, held, ordered) {
  if (!any(rare & held > 0)) return(levels[!rare])
  at <- range(which(rare & held > 0))
  kept <- levels[!rare & levels != rare_label]
  if (ordered && !all(rare[at[1]:at[2]])) return(kept)
  pool <- if (is.null(names(levels))) rare_label else setNames(rare_label, rare_label)
  append(kept, pool, if (ordered) sum(!rare[seq_len(at[1])]) else length(kept))
}

rare_codes <- function(encoder) vapply(encoder$levels, match, 0L, x = rare_label, nomatch = 0L)

# Warns of the columns that have `unseen` rows, whose values match no category. A column with rare
# values expects a few times their share in training. Cross-validation muffles the class.
warn_unseen <- function(encoder, unseen, rows) {
  rare <- encoder$shares$rare %||% 0
  odd <- which(unseen > qbinom(0.99, rows, pmin(3 * rare, (1 + rare) / 2)))
  if (length(odd) == 0) return(invisible())
  words <- paste(backticked(encoder$names[odd]), "has", vapply(unseen[odd], counted, "", "row"),
                 "with a category that the model has not seen")
  warning(warningCondition(class = c("rocrank_unseen", "rocrank_warning"), paste0(
    paste(c(head(words, 10), format_more(length(words) - 10, "column")), collapse = "; "),
    ". Check the spelling, or fit again on rows that have them."
  )))
}

without_unseen_warning <- function(code) suppressWarnings(code, classes = "rocrank_unseen")

# How many rows of each encoded column have a value that the model knows.
known_rows <- function(encoder, x) {
  mapply(function(x, type, rare) {
    sum(if (type == "category" || rare > 0) x != 0 & x != rare else !is.na(x), na.rm = TRUE)
  }, x, encoder$types, rare_codes(encoder), USE.NAMES = FALSE)
}

# Refuses a large batch in which a used column has no `known` value, as after a failed export,
# unless that was usual in training. A predictor with special codes is judged by its column of
# codes.
check_usable <- function(encoder, known, rows, remedy) {
  unknown <- if (is.null(encoder$shares)) 0.5 else encoder$shares$missing + encoder$shares$rare
  lost <- intersect(which(known == 0 & unknown^rows < 1e-6), used_columns(encoder))
  lost <- unique(predictor_places(encoder)[setdiff(lost, encoder[["code_of"]])])
  if (rows >= 50 && length(lost) > 0) {
    abort("The model uses ", listed(backticked(encoder$names[lost])), ", but in all ",
          counted(rows, "row"), " that is empty, or has no category that the model knows. ", remedy,
          class = "rocrank_unusable")
  }
}
