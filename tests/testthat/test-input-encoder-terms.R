term_rows <- function(n = 300) {
  set.seed(1)
  rows <- data.frame(z = rlnorm(n), w = rnorm(n), code = sample(c(7L, 100000L), n, TRUE),
                     town = sample(c("North", "South"), n, TRUE),
                     start = .POSIXct(runif(n, 0, 1e7), "UTC"))
  transform(rows, end = start + rlnorm(n, 8, 3), y = runif(n) < plogis(log(z) + (code == 7) - 0.5))
}

test_that("every listed term gives a row the same value alone as in a batch, and as in training", {
  rows <- term_rows()
  limits <- list(high = 3)
  terms <- c(~ pmin(z, limits$high), ~ I(z > 1 & town == "South"), ~ poly(z, 3), ~ scale(z),
             ~ splines::ns(z, 3), ~ splines::bs(w, df = 4), ~ poly(z, 2, raw = TRUE),
             ~ factor(code), ~ cut(z, c(0, 0.5, 2, Inf)),
             ~ cut(w, seq(-9, 9, 3)), ~ I(code %in% 1:10),
             ~ ifelse(is.na(z), 1, log1p(z)), ~ paste(town, code), ~ substr(town, 1, 1),
             ~ relevel(factor(town), "South"), ~ format(start, "%H"), ~ I(end - start),
             ~ as.numeric(difftime(end, start, units = "days")), ~ sin(2 * pi * w), ~ base::abs(w))
  for (term in terms) {
    input <- predictor_input(as.formula(call("~", quote(y), term[[2]])), rows)
    expect_equal(encode(input$encoder, rows), input$x, label = deparse(term))
    for (k in 1:3) expect_equal(encode(input$encoder, rows[k, ]), take(input$x, k))
  }
})

test_that("any other term is refused, with the remedy", {
  rows <- term_rows()
  cap <- function(x) pmin(x, 2)
  pair <- 1:2
  terms <- c(~ cap(z), ~ I(z / max(z)), ~ ifelse(is.na(z), median(z, na.rm = TRUE), z), ~ cut(z, 3),
             ~ I(scale(z)^2), ~ I(poly(z, 2) + 1), ~ as.numeric(factor(town)), ~ I(z + pair),
             ~ I(z %in% w), ~ replace(z, 1, 0), ~ I(ifelse(TRUE, z, w) + z), ~ format(z),
             ~ factor(town, labels = 1:2), ~ as.numeric(end - start), ~ difftime(end, start),
             ~ sapply(z, sqrt), ~ (function(x) x)(z), ~ tools::toTitleCase(town), ~ rev(z))
  for (term in terms) {
    expect_refusal(ranker_tree(as.formula(call("~", quote(y), term[[2]])), rows),
                   "cannot store the term.*Compute it as a column")
  }
  log <- function(x) -x
  expect_refusal(ranker_tree(y ~ log(z), rows), "masks")
  expect_false(is_allowed_term(quote(sub("1", code, code))))
})

test_that("a stored model runs no call outside the list, and takes such a term as a column", {
  rows <- term_rows()
  fit <- ranker_linear(y ~ log(z) + w, rows)
  wanted <- predict(fit, rows)
  mark <- tempfile()
  calls <- list(bquote(file.create(.(mark))), bquote(log(z + file.create(.(mark)))),
                bquote(base::file.create(.(mark))),
                bquote(cut(z, c(0, file.create(.(mark))))))
  for (call in calls) {
    changed <- fit
    changed$encoder$terms[["log(z)"]] <- changed$response <- call
    expect_refusal(predict(changed, rows), "lacks the column `log\\(z\\)`.*as a column")
    expect_error(encode(changed$encoder, rows), class = "rocrank_error")
    given <- replace(rows, "log(z)", log(rows$z))
    expect_identical(predict(changed, given), wanted)
    expect_refusal(ranker_importance(changed, given), "no label")
    expect_match(as_sql(changed), "\"log(z)\"", fixed = TRUE)
  }
  changed$response <- as.call(list(file.create, mark))
  expect_refusal(predict(changed, given), "holds code")
  expect_false(file.exists(mark))
})

test_that("factor(z) matches by value, whatever the storage and the options", {
  rows <- transform(term_rows(), half = code / 2e5)
  fit <- ranker_linear(y ~ factor(code) + factor(half) + cut(z, c(0, 0.5, Inf)), rows)
  wanted <- predict(fit, rows)
  rows$code <- as.double(rows$code)
  old <- options(scipen = -5, OutDec = ",")
  on.exit(options(old))
  expect_identical(expect_silent(predict(fit, rows)), wanted)
  again <- ranker_linear(y ~ factor(code) + factor(half) + cut(z, c(0, 0.5, Inf)), rows)
  options(old)
  expect_identical(predict(again, rows), wanted)
  plain <- ranker_linear(y ~ code, transform(rows, code = factor(code)))
  expect_identical(predict(plain, list(code = "100000")), predict(plain, list(code = 1e5)))
})

test_that("an accented name works in the C locale", {
  skip_if_one_process()
  skip_if_not_installed("stringi")
  skip_if_not(l10n_info()$`UTF-8`)
  rows <- term_rows()[c("z", "town", "y")]
  names(rows)[1:3] <- c("\u00e2ge", "r\u00e9gion", "d\u00e9c\u00e8s")
  rows[[2]] <- sub("South", "Z\u00fcrich", rows[[2]])
  formulas <- sprintf(c("`%3$s` ~ .", "`%3$s` ~ log(`%1$s`) + `%2$s`"), names(rows)[1],
                      names(rows)[2], names(rows)[3])
  fits <- lapply(formulas, function(text) {
    ranker_linear(as.formula(text, baseenv()), rows)
  })
  files <- c(tempfile(), tempfile(), tempfile())
  saveRDS(list(fits, rows, .libPaths()), files[1])
  writeLines(c(
    "f <- commandArgs(TRUE); x <- readRDS(f[1]); .libPaths(x[[3]]); library(rocrank)",
    "rows <- x[[2]]; own <- ranker_linear(y ~ ., setNames(rows, c(names(rows)[1:2], 'y')))",
    "saveRDS(list(lapply(c(x[[1]], list(own)), predict, rows), own,",
    "             sum(strata_table(x[[1]][[2]], rows)$n), as_sql(x[[1]][[2]])), f[2])"
  ), files[3])
  system2(file.path(R.home("bin"), "Rscript"), shQuote(files[c(3, 1, 2)]), env = "LC_ALL=C",
          stderr = FALSE)
  found <- readRDS(files[2])
  expect_identical(found[[1]], lapply(fits[c(1, 2, 1)], predict, rows))
  expect_identical(predict(found[[2]], rows), found[[1]][[1]])
  expect_identical(found[3:4], list(300, as_sql(fits[[2]])))
})
