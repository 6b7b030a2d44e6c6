# A canary is text that fewer than five rows hold, or an identifier. None may be in anything that
# the package stores, prints or writes.
canary_rows <- function(n = 600, seed = 1) {
  rows <- typed_rows(n, seed)
  canaries <- function(role, count) sprintf("CANARY%s%dx%04d", role, seed, seq_len(count))
  # The canaries' rows are all positive, so that a learner has reason to remember them.
  planted <- function(usual, role) replace(usual, which(rows$y)[1:40], canaries(role, 10))
  rows$email <- paste0(canaries("mail", n), "@example.org")
  rows$account <- 7310000000 + seed * 1e6 + sample(1e5, n)
  rows$customer_id <- sample(canaries("subject", n / 6), n, TRUE)
  rows$household <- sample(canaries("cluster", n / 4), n, TRUE)
  rows$employer <- planted(sample(c("Acme", "Bolt"), n, TRUE), "text")
  rows$town <- factor(planted(sample(c("Ayr", "Bath"), n, TRUE), "factor"))
  levels(rows$town) <- c(levels(rows$town), "CANARYunused")
  rows$rank <- ordered(planted(sample(c("A", "B"), n, TRUE), "ordered"))
  if (requireNamespace("haven", quietly = TRUE)) {
    job <- factor(planted(sample(c("Cook", "Nurse"), n, TRUE), "label"))
    rows$job <- haven::labelled(as.integer(job), setNames(seq_along(levels(job)), levels(job)))
  }
  rownames(rows) <- canaries("row", n)
  transform(rows, time = rexp(n, ifelse(y, 2, 0.5)), month = rep(1:6, each = n / 6))
}

# The canaries in an object's bytes, its printout and its plain text.
canaries_in <- function(x) {
  bytes <- serialize(x, NULL, ascii = TRUE)
  text <- c(rawToChar(bytes), if (is.object(x)) capture.output(print(x)))
  canary <- "(?i)CANARY[a-z]*|(?<![.0-9])731[1-3](?![0-9]{3}000)[0-9]{6}(?![.0-9])"
  unique(unlist(regmatches(text, gregexpr(canary, text, perl = TRUE))))
}

