# Every private value has the word "canary", and long numbers stand for numeric identifiers.
with_canaries <- function(n, first) {
  rows <- applicants(n)
  at <- first + seq_len(n)
  cbind(rows, email = paste0("canary", at, "@example.org"), account = paste0("canary-key-", at),
        household = paste0("canary-home-", at %/% 8), customer_id = 987650000 + at,
        employer = factor(ifelse(runif(n) < 0.2, paste0("canary-firm-", at), c("state", "bank"))))
}

expect_no_canary <- function(x) {
  bytes <- if (is.character(x)) charToRaw(paste(x, collapse = "")) else serialize(x, NULL, TRUE)
  expect_length(c(grepRaw("canary", bytes), grepRaw("98765\\d{4}\\D", bytes)), 0)
}

test_that("reports and monitors store, print and write no private value", {
  skip_if_not_installed("htmltools")
  set.seed(1)
  old <- with_canaries(800, 0)
  new <- transform(with_canaries(400, 1000), income = replace(income, 1:200, NA),
                   shoe = paste0("canary-shoe-", 1:400))
  fit <- ranker_linear(y ~ income + employer, with_canaries(600, 5000))
  start <- drift_monitor(old, fit, key = "account", cluster = "household", segment = "employer")
  expect_identical(statuses(monitor <- update(start, unlabelled(new), 1)), "alarm")
  report <- drift_report(old, new, model = fit, key = "account", cluster = "household", B = 99)
  for (result in list(monitor, report)) {
    expect_no_canary(result)
    expect_no_canary(capture.output(print(result)))
    expect_no_canary(readLines(write_drift_report(result, tempfile())))
  }
  expect_true(rare_label %in% report$bins$employer$label)
})

test_that("a stored glm has no rows and no rare level, and scores as it did", {
  set.seed(2)
  rows <- transform(with_canaries(1200, 0), grade = ordered(age %/% 25),
                    firm = c(rep(c("canary-a", "canary-b"), 2), rep(c("state", "bank"), 598)))
  rows <- rows[c(2, 3, 5:600, 1, 4, 601:1200), c(1:5, 11:12)]
  fit <- local(glm(y ~ poly(age, 2) + log(income) * job + grade + firm + offset(shoe / 100),
                   binomial("probit"), rows[1:598, ]))
  later <- rows[-(1:598), ]
  expect_equal(predict(drift_monitor(later, fit, "y")$baseline$model, later, "response"),
               unname(predict(fit, later, type = "response")))
  monitor <- update(drift_monitor(later, fit, "y"), transform(later[1:300, ], income = 500), 1)
  expect_lt(as.data.frame(monitor)$replayed_auc, monitor$baseline$auc[[1]] - 0.03)
  expect_no_canary(monitor)
  expect_lt(length(serialize(monitor$baseline$model, NULL)), 5000)
  failing <- update(monitor, transform(later, firm = replace(firm, 9, "canary-c")), 2)
  expect_identical(failing$reports[[2]]$reasons, "failure")
  expect_no_canary(failing)
})

test_that("a function is stored with what it needs, and no rows", {
  set.seed(3)
  rows <- with_canaries(600, 0)
  email <- rows$email
  fit <- glm(y ~ log(income) + job, binomial, with_canaries(400, 1000))
  power <- function(x, k) if (k == 0) 1 else x * power(x, k - 1)
  for (type in c("link", "response")) {
    model <- function(d) power(predict(fit, d[, , drop = FALSE], type = type), 3) + is.na(d$email)
    monitor <- drift_monitor(rows, model, "y", cluster = "household")
    expect_no_canary(monitor)
    expect_equal(monitor$baseline$model(rows), unname(model(rows)))
  }
  expect_false(any(row_hashes(fit$xlevels["job"]) %in% stored_glm(fit)$levels$job))
  expect_refusal(drift_monitor(rows, function(d) model(d) / mean(rows$age), "y"),
                 "without data frames")
})
