# Four values of each type of column that an engine has, as text that it can convert.
column_types <- function(engine) {
  whole <- c("-1", "0", "1", "100")
  long <- c("0", "1", "100000", "4000000000")
  fractions <- c("0.1", "0.7", "1", "2.5")
  doubles <- c("0.0001", "0.30000000000000004", "0.3333333333333333", "1e20")
  flags <- c("true", "false", "true", "false")
  words <- c("a", "A", "a ", "1.0")
  days <- c("1969-12-31", "2024-01-31", "2024-02-01", "2024-07-01")
  times <- paste(days, c("23:59:59", "09:30:00.25", "00:00:00", "12:00:00"))
  switch(engine,
    sqlite = list(INTEGER = long, REAL = doubles, NUMERIC = fractions, BOOLEAN = c(1, 0, 1, 0),
                  TEXT = words, `TEXT COLLATE NOCASE` = words, `TEXT COLLATE RTRIM` = words,
                  DATE = as.double(as.Date(days)), TIMESTAMP = as.double(as.POSIXct(times, "UTC"))),
    duckdb = list(TINYINT = whole, INTEGER = whole, BIGINT = long, UBIGINT = long, HUGEINT = long,
                  FLOAT = fractions, DOUBLE = doubles, `DECIMAL(6, 2)` = fractions,
                  BOOLEAN = flags, VARCHAR = words, `VARCHAR COLLATE NOCASE` = words,
                  `ENUM('a', 'A', 'a ', '1.0')` = words, UUID = uuids, DATE = days,
                  TIMESTAMP = times, TIMESTAMP_MS = times, TIMESTAMPTZ = times),
    postgres = list(SMALLINT = whole, INTEGER = whole, BIGINT = long, REAL = fractions,
                    `DOUBLE PRECISION` = doubles, `NUMERIC(6, 2)` = fractions, BOOLEAN = flags,
                    TEXT = words, `VARCHAR(5)` = words, `CHAR(5)` = words, UUID = uuids,
                    DATE = days, TIMESTAMP = times, TIMESTAMPTZ = times),
    spark = list(TINYINT = whole, INT = whole, BIGINT = long, FLOAT = fractions, DOUBLE = doubles,
                 `DECIMAL(6, 2)` = fractions, BOOLEAN = flags, STRING = words, DATE = days,
                 TIMESTAMP = sub(".25", "", times, fixed = TRUE))
  )
}

uuids <- paste0("00000000-0000-0000-0000-00000000000", c("1", "2", "a", "b"))

# Makes a table with those values and a row of NULL, and gives what the driver reads back, but with
# each 32-bit float as it was typed.
put_types <- function(con, types, table = "rocrank_types") {
  names <- paste0("x", seq_along(types))
  values <- rbind(vapply(types, function(x) paste0("'", x, "'"), character(4)), "NULL")
  rows <- paste("VALUES", toString(paste0("(", 1:5, ", ", apply(values, 1, toString), ")")))
  if (inherits(con, "spark_connection")) {
    spark_frame(con, paste("CREATE OR REPLACE TEMPORARY VIEW", table, "AS SELECT id,",
                           toString(sprintf("CAST(%s AS %s) AS %1$s", names, names(types))),
                           "FROM", rows, "AS t(id,", toString(names), ")"))
  } else {
    if (DBI::dbExistsTable(con, table)) DBI::dbRemoveTable(con, table)
    DBI::dbExecute(con, paste("CREATE TABLE", table, "(id INTEGER,",
                              toString(paste(names, names(types))), ")"))
    DBI::dbExecute(con, paste("INSERT INTO", table, rows))
  }
  rows <- DBI::dbGetQuery(con, paste("SELECT * FROM", table, "ORDER BY id"))
  floats <- names[names(types) == "FLOAT"]
  replace(rows, floats, lapply(rows[floats], signif, 6))
}

# Many copies of five rows, each with a rate of its own.
with_rates <- function(rows) {
  rows <- rows[rep(1:5, each = 40), , drop = FALSE]
  rows$y <- rep(1:40, 5) <= rep(c(3, 11, 23, 37, 17), each = 40)
  rows
}

quick_learners <- list(
  histogram = function(formula, rows) ranker_histogram(formula, rows, level = 2, shrink = 0),
  tree = ranker_tree, linear = ranker_linear,
  boost = function(formula, rows) ranker_boost(formula, rows, rounds = 5)
)

