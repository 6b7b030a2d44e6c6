rows <- typed_rows(1500)
rows$count[rows$y & rows$noise < 0.2] <- -1L
rows$kind <- c(a = "01", b = "say \"b\", or (missing)", c = "NA", d = "=1+1")[rows$kind]
rows$day <- as.Date("2020-01-01") + round(300 * rows$noise + 100 * rows$y)
card <- ranker_scorecard(y ~ ., rows, special = list(count = -1), breaks = list(noise = 1 / 3),
                         scaling = c(500, 20, 40), reasons = c(size = "01"))
new <- rows[1:300, ]
new$kind[1] <- "unseen"
new$noise[2:3] <- c(NA, 1 / 3)

predictions <- function(fit) {
  without_unseen_warning(sapply(c("points", "prob", "reasons", "column_points"), predict,
                                object = fit, newdata = new, simplify = FALSE))
}

typed <- data.frame(
  column = rep(c("age", "home"), c(4, 2)), lower = c(NA, 25, 40, NA, NA, NA),
  upper = c(25, 40, NA, NA, NA, NA),
  values = c("", "", "", "-1, missing", "own, parents", "(other)"),
  points = c(10, 20, 35, 15, 30, 5), base = c(400, NA, NA, NA, NA, NA)
)
people <- data.frame(age = c(24.9, 25, 40, -1, NA), home = c("own", "rent", NA, "parents", "own"))

test_that("a card comes back from its table, in R and through a file", {
  skip_if_not_installed("data.table")
  file <- tempfile(fileext = ".csv")
  on.exit(unlink(file))
  for (fit in list(card, ranker_calibrate(card, prevalence = 0.03))) {
    table <- scorecard_table(fit)
    back <- expect_silent(as_scorecard(table))
    expect_equal(predictions(back), predictions(fit))
    expect_equal(scorecard_table(back)[], table[])
    expect_equal(scorecard_table(back, rows)[], scorecard_table(fit, rows)[])
    for (write in list(write.csv, write.csv2)) {
      write(table, file, row.names = FALSE)
      expect_equal(predictions(expect_silent(as_scorecard(file))), predictions(fit))
    }
  }
  write.csv(table, file)
  expect_equal(predictions(as_scorecard(read.csv(file))), predictions(fit))
})

test_that("a spreadsheet's sorting, rounding, percentages and empty rows change nothing", {
  sheet <- scorecard_table(card)[]
  sheet[c("lower", "upper")] <- signif(sheet[c("lower", "upper")], 15)
  sheet$bin[startsWith(sheet$bin, "-")] <- "#NAME?"
  sheet$rate <- sprintf("%.1f%%", 100 * sheet$rate)
  sheet$reason <- type.convert(sheet$reason, as.is = TRUE)
  sheet$share <- round(sheet$share, 2)
  back <- expect_silent(as_scorecard(sheet[c(NA, order(sheet$points)), ]))
  same <- setdiff(names(sheet), c("bin", "check"))
  expect_equal(scorecard_table(back)[same], scorecard_table(card)[same])
})

test_that("typed dates and keywords are read, and what is ambiguous is refused", {
  days <- data.frame(column = "day", lower = c("", "2020-06-01", ""), points = 1:3,
                     upper = c("2020-06-01", "", ""), values = c("", "", "Missing"))
  dated <- data.frame(day = as.Date("2020-06-01") + c(-1, 0, NA))
  expect_identical(predict(as_scorecard(days), dated, "points"), c(1, 2, 3))
  expect_refusal(as_scorecard(data.frame(column = "x", bin = "< 25", upper = NA, points = 1)),
                 "only in `bin`")
  for (bin in c("<= 25", "(-Inf, 25]", "< 0,5", "18-25", "65+", "x is not a", "a <= x <= b")) {
    expect_refusal(as_scorecard(data.frame(column = "x", bin, points = 1)), "cannot be read")
  }
  typed$values[4] <- "-1,5"
  expect_refusal(as_scorecard(typed), "space after a comma")
})

test_that("an override changes those rows alone, and a cut moves by its limits", {
  table <- scorecard_table(card)
  at <- which(table$column == "noise")
  table$points[at[2]] <- table$points[at[2]] + 7
  expect_identical(predict(as_scorecard(table), rows, "points"),
                   predict(card, rows, "points") + 7 * (rows$noise >= 1 / 3))
  by_limits <- by_words <- table
  by_limits$upper[at[1]] <- by_limits$lower[at[2]] <- 0.5
  by_words$bin[at] <- c("noise < 0.5", "noise >= 0.5")
  expect_refusal(as_scorecard(by_words), "noise < 0.5.*only in `bin`")
  expect_message(moved <- as_scorecard(by_limits), "`noise`.*Give `data`")
  expect_identical(predict(moved, rows, "column_points")[, "noise"],
                   table$points[at][1 + (rows$noise >= 0.5)])
  expect_identical(unique(scorecard_table(moved, rows)$stability), NA_real_)
  recounted <- as_scorecard(by_limits, data = rows)
  expect_equal(scorecard_table(recounted)$n[at[1]], sum(rows$noise < 0.5))
  expect_equal(recounted$auc, empirical_auc(predict(recounted, rows), rows$y))
})

