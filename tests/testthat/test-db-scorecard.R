test_engines("a scorecard's points and reasons are those of predict()", function(con, engine) {
  training <- typed_rows(1500)
  training$count[training$y & training$noise < 0.2] <- -1L
  card <- ranker_scorecard(y ~ ., training, special = list(count = -1))
  rows <- transform(typed_rows(200, seed = 2), grade = as.character(grade))
  rows$size[1:3] <- c(Inf, -Inf, NaN)
  rows$count[4:6] <- c(-1L, -2L, NA)
  rows$kind[7] <- rows$grade[8] <- "unseen"
  table <- put_table(con, rows)
  for (fit in list(card, ranker_strata(card, training, k = 3))) {
    wanted <- suppressWarnings(cbind(points = predict(fit, rows, "points"),
                                     predict(fit, rows, "reasons", most = 3)))
    expect_gt(nrow(unique(wanted[-1])), 10)
    found <- suppressWarnings(db_predict(con, table, fit, type = c("points", "reasons"),
                                         keep = "id", most = 3))
    expect_equal(in_order(found)[-1], wanted)
    sql <- c(id = "id", points = as_sql(fit, "points", con), as_sql(fit, "reasons", con, most = 3))
    found <- db_query(db_source(con, table), sql_select(sql), "FROM", table)
    expect_equal(in_order(found)[-1], wanted)
    expect_same_in_sql(con, fit, rows)
  }
})

test_engines("a scorecard that kept no column has no reasons", function(con, engine) {
  rows <- data.frame(x = rep(1:2, 50), y = rep(0:1, each = 50))
  fit <- suppressWarnings(suppressMessages(ranker_scorecard(y ~ x, rows)))
  found <- db_predict(con, put_table(con, rows), fit, type = c("points", "reasons"), most = 2)
  expect_equal(found$points, predict(fit, rows, "points"))
  expect_identical(found$reason_2, rep(NA_character_, 100))
})

test_engines("reason codes, points by column and grades' names are R's", function(con, engine) {
  training <- typed_rows(1500)
  table <- scorecard_table(ranker_scorecard(y ~ ., training, breaks = list(noise = 0.7),
                                            reasons = c(size = "It's R1", count = "It's R1")))
  table$reason[table$column == "kind"][1] <- "It's R1"
  table$points[table$bin == "noise >= 0.7"] <- 0
  fit <- ranker_strata(as_scorecard(table), training, points = 450, labels = c("B'", "A"))
  rows <- transform(typed_rows(200, seed = 2), grade = as.character(grade))
  rows$noise[1] <- nearest_float(0.7)
  types <- c("stratum", "reasons", "column_points")
  wanted <- prediction_columns(fit, encode(fit$encoder, rows), types, most = 3)
  wanted$stratum <- as.character(wanted$stratum)
  found <- db_predict(con, put_table(con, rows), fit, type = types, keep = "id", most = 3)
  expect_equal(as.list(in_order(found)[-1]), wanted)
})
