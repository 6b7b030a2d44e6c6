test_engines("a table may be named in any of DBI's and dbplyr's ways", function(con, engine) {
  skip_if_not_installed("dbplyr")
  rows <- transform(typed_rows(100), grade = NULL, y = as.integer(y))
  table <- put_table(con, rows)
  wanted <- rank_tally(y ~ noise, rows)
  lazy <- dplyr::tbl(con, table)
  ways <- list(lazy, dbplyr::sql("SELECT * FROM rocrank_test"), dbplyr::ident(table),
               DBI::SQL("SELECT * FROM rocrank_test;"), DBI::SQL(table),
               DBI::SQL("-- All rows.\n/* (sic) */ SELECT*FROM rocrank_test; -- It's the end."),
               dplyr::intersect(lazy, lazy), dplyr::setdiff(lazy, dplyr::filter(lazy, id < 0)))
  if (engine != "spark") {
    schema <- if (engine == "postgres") "public" else "main"
    ways <- c(ways, list(dbplyr::in_schema(schema, table), DBI::Id(table = table, schema = schema),
                         dbplyr::in_schema(dbplyr::sql(schema), table),
                         I(paste0(schema, ".", table))))
  }
  for (way in ways) expect_identical(db_tally(con, way, "noise", "y"), wanted)
  expect_identical(db_tally(lazy, dbplyr::sql("noise + 0"), "y"), wanted)
  expect_identical(db_tally(table = lazy, score = "noise", label = "y"), wanted)
  expect_identical(lapply(list(lazy), db_tally, label = "y", score = "noise")[[1]], wanted)
  expect_identical(dplyr::filter(lazy, id > 40) |> db_tally("noise", "y"),
                   rank_tally(y ~ noise, rows[41:100, ]))
  expect_message(db_tally(dplyr::group_by(lazy, kind), "noise", "y"), "not used.*`by`")
  fit <- db_histogram(lazy, y ~ noise, 0.5)
  expect_equal(sort(db_predict(lazy, fit)$score), sort(predict(fit, rows)))
  if (engine != "spark") {
    expect_refusal(db_tally(scratch_connection(engine), lazy, "noise", "y"), "another connection")
  }
})

test_engines("a pool stands for a connection, and gets it back", function(con, engine) {
  skip_if_not_installed("pool")
  skip_if(engine == "spark", "Spark has no pools")
  pool <- pool::poolCreate(function() connect_engine(engine), maxSize = 1)
  on.exit(pool::poolClose(pool))
  rows <- transform(typed_rows(100), grade = as.character(grade), y = as.integer(y))
  table <- put_table(pool, rows)
  expect_identical(db_tally(pool, table, "noise", "y"), rank_tally(y ~ noise, rows))
  fit <- mixed_models()$linear
  expect_identical(as_sql(fit, dialect = pool), as_sql(fit, dialect = engine))
  expect_equal(sort(db_predict(pool, table, fit)$score), sort(predict(fit, rows)))
  expect_refusal(db_tally(pool, "absent", "noise", "y"), "database refused")
  expect_equal(pool$counters$taken, 0)
})

test_engines("a table that can be scanned only once is refused", function(con, engine) {
  skip_if(engine %in% c("sqlite", "spark"), "the engine has no sequences")
  rows <- data.frame(noise = runif(300), y = rep(0:1, 150))
  table <- put_table(con, rows)
  stream <- function(name) {
    DBI::dbExecute(con, paste("CREATE TEMPORARY SEQUENCE", name))
    DBI::SQL(paste0("SELECT * FROM ", table, " WHERE nextval('", name, "') <= 300"))
  }
  expect_refusal(db_predict(con, stream("first_read"), ranker_linear(y ~ noise, rows)), "only once")
  expect_refusal(db_tally(con, stream("second_read"), "noise", "y"), "only once")
})

test_engines("19-digit ids keep their digits", function(con, engine) {
  rows <- data.frame(noise = runif(40), y = rep(0:1, 20))
  put_table(con, rows)
  ids <- sprintf("12345678901234567%02d", (1:40 - 1) %/% 2)
  for (type in c("BIGINT", if (engine != "sqlite") "DECIMAL(20, 0)")) {
    table <- DBI::SQL(paste("SELECT id, noise, y, 1e20 * (noise + 1) AS large,",
                            "CAST(1234567890123456700 + CAST(FLOOR((id - 1) / 2) AS INTEGER) AS",
                            type, ") AS account FROM rocrank_test"))
    scored <- in_order(db_predict(con, table, ranker_linear(y ~ noise, rows)))
    expect_identical(as.character(scored$account), ids)
    expect_equal(scored$large, 1e20 * (rows$noise + 1))
    expect_named(db_tally(con, table, "noise", "y", by = "account"), unique(ids))
    named <- transform(rows, account = ids[2 * y + 1])
    two <- DBI::SQL(sub("FLOOR((id - 1) / 2)", "y", table, fixed = TRUE))
    expect_identical(db_histogram(con, two, y ~ factor(account))$encoder$levels[[1]], ids[c(1, 3)])
    fit <- ranker_tree(y ~ account, named)
    expect_equal(in_order(db_predict(con, two, fit))$score, predict(fit, named))
  }
})

test_that("aliases may come back in upper case", {
  con <- engine_connection("sqlite")
  source <- db_source(con, "any")
  expect_identical(db_query(source, "SELECT 1 AS LOW"), data.frame(low = 1L))
})
