# What the commands write: JSON, tables and plots.

show_json <- function(value) {
  show_lines(jsonlite::toJSON(value, auto_unbox = TRUE, digits = NA, na = "null", null = "null",
                              pretty = TRUE, rownames = FALSE))
}

check_table_output <- function(flags) {
  if (flags$out == "-" && flags$json) {
    abort_usage("--out - and --json both want standard output. Give --out a file.")
  }
  if (file_extension(flags$out) %in% c("xlsx", "xls", "bz2", "xz", "zip")) {
    abort_usage("--out cannot write ", quoted(flags$out), ". Name a .csv, .tsv, .csv.gz, .rds or ",
                ".parquet file.")
  }
}

write_table <- function(columns, flags, table) {
  frame <- function() setNames(list2DF(columns), column_names(names(columns), length(columns)))
  write <- switch(file_extension(flags$out),
    rds = function(path) saveRDS(frame(), path),
    parquet = function(path) {
      need_package("nanoparquet", "Writing Parquet")
      nanoparquet::write_parquet(frame(), path)
    },
    function(path) write_delimited(columns, path, flags, table)
  )
  if (flags$out != "-") return(write_whole(flags$out, write))
  each_block(file(scratch_file(flags, write), "rb", raw = TRUE), write_output)
}

# In the input's own style, unless the name of the file asks for another.
write_delimited <- function(columns, path, flags, table) {
  need_package("data.table", "Writing delimited text")
  compress <- file_extension(flags$out) == "gz"
  kind <- file_extension(if (compress) tools::file_path_sans_ext(flags$out) else flags$out)
  sep <- if (kind == "tsv") "\t" else if (kind == "csv" && table$sep == "\t") "," else table$sep
  data.table::fwrite(
    lapply(columns, unquoted_blanks), path, sep = sep,
    dec = if (sep == table$dec) "." else table$dec, na = "", col.names = !flags$no_header,
    bom = table$bom, scipen = 15, logical01 = FALSE, compress = if (compress) "gzip" else "none",
    nThread = flags$threads, showProgress = FALSE
  )
}

# fwrite() would put quotes round an empty string.
unquoted_blanks <- function(column) {
  if (is.character(column)) enc2utf8(replace(column, !nzchar(column), NA)) else column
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
