# Parquet files, read by nanoparquet and put right by their schema.

open_parquet <- function(path, flags, file) {
  need_package("nanoparquet", "Reading Parquet")
  read <- function(path, long) {
    strictly(nanoparquet::read_parquet(path, options = nanoparquet::parquet_options(
      read_int64_type = long
    )), "Cannot read ", file, " as Parquet")
  }
  frame <- read(path, "double")
  about <- nanoparquet::read_parquet_metadata(path)
  schema <- about$schema[match(seq_along(frame), about$schema$r_col), ]
  is_long <- function(x) is_plain_double(x) && any(abs(x) >= 2^53, na.rm = TRUE)
  wide <- schema$type %in% "INT64" & vapply(frame, is_long, NA)
  if (any(wide | schema$converted_type %in% "UINT_64")) {
    need_package("bit64", "A column of 64-bit whole numbers")
    frame <- read(with_int64_declared(path, names(frame)[wide]), "integer64")
  }
  # The least whole number has the bits of R's NA.
  nulls <- rowsum(about$column_chunks$null_count, about$column_chunks$column)
  lost <- vapply(frame, function(x) sum(is.na(x)), 0) > nulls & startsWith(schema$type, "INT")
  frame <- Map(parquet_values, frame, schema$type, schema$converted_type, schema$logical_type)
  rounded <- !schema$type %in% c("FLOAT", "DOUBLE") & vapply(frame, is_long, NA)
  open_columns(frame, file, lost = names(frame)[which(lost)], rounded = names(frame)[rounded])
}

# nanoparquet reads unsigned numbers as signed, and a decimal as a double whose last bit may be off.
parquet_values <- function(x, type, converted, logical) {
  if (is.list(x)) return(x)
  if (isFALSE(logical$is_adjusted_to_utc)) return(marked_local(x))
  switch(if (is.na(converted)) type else converted,
    FLOAT = float_decimals(x),
    DECIMAL = ifelse(abs(x) < 1e12, signif(x, 15), x),
    UINT_32 = x %% 2^32,
    UINT_64 = if (any(x < 0, na.rm = TRUE)) unsigned_digits(x) else x,
    x
  )
}

# Adds 2^64 to the negative numbers, in two parts that doubles hold exactly.
unsigned_digits <- function(x) {
  at <- which(x < 0)
  high <- ceiling(suppressWarnings(as.double(x[at])) / 1e10)
  low <- as.double(x[at] - bit64::as.integer64(high) * bit64::as.integer64(1e10)) + 3709551616
  digits <- sprintf("%.0f%010.0f", high + 1844674407 + low %/% 1e10, low %% 1e10)
  replace(as.character(x), at, digits)
}

# nanoparquet keeps 64 bits only where the schema has the annotation INT_64, which Arrow leaves out.
# This copy has it: in the footer, two bytes of Thrift follow the name of each such column.
with_int64_declared <- function(path, names) {
  bytes <- file_bytes(path)
  size <- readBin(tail(bytes, 8), "integer", endian = "little")
  footer <- head(tail(bytes, size + 8), size)
  for (name in lapply(names, charToRaw)) {
    field <- c(as.raw(c(0x18, length(name) %% 256)), name)
    end <- grepRaw(field, footer, fixed = TRUE) + length(field)
    if (isTRUE(footer[end] == 0)) footer <- append(footer, as.raw(c(0x25, 0x24)), end - 1)
  }
  closing <- c(writeBin(length(footer), raw(), endian = "little"), tail(bytes, 4))
  scratch_file(function(copy) writeBin(c(head(bytes, -size - 8), footer, closing), copy))
}
