# What the commands write: JSON, tables and plots.

show_json <- function(value) {
  show_lines(jsonlite::toJSON(value, auto_unbox = TRUE, digits = NA, na = "null", null = "null",
                              pretty = TRUE, rownames = FALSE))
}

# `own` are the input's columns, and `added` are new.
write_table <- function(own, added, flags, table) {
  frame <- function(parts) list2DF(setNames(parts, column_names(names(parts), length(parts))))
  kind <- file_extension(flags$out)
  if (kind == "parquet") need_package("nanoparquet", "Writing Parquet")
  write <- function(path) {
    switch(kind,
      rds = saveRDS(frame(c(own, added)), path),
      parquet = nanoparquet::write_parquet(frame(c(own, added)), path),
      write_delimited(own, added, path, flags, table)
    )
  }
  if (flags$out != "-") return(write_whole(flags$out, write))
  each_block(file(scratch_file(write), "rb", raw = TRUE), write_output)
}

# In the input's own style, unless the name of the file asks for another.
write_delimited <- function(own, added, path, flags, table) {
  need_package("data.table", "Writing delimited text")
  compress <- file_extension(flags$out) == "gz"
  kind <- file_extension(sub("(?i)[.]gz$", "", flags$out))
  sep <- if (kind == "tsv") "\t" else if (kind == "csv" && table$sep == "\t") "," else table$sep
  dec <- if (sep == table$dec) "." else table$dec
  write <- function(columns, ...) {
    # fwrite() would put quotes round an empty string.
    text <- vapply(columns, is.character, NA)
    columns[text] <- lapply(columns[text], function(x) as_utf8(replace(x, !nzchar(x), NA)))
    data.table::fwrite(columns, path, sep = sep, dec = dec, na = "", col.names = !flags$no_header,
                       scipen = 15, logical01 = FALSE, nThread = flags$threads,
                       showProgress = FALSE, ...)
  }
  # Where each row is one line of the input, its bytes are copied.
  if (!compress && sep == table$sep && isTRUE(file.size(table$path %||% "") < 2^30)) {
    write(added, quote = if (table$quotes_text) TRUE else "auto")
    lines <- length(added[[1]]) + !flags$no_header
    pasted <- paste_lines(file_bytes(table$path), file_bytes(path), sep, lines)
    if (!is.null(pasted)) return(writeBin(pasted, path))
  }
  # fwrite() keeps 15 digits.
  long <- vapply(own, function(x) is_plain_double(x) && any(signif(x, 15) != x, na.rm = TRUE), NA)
  own[long] <- lapply(own[long], function(x) chartr(".", dec, exact_digits(x)))
  write(c(own, added), bom = table$bom, compress = if (compress) "gzip" else "none")
}

write_plot <- function(path, picture) {
  force(picture)
  write_whole(path, function(draft) {
    # Devices read a % in the name as a format for the page number.
    name <- gsub("%", "%%", draft, fixed = TRUE)
    switch(file_extension(path),
      png = png(name, 6, 6, units = "in", res = 150),
      svg = svg(name, 6, 6),
      pdf = if (capabilities("cairo")) cairo_pdf(name, 6, 6) else pdf(name, 6, 6)
    )
    on.exit(dev.off())
    par(mar = c(4.5, 4.5, 1, 1))
    plot(picture)
  })
}
