# Values, counts and tables as text, for messages and printouts.

backticked <- function(x) paste0("`", x, "`")

# Values as a user would type them.
quoted <- function(x) {
  if (is.character(x) || is.factor(x)) encodeString(as.character(x), quote = "\"") else paste(x)
}

listed <- function(words, most = 5) {
  paste(c(head(words, most), if (length(words) > most) "..."), collapse = ", ")
}

# format() takes longer than a small test does, so whole numbers go without it.
format_count <- function(n) {
  if (!isTRUE(all(n == trunc(n)))) return(format(n, big.mark = ",", scientific = FALSE,
                                                 trim = TRUE))
  if (all(n < 1000)) return(sprintf("%.0f", n))
  gsub("(\\d)(?=(\\d{3})+$)", "\\1,", sprintf("%.0f", n), perl = TRUE)
}

counted <- function(n, noun, plural = paste0(noun, "s")) {
  paste(format_count(n), if (n == 1) noun else plural)
}

# The line under a listing that shows only its first items, or NULL if it shows them all.
format_more <- function(hidden, noun, plural = paste0(noun, "s"), where = NULL) {
  if (hidden <= 0) return(NULL)
  paste(c("... and", counted(hidden, paste("more", noun), paste("more", plural)),
          if (!is.null(where)) c("in", where)), collapse = " ")
}

print_more <- function(...) writeLines(as.character(format_more(...)))

describe <- function(x) {
  if (is.null(x)) return("NULL")
  if (is.atomic(x) && length(x) == 1 && !is.object(x)) return(quoted(x))
  paste0("an object of class ", class(x)[1], " and length ", length(x))
}

valid_utf8 <- function(text) iconv(enc2utf8(as.character(text)), "UTF-8", "UTF-8", sub = "byte")

# Long names often differ only at their end, and a condition ends in its value, so the middle goes.
shortened <- function(text, most = 40) {
  sub(sprintf("^(.{%1$d}).{5,}(.{%1$d})$", (most - 3) %/% 2), "\\1...\\2", valid_utf8(text))
}

# One line a row, however wide: print() would fold the table, which a log or a pipe cannot use.
table_lines <- function(columns) {
  cells <- Map(function(name, column) format(encodeString(c(name, column))), names(columns),
               columns)
  trimws(do.call(paste, c(unname(cells), sep = "  ")), "right")
}