# Also searches the messages and warnings of `code`.
expect_private <- function(code, label = deparse1(substitute(code))) {
  said <- character()
  hear <- function(condition) {
    said <<- c(said, conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
    tryInvokeRestart("muffleMessage")
  }
  value <- withCallingHandlers(code, message = hear, warning = hear)
  testthat::expect_identical(c(canaries_in(value), canaries_in(said)), character(), label = label)
  invisible(value)
}

page_of <- function(write) {
  path <- tempfile(fileext = ".html")
  write(path)
  readLines(path, warn = FALSE)
}

rows <- canary_rows()
new <- canary_rows(seed = 2)

test_that("the search finds a canary of each kind", {
  expect_length(canaries_in(rows[which(rows$y)[1], c("email", "account")]), 3)
  local_min_count(1)
  expect_identical(canaries_in(ranker_tree(y ~ employer, rows)), "CANARYtext")
})

for (name in learner_names()) test_that(paste("a", name, "model keeps no one's values"), {
  learn <- check_learner(name)
  fits <- list(
    expect_private(learn(y ~ . - time - month, rows, cluster = household)),
    expect_private(learn(y ~ size + email + toupper(employer) + factor(town) + rank, rows)),
    expect_private(learn(rows[c("size", "email", "account", "customer_id", "town")], rows$y))
  )
  expect_private(learn(new_surv(time, y) ~ size + employer + email, rows, horizon = 0.5))
  for (fit in fits) {
    expect_private(summary(fit))
    expect_private(predict(fit, rows, "reasons"))
    expect_private(predict(fit, new, "reasons"))
    expect_private(strata_table(fit, new, label = y))
    expect_private(ranker_strata(fit, new, label = y))
    expect_private(ranker_calibrate(fit, new, label = y))
    expect_private(ranker_importance(fit, new, label = y, repeats = 1))
  }
  expect_private(as_sql(fits[[1]], "prob", "sqlite"))
  expect_private(ranker_cv(name, y ~ size + email + employer, rows, folds = 2, cluster = household))
})

test_that("a scorecard's table, reasons in SQL and page name no one", {
  card <- ranker_scorecard(y ~ size + email + employer + town + rank, rows)
  expect_private(scorecard_table(card, new))
  expect_private(summary(card, all = TRUE))
  expect_private(as_sql(card, "reasons"))
  skip_if_not_installed("htmltools")
  expect_private(page_of(function(path) write_scorecard_report(card, path, newdata = new)))
})

test_that("a model fitted in a database keeps no one's values", {
  con <- engine_connection("sqlite")
  table <- put_table(con, rows[c("employer", "email", "y")])
  fit <- expect_private(db_histogram(con, table, y ~ employer + email))
  in_memory <- ranker_histogram(y ~ employer + email, rows, pick = FALSE)
  expect_equal(predict(fit, rows), predict(in_memory, rows))
})

test_that("tests, reports, monitors and their pages keep no one's values", {
  plain <- function(rows) rows[setdiff(names(rows), c("month", "time"))]
  fit <- suppressMessages(ranker_boost(y ~ size + employer, canary_rows(seed = 3)))
  glm <- glm(y ~ noise, binomial, canary_rows(seed = 3))
  expect_private(homogeneity_test(plain(rows), plain(new), cluster = "household", B = 19))
  results <- list(
    expect_private(drift_report(plain(rows), plain(new), cluster = "household")),
    expect_private(drift_report(plain(rows), plain(new), model = fit, label = "y", key = "email",
                                cluster = "household"))
  )
  for (model in list(fit, glm)) {
    monitor <- expect_private(drift_monitor(plain(rows), model, "y", cluster = "household"))
    results <- c(results, list(expect_private(update(monitor, plain(new), "next"))))
  }
  skip_if_not_installed("htmltools")
  for (result in results) expect_private(page_of(function(path) write_drift_report(result, path)))
})

test_that("the shell's models, states, pages and JSON keep no one's values", {
  skip_if_not_installed("data.table")
  skip_if_not_installed("jsonlite")
  skip_if_not_installed("htmltools")
  files <- replicate(5, tempfile())
  files <- setNames(paste0(files, c(".csv", ".csv", ".rds", ".rds", ".html")),
                    c("old", "new", "model", "state", "page"))
  columns <- c("size", "noise", "email", "account", "customer_id", "employer", "y")
  write.csv(rows[columns], files[["old"]], row.names = FALSE)
  write.csv(new[columns], files[["new"]], row.names = FALSE)
  run <- function(...) capture.output(rocrank_main(unname(c(...))))
  expect_private(run("fit", files["old"], "--label", "y", "--out", files["model"], "--json"))
  expect_private(readRDS(files[["model"]]))
  expect_private(run("test", files[c("old", "new")], "--json", "--report", files["page"]))
  expect_private(readLines(files[["page"]]))
  expect_private(run("monitor", files[c("state", "old")], "--start"))
  expect_private(run("monitor", files[c("state", "new")], "--period", "next", "--json"))
  expect_private(readRDS(files[["state"]]))
})

test_that("a level that no row holds is not stored, and the others keep their meaning", {
  set.seed(1)
  grade <- ordered(sample(c("low", "high"), 300, TRUE), c("low", "CANARY", "high", "top"))
  rows <- data.frame(grade, y = runif(300) < ifelse(grade == "high", 0.8, 0.2))
  for (formula in c(y ~ grade, y ~ as.integer(grade), y ~ I(grade > "low" & grade < "top"))) {
    for (learn in lapply(learner_names(), check_learner)) {
      fit <- learn(formula, rows)
      expect_length(grepRaw("CANARY", serialize(fit, NULL), fixed = TRUE), 0)
      expect_equal(empirical_auc(predict(fit, rows), rows$y), empirical_auc(grade, rows$y))
    }
  }
  expect_warning(predict(ranker_tree(y ~ grade, rows), data.frame(grade = "CANARY")), "not seen")
})
