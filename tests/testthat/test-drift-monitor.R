learned <- function(..., n = 500) drift_monitor(applicant_periods(1:10, n), ..., by = "t")

watching <- function(...) learned(true_risk, "y", ...)

test_that("a fault is named, priced and dated, and stays out of the baseline until it is mended", {
  set.seed(1)
  monitor <- watching(max_rows = 2000)
  expect_output(print(monitor), "0 periods.*5,000 rows.*holds 2,000.*chance of at most about 0.05")
  expect_identical(nrow(as.data.frame(monitor)), 0L)
  rows <- applicant_periods(11:18)
  hit <- rows$t %in% 12:16
  auc <- function() empirical_auc(true_risk(rows[hit, ]), rows$y[hit])
  sound <- auc()
  rows$income[hit & runif(4000) < 0.5] <- NA
  rows$shoe[rows$t == 18] <- 0
  monitor <- update(monitor, unlabelled(rows[4000:1, ]))
  table <- as.data.frame(monitor)
  expect_identical(table$status, c("quiet", rep("alarm", 5), "quiet", "changed"))
  expect_identical(table$column, c(NA, rep("income", 5), NA, "shoe"))
  expect_identical(table$since, c(NA, rep("12", 5), NA, NA))
  expect_identical(which(table$new), 2L)
  expect_lt(abs(with(table, mean((reference_auc - replayed_auc)[2:6])) - (sound - auc())), 0.025)
  expect_identical(unlist(incident_cells(monitor)[1:3], use.names = FALSE),
                   c("over", "broken feed", "12 to 16"))
  expect_identical(summary(monitor)[1, 1:4],
                   data.frame(column = "income", changed = 5, first = "12", last = "16"))
})

test_that("seasons and shocks that every period has raise no alarm, but a step among them does", {
  set.seed(2)
  draw <- function(at) {
    t <- rep(at, each = 300)
    data.frame(t, temp = round(15 - 10 * cos(t / 8) + rnorm(60)[t] + rnorm(length(t), 0, 3)),
               wind = round(rlnorm(length(t), rnorm(60, 2, 0.15)[t], 0.5)))
  }
  monitor <- update(drift_monitor(draw(1:12), by = "t"), draw(13:50))
  expect_lte(sum(statuses(monitor) == "alarm"), 2)
  expect_gt(mean(statuses(monitor) == "changed"), 0.5)
  found <- as.data.frame(update(monitor, transform(draw(51:53), temp = round(1.8 * temp + 32))))
  expect_identical(tail(paste(found$status, found$column), 3), rep("alarm temp", 3))
})

test_that("while it is learning, only a change that no population makes is an alarm", {
  set.seed(3)
  start <- drift_monitor(unlabelled(applicants(1000)))
  expect_output(print(start), "Still learning")
  batch <- unlabelled(applicants(400))
  verdict <- function(...) with(as.data.frame(update(start, transform(batch, ...), 1)), status)
  expect_identical(verdict(), "quiet")
  expect_identical(statuses(update(start, unlabelled(applicants(400, young = 0.85)), 1)), "changed")
  expect_identical(c(verdict(job = "fixed"), verdict(age = replace(age, 1:100, 0)),
                     verdict(age = replace(age, 1:80, NA)), verdict(shoe = shoe * 1000),
                     verdict(age = age * 1.1), verdict(job = toupper(job))), rep("alarm", 6))
  expect_identical(verdict(shoe = readBin(writeBin(shoe, raw(), 4), "double", 400, 4)), "quiet")
})

test_that("a shuffled column is found through the others", {
  set.seed(4)
  batch <- transform(unlabelled(applicant_periods(11, 1000)), income = sample(income))
  found <- as.data.frame(update(watching(n = 1000), batch))
  expect_identical(c(found$status, found$column), c("alarm", "income"))
})

test_that("a moved population is an alarm once it lasts and costs", {
  set.seed(5)
  rows <- do.call(rbind, Map(applicant_periods, 11:22, 1000, young = pmax(0.5 - 1:12 / 16, 0)))
  start <- watching(n = 1000)
  table <- as.data.frame(update(start, unlabelled(rows)))
  expect_identical(unique(na.omit(table$finding)), "moved population")
  expect_identical(table$status[c(3, 12)], c("changed", "alarm"))
  real <- empirical_auc(true_risk(rows[rows$t > 18, ]), rows$y[rows$t > 18])
  expect_lt(abs(table$expected_auc[12] - real), (table$reference_auc[12] - real) / 2)
})

