# tools/make-fixtures.R wrote these files. A change that breaks a test here needs a new format
# version, and a migration from this one.

test_that("an imported card and named grades of format 3 predict what they did", {
  stored <- readRDS(test_path("fixtures", "cards-format-3.rds"))
  expect_identical(predict(stored$cards$imported, stored$rows, "points"), stored$points)
  expect_identical(predict(stored$cards$named, stored$rows, "stratum"), stored$grades)
  expect_output(print(stored$cards$imported), "points")
  expect_setequal(as.character(strata_table(stored$cards$named)$stratum), c("A", "B", "C"))
})

test_that("a report of format 3 opens whole", {
  report <- readRDS(test_path("fixtures", "report-format-3.rds"))
  expect_identical(report$format, 3L)
  expect_output(print(report), "Alarm: .*change in income.*real, on 200 labelled.*fresh +added")
  expect_identical(summary(report)$real_auc, report$impact$auc)
  skip_if_not_installed("htmltools")
  expect_match(readLines(write_drift_report(report, tempfile())), "income", all = FALSE)
})

test_that("a monitor of format 2 opens whole, and goes on", {
  monitor <- readRDS(test_path("fixtures", "monitor-format-2.rds"))
  expect_identical(monitor$format, 2L)
  expect_identical(as.data.frame(monitor)[c("status", "column")],
                   data.frame(status = c("quiet", "alarm"), column = c(NA, "income")))
  labels <- data.frame(id = 2000 + 1:100, y = rep(0:1, 50))
  expect_false(is.na(as.data.frame(suppressMessages(update(monitor, labels, "12")))$auc[2]))
  set.seed(1)
  later <- update(monitor, transform(applicant_periods(13, 100), id = 3000 + 1:100, income = NA))
  expect_identical(as.data.frame(later)$since[3], "12")
  skip_if_not_installed("htmltools")
  expect_match(readLines(write_drift_report(monitor, tempfile())), "income", all = FALSE)
})
