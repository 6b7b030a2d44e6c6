# Before R 4.2, Map() refuses an empty argument beside a longer one, where it now gives no results.
if (getRversion() < "4.2.0") {
  Map <- function(f, ...) { # nolint: object_name_linter.
    if (all(lengths(list(...)) > 0)) return(base::Map(f, ...))
    named <- !is.null(names(..1)) || is.character(..1)
    if (named) setNames(list(), character()) else list()
  }
}

# A stray byte of native text becomes <e9>. R 4.2 does that by itself, but R 4.5 passes it on.
# The C locale has no accents of its own, so there bytes that make UTF-8 are taken for that.
as_utf8 <- function(text) {
  if (Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX") && length(text) > 0) {
    Encoding(text)[Encoding(text) == "unknown" & validUTF8(text)] <- "UTF-8"
  }
  converted <- enc2utf8(text)
  stray <- which(!validUTF8(converted))
  stray <- stray[Encoding(text[stray]) == "unknown"]
  if (length(stray) == 0) return(converted)
  replace(converted, stray, iconv(converted[stray], "UTF-8", "UTF-8", sub = "byte"))
}
