# What the commands write: JSON, tables and plots.

show_json <- function(value) {
  show_lines(jsonlite::toJSON(value, auto_unbox = TRUE, digits = NA, na = "null", null = "null",
                              pretty = TRUE, rownames = FALSE))
}

unwritten_extensions <- c("xlsx", "xlsm", "xls", "sav", "zsav", "dta", "sas7bdat",
                          "bz2", "xz", "zip")

check_table_output <- function(flags) {
  if (flags$out == "-" && flags$json) {
    abort_usage("--out - and --json both want standard output. Give --out a file.")
  }
  if (file_extension(flags$out) %in% unwritten_extensions) {
    abort_usage("--out cannot write ", quoted(flags$out), ". Name a .csv, .tsv, .csv.gz, .rds or ",
                ".parquet file.")
  }
}

# `own` are the input's columns, and `added` are new.
write_table <- function(own, added, flags, table) {
  columns <- c(own, added)
  frame <- function(parts) list2DF(setNames(parts, column_names(names(parts), length(parts))))
  write <- switch(file_extension(flags$out),
    rds = function(path) saveRDS(frame(columns), path),
    parquet = function(path) {
      need_package("nanoparquet", "Writing Parquet")
      nanoparquet::write_parquet(frame(columns), path)
    },
    function(path) write_delimited(columns, seq_along(own), path, flags, table)
  )
  if (flags$out != "-") return(write_whole(flags$out, write))
  each_block(file(scratch_file(write), "rb", raw = TRUE), write_output)
}

# In the input's own style, unless the name of the file asks for another.
write_delimited <- function(columns, own, path, flags, table) {
  need_package("data.table", "Writing delimited text")
  compress <- file_extension(flags$out) == "gz"
  kind <- file_extension(if (compress) tools::file_path_sans_ext(flags$out) else flags$out)
  sep <- if (kind == "tsv") "\t" else if (kind == "csv" && table$sep == "\t") "," else table$sep
  dec <- if (sep == table$dec) "." else table$dec
  columns[own] <- lapply(columns[own], all_digits, dec)
  data.table::fwrite(
    lapply(columns, unquoted_blanks), path, sep = sep, dec = dec,
    na = "", col.names = !flags$no_header,
    bom = table$bom, scipen = 15, logical01 = FALSE, compress = if (compress) "gzip" else "none",
    nThread = flags$threads, showProgress = FALSE
  )
}

# fwrite() keeps 15 digits.
all_digits <- function(column, dec) {
  if (!is_plain_double(column) || all(signif(column, 15) == column, na.rm = TRUE)) return(column)
  chartr(".", dec, exact_text(column))
}

# fwrite() would put quotes round an empty string.
unquoted_blanks <- function(column) {
  if (is.character(column)) as_utf8(replace(column, !nzchar(column), NA)) else column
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
