# A scorecard and its table in the user's terms: print(), summary() and plain data frames.

#' @export
print.rocrank_scorecard <- function(x, ...) {
  fit <- check_model(x, "x")
  imported <- isTRUE(fit$settings$imported)
  print_model_header(fit, paste0(
    "Scorecard ", if (imported) "from a table" else paste("for", fit$settings$phi$label),
    ": ", counted(length(fit$rule$cards), "column"),
    if (fit$rule$base != 0) paste(" and", fit$rule$base, "base points")
  ))
  cat(format_scaling(fit), "\n\n", sep = "")
  if (length(fit$rule$cards) == 0) {
    cat("No column adds anything, so every row has", fit$rule$base, "points.\n")
    return(invisible(x))
  }
  print(card_table(fit))
  screened <- screening_table(fit)
  dropped <- screened[!screened$kept, ]
  twins <- startsWith(dropped$why, "repeats")
  dropped <- c(paste0(dropped$column, " (", dropped$why, ")", recycle0 = TRUE)[twins],
               dropped$column[!twins])
  writeLines(strwrap(c(if (length(dropped) > 0) paste("Dropped:", listed(dropped, 20)),
                       format_leaks(fit)), exdent = 2))
  invisible(x)
}

format_scaling <- function(fit) {
  if (is.null(card_scaling(fit))) return("The points stand for no fixed odds")
  numbers <- signif(card_scaling(fit), c(6, 4, 4))
  paste0(numbers[[1]], " points at odds of ", numbers[[2]], " to 1 against a positive; ",
         numbers[[3]], " more double the odds")
}

#' @export
summary.rocrank_scorecard <- function(object, ..., all = FALSE) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  if (check_flag(all, "all")) screening_table(fit) else summary(card_table(fit))
}

# The rows of each column, in the card's order.
card_parts <- function(table) split(table[], factor(table$column, unique(table$column)))

#' @export
summary.rocrank_scorecard_table <- function(object, ...) {
  check_no_dots(...)
  parts <- card_parts(check_whole_table(object, "object"))
  each <- function(f, name) vapply(parts, function(part) f(part[[name]]), 0, USE.NAMES = FALSE)
  table <- data.frame(column = as.character(names(parts)), bins = each(length, "n"),
                      lowest = each(min, "points"), highest = each(max, "points"),
                      iv = each(sum, "iv"),
                      trend = c("falls", "", "rises")[attr(object, "trend") + 2])
  table$stability <- unname(attr(object, "stability_index"))
  table <- table[order(table$lowest - table$highest), ]
  row.names(table) <- NULL
  table
}

shown_bins <- 200

#' @export
print.rocrank_scorecard_table <- function(x, ...) {
  if (!is_whole_table(x) || nrow(x) == 0) return(invisible(print(x[])))
  table <- head(x[], shown_bins)
  numbers <- format_bin_figures(table)
  numbers <- do.call(paste, Map(function(name, text) format(c(name, text), justify = "right"),
                                names(numbers), numbers))
  room <- max(20, getOption("width") - nchar(numbers[1]) - 3)
  bins <- lapply(encodeString(c("bin", table$bin)), strwrap, room + 1, exdent = 2)
  width <- max(nchar(unlist(bins), "width"))
  lines <- Map(function(bin, numbers) {
    paste0(" ", c(paste0(format(bin[1], width = width), "  ", numbers), bin[-1]))
  }, bins, numbers)
  first <- which(!duplicated(table$column))
  notes <- format_card_notes(x)[table$column[first]]
  titles <- encodeString(paste0(names(notes), ifelse(nzchar(notes), paste0(" (", notes, ")"), "")))
  lines[first + 1] <- Map(c, titles, lines[first + 1])
  writeLines(unlist(lines))
  print_more(nrow(x) - shown_bins, "bin", where = "as.data.frame()")
  invisible(x)
}

# What each column's bins add up to, by its name.
format_card_notes <- function(table, brief = FALSE) {
  totals <- summary(table)
  otherwise <- attr(table, "otherwise")[totals$column]
  notes <- cbind(ifelse(is.na(totals$iv), "", sprintf("IV %.3f", totals$iv)),
                 if (!all(is.na(totals$stability))) sprintf("stability %.3f", totals$stability),
                 ifelse(nzchar(totals$trend), paste("risk", totals$trend), ""),
                 ifelse(is.na(otherwise), "", sprintf("otherwise %.0f points", otherwise + 0)))
  if (brief) notes <- notes[, seq_len(ncol(notes) - 2), drop = FALSE]
  setNames(apply(notes, 1, function(parts) toString(parts[nzchar(parts)])), totals$column)
}