# Each model tells some of the rows apart, and gives in SQL what it gives on them.
expect_same_scores <- function(con, fits, rows, table = "rocrank_types") {
  found <- select_values(con, vapply(fits, as_sql, "", dialect = con), table)
  wanted <- lapply(fits, function(fit) suppressWarnings(predict(fit, rows)))
  expect_identical(names(Filter(function(x) length(unique(x[1:4])) < 2, wanted)), character())
  expect_equal(found, wanted, tolerance = 1e-12)
}

test_engines("each learner reads each type of column as the driver does", function(con, engine) {
  if (engine == "sqlite") con <- scratch_connection(engine, extended_types = TRUE)
  types <- column_types(engine)
  rows <- put_types(con, types)
  training <- with_rates(rows)
  set.seed(1)
  fits <- list()
  for (k in seq_along(types)) {
    name <- paste0("x", k)
    label <- function(what) paste(names(types)[k], what)
    fits[label(names(quick_learners))] <- lapply(quick_learners, function(learner) {
      learner(reformulate(name, "y"), training)
    })
    x <- rows[[name]]
    if (!predictor_type(x, name) %in% c("category", "logical")) {
      cuts <- if (inherits(x, "integer64")) as.double(x[2:4]) else x[2:4]
      fits[[label("cut at its values")]] <-
        ranker_histogram(reformulate(name, "y"), training, breaks = setNames(list(cuts), name))
    }
    coded <- quick_learners$histogram(reformulate(sprintf("factor(%s)", name), "y"), training)
    if (inherits(x, "POSIXct")) {
      expect_refusal(as_sql(coded, dialect = con), "time zone")
    } else {
      fits[[label("in factor()")]] <- coded
      as_text <- replace(training, name, list(as.character(training[[name]])))
      fits[[label("fitted as text")]] <- quick_learners$histogram(reformulate(name, "y"), as_text)
    }
  }
  expect_same_scores(con, fits, rows)
  whole <- ranker_linear(y ~ . - id, training)
  scored <- db_predict(con, "rocrank_types", whole, keep = "id")
  expect_equal(scored$score[order(scored$id)], predict(whole, rows), tolerance = 1e-12)
})

test_engines("codes, flags and numbers stand for one another", function(con, engine) {
  held <- data.frame(double = c(1, 0, 2, 1e5, NaN), whole = c(1L, 0L, 2L, 100000L, NA),
                     flag = c(TRUE, FALSE, TRUE, FALSE, NA), text = c("1", "0", "01", "true", NA))
  trained <- list(codes = factor(c(0, 1, 2, 1e5, NA)), padded = c("00", "01", "02", "03", NA),
                  flags = factor(c(TRUE, TRUE, FALSE, FALSE, NA)),
                  graded = ordered(c(0, 1, 2, 3, NA)), number = c(0, 0, 1, 1, NA),
                  flag = c(FALSE, FALSE, TRUE, TRUE, NA))
  trained <- lapply(trained, rep, each = 40)
  trained$labelled <- structure(rep(c(0, 1, 2, 2, NA), each = 40), class = "haven_labelled",
                                labels = c(No = 0, Yes = 1, Maybe = 2))
  put_table(con, held)
  rows <- DBI::dbGetQuery(con, "SELECT * FROM rocrank_test ORDER BY id")
  fits <- list()
  for (kind in names(trained)) {
    for (name in setdiff(names(held), if (kind %in% c("number", "flag")) "text")) {
      training <- list(trained[[kind]], with_rates(rows)$y)
      fits[[paste(kind, "on", name)]] <-
        quick_learners$histogram(reformulate(name, "y"), setNames(training, c(name, "y")))
    }
  }
  expect_same_scores(con, fits, rows, "rocrank_test")
})

test_engines("accents match in either spelling", function(con, engine) {
  skip_if_not_installed("stringi")
  rows <- data.frame(x = c("caf\u00e9", "cafe\u0301", "cafe", "\u00e9\u00e8", "e\u0301e\u0300"))
  put_table(con, rows)
  fit <- ranker_tree(y ~ x, with_rates(rows))
  expect_same_scores(con, list(fit = fit), rows, "rocrank_test")
})

