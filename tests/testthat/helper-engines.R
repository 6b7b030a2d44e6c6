# One set of tests for every engine. ROCRANK_ENGINES lists the engines that must be there, and the
# others are then left out. Without it, an absent engine is skipped. tools/test-engines starts the
# servers, and no test connects to any other.

engine_packages <- c(sqlite = "RSQLite", duckdb = "duckdb", postgres = "RPostgres",
                     spark = "sparklyr")
required_engines <- strsplit(Sys.getenv("ROCRANK_ENGINES"), ",")[[1]]
open_engines <- new.env()

connect_engine <- function(engine, ...) {
  driver <- function(name) getExportedValue(engine_packages[[engine]], name)
  switch(engine,
    sqlite = DBI::dbConnect(driver("SQLite")(), ...),
    duckdb = DBI::dbConnect(driver("duckdb")(
      config = list(threads = "1", autoinstall_known_extensions = "false")
    ), ...),
    postgres = DBI::dbConnect(driver("Postgres")(), host = "127.0.0.1", dbname = "postgres",
                              user = "rocrank", port = Sys.getenv("ROCRANK_POSTGRES_PORT"),
                              password = Sys.getenv("ROCRANK_POSTGRES_PASSWORD"), ...),
    # sparklyr warns that the web interface is off.
    spark = suppressWarnings(driver("spark_connect")("local[1]", config = list(
      sparklyr.gateway.address = "127.0.0.1", sparklyr.connect.timeout = 300,
      sparklyr.gateway.port = 20000 + Sys.getpid() %% 10000, `sparklyr.shell.driver-memory` = "3G",
      spark.driver.host = "127.0.0.1", spark.driver.bindAddress = "127.0.0.1",
      spark.ui.enabled = "false",
      spark.sql.shuffle.partitions = 1, spark.sql.session.timeZone = "UTC",
      sparklyr.connect.enablehivesupport = FALSE, spark.sql.warehouse.dir = tempfile()
    )))
  )
}

engine_connection <- function(engine) {
  if (!engine %in% required_engines) {
    testthat::skip_if(engine %in% c("postgres", "spark"),
                      paste(engine, "is absent: run tools/test-engines"))
    testthat::skip_if_not(requireNamespace(engine_packages[[engine]], quietly = TRUE),
                          paste(engine, "is absent: run tools/test-engines"))
  }
  if (is.null(open_engines[[engine]])) {
    con <- open_engines[[engine]] <- connect_engine(engine)
    close <- if (engine == "spark") {
      getExportedValue(engine_packages[[engine]], "spark_disconnect")
    } else {
      DBI::dbDisconnect
    }
    reg.finalizer(open_engines, function(e) close(con), onexit = TRUE)
  }
  open_engines[[engine]]
}

# A second connection, with other settings, until the test ends.
scratch_connection <- function(engine, ..., frame = parent.frame()) {
  con <- connect_engine(engine, ...)
  do.call(on.exit, list(bquote(DBI::dbDisconnect(.(con))), add = TRUE), envir = frame)
  con
}

# `test(con, engine)` on each engine.
test_engines <- function(description, test) {
  for (engine in if (length(required_engines) > 0) required_engines else names(engine_packages)) {
    testthat::test_that(paste0(engine, ": ", description), {
      con <- engine_connection(engine)
      test(con, engine)
    })
  }
}

# Writes `data` with the driver's own quoting, and a column `id` of row numbers.
put_table <- function(con, data, name = "rocrank_test") {
  data$id <- seq_len(nrow(data))
  if (inherits(con, "spark_connection")) {
    put_spark_table(con, data, name)
  } else {
    DBI::dbWriteTable(con, name, data, overwrite = TRUE)
  }
  name
}

# Through JSON text, which keeps every bit, NaN and odd names, and needs no dbplyr.
put_spark_table <- function(con, data, name) {
  types <- c(numeric = "DOUBLE", integer = "INT", logical = "BOOLEAN", Date = "DATE",
             POSIXct = "TIMESTAMP",
             character = "STRING", ordered = "STRING")[vapply(data, function(x) class(x)[1], "")]
  text <- Map(function(x, type) {
    switch(type, DOUBLE = ifelse(is.na(x) & !is.nan(x), NA, sprintf("%.17e", x)),
           TIMESTAMP = format(x, "%Y-%m-%d %H:%M:%OS3"), as.character(x))
  }, data, types)
  names(text) <- paste0("c", seq_along(text))
  jsonlite::stream_out(list2DF(text), file(path <- tempfile(fileext = ".json")), verbose = FALSE,
                       na = "null")
  casts <- toString(sprintf("CAST(%s AS %s)", names(text), types))
  frame <- spark_frame(con, paste0("SELECT ", casts, " FROM json.`", path, "`"))
  frame <- sparklyr_call("invoke", frame, "toDF", as.list(names(data)))
  sparklyr_call("invoke", frame, "createOrReplaceTempView", name)
}

sparklyr_call <- function(name, ...) getExportedValue(engine_packages[["spark"]], name)(...)

spark_frame <- function(con, sql) {
  sparklyr_call("invoke", sparklyr_call("spark_session", con), "sql", sql)
}

# The value of each expression on each row of the table.
select_values <- function(con, expressions, table = "rocrank_test") {
  columns <- paste0(expressions, " AS v", seq_along(expressions), collapse = ", ")
  found <- db_query(db_source(con, table), "SELECT id,", columns, "FROM", table)
  setNames(lapply(found[order(found$id), -1, drop = FALSE], as.double), names(expressions))
}

# Engines are slow to plan the thousands of trees of a default model.
first_trees <- function(rule, trees) {
  rule$sizes <- head(rule$sizes, trees)
  parts <- c("leaf", "feature", "bin", "moves_missing")
  rule[parts] <- lapply(rule[parts], head, sum(rule$sizes))
  rule$values <- head(rule$values, sum(rule$sizes + 1))
  rule
}

# `data` is already in the table.
expect_same_in_sql <- function(con, fit, data, dialect = con,
                               types = c("score", "prob", "stratum"), trees = 30) {
  if (fit$learner == "boost") fit$rule <- first_trees(fit$rule, trees)
  sql <- suppressWarnings(sapply(types, as_sql, fit = fit, dialect = dialect), "rocrank_warning")
  found <- select_values(con, sql)
  for (type in types) {
    wanted <- as.double(suppressWarnings(predict(fit, data, type)))
    label <- paste(fit$learner, type)
    if (type == "stratum" || is_piecewise_constant(fit)) {
      testthat::expect_identical(found[[type]], wanted, label = label)
    } else {
      testthat::expect_equal(found[[type]], wanted, tolerance = 1e-12, label = label)
    }
  }
}

in_order <- function(scored) `rownames<-`(scored[order(scored$id), , drop = FALSE], NULL)
