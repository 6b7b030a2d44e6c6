set.seed(1)
before <- simulated_loans(200)
alike <- simulated_loans(200)
shifted <- simulated_loans(200, shift = 0.5)

test_that("test has status 0 for no drift, and 3 for drift or another schema", {
  status <- function(current, ...) {
    run_cli("test", csv_file(before), csv_file(current), "--alpha", "0.005", ...)$status
  }
  expect_identical(status(alike), 0L)
  expect_identical(status(shifted), 3L)
  expect_identical(status(shifted, "--min-effect", "0.45"), 0L)
  expect_identical(status(shifted, "--ignore", "income,default"), 0L)
  expect_identical(status(alike[-2]), 3L)
  expect_identical(status(setNames(rev(alike), toupper(rev(names(alike))))), 0L)
  expect_identical(status(alike, "--ignore", "none"), 1L)
})

test_that("its JSON is the report's", {
  result <- cli_json("test", csv_file(before), csv_file(shifted), "--seed", "5")
  set.seed(5)
  report <- drift_report(before, shifted)
  result$columns$p.dependence <- as.double(result$columns$p.dependence)
  for (name in c("alarm", "p.value", "auc", "conf.int", "columns")) {
    expect_equal(result[[name]], report[[name]])
  }
})

test_that("codes are codes in both files, and text among numbers is a change of schema", {
  schema <- function(x, y) cli_json("test", csv_file(x), csv_file(y))$schema
  expect_length(schema(before, alike[alike$branch == "120", ]), 0)
  expect_length(schema(alike[alike$branch == "120", ], before), 0)
  expect_identical(schema(before, transform(alike, default = 1))$column, "default")
  alike$age[3:7] <- "old"
  expect_identical(schema(before, alike)$detail, "was numbers, is now text such as \"old\"")
})

test_that("--key compares the changed rows, and without it the overlap is named", {
  snapshot <- cbind(account = 1:220, rbind(before, shifted[1:20, ]))
  files <- c(csv_file(snapshot[1:200, ]), csv_file(snapshot[21:220, ]))
  expect_match(run_cli("test", files)$out, "share 180 rows")
  expect_identical(cli_json("test", files, "--key", "account")$tables$compared, c(20L, 20L))
})
