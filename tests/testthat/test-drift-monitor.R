test_that("a monitor names a fault, dates it, and is quiet once it is mended", {
  set.seed(1)
  monitor <- quick_monitor(applicants(1500), true_risk, "y", max_rows = 1000)
  expect_output(print(monitor), "0 periods.*1,500 rows.*holds 1,000 rows")
  expect_identical(nrow(as.data.frame(monitor)), 0L)
  rows <- cbind(applicants(2400), day = as.Date("2024-01-10") + rep(30 * 0:5, each = 400))
  rows$income[801:1600][c(TRUE, FALSE)] <- NA
  rows$shoe[2001:2400] <- 0
  monitor <- update(monitor, unlabelled(rows[2400:1, ]), by = "month")
  table <- as.data.frame(monitor)
  expect_identical(table$period, paste0("2024-0", 1:6))
  expect_identical(table$status, c("quiet", "quiet", "alarm", "alarm", "quiet", "changed"))
  expect_identical(table$column, c(NA, NA, "income", "income", NA, "shoe"))
  expect_identical(table$since, c(NA, NA, "2024-03", "2024-03", NA, "2024-06"))
  expect_identical(summary(monitor)[1, 1:4],
                   data.frame(column = "income", changed = 2, first = "2024-03", last = "2024-04"))
  expect_message(late <- update(monitor, rows[1:400, 1:5], "2024-01"), "Replaced")
  late <- as.data.frame(late)
  expect_equal(late$auc[1], empirical_auc(true_risk(rows[1:400, ]), rows$y[1:400]))
  expect_equal(late$observed_rate[1], mean(rows$y[1:400]))
  expect_identical(late[-1, ], table[-1, ])
  expect_identical(late$level, table$level)
})

test_that("tables that are drawn in the call follow the caller's seed", {
  set.seed(11)
  monitor <- quick_monitor(data.frame(x = runif(50)))
  found <- update(monitor, data.frame(x = runif(40)), 1)
  set.seed(11)
  expect_identical(monitor$reference$table$x, runif(50))
  batch <- data.frame(x = runif(40))
  expect_identical(found, update(monitor, batch, 1))
})

test_that("late labels cannot wipe out a period", {
  set.seed(8)
  batch <- applicants(200)
  monitor <- update(quick_monitor(applicants(300), true_risk, "y"), batch, 1)
  again <- function(rows) suppressMessages(update(monitor, rows, 1))
  expect_refusal(again(cbind(id = 1:200, batch["y"])), "join the labels")
  expect_warning(again(batch[1:50, ]), "had 200 rows, and now has 50", class = "rocrank_warning")
  expect_warning(again(unlabelled(batch)), "had 200 labels, and now has 0")
  expect_identical(again(batch), monitor)
})

test_that("a lasting alarm is one finding, dated from its first period", {
  set.seed(9)
  rows <- cbind(unlabelled(applicants(1800)), month = rep(1:6, each = 300))
  lost <- runif(1800) < c(0, 0.3, 0.9, 0.9, 0.9, 0)[rows$month]
  rows$income[lost] <- NA
  monitor <- update(quick_monitor(applicants(1000), true_risk, "y"), rows, by = "month")
  expect_identical(as.data.frame(monitor)$since, c(NA, "2", "2", "2", "2", NA))
  expect_identical(as.data.frame(monitor)$new[-3], c(FALSE, TRUE, FALSE, FALSE, FALSE))
  finding <- subset(finding_cells(monitor), finding == "replayed AUC")
  expect_identical(unlist(finding[1:3], use.names = FALSE), c("past", "replayed AUC", "2 to 5"))
  expect_match(finding[[4]], "income (missing): 0% ->", fixed = TRUE)
  expect_match(format_advice(monitor, "4")[1], "^Still open .*income.*Check this column's feed")
  # The same fault, long after it was mended, is another finding.
  long <- replace(monitor, "reports", list(setNames(monitor$reports[c(2, rep(1, 4), 3)], 1:6)))
  findings <- finding_cells(long)
  expect_identical(with(findings, paste(state, periods)[finding == "replayed AUC"]),
                   c("open 6", "past 1"))
  monitor$reports[[4]]$columns$cause[1] <- "population"
  expect_match(format_advice(monitor, "4")[1], "the feed may be sound")
})

test_that("a drift too slow for any one period is found", {
  set.seed(2)
  start <- quick_monitor(data.frame(x = rnorm(5000)))
  rows <- data.frame(x = rnorm(1200, 0.27), week = rep(1:12, each = 100))
  table <- as.data.frame(update(start, rows, by = "week"))
  expect_identical(table$period, paste(1:12))
  expect_gt(mean(table$status == "alarm"), 0.5)
  alone <- vapply(split(rows[1], rows$week), function(batch) {
    update(start, batch, 1)$reports[[1]]$alarm
  }, NA)
  expect_lt(mean(alone), 0.3)
})

test_that("a change that no column shows alone is found, with few permutations too", {
  set.seed(12)
  draw <- function(n, sign) transform(data.frame(a = rnorm(n)), b = sign * a + rnorm(n))
  monitor <- update(drift_monitor(draw(200, 1), B = 99), draw(100, -1), 1)
  expect_identical(as.data.frame(monitor)$status, "alarm")
  expect_output(print(monitor$reports[[1]]), "a no longer follows b")
})

