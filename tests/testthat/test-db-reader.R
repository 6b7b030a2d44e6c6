lazy_rows <- function(con, rows, name = "rocrank_test") {
  skip_if_not_installed("dbplyr")
  dplyr::tbl(con, put_table(con, rows, name))
}

test_engines("the engine counts bins as R does", function(con, engine) {
  if (engine == "sqlite") con <- scratch_connection(engine, extended_types = TRUE)
  rows <- transform(typed_rows(300), grade = NULL, tenths = sample(1:4, 300, TRUE) * 0.1,
                    third = sample(40, 300, TRUE) / 3, none = NA_real_,
                    word = sample(c(letters, LETTERS, "1", "it's"), 300, TRUE),
                    day = .Date(19000 + rpois(300, 20)),
                    at = .POSIXct(1.7e9 + sample(1e6, 300) / 4, "UTC"))
  rows$size[1:3] <- c(Inf, -Inf, NaN)
  reader <- table_reader(lazy_rows(con, rows), "table")
  memory <- table_reader(rows, "table")
  binnings <- lapply(memory$sample(60), function(x) column_binning(list(plain_column(x, "x"))))
  binnings$noise$closed_left <- TRUE
  counts_of <- function(memory, weights = NULL) {
    Map(bin_counts, Map(plain_column, memory$sample(Inf), "x"), binnings, list(weights))
  }
  expect_equal(reader$rows, 300)
  expect_equal(reader$counts(binnings), counts_of(memory))
  expect_equal(reader$counts(binnings, "noise"), counts_of(memory, rows$noise))
  for (column in c("kind", "count", "day", "at")) {
    values <- sort(reader$distinct(column), na.last = TRUE)
    expect_equal(values, sort(memory$distinct(column), na.last = TRUE))
    expect_equal(reader$among(column, values[1:2])$counts(binnings["third"]),
                 counts_of(memory$among(column, values[1:2]))["third"])
  }
})

test_engines("the sample is uniform, and fixed by the seed", function(con, engine) {
  reader <- table_reader(lazy_rows(con, data.frame(x = rep(1, 5000))), "table")
  draw <- function(seed) {
    set.seed(seed)
    reader$sample(1000)$id
  }
  drawn <- draw(1)
  expect_length(unique(drawn), 1000)
  expect_gt(chisq.test(tabulate((drawn - 1) %/% 500 + 1, 10))$p.value, 0.001)
  expect_identical(draw(1), drawn)
  expect_lt(length(intersect(draw(2), drawn)), 250)
  expect_setequal(reader$sample(1e4)$id, 1:5000)
})

test_engines("reports and monitors agree with those in memory", function(con, engine) {
  skip_if_not_installed("dbplyr")
  set.seed(1)
  old <- applicants(400)
  new <- cbind(applicants(600), month = rep(c("2024-01", "2024-02"), each = 300))
  new$income[301:500] <- NA
  lazy <- function(rows, name) dplyr::select(lazy_rows(con, rows, name), -"id")
  tables <- list(lazy(old, "rocrank_old"), lazy(new, "rocrank_new"))
  found <- risk_report(tables[[1]], tables[[2]], ignore = "month")
  wanted <- risk_report(old, new, ignore = "month")
  expect_equal(found[c("status", "bins", "impact")], wanted[c("status", "bins", "impact")])
  run <- function(old, new) {
    as.data.frame(update(drift_monitor(old, true_risk, "y"), new, by = "month"))
  }
  found <- run(tables[[1]], tables[[2]])
  expect_identical(found$column, c(NA, "income"))
  expect_equal(found, run(old, new))
  expect_refusal(drift_report(tables[[1]], new, key = "age"), "in memory")
})
