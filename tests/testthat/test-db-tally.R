scored_rows <- function(n = 400) {
  set.seed(1)
  rows <- data.frame(y = rep_len(c("bad", "good", "good"), n), w = rexp(n), times = rpois(n, 2))
  rows$s <- rnorm(n) + (rows$y == "bad")
  rows$whole <- as.integer(round(3 * rows$s))
  rows
}

test_engines("the tally is the one made in memory", function(con, engine) {
  rows <- scored_rows()
  rows$s[1:7] <- c(Inf, -Inf, 0, -0, 1, 1 + 2^-52, 1e300)
  table <- put_table(con, rows)
  expect_identical(db_tally(con, table, "s", "y"), rank_tally(rows$s, rows$y))
  expect_identical(db_tally(con, table, c("s", "whole"), "y"), rank_tally(y ~ s + whole, rows))
  expect_identical(db_tally(con, table, "whole", "y", counts = "times", positive = "good",
                            direction = "lower"),
                   rank_tally(y ~ whole, rows, counts = times, positive = "good",
                              direction = "lower"))
  expect_equal(db_tally(con, DBI::Id(table = table), "whole", "y", weights = "w", counts = "times"),
               rank_tally(y ~ whole, rows, weights = w, counts = times))
  query <- DBI::SQL(paste("(SELECT * FROM", table, "WHERE id > 100)"))
  expect_equal(empirical_auc(db_tally(con, query, DBI::SQL("s - w"), DBI::SQL("y = 'bad'"))),
               empirical_auc(y ~ I(s - w), rows[-(1:100), ]))
})

test_engines("flags, dates and long integers are scores", function(con, engine) {
  rows <- transform(scored_rows(), flag = s > 0, day = .Date(as.double(whole)))
  table <- put_table(con, rows)
  for (score in c("flag", "day")) {
    for (bins in list(NULL, 1000)) {
      expect_equal(empirical_auc(db_tally(con, table, score, "y", bins)),
                   empirical_auc(rows[[score]], rows$y))
    }
  }
  skip_if_not_installed("bit64")
  long <- function() db_tally(con, table, DBI::SQL("whole + 4611686018427387904"), "y")
  if (engine %in% c("duckdb", "spark")) {
    expect_refusal(long(), "too close for a double")
  } else {
    expect_equal(empirical_auc(long()), empirical_auc(y ~ whole, rows))
  }
})

test_engines("missing values are counted, and go only with na.rm", function(con, engine) {
  rows <- scored_rows()
  rows$s[1:3] <- c(NA, NaN, NA)
  rows$y[3:4] <- NA
  rows$w[c(1, 5)] <- c(0, NA)
  table <- put_table(con, rows)
  expect_refusal(db_tally(con, table, "s", "y"),
                 "`score` has 3 missing values, `label` has 2 .*na.rm")
  expect_identical(db_tally(con, table, "s", "y", na.rm = TRUE),
                   rank_tally(y ~ s, rows, na.rm = TRUE))
  expect_equal(db_tally(con, table, "s", "y", weights = "w", counts = "times", na.rm = TRUE),
               rank_tally(y ~ s, rows, weights = w, counts = times, na.rm = TRUE))
  expect_equal(db_tally(con, table, "s", "y", bins = 5, na.rm = TRUE)$dropped, 4)
})

test_engines("bins are even, lie on the exact curve, and bound the exact AUC",
             function(con, engine) {
  rows <- transform(scored_rows(3000), skewed = exp(20 * s), zeros = pmax(s - 1.5, 0), same = 1)
  rows$s[1:2] <- c(Inf, -Inf)
  table <- put_table(con, rows)
  for (score in c("s", "skewed", "zeros")) {
    direction <- if (score == "skewed") "lower" else "higher"
    binned <- db_tally(con, table, score, "y", bins = 50, direction = direction)
    exact <- rank_tally(rows[[score]], rows$y, direction = direction)
    expect_lte(length(binned$score), 50)
    expect_equal(cumsum(binned$positives),
                 cumsum(exact$positives)[match(binned$score, exact$score)])
    expect_equal(cumsum(binned$negatives),
                 cumsum(exact$negatives)[match(binned$score, exact$score)])
    expect_gte(empirical_auc(exact), binned$bounds[["lower"]])
    expect_lte(empirical_auc(exact), binned$bounds[["upper"]])
    expect_lt(diff(binned$bounds), 1 / 50)
  }
  expect_output(print(binned), "exact AUC lies between 0")
  expect_s3_class(ranker_strata(binned), "rocrank_strata")
  expect_equal(unname(db_tally(con, table, "same", "y", bins = 5)$bounds), c(0.5, 0.5))
  few <- db_tally(con, table, "whole", "y", bins = 100, weights = "w")
  expect_equal(unname(few$bounds), rep(empirical_auc(y ~ whole, rows, weights = w), 2))
})