test_that("a typed card scores, and has probabilities only with a scaling or rows", {
  fit <- as_scorecard(typed)
  points <- function(fit) expect_silent(predict(fit, people, "points"))
  expect_identical(points(fit), c(440, 425, 440, 445, 445))
  expect_identical(points(as_scorecard(setNames(typed, toupper(names(typed))))), points(fit))
  expect_identical(predict(fit, people[1, ], "reasons", most = 2)[[1]], "age < 25")
  expect_output(print(fit), "400 base points.*no fixed odds")
  expect_refusal(predict(fit, people[1, ], "prob"), "no probabilities")
  expect_refusal(strata_table(fit), "no strata")
  expect_equal(predict(as_scorecard(typed, c(440, 9, 20)), people[1, ], "prob"), 0.1)
  set.seed(1)
  book <- data.frame(age = runif(4000, 18, 60), home = sample(c("own", "parents"), 4000, TRUE))
  book$status <- ifelse(rlogis(4000) < (430 - predict(fit, book, "points")) / 10, "bad", "good")
  expect_equal(card_scaling(as_scorecard(typed, data = book, label = status))[["double"]],
               10 * log(2), tolerance = 0.15)
  grades <- ranker_strata(fit, book, label = status, points = 450)
  expect_equal(strata_table(grades, book, label = status)$n, c(table(book$age >= 25)),
               ignore_attr = TRUE)
  expect_identical(scorecard_table(update(fit, status ~ ., book))$bin[1:3],
                   scorecard_table(fit)$bin[1:3])
})

test_that("gaps, overlaps and other faults are refused by name", {
  with_cell <- function(name, row, value) {
    typed[[name]][row] <- value
    as_scorecard(typed)
  }
  expect_refusal(as_scorecard(typed[-2, ]), "`age` has a gap from 25 to 40")
  expect_refusal(as_scorecard(typed[c(1:6, 2), ]), "`age` has an overlap from 25 to 40")
  table <- scorecard_table(card)
  expect_refusal(as_scorecard(table[-match("kind", table$column), ]), "`kind` has a gap")
  expect_refusal(with_cell("lower", 1, 18), "`age` has a gap from -Inf to 18")
  expect_refusal(with_cell("upper", 2, 25), "`age` has a gap from 25 to 40")
  expect_refusal(as_scorecard(rbind(typed, list("age", 25, 25, "", 1, NA))), "from 25 to 25")
  expect_refusal(with_cell("values", 6, "own"), "`home` has own in two bins")
  expect_refusal(with_cell("values", 4, "none"), "must be numbers")
  expect_refusal(with_cell("points", 3, 1.5), "Row 3 .*whole number")
  expect_refusal(with_cell("points", 3, "many"), "Row 3 .*no number in `points`")
  expect_refusal(with_cell("column", 3, ""), "names no column")
  expect_refusal(with_cell("base", 3, 1), "more than one `base`")
  expect_refusal(as_scorecard(typed[-5]), "`column` and `points`")
  expect_refusal(predict(with_cell("column", 1:4, "stop(1)"), people), "lacks the column `stop")
})

test_that("a reason that two columns share is given once", {
  fit <- ranker_scorecard(y ~ ., rows, reasons = c(size = "R1", count = "R1", kind = "R2"))
  plain <- ranker_scorecard(y ~ ., rows)
  wanted <- apply(predict(plain, rows, "reasons", most = 7), 1, function(words) {
    words[grepl("size|count", words)] <- "R1"
    unique(sub("^kind.*", "R2", words))[1:3]
  })
  expect_identical(unname(as.matrix(predict(fit, rows, "reasons", most = 3))), t(unname(wanted)))
  points <- predict(fit, rows, "column_points")
  expect_identical(rowSums(points) + attr(points, "constant"), predict(fit, rows, "points"))
})

test_that("a value that went through a 32-bit float stays in its bin", {
  fit <- as_scorecard(data.frame(column = "x", lower = c(NA, 0.7), upper = c(0.7, NA),
                                 points = 1:2))
  expect_identical(predict(fit, c(nearest_float(0.7), 0.6999999), "points"), c(2, 1))
})

test_that("no name in a card's table is a formula to a spreadsheet", {
  skip_if_not_installed("data.table")
  rows <- setNames(infert[c("spontaneous", "induced", "case")], c("=1+1", "-x", "@y"))
  rows[[3]] <- c("=good", "+bad")[rows[[3]] + 1]
  fit <- ranker_scorecard(`@y` ~ ., rows, positive = "+bad", keep = "-x")
  table <- scorecard_table(fit)
  expect_false(any(grepl("^[-+=@]", unlist(Filter(is.character, table)))))
  expect_setequal(summary(table)$column, c('"=1+1"', '"-x"'))
  expect_output(print(table), "=1+1", fixed = TRUE)
  write.csv(table, path <- tempfile(fileext = ".csv"), row.names = FALSE)
  back <- as_scorecard(path)
  expect_identical(predict(back, rows, "points"), predict(fit, rows, "points"))
  expect_identical(back$classes, fit$classes)
  expect_identical(scorecard_table(back)[quoted_parts], table[quoted_parts])
})

test_that("a table may give its bins in words alone", {
  worded <- scorecard_table(card)[c("column", "bin", "points")]
  expect_equal(predict(as_scorecard(worded), rows, "points"), predict(card, rows, "points"))

  path <- tempfile(fileext = ".csv")
  on.exit(unlink(path))
  write.csv2(row.names = FALSE, file = path, data.frame(
    column = rep(c("age", "home", "day"), c(4, 4, 2)), points = c(1:4, 1:4 * 10, 100, 200),
    bin = c("(-Inf, 30)", "[30, 40.5)", "age >= 40.5", "-1, missing", "owner, rent", "home is < 1",
            '"18-25"', "home is a new category", "< 2020-06-01", ">= 2020-06-01")
  ))
  new <- data.frame(age = c(29, 30, 40.5, -1, NA), home = c("rent", "< 1", "18-25", "z", "owner"),
                    day = as.Date("2020-06-01") + -2:2)
  skip_if_not_installed("data.table")
  expect_equal(predict(as_scorecard(path), new, "points"), c(111, 122, 233, 244, 214))
})