logged <- function(rows) cbind(rows, risk = true_risk(rows))

test_that("with logged scores any fault is an alarm, which good labels close and bad ones do not", {
  set.seed(6)
  reference <- logged(applicant_periods(1:10, 3000))
  start <- drift_monitor(reference, label = "y", score = "risk", by = "t")
  harmless <- logged(transform(applicant_periods(11:12, 3000), shoe = shoe + 2))
  open <- update(start, unlabelled(harmless[1:3000, ]))
  expect_output(print(open), "cost is unknown.*Open \\(broken feed, 11\\): in shoe")
  expect_identical(as.data.frame(open)$replayed_auc, NA_real_)
  expect_message(closed <- update(open, harmless[1:3000, ]), "earlier batch")
  expect_identical(statuses(update(closed, unlabelled(harmless[-(1:3000), ]))), rep("changed", 2))
  costly <- logged(transform(applicant_periods(11, 3000), income = replace(income, 1:1500, NA)))
  hidden <- drift_monitor(reference, function(rows) rows$risk, "y", by = "t")
  for (batch in list(costly, unlabelled(costly))) {
    expect_identical(as.data.frame(update(hidden, batch))[c("status", "column")],
                     data.frame(status = "alarm", column = "income"))
  }
})

# The labels of a share of the rows `among` are shuffled.
blurred <- function(rows, share, among = TRUE) {
  hit <- which(among & runif(nrow(rows)) < share)
  replace(rows, "y", list(replace(rows$y, hit, sample(rows$y[hit]))))
}

test_that("a loss that only labels show is found, lasts, and ends with good labels", {
  set.seed(7)
  rows <- applicant_periods(11:28, 1500)
  monitor <- update(watching(n = 1500), blurred(rows, 0.2, rows$t %in% 15:26))
  table <- as.data.frame(monitor)
  expect_identical(table$status[c(1:4, 17:18)], rep("quiet", 6))
  expect_identical(unique(table$finding[7:16]), "lost performance")
  limits <- confint(monitor)
  expect_gt(mean(limits[, 1] < table$auc & table$auc < limits[, 2]), 0.8)
})

test_that("a segment's loss or fault is found under its name", {
  set.seed(8)
  parted <- function(rows) cbind(rows, shop = ifelse(runif(nrow(rows)) < 0.1, "small", "large"))
  start <- drift_monitor(parted(applicant_periods(1:10, 4000)), true_risk, "y", by = "t",
                         segment = "shop")
  rows <- parted(applicant_periods(11:13, 4000))
  expect_identical(statuses(update(start, rows)), rep("quiet", 3))
  found <- as.data.frame(update(start, blurred(rows, 0.35, rows$shop == "small")))
  expect_identical(c(found$finding[3], found$segment[3]), c("lost performance", "shop = small"))
  rows$income[rows$shop == "small" & runif(12000) < 0.4] <- NA
  found <- as.data.frame(update(start, unlabelled(rows[1:4000, ])))
  expect_identical(c(found$column, found$segment), c("income", "shop = small"))
  expect_refusal(learned(segment = "income"), "larger groups")
})

test_that("late labels find their rows by key, in parts", {
  set.seed(9)
  rows <- cbind(applicant_periods(11:12, 300), account = 1:600)
  start <- watching(key = "account")
  open <- update(start, unlabelled(rows))
  labels <- rows[sample(600), c("account", "y")]
  late <- update(open, labels[1:250, ]) |>
    update(transform(labels[-(1:250), ], account = paste(account)))
  fields <- c("status", "auc", "observed_rate", "calibration_slope")
  expect_equal(as.data.frame(late)[fields], as.data.frame(update(start, rows))[fields])
  expect_null(late$reports[[1]]$period$waiting)
  expect_message(update(open, rbind(labels, c(999, 1))), "No row waits for 1 label")
  expect_refusal(update(open, transform(labels, account = -account)), "any of these keys")
  expect_refusal(update(open, labels[c(1, 1), ]), "same `account`")
  again <- update(open, transform(unlabelled(applicant_periods(13, 300)), account = 1:300))
  expect_refusal(update(again, labels), "several periods")
  named <- suppressMessages(update(again, rows[1:300, c("account", "y")], 11))
  expect_identical(is.na(as.data.frame(named)$auc), c(FALSE, TRUE, TRUE))
})