test_engines("bad tables and arguments are refused", function(con, engine) {
  table <- put_table(con, transform(scored_rows(), one = 1))
  expect_refusal(db_tally(con, "absent", "s", "y"), "database refused")
  expect_refusal(db_tally(con, table, "absent", "y"), "absent")
  expect_refusal(db_tally(con, table, "s + 1", "y"), "database refused")
  expect_refusal(db_tally(con, table, "y", "s"), "text")
  expect_refusal(db_tally(con, table, "s", "whole"), "needs 2")
  expect_refusal(db_tally(con, table, "s", "one"), "no negatives")
  expect_refusal(db_tally(con, table, "s", "y", weights = "s"), "negative")
  expect_refusal(db_tally(con, table, "s", "y", weights = "y"), "numeric")
  for (scale in c("1e80", "1e-80")) {
    expect_refusal(db_tally(con, table, "s", "y", weights = DBI::SQL(paste("w *", scale))), "1e70")
  }
  expect_refusal(db_tally(con, table, "s", "y", counts = "w"), "whole")
  empty <- DBI::SQL(paste("(SELECT * FROM", table, "WHERE id < 0)"))
  for (bins in list(NULL, 5)) expect_refusal(db_tally(con, empty, "s", "y", bins), "no rows")
  expect_refusal(db_tally(con, table, "s", "y", bins = 1), "`bins`")
  expect_refusal(db_tally(con, table, "s"), "`label` is missing")
  expect_refusal(db_tally(con, table, label = "y"), "`score` is missing")
  expect_refusal(db_tally(con, table, "s", "y", wieghts = "w"), "wieghts")
  expect_refusal(db_tally("con", table, "s", "y"), "`con`")
  if (engine == "sqlite") {
    DBI::dbExecute(con, paste("UPDATE", table, "SET s = 'n/a' WHERE id = 9"))
    expect_refusal(db_tally(con, table, "s", "y"), "text among its numbers")
  }
})

test_engines("`by` gives a tally for each group", function(con, engine) {
  rows <- transform(scored_rows(), site = rep(c("a", "A", "b", "b"), 100), late = 1:400 > 150)
  rows$site[rows$y == "bad" & rows$w > 2] <- "only bad"
  table <- put_table(con, transform(rows, late = as.integer(late)))
  groups <- split(rows, paste(rows$site, as.integer(rows$late), sep = ", "))
  tallies <- db_tally(con, table, "s", "y", by = c("site", "late"), weights = "w")
  expect_setequal(names(tallies), names(groups))
  for (name in grep("only", names(groups), invert = TRUE, value = TRUE)) {
    expect_equal(tallies[[name]], rank_tally(y ~ s, groups[[name]], weights = w))
  }
  expect_equal(sum(tallies[["only bad, 1"]]$negatives), 0)
  expect_equal(empirical_auc(do.call(c, unname(unclass(tallies)))),
               empirical_auc(y ~ s, rows, weights = w))
  binned <- db_tally(con, table, c("s", "whole"), "y", bins = 10, by = DBI::SQL("late"))
  expect_named(binned, c("s, 0", "s, 1", "whole, 0", "whole, 1"))
  for (late in 0:1) {
    tally <- binned[[late + 1]]
    expect_equal(tally$positives + tally$negatives, rep(15 + 10 * late, 10))
    expect_equal(findInterval(empirical_auc(y ~ s, rows[rows$late == late, ]), tally$bounds), 1)
  }
  rows$s[c(1, 5, 3)] <- rows$late[10] <- NA
  put_table(con, rows)
  expect_refusal(db_tally(con, table, "whole", "y", by = "late"), "`by` has 1 missing")
  halves <- DBI::SQL("CASE WHEN id <> 10 THEN id % 4 END")
  expect_message(dropped <- db_tally(con, table, "s", "y", by = halves, na.rm = TRUE), "1 row")
  expect_equal(vapply(dropped, `[[`, 0, "dropped"), c(`0` = 0, `1` = 2, `2` = 0, `3` = 1))
})
