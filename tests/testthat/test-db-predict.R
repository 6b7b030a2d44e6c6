test_engines("every model scores a table as predict() does", function(con, engine) {
  rows <- typed_rows(200, seed = 2)
  rows$size[1:3] <- c(Inf, -Inf, NaN)
  rows$grade <- as.character(rows$grade)
  table <- put_table(con, rows)
  for (fit in mixed_models()) {
    notes <- capture_warnings(
      scored <- in_order(db_predict(con, table, fit, type = c("score", risk = "prob", "stratum")))
    )
    expect_identical(notes, capture_warnings(predict(fit, rows)))
    expect_named(scored, c(names(rows), "id", "score", "risk", "stratum"))
    expect_identical(scored$noise, rows$noise)
    wanted <- function(type) suppressWarnings(predict(fit, rows, type))
    expect_equal(c(scored$score, scored$risk), c(wanted("score"), wanted("prob")),
                 tolerance = 1e-12)
    expect_identical(as.integer(scored$stratum), as.integer(wanted("stratum")))
  }
})

test_engines("`into` makes a new table, and never touches one that exists", function(con, engine) {
  rows <- data.frame(noise = c(0.1, 0.9), r1_ = c("a", "b"), `odd "name"` = 1:2,
                     check.names = FALSE)
  table <- put_table(con, rows)
  fit <- mixed_models()$bare
  read <- function(name) in_order(db_query(db_source(con, name), "SELECT * FROM", name))
  before <- read(table)
  expect_identical(db_predict(con, table, fit, into = "rocrank_scored", keep = c("id", "r1_")),
                   "rocrank_scored")
  on.exit(DBI::dbExecute(con, "DROP TABLE rocrank_scored"))
  scored <- read("rocrank_scored")
  expect_equal(scored, data.frame(id = 1:2, r1_ = rows$r1_, score = predict(fit, rows)))
  expect_refusal(db_predict(con, table, fit, into = "rocrank_scored"), "exists already")
  expect_refusal(db_predict(con, table, fit, into = table), "exists already")
  expect_refusal(db_predict(con, table, fit, DBI::Id(table = "rocrank_scored"), keep = "id"),
                 "exist")
  expect_identical(list(read(table), read("rocrank_scored")), list(before, scored))
  expect_identical(in_order(db_predict(con, table, fit))[[3]], 1:2)
})

test_engines("what predict() would refuse or warn of is named", function(con, engine) {
  rows <- typed_rows(50)
  fit <- mixed_models()$linear
  score <- function(rows, ...) {
    db_predict(con, put_table(con, transform(rows, grade = as.character(grade))), fit, ...)
  }
  expect_refusal(score(rows[-1]), "`table` lacks the column `size`")
  expect_refusal(score(transform(rows, size = "big")), "`size` has categories")
  expect_refusal(score(transform(rows, score = 1)), "two columns named `score`")
  expect_refusal(score(rows, keep = "absent"), "`absent`")
  expect_refusal(score(rows, type = "points"), "Only a scorecard")
  expect_warning(score(transform(rows, kind = replace(kind, 1:3, "z"))), "`kind` has 3 rows")
  expect_warning(score(transform(rows, size = replace(size, 1:2, 1e9))), "`size` has 2 values")
  empty <- DBI::SQL("SELECT * FROM rocrank_test WHERE id < 0")
  expect_identical(db_predict(con, empty, fit, keep = character())$score, double())
})

test_that("a column that the engine reads otherwise than R is refused", {
  con <- engine_connection("sqlite")
  rows <- data.frame(code = rep(c("12", "0x1F"), 50), y = rep(0:1, 50))
  fit <- ranker_tree(y ~ log(code), transform(rows, code = as.double(code)))
  expect_refusal(db_predict(con, put_table(con, rows), fit), "reads `log\\(code\\)` otherwise")
})

test_that("SQLite's dates may be numbers or text", {
  con <- engine_connection("sqlite")
  rows <- data.frame(day = .Date(rep(19000:19003, 25)), y = 1:100 %% 4 < 2 | 1:100 %% 7 == 0)
  for (formula in c(y ~ day, y ~ factor(day), y ~ I(day > 19001))) {
    fit <- ranker_linear(formula, rows)
    for (held in list(rows, transform(rows, day = format(day)))) {
      expect_equal(in_order(db_predict(con, put_table(con, held), fit))$score, predict(fit, rows))
    }
  }
})

test_engines("PostgreSQL's setting is put back", function(con, engine) {
  skip_if(engine != "postgres", "only PostgreSQL compiles")
  con <- scratch_connection(engine)
  DBI::dbExecute(con, "SET jit = on")
  setting <- function() DBI::dbGetQuery(con, "SHOW jit")$jit
  expect_identical(without_jit(con, setting()), "off")
  expect_error(without_jit(con, stop("failed")), "failed")
  expect_identical(setting(), "on")
})

test_that("an expression too large to plan names db_predict()", {
  fit <- ranker_boost(y ~ ., typed_rows(300), rounds = 1000, leaves = 8, threads = 1)
  expect_warning(as_sql(fit), "MB.*db_predict\\(\\)", class = "rocrank_warning")
  fit$rule <- first_trees(fit$rule, 50)
  expect_silent(as_sql(fit))
})

test_engines("a model may use nearly as many columns as a table can have", function(con, engine) {
  skip_if(engine %in% c("duckdb", "spark"), "the engine has no limit")
  set.seed(1)
  for (width in c(700, 1500)) {
    rows <- as.data.frame(matrix(rpois(60 * width, 2), 60))
    label <- rowSums(rows[1:5]) > 10
    table <- put_table(con, rows)
    for (fit in list(ranker_linear(rows, label), ranker_boost(rows, label, rounds = 20))) {
      scored <- in_order(db_predict(con, table, fit, type = c("score", "prob")))
      expect_identical(scored[names(rows)], rows)
      expect_equal(scored$prob, predict(fit, rows, "prob"), tolerance = 1e-12)
    }
  }
})