test_that("an accepted change is the new normal, and the history stays", {
  set.seed(10)
  cents <- function(at, times = 100) {
    transform(unlabelled(applicant_periods(at)), income = income * times, age = NULL)
  }
  monitor <- update(learned(label = "y"), cents(11:12))
  accepted <- drift_accept(monitor, 11)
  expect_identical(as.data.frame(accepted), as.data.frame(monitor))
  expect_output(print(accepted), "Nothing is open")
  expect_identical(statuses(update(monitor, cents(13)))[3], "alarm")
  expect_identical(statuses(update(accepted, cents(13:14)))[3:4], c("quiet", "quiet"))
  expect_identical(statuses(update(accepted, cents(13, 1)))[3], "alarm")
  expect_refusal(drift_accept(monitor, 99), "no period")
})

test_that("a retrained model takes over", {
  set.seed(11)
  turned <- function(at) transform(applicant_periods(at), y = rbinom(y, 1, plogis(shoe - 40)))
  monitor <- update(watching(), turned(11:12))
  expect_identical(statuses(monitor), c("alarm", "alarm"))
  fit <- glm(y ~ shoe, binomial, turned(12))
  expect_refusal(drift_accept(monitor, 11, model = fit), "needs a `reference`")
  monitor <- drift_accept(monitor, 11, model = fit, reference = turned(11:12)) |>
    update(turned(13:15))
  table <- as.data.frame(monitor)
  expect_identical(table$status, rep(c("alarm", "quiet"), 2:3))
  expect_gt(min(table$auc[3:5], table$reference_auc[3:5]), 0.85)
  expect_refusal(update(monitor, turned(12)), "earlier model")
})

test_that("a fall of the rows, a skipped period and a repeated batch are alarms", {
  set.seed(12)
  batch <- applicants(2000)
  monitor <- update(drift_monitor(applicants(2000), label = "y"), batch, "2024-11")
  reasons <- function(rows, name) update(monitor, rows, name)$reports[[name]]$reasons
  expect_identical(reasons(applicants(1500), "2024-12"), character())
  expect_identical(reasons(applicants(40), "2024-12"), "volume")
  expect_identical(reasons(unlabelled(batch[2000:1, 5:1]), "2024-12"), "repeated")
  expect_identical(reasons(transform(applicants(2000), y = 1), "2024-12"), "rate")
  skipped <- update(monitor, applicants(2000), "2025-01")
  expect_identical(skipped$reports[[2]]$reasons, "skipped")
  expect_identical(statuses(update(skipped, applicants(2000), "2024-12")), rep("quiet", 3))
  expect_false(skips_period(c("2024-01-04", "2024-01-05", "2024-01-08"), NULL))
  expect_false(skips_period(c("202411", "202412", "202501"), NULL))
  expect_false(skips_period(c("2020-W52", "2020-W53", "2021-W01"), NULL))
  expect_true(skips_period(c("2024-01-01", "2024-01-08", "2024-01-22"), NULL))
})

test_that("a smaller batch cannot erase a period", {
  set.seed(13)
  batch <- transform(applicant_periods(11), income = NA)
  monitor <- update(watching(), batch)
  expect_refusal(update(monitor, batch[1:20, ]), "has 500 rows")
  expect_refusal(update(monitor, unlabelled(batch)), "has 500 labels")
  expect_refusal(update(monitor, batch[c("y", "t")]), "has 4 columns")
  expect_identical(suppressMessages(update(monitor, batch)), monitor)
  smaller <- suppressMessages(update(monitor, applicant_periods(11, 400), replace = TRUE))
  expect_identical(statuses(smaller), "quiet")
})

test_that("clusters and weights hide no fault, and make none", {
  set.seed(14)
  daily <- function(at) transform(applicant_periods(at, 200), day = t, t = NULL)
  monitor <- drift_monitor(daily(1:10), true_risk, "y", cluster = "day")
  monitor <- update(update(monitor, daily(11), 11), transform(daily(12), income = 9999), 12)
  expect_identical(statuses(monitor), c("quiet", "alarm"))
  by_day <- drift_monitor(daily(1:10), true_risk, "y", cluster = "day", by = "day")
  expect_identical(statuses(update(by_day, transform(daily(11), income = 9999))), "alarm")
  tilted <- data.frame(x = rnorm(3000, 0.5))
  start <- drift_monitor(data.frame(x = rnorm(5000), t = 1:10, w = 1), weights = "w", by = "t")
  expect_identical(statuses(update(start, tilted, 11)), "alarm")
  expect_identical(statuses(update(start, transform(tilted, w = exp(-x / 2)), 11)), "quiet")
})

