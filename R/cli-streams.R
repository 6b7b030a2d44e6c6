# Standard input, gzip and other encodings, as a plain UTF-8 file that fread() can map into memory.

plain_text_file <- function(path, flags, file) {
  copy <- function(from) {
    scratch_file(flags, function(path) {
      to <- file(path, "wb")
      on.exit(close(to))
      strictly(each_block(from, function(bytes) writeBin(bytes, to)), "Cannot read ", file)
    })
  }
  if (path == "-" || file.size(path) == 0) {
    path <- copy(file(if (path == "-") "stdin" else path, "rb", raw = TRUE))
  }
  path <- normalizePath(path)
  if (identical(readBin(path, "raw", 2), as.raw(c(0x1f, 0x8b)))) {
    # gzfile() is silent about a file cut short. A whole one ends with its last part's size.
    size <- sum(as.integer(tail(readBin(path, "raw", file.size(path)), 4)) * 256^(0:3))
    path <- copy(gzfile(path, "rb"))
    if (size > file.size(path)) abort("Cannot read ", file, ": it ends too soon. Copy it again.")
  }
  if (is.null(flags$encoding)) return(path)
  strictly(iconv("", flags$encoding, "UTF-8"), "Cannot decode ", file)
  decoded <- file(path, encoding = flags$encoding)
  on.exit(close(decoded))
  lines <- strictly(readLines(decoded, warn = FALSE, skipNul = TRUE),
                    file, " is not in ", flags$encoding, ". Give another --encoding")
  scratch_file(flags, function(path) write_utf8(lines, path))
}
