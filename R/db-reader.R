# A table of dbplyr as drift reports and monitors read it: see drift-reader.R.

#' @export
table_reader.tbl_sql <- function(table, name) db_reader(with_first_row(db_source(table = table)))

db_reader <- function(source) {
  names <- names(source$first)
  counts <- db_counts(source, list(rows = "1 = 1", long = long_tests(source, names)))
  examples <- list()
  column_of <- function(name) {
    sql <- sql_name(name, source$dialect)
    if (is.null(examples[[name]])) examples[[name]] <<- db_example(source, sql)
    list(name = name, sql = sql, example = examples[[name]],
         type = predictor_type(examples[[name]], name))
  }
  list(
    rows = counts$rows, whole = FALSE,
    sample = function(size) {
      source$from <- sampled_sql(source, counts$rows, floor(size))
      as.list(db_rows(source, unrounded_sql(source, names, counts$long)))
    },
    counts = function(binnings, weights = NULL) {
      source$dialect <- dialect <- with_stages(source$dialect)
      bins <- mapply(bin_sql, lapply(names(binnings), column_of), binnings, list(dialect))
      tests <- Map(function(binning, bin) paste(bin, "=", seq_len(bin_count(binning))), binnings,
                   sql_staged(bins, dialect))
      weight <- if (!is.null(weights)) db_number(column_of(weights), dialect)
      db_counts(source, tests, if (!is.null(weight)) sql_staged(weight, dialect, first = TRUE))
    },
    distinct = function(name) {
      values <- db_query(source, "SELECT DISTINCT", period_sql(source, column_of(name)),
                         "AS x FROM", source$from, "LIMIT 10001")[[1]]
      switch(column_of(name)$type, date = , time = .Date(as.double(values)),
             logical = as.logical(values), values)
    },
    among = function(name, values) {
      write <- if (is.character(values)) sql_string else sql_number
      among <- sql_in(period_sql(source, column_of(name)), write(values, source$dialect))
      source$from <- paste("(SELECT * FROM", source$from, "WHERE", among, ") AS rocrank_rows")
      db_reader(source)
    }
  )
}

# What follows FROM. R draws the rows' numbers, so the seed fixes the sample as long as the engine
# scans in one order. Spark could number rows only on one machine, and draws its own.
sampled_sql <- function(source, rows, size) {
  if (size >= rows) return(source$from)
  if (source$dialect$name == "spark") {
    share <- (size + 6 * sqrt(size) + 20) / rows
    return(sprintf(paste("(SELECT *, rand(%d) AS rocrank_draw FROM %s) AS rocrank_drawn WHERE",
                         "rocrank_draw < %.17e ORDER BY rocrank_draw LIMIT %.0f"),
                   sample.int(1e9, 1), source$from, share, size))
  }
  drawn <- sort(sample.int(rows, size, useHash = rows > 1e6 && size <= rows / 2))
  drawn <- paste(sprintf("%.0f", drawn), collapse = ",")
  if (source$dialect$name == "duckdb") {
    drawn <- paste0("SELECT CAST(unnest(string_split('", drawn, "', ',')) AS BIGINT)")
  }
  paste0("(SELECT rocrank_rows.*, ROW_NUMBER() OVER () AS rocrank_row FROM ", source$from,
         ") AS rocrank_numbered WHERE rocrank_row IN (", drawn, ") ORDER BY rocrank_row")
}

# The number of a value's bin, as bin_of() gives it. R holds fractions to 15 digits, and a driver
# may round a time's microseconds otherwise, so the edges have that much slack.
bin_sql <- function(column, binning, dialect) {
  if (is.character(binning$values)) {
    categories <- category_column(as.name(column$name), binning$values, dialect)
    x <- sql_staged(categories$value, dialect, first = TRUE)
    tests <- vapply(categories$levels, sql_in, "", x = x)
  } else {
    x <- sql_staged(db_number(column, dialect), dialect, first = TRUE)
    edges <- as.double(binning$cuts %||% binning$values)
    slack <- 10^(floor(log10(abs(edges))) - 14) / 2
    slack <- if (column$type %in% c("time", "duration")) 4e-7 else ifelse(slack < 0.5, slack, 0)
    from <- sql_at_least(x, edges - slack, dialect)
    tests <- paste(x, "<=", sql_plain_number(edges + slack, dialect), recycle0 = TRUE)
    if (!is.null(binning$closed_left)) tests <- paste("NOT", from)
    if (is.null(binning$cuts)) tests <- paste(from, "AND", tests, recycle0 = TRUE)
  }
  sql_case(c(paste(x, "IS NULL"), tests), c(length(tests) + 2, seq_along(tests)), length(tests) + 1)
}

db_number <- function(column, dialect) {
  if (length(column$example) == 0) return(sql_double("NULL", dialect))
  template <- switch(column$type, date = dialect[["date"]], time = dialect[["time"]],
                     duration = dialect[["seconds"]], category = , ordered = NULL, dialect$number)
  if (is.null(template)) {
    abort("The ", type_nouns[[column$type]], " in the column `", column$name, "` cannot be ",
          "counted as numbers in this database. Convert the column, or leave it out.")
  }
  sql_no_nan(sql_double(sql_fill(template, column$sql), dialect), dialect)
}

# Times are cut to their days in UTC.
period_sql <- function(source, column) {
  switch(column$type,
    category = , ordered = sql_fill(source$dialect$text, column$sql),
    time = paste0("FLOOR(", db_number(column, source$dialect), " / 86400)"),
    db_number(column, source$dialect)
  )
}