test_that("a verdict does not depend on the seed, and leaves it alone", {
  set.seed(15)
  start <- watching()
  batch <- transform(applicant_periods(11), income = replace(income, 1:60, 0.1))
  seed <- .Random.seed
  found <- update(start, batch)
  expect_identical(.Random.seed, seed)
  set.seed(16)
  expect_identical(update(start, batch), found)
})

test_that("awkward batches give the finding that they should, and no other", {
  set.seed(19)
  start <- drift_monitor(logged(applicant_periods(1:10)), label = "y", score = "risk", by = "t")
  batch <- logged(applicant_periods(11))
  found <- function(rows) {
    with(update(start, rows)$reports[[1]]$period$findings, paste(reason, column))
  }
  expect_identical(found(transform(batch, risk = 0.33))[1], "drift risk")
  expect_identical(found(transform(batch, risk = NULL)), c("schema risk", "failure NA"))
  expect_identical(found(batch[1, ]), "volume NA")
  expect_no_warning(found(transform(batch, risk = qlogis(risk))))
  empty <- drift_monitor(data.frame(x = rnorm(100), z = NA))
  expect_identical(statuses(update(empty, data.frame(x = rnorm(50), z = "a"), 1)), "alarm")
})

test_that("bad periods are refused, and a category is no period", {
  set.seed(16)
  rows <- applicants(50)
  monitor <- drift_monitor(rows)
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
  expect_refusal(update(monitor, rows, by = "job"), "`segment`")
  expect_refusal(drift_monitor(rows, by = "job"), "`segment`")
  expect_refusal(drift_monitor(rows[order(rows$job), ], by = "job"), "`segment`")
})

test_that("a unit of the calendar cuts the one column of dates, unless a column has its name", {
  set.seed(19)
  dated <- function(from) cbind(applicants(120), seen = as.Date(from) + 0:59)
  monitor <- drift_monitor(dated("2024-01-01"), by = "month")
  expect_named(monitor$reference$periods, c("2024-01", "2024-02"))
  rows <- dated("2024-03-01")
  expect_named(update(monitor, rows)$reports, c("2024-03", "2024-04"))
  expect_named(update(drift_monitor(applicants(200)), rows, by = "quarter")$reports,
               c("2024-Q1", "2024-Q2"))
  expect_named(update(monitor, cbind(rows, month = 7), by = "month")$reports, "7")
  expect_refusal(update(monitor, cbind(rows, born = rows$seen), by = "month"), "not in the batch")
})

test_that("the rate waits while only one class of late labels has come", {
  set.seed(20)
  rows <- cbind(applicant_periods(11, 300), account = 1:300)
  open <- update(watching(key = "account"), unlabelled(rows))
  reasons <- function(labels) update(open, labels[c("account", "y")])$reports[[1]]$reasons
  expect_length(reasons(rows[rows$y == 1, ]), 0)
  expect_length(reasons(rows[rows$y == 0, ]), 0)
  expect_identical(reasons(transform(rows, y = 1)[-1, ]), "rate")
})

test_that("periods stand in the order of time if their spelling tells it, or else of arrival", {
  for (names in list(c("2024-9", "2024-10"), c("9", "10"), c("12/2023", "01/2024"),
                     c("Q4 2023", "Q1 2024"), c("2023-W52", "2024-W01"), c("2024Q1", "2024Q2"),
                     c("2024-01-31", "2024-02-01"), c("Dec 2023", "March 2024"))) {
    expect_identical(in_time_order(rev(names)), names)
  }
  set.seed(17)
  months <- c("Sep", "Oct", "Nov", "Dec", "Jan", "Feb")
  rows <- cbind(unlabelled(applicants(1200)), month = rep(months, each = 200))
  rows$age[1001:1200] <- NA
  monitor <- update(drift_monitor(unlabelled(applicants(500))), rows, by = "month")
  expect_identical(names(monitor$reports), months)
  expect_output(print(monitor), "Open \\(broken feed, Feb\\)")
})

test_that("a card that was typed in can be monitored, and a column named (score) is the user's", {
  set.seed(18)
  draw <- function(n) cbind(applicants(n), "(score)" = rnorm(n))
  card <- as_scorecard(scorecard_table(ranker_scorecard(y ~ income + job, applicants(1000)))[
    c("column", "lower", "upper", "values", "points")
  ])
  monitor <- drift_monitor(draw(1000), card, "y")
  monitor <- update(monitor, replace(draw(500), "(score)", 0), 1)
  found <- as.data.frame(update(monitor, replace(draw(500), "income", 99), 2))
  expect_identical(paste(found$status, found$column), c("changed (score)", "alarm income"))
})