test_engines("times are read in the connection's time zone", function(con, engine) {
  skip_if(engine %in% c("sqlite", "spark"), "the driver has no time zone")
  zones <- if (engine == "postgres") {
    list(list(timezone = "America/New_York"), list(timezone = "Asia/Tokyo", timezone_out = "UTC"))
  } else {
    list(list(timezone_out = "Asia/Tokyo"),
         list(timezone_out = "Asia/Tokyo", tz_out_convert = "force"),
         list(timezone_out = "America/New_York", tz_out_convert = "force"))
  }
  times <- c("2024-01-31 09:30:00", "2024-03-10 01:59:59", "2024-03-10 03:00:00",
             "2024-11-03 02:00:00")
  for (zone in zones) {
    con <- do.call(scratch_connection, c(engine, zone))
    rows <- put_types(con, list(TIMESTAMP = times, TIMESTAMPTZ = times))
    fits <- lapply(c(plain = "x1", zoned = "x2"), function(name) {
      ranker_linear(reformulate(name, "y"), with_rates(rows))
    })
    cut <- rows$x1[3]
    fits$compared <- ranker_tree(y ~ I(x1 >= cut), with_rates(rows))
    expect_same_scores(con, fits, rows)
  }
})

test_engines("fractions of a second count as they are stored", function(con, engine) {
  rows <- data.frame(at = .POSIXct(1.7e9 + c(0, 0.25, 0.5, 0.75, NA), "UTC"))
  fit <- ranker_histogram(y ~ at, with_rates(rows), breaks = list(at = rows$at[2:4]), shrink = 0)
  expect_length(unique(predict(fit, rows)), 5)
  expect_equal(in_order(db_predict(con, put_table(con, rows), fit))$score, predict(fit, rows))
})

test_engines("terms mix flags, numbers, dates and text", function(con, engine) {
  if (engine == "sqlite") con <- scratch_connection(engine, extended_types = TRUE)
  rows <- data.frame(flag = c(TRUE, FALSE, FALSE, TRUE, NA), x = c(0, 0.25, -1, 2, NA),
                     day = as.Date("2024-01-01") + c(0, 10, 20, 30, NA),
                     n = c(19720L, 19740L, 19750L, 19700L, 1L), a = c("u", "v", "1", "U", NA),
                     b = c("u", "u", "2", "u", "u"))
  put_table(con, rows)
  training <- transform(with_rates(rows), g = factor(a, c("v", "1", "u", "U")))
  start <- as.Date("2024-01-15")
  terms <- expression(I(flag * x), I(flag == TRUE), I(!x), ifelse(x, 1, 2), I(day > n),
                      I(day > 19735), I(day > start), I(day > as.Date("2024-01-15")), I(a == b),
                      I(day == "2024-01-11"), I(a == 1), I(x == "0.25"), factor(x * 3),
                      ifelse(x > 0, "up", ifelse(flag, "flat", "down")), as.numeric(day))
  fits <- lapply(setNames(terms, paste(terms)), function(term) {
    quick_learners$histogram(eval(call("~", quote(y), term)), training)
  })
  fits$places <- ranker_linear(y ~ as.numeric(a), transform(training, a = g))
  # The first release stored no types of the variables inside a term.
  untyped <- lapply(fits[c(1:9, 13)], function(fit) {
    fit$encoder$prototypes <- NULL
    fit
  })
  expect_same_scores(con, c(fits, untyped = untyped), rows, "rocrank_test")
})

test_engines("32-bit floats are the decimals that were stored", function(con, engine) {
  skip_if(engine == "sqlite", "the engine has only doubles")
  skip_if_not_installed("dbplyr")
  rows <- data.frame(x = rep(1:9 / 10, 20))
  rows$y <- as.integer(rows$x >= 0.7)
  put_table(con, rows)
  floats <- dbplyr::sql("SELECT id, y, CAST(x AS REAL) AS x FROM rocrank_test")
  fit <- ranker_histogram(y ~ x, rows, breaks = 0.7)
  scored <- in_order(db_predict(con, floats, fit))
  expect_identical(scored[c("x", "score")], data.frame(x = rows$x, score = predict(fit, rows)))
  expect_identical(db_tally(con, floats, "x", "y"), rank_tally(y ~ x, rows))
  reader <- table_reader(dplyr::tbl(con, floats), "table")
  expect_setequal(reader$sample(180)$x, rows$x)
})
