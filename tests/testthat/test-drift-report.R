plain_table <- function(n) {
  data.frame(x = rnorm(n), amount = round(rlnorm(n, 5), 2), group = sample(letters[1:4], n, TRUE))
}

quick_report <- function(...) drift_report(..., B = 199, alpha = 0.01)

drifted <- function(report) report$columns$column[report$columns$drift]

test_that("a changed column is named, and a table like the reference raises no alarm", {
  set.seed(1)
  old <- plain_table(200)
  expect_false(quick_report(old, plain_table(200))$alarm)
  report <- quick_report(old, transform(plain_table(200), x = x + 1)[3:1])
  expect_true(report$alarm)
  expect_identical(drifted(report), "x")
  expect_identical(as.data.frame(report), report$columns)
  expect_output(print(report), "Alarm: drift in x.*Columns that drifted:.*\n  x ")
})

test_that("the overall figures are those of homogeneity_test()", {
  set.seed(1)
  old <- round(plain_table(60)[1:2], 2)
  new <- round(plain_table(50)[1:2], 2)
  report <- quick_report(old, new)
  test <- with_fixed_seed(homogeneity_test(new, old, B = 199, alpha = 0.01))
  expect_equal(c(report$p.value, report$auc), c(test$p.value, test$estimate), ignore_attr = TRUE)
})

test_that("the verdict agrees with the figures, and names the column", {
  set.seed(13)
  flagged <- function(share) cbind(plain_table(1000), flag = runif(1000) < share)
  old <- flagged(0.24)
  report <- quick_report(old, flagged(0), min_effect = 0.1)
  expect_identical(drifted(report), "flag")
  expect_equal(report$columns$effect[1], mean(old$flag) / 2)
  expect_gte(report$effect, report$columns$effect[1])
  rare <- quick_report(old, transform(flagged(0.24), x = replace(x, 1:20, NA)))
  expect_true(rare$alarm)
  expect_gt(rare$effect, 0)
  expect_output(print(rare), "too faint or too rare")
  expect_output(print(quick_report(old, flagged(0), min_effect = 0.2)), "No alarm: flag changed")
})

test_that("row numbers and time stamps are named and set aside", {
  set.seed(2)
  rows <- cbind(n = 1:400, at = as.POSIXct("2024-01-01", "UTC") + sort(runif(400, 0, 1e6)),
                plain_table(400))
  report <- quick_report(rows[1:200, ], rows[201:400, ])
  expect_identical(report$set_aside,
                   data.frame(column = c("n", "at"), reason = c("row number", "time stamp")))
  expect_false(report$alarm)
  expect_output(print(report), "Set aside: n \\(row number\\), at \\(time stamp\\)")
  expect_identical(drifted(quick_report(rows[1:200, ], rows[201:400, ], keep = "n")), "n")
  expect_refusal(drift_report(rows[1:200, 1:2], rows[201:400, 1:2]), "No column is left.*`keep`")
})

test_that("a change of schema is named, apart from the test", {
  set.seed(3)
  old <- cbind(plain_table(150), gone = 1)
  new <- transform(plain_table(150), amount = as.character(amount), group = factor(group),
                   fresh = 1)
  report <- quick_report(old, new)
  expect_identical(report$schema[1:2], data.frame(column = c("gone", "fresh", "amount"),
                                                  change = c("removed", "added", "type")))
  expect_setequal(report$columns$column, c("x", "group"))
  expect_true(report$alarm)
  expect_false(report$drift)
  expect_false(quick_report(old, new, ignore = c("gone", "fresh", "amount"))$alarm)
  nothing <- drift_report(old["x"], new["group"])
  expect_identical(nothing[c("alarm", "p.value")], list(alarm = TRUE, p.value = NA_real_))
  expect_output(print(nothing), "No column can be compared")
})

test_that("a column that is now wholly missing has drifted", {
  set.seed(4)
  old <- cbind(plain_table(60), day = as.Date("2024-01-01") + sample(300, 60))
  for (name in names(old)) {
    new <- cbind(plain_table(60), day = as.Date("2024-01-01") + sample(300, 60))
    new[[name]] <- NA
    report <- quick_report(old, new)
    expect_identical(nrow(report$schema), 0L)
    expect_identical(drifted(report), name)
    expect_identical(report$columns$change[1], "(missing): 0% -> 100%")
  }
})

test_that("1% of new missing values in 4,000 rows is drift, named by column", {
  set.seed(5)
  new <- plain_table(4000)
  new$amount[sample(4000, 40)] <- NA
  report <- quick_report(plain_table(4000), new)
  expect_identical(drifted(report), "amount")
  expect_equal(report$columns$missing_current[1], 0.01)
})