test_that("a monitor of format 1 opens whole, and goes on", {
  skip_if_not_installed("htmltools")
  monitor <- readRDS(test_path("fixtures", "monitor-format-1.rds"))
  expect_identical(as.data.frame(monitor)[c("status", "column")],
                   data.frame(status = c("quiet", "alarm"), column = c(NA, "income")))
  expect_output(print(monitor), "2024-02\\): the change in income")
  expect_output(print(monitor$reports[[2]]), "the change in income.*replayed, if the feed broke")
  expect_identical(dim(confint(monitor, "auc")), c(2L, 2L))
  expect_true("replayed" %in% drawn_text(plot(monitor)))
  expect_match(readLines(write_drift_report(monitor, tempfile())), "<b>2024-01", all = FALSE)
  set.seed(6)
  later <- update(monitor, transform(applicants(200), income = NA), "2024-03")
  expect_identical(as.data.frame(later)[3, c("status", "since")],
                   data.frame(status = "alarm", since = "2024-02", row.names = 3L))
  expect_refusal(print(replace(monitor, "format", 9L)), "Update rocrank")
  uses <- list(print, summary, plot)
  copies <- c(damaged_copies(monitor, 15), damaged_copies(later, 25))
  outcomes <- unlist(lapply(copies, function(copy) vapply(uses, outcome_of, "", list(copy))))
  expect_no_faults(paste(names(outcomes), outcomes)[!outcomes %in% c("done", "refused")])
})

test_that("names and values stay text on a monitor's page", {
  skip_if_not_installed("htmltools")
  set.seed(7)
  draw <- function(share) list("<u>" = ifelse(runif(100) < share, "'><script>", "a"))
  monitor <- update(drift_monitor(draw(0.1)), draw(0.9), "<i>")
  page <- paste(readLines(write_drift_report(monitor, tempfile())), collapse = "")
  expect_no_match(page, "<u>|<i>|https?:|<script")
  expect_match(page, "&lt;i&gt;: 1 finding open.*in &lt;u&gt;, the value")
})

test_that("dates that all become a default are a broken feed, and are written as dates", {
  set.seed(21)
  dated <- function(rows) cbind(rows, born = as.Date("1960-01-01") + sample(9000, nrow(rows), TRUE))
  start <- drift_monitor(dated(applicant_periods(1:10, 200)), by = "t")
  found <- update(start, cbind(applicant_periods(11, 200), born = as.Date("1900-01-01")))
  expect_match(as.data.frame(found)$why, "in born, the value 1900-01-01 went from 0% to 100%")
  expect_refusal(drift_monitor(applicants(200), B = 99, ranker = "tree"), "`B`, `ranker`")
})

test_that("an error of the rate is found, and leaves no trail", {
  set.seed(22)
  rows <- applicant_periods(11:20, 1500)
  hit <- rows$t %in% 15:16
  rows$y[hit] <- rbinom(sum(hit), 1, plogis(qlogis(true_risk(rows[hit, ])) + log(2)))
  expect_identical(which(statuses(update(watching(n = 1500), rows)) == "alarm"), 5:6)
})

test_that("labels show at once a collapse that the scores foretell, through a column unwatched", {
  set.seed(23)
  batch <- transform(applicant_periods(11, 1000), income = 20)
  expect_true("auc" %in% update(watching(n = 1000, ignore = "income"), batch)$reports[[1]]$reasons)
})

test_that("the volume of large batches is watched too", {
  set.seed(24)
  draw <- function(n) data.frame(x = runif(n))
  monitor <- update(drift_monitor(draw(500)), draw(50000), 1) |> update(draw(900), 2)
  expect_identical(as.data.frame(monitor)$why[2], "the rows fell from 50,000 to 900")
})

test_that("one day of a week does not take the place of another", {
  set.seed(31)
  monday <- as.Date("2024-01-01")
  day <- function(days) data.frame(x = rnorm(100 * length(days)), date = monday + days)
  monitor <- update(drift_monitor(day(-14:-1), by = "date", unit = "week"), day(0))
  expect_refusal(update(monitor, day(1)), "days that this batch lacks")
  expect_message(monitor <- update(monitor, day(0:1)), "Updated")
  expect_equal(as.data.frame(monitor)$rows, 200)
})
