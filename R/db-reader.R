# A table of dbplyr as drift reports and monitors read it: see drift-reader.R.

#' @export
table_reader.tbl_sql <- function(table, name) {
  source <- db_source(table = table)
  reader <- db_reader(source, db_column_names(source))
  check_scanned_again(source, reader$rows)
  reader
}

db_reader <- function(source, names) {
  rows <- db_aggregates(source, "COUNT(*)")
  examples <- list()
  column_of <- function(name) {
    sql <- sql_name(name, source$dialect)
    if (is.null(examples[[name]])) examples[[name]] <<- db_example(source, sql)
    list(name = name, sql = sql, example = examples[[name]],
         type = predictor_type(examples[[name]], name))
  }
  list(
    rows = rows, whole = FALSE,
    sample = function(size) {
      columns <- unrounded_sql(source, setNames(sql_name(names, source$dialect), names))
      as.list(db_rows(source, columns, sampled_sql(source, rows, floor(size))))
    },
    counts = function(binnings, weights = NULL) {
      db_bin_counts(source, lapply(names(binnings), column_of), binnings, weights)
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
      db_reader(source, names)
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

# One scan counts the bins of many columns.
db_bin_counts <- function(source, columns, binnings, weights) {
  sizes <- vapply(binnings, bin_count, 0L)
  scans <- split(seq_along(binnings), cumsum(sizes) %/% most_aggregates)
  counts <- lapply(scans, function(scan) {
    dialect <- with_stages(source$dialect)
    tests <- unlist(Map(bin_tests_sql, columns[scan], binnings[scan], list(dialect)))
    weight <- if (!is.null(weights)) {
      sql_staged(sql_reading(sql_name(weights, dialect), "number", dialect), dialect, first = TRUE)
    }
    sums <- setNames(sql_count(tests, dialect, weight), paste0("n", seq_along(tests)))
    as.double(db_query(source, sql_stages(sums, dialect, source$from)))
  })
  counts <- as.double(unlist(counts))
  setNames(split(replace(counts, is.na(counts), 0), rep(seq_along(sizes), sizes)), names(binnings))
}

# A condition for each bin.
bin_tests_sql <- function(column, binning, dialect) {
  values <- binning$values
  if (is.character(values)) {
    categories <- category_column(as.name(column$name), values, dialect)
    x <- sql_staged(categories$value, dialect, first = TRUE)
    own <- vapply(categories$levels, sql_in, "", x = x)
  } else {
    x <- sql_staged(db_number(column, dialect), dialect, first = TRUE)
    edges <- as.double(binning$cuts %||% values)
    slack <- rounding_slack(edges, column$type)
    from <- sql_at_least(x, edges - slack, dialect)
    up_to <- paste(x, "<=", sql_plain_number(edges + slack, dialect), recycle0 = TRUE)
    if (!is.null(binning$cuts)) {
      below <- if (is.null(binning$closed_left)) up_to else paste("NOT", from)
      return(c(paste(c(paste(x, "IS NOT NULL"), paste("NOT", below)), "AND", c(below, "1 = 1")),
               paste(x, "IS NULL")))
    }
    own <- paste(from, "AND", up_to, recycle0 = TRUE)
  }
  c(own, paste0(x, " IS NOT NULL AND NOT (", paste(c("1 = 0", own), collapse = " OR "), ")"),
    paste(x, "IS NULL"))
}

# R holds fractions to 15 digits, and a driver may round a time's microseconds otherwise.
rounding_slack <- function(edges, type) {
  if (type %in% c("time", "duration")) return(4e-7)
  slack <- 10^(floor(log10(abs(edges))) - 14) / 2
  ifelse(slack < 0.5, slack, 0)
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
