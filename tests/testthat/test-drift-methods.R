test_that("a report of format 1 opens whole", {
  skip_if_not_installed("htmltools")
  report <- readRDS(test_path("fixtures", "report-format-1.rds"))
  expect_identical(report$format, 1L)
  expect_output(print(report), paste0("Alarm: drift in x; a change of schema in fresh\np = 0.005 ",
                                      "over 4 columns.*fresh +added.*",
                                      "\n  x .*higher.*id \\(identifier\\)"))
  expect_equal(summary(report)[c("rows", "alarm", "auc", "drifted", "schema")],
               data.frame(rows = 80, alarm = TRUE, auc = report$auc, drifted = 1, schema = 1))
  expect_identical(as.data.frame(report), report$columns)
  expect_identical(unname(confint(report)["held-out AUC", ]), report$conf.int)
  expect_true("current" %in% drawn_text(plot(report, columns = report$columns$column)))
  page <- readLines(write_drift_report(report, tempfile()))
  expect_identical(sum(lengths(regmatches(page, gregexpr("<figure>", page)))), 4L)
  expect_match(page, sprintf("held-out AUC %.3f", report$auc), all = FALSE)
  skip_if_not_installed("generics")
  expect_identical(generics::tidy(report, conf.int = TRUE), report$columns)
})

test_that("a report of format 2 opens whole", {
  skip_if_not_installed("htmltools")
  report <- readRDS(test_path("fixtures", "report-format-2.rds"))
  expect_identical(report$format, 2L)
  expect_output(print(report), "Alarm: .*change in income.*real, on 200 labelled.*fresh +added")
  expect_identical(rownames(confint(report))[-1], auc_names)
  expect_identical(summary(report)$real_auc, report$impact$auc)
  expect_match(readLines(write_drift_report(report, tempfile())), "Impact on the", all = FALSE)
  report$impact$labelled_rate <- NULL
  expect_refusal(print(report), "damaged")
})

test_that("a report of a later format, or another level, is refused", {
  report <- readRDS(test_path("fixtures", "report-format-1.rds"))
  expect_refusal(print(replace(report, "format", 99L)), "Update rocrank")
  expect_refusal(confint(report, level = 0.9), "0.95")
  expect_refusal(confint(report, "slope"), "`parm`")
})