test_that("snapshots that share 90% of their rows are compared on the rest, or by key", {
  set.seed(6)
  rows <- cbind(id = 1:550, plain_table(550))
  rows$x[501:550] <- rows$x[501:550] + 1.5
  old <- rows[1:500, ]
  new <- rows[sample(51:550), ]
  report <- quick_report(old, new)
  expect_identical(c(report$overlap, drifted(report)), c(450, "x"))
  expect_output(print(report), "share 450 rows")
  report <- quick_report(old, new, key = "id")
  expect_identical(report$tables$compared, c(50L, 50L))
  expect_identical(drifted(report), "x")
  expect_identical(quick_report(old, rows, key = "id")$tables$compared, c(500L, 50L))
  new <- old
  new$amount[1:30] <- NA
  expect_identical(quick_report(old, new, key = c("group", "id"))$tables$compared, c(30L, 30L))
  expect_identical(drift_report(old, old, key = "id")[c("alarm", "p.value")],
                   list(alarm = FALSE, p.value = 1))
  expect_refusal(drift_report(old, old[c(1:9, 2), ], key = "id"), "Rows 2 and 10 of the current")
  expect_refusal(drift_report(new, old, key = "amount"), "missing values")
})

test_that("a million rows with a tiny shift are significant, but under min_effect", {
  skip_on_cran()
  set.seed(8)
  report <- drift_report(data.frame(x = rnorm(5e5)), data.frame(x = rnorm(5e5, 0.03)),
                         min_effect = 0.05, B = 99)
  expect_lte(report$p.value, 0.05)
  expect_false(report$alarm)
  expect_output(print(report), "by less than the least effect")
})

test_that("with `cluster`, repeated subjects raise no false alarm", {
  set.seed(11)
  visits <- function(ids) cbind(patient = ids, plain_table(30))[rep(1:30, 10), ]
  old <- visits(1:30)
  new <- visits(31:60)
  report <- quick_report(old, new, cluster = "patient")
  expect_false(report$alarm)
  expect_setequal(report$columns$column, c("x", "amount", "group"))
})

test_that("the stability index is that of the reference's deciles, with no row dropped", {
  column_bins <- function(old, new) quick_report(list(x = old), list(x = new), keep = "x")$bins$x
  bins <- column_bins(1:100, c(6:103, NA, NA))
  expect_equal(bins$reference, c(rep(10, 10), 0))
  expect_equal(bins$current, c(5, rep(10, 8), 13, 2))
  expect_identical(bins$label[c(1, 2, 10)], c("up to 10", "11 to 20", "over 90"))
  report <- quick_report(data.frame(g = rep(1:2, c(50, 50))), data.frame(g = rep(1:2, c(25, 75))))
  expect_equal(report$columns$stability, log(3) / 4)
  expect_identical(column_bins(rep(letters, 9), rep("new", 5))$label[c(1, 21)], c("new", "(other)"))
})

test_that("there are always enough permutations to reach alpha", {
  expect_true(drift_report(cars, cars + 50, alpha = 5e-4)$alarm)
  expect_refusal(drift_report(cars, cars + 50, B = 9), "no p-value reaches `alpha`")
})

test_that("digits lost in a text file are not drift", {
  set.seed(9)
  draw <- function() sample(1:5, 200, TRUE) / 7
  expect_false(quick_report(draw(), as.double(as.character(draw())))$alarm)
})

test_that("on lending_club a planted change is found and named, and random halves are quiet", {
  loans <- shared_data("lending_club.csv.gz")
  set.seed(10)
  half <- sample(nrow(loans), nrow(loans) / 2)
  expect_false(quick_report(loans[half, ], loans[-half, ])$alarm)
  report <- quick_report(loans[half, ], transform(loans[-half, ], annual_inc = 1.1 * annual_inc))
  expect_identical(drifted(report), "annual_inc")
})

test_that("bad input is refused by name", {
  old <- plain_table(20)
  expect_refusal(drift_report(old), "`current`")
  expect_refusal(drift_report(NULL, old), "`reference`")
  expect_refusal(drift_report(list(z = 1i), old), "`z`")
  expect_refusal(drift_report(old, old[0, ]), "`current` has no rows")
  expect_refusal(drift_report(old, cbind(old, x = 1)), "more than one column named `x`")
  expect_refusal(drift_report(old, old, ignore = "z"), "`ignore` names `z`")
  expect_refusal(drift_report(old, old[-1], key = "x"), "not in both")
  expect_refusal(drift_report(old, old, key = 1), "`key`")
  expect_refusal(drift_report(old, old, min_effect = 0.7), "`min_effect`")
  expect_refusal(drift_report(old, old, alpah = 0.1), "`alpah`")
  report <- drift_report(old, old, key = "x")
  for (part in c("columns", "schema", "alarm", "p.value", "tables")) {
    expect_refusal(print(replace(report, part, list(NULL))), "damaged")
  }
})

test_that("the cluster may be part of the key, or ignored", {
  set.seed(1)
  old <- data.frame(id = rep(1:30, each = 2), visit = 1:2, value = rnorm(60))
  new <- transform(old, id = id + 30, value = rnorm(60, 3))
  for (report in list(quick_report(old, new, key = c("id", "visit"), cluster = "id"),
                      quick_report(old, new, ignore = c("id", "visit"), cluster = "id"))) {
    expect_identical(report$columns$column, "value")
    expect_true(report$drift)
  }
  expect_refusal(quick_report(old, new[-1], cluster = "id"), "`id` must be in both tables")
})

test_that("counts are refused, and a report can be tidied", {
  expect_refusal(drift_report(cars, cars, counts = "speed"), "`counts`")
  skip_if_not_installed("generics")
  report <- quick_report(cars, cars + 50)
  expect_identical(generics::tidy(report), report$columns)
})
