rows <- typed_rows(1000)
card <- ranker_scorecard(y ~ ., rows, breaks = list(noise = 0.5), threads = 1)

test_that("each bin has its counts, weight of evidence and information value", {
  table <- scorecard_table(card)
  expect_identical(names(table)[1:8],
                   c("column", "bin", "n", "positives", "rate", "woe", "iv", "points"))
  expect_equal(unique(c(rowsum(table$n, table$column))), 1000)
  counts <- table(rows$noise >= 0.5, rows$y)
  shares <- unname(prop.table(counts, 2))
  noise <- table[table$column == "noise", ]
  expect_equal(noise$positives, unname(counts[, 2]))
  expect_equal(noise$woe, log(shares[, 1] / shares[, 2]))
  expect_equal(noise$iv, (shares[, 1] - shares[, 2]) * noise$woe)
  expect_equal(sum(table$n * table$points), sum(predict(card, rows, "points")))
  expect_identical(scorecard_table(ranker_strata(card, rows, breaks = 0.5)), table)
  expect_refusal(scorecard_table(mixed_models()$tree), "not from ranker_tree")
})

test_that("new rows give each column's stability, and show bins that training lacked", {
  moved <- transform(rows, noise = replace(noise, 1:250, NA))
  table <- scorecard_table(card, moved)
  index <- attr(table, "stability_index")
  old <- c(table(rows$noise >= 0.5), 0.5) / 1000
  new <- c(table(moved$noise >= 0.5), 250) / 1000
  expect_equal(index[["noise"]], sum((new - old) * log(new / old)))
  expect_equal(index[["size"]], 0)
  expect_equal(table$points[table$bin == "noise is missing"], attr(table, "otherwise")[["noise"]])
  unlabelled <- scorecard_table(card, moved[-7])
  expect_identical(unlabelled$stability, table$stability)
  expect_identical(unique(unlabelled$woe), NA_real_)
  expect_output(print(unlabelled), "stability 0.000")
  pdf(NULL)
  on.exit(dev.off())
  before <- par("mai", "mfrow")
  expect_identical(plot(table), table)
  expect_identical(plot(card, most = 1), card)
  expect_identical(par("mai", "mfrow"), before)
})

test_that("the page has the points and the validation, and keeps text as text", {
  skip_if_not_installed("htmltools")
  odd <- transform(rows, kind = sub("b", "<script>", kind))
  grades <- ranker_strata(ranker_scorecard(y ~ ., odd), odd, breaks = c(0.2, 0.5))
  file <- tempfile(fileext = ".html")
  on.exit(unlink(file))
  page <- paste(readLines(write_scorecard_report(
    grades, file, transform(odd, y = replace(y, 1:3, NA)), subset = 1:900, na.rm = TRUE,
    version = "2.1", definition = "90 days <b>late"
  )), collapse = "")
  expect_match(page, "kind is &lt;script&gt;")
  expect_false(grepl("<script", page))
  points <- predict(grades, odd, "points")
  middle <- range(points[predict(grades, odd, "stratum") == "2"])
  auc <- empirical_auc(-points[4:900], odd$y[4:900])
  for (words in c(paste(middle, collapse = " to "), sprintf("%.3f (95", auc), format(Sys.Date()),
                  ">2.1<", "90 days &lt;b&gt;late", "3 left out as incomplete; 100 not",
                  "IV, new rows", "Initial share", "Whole book")) {
    expect_match(page, words, fixed = TRUE)
  }
  expect_false(grepl("phi_mww|old_share", page))
  expect_false(any(grepl("Stability", readLines(write_scorecard_report(card, file)))))
})

test_that("the page counts the development rows that a subset left out", {
  skip_if_not_installed("htmltools")
  file <- tempfile(fileext = ".html")
  on.exit(unlink(file))
  write_scorecard_report(ranker_scorecard(case ~ spontaneous, infert, subset = 1:200), file)
  expect_match(readLines(file), "200, of which 83 .*; 48 not selected", all = FALSE)
})