test_that("new values and changes of schema are named, and a stale feed is pointed out", {
  set.seed(3)
  start <- quick_monitor(applicants(300), label = "y")
  batch <- transform(applicants(200), job = sub("temporary", "agency", job), age = NULL)
  monitor <- update(start, batch, as.Date("2024-05-01"))
  report <- monitor$reports[["2024-05-01"]]
  expect_true("agency" %in% report$bins$job$label)
  expect_identical(report$schema$column, "age")
  expect_equal(as.data.frame(monitor)$observed_rate, mean(batch$y))
  expect_warning(update(monitor, batch, "2024-06-01"), "stale")
  expect_identical(update(start, batch, "2024-05-01"), monitor)
})

test_that("clusters and weights raise no false alarm", {
  set.seed(4)
  visits <- function(ids) cbind(subject = ids, unlabelled(applicants(40)))[rep(1:40, 10), ]
  monitor <- update(quick_monitor(visits(1:40), cluster = "subject"), visits(41:80), 1)
  expect_identical(as.data.frame(monitor)$status, "quiet")
  tilted <- data.frame(x = rnorm(1500, 0.5))
  start <- quick_monitor(data.frame(x = rnorm(1500), w = 1), weights = "w")
  expect_true(update(start, tilted, 1)$reports[[1]]$alarm)
  expect_false(update(start, transform(tilted, w = exp(-x / 2)), 1)$reports[[1]]$alarm)
})

test_that("bad periods are refused", {
  set.seed(5)
  rows <- applicants(50)
  monitor <- quick_monitor(rows)
  expect_refusal(update(monitor, rows), "either `period`")
  expect_refusal(update(monitor, rows, 1, by = "job"), "either `period`")
  for (period in list(NA, "", 1:2, list(1), sum)) {
    expect_refusal(update(monitor, rows, period), "`period` must be")
  }
  expect_refusal(update(monitor, rows, by = "month"), "not in the batch")
  expect_refusal(update(monitor, rows, by = "job", unit = "month"), "needs dates")
  expect_refusal(update(monitor, cbind(rows, at = NA), by = "at"), "missing values")
  expect_refusal(update(monitor, rows[0, ], 1), "no rows")
  expect_refusal(update(monitor, rows, 1, peroid = 2), "`peroid`")
})

test_that("periods stand in the order of time, where their names tell it", {
  for (names in list(c("2024-9", "2024-10"), c("2024.1", "2024.9", "2024.10", "2024.13"),
                     c("2024.9", "2024.11"), c("2024.25", "2024.5"), c("9", "10"),
                     c("12/2023", "01/2024"), c("Q4 2023", "Q1 2024"), c("2024-02", "2024 Mar"),
                     c("2024Feb", "2024Oct"), c("2024.0", "2024.25", "2024.5"),
                     c("11.2023", "01.2024"), c("2024.2", "2024.13"), c("-2", "-1", "0.5"),
                     c("Dec 2023", "March 2024", "Sept 2024", "OCT-2024"))) {
    expect_identical(in_time_order(rev(names)), names)
  }
  expect_identical(in_time_order(c("may", "jun")), c("may", "jun"))
  set.seed(7)
  start <- quick_monitor(unlabelled(applicants(200)))
  batch <- cbind(unlabelled(applicants(200)), wave = c("late", "early"))
  expect_message(monitor <- update(start, batch, by = "wave"), "do not tell their order")
  again <- suppressMessages(update(monitor, batch[batch$wave == "early", ], "early"))
  expect_identical(as.data.frame(again), as.data.frame(monitor))
})

test_that("a monitor of format 1 opens whole, and goes on", {
  monitor <- readRDS(test_path("fixtures", "monitor-format-1.rds"))
  expect_identical(as.data.frame(monitor)$status, c("quiet", "alarm"))
  expect_output(print(monitor), "2024-02: Alarm: the change in income")
  expect_output(print(monitor$reports[[2]]), "replayed, if the feed broke")
  expect_identical(monitor$reports[[2]]$format, 2L)
  expect_identical(dim(confint(monitor, "auc")), c(2L, 2L))
  expect_true("replayed" %in% drawn_text(plot(monitor)))
  page <- readLines(write_drift_report(monitor, tempfile()))
  expect_identical(sum(startsWith(page, "<details class='period")), 2L)
  set.seed(6)
  batch <- transform(applicants(200), income = NA)
  expect_identical(as.data.frame(update(monitor, batch, "2024-03"))[3, c("status", "since")],
                   data.frame(status = "alarm", since = "2024-02", row.names = 3L))
  expect_refusal(print(replace(monitor, "format", 9L)), "Update rocrank")
  uses <- list(print, summary, plot, function(x) write_drift_report(x, "page.html"))
  outcomes <- in_scratch_folder(unlist(lapply(damaged_copies(monitor, 25), function(copy) {
    vapply(uses, outcome_of, "", list(copy))
  })))
  expect_no_faults(paste(names(outcomes), outcomes)[!outcomes %in% c("done", "refused")])
})

test_that("names and values stay text on a monitor's page", {
  set.seed(7)
  draw <- function(share) list("<b>" = ifelse(runif(100) < share, "'><img>", "a"))
  monitor <- update(quick_monitor(draw(0.1)), draw(0.9), "<i>")
  page <- paste(readLines(write_drift_report(monitor, tempfile())), collapse = "")
  expect_no_match(page, "<img|<i>|https?:|<script")
  expect_match(page, "scope='row'>&lt;b&gt;</th>", fixed = TRUE)
})
