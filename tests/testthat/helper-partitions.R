# Rows with every kind of predictor, and a label that depends on most of them.
mixed_rows <- function(rows, seed) {
  set.seed(seed)
  with_gaps <- function(x) replace(x, runif(rows) < 0.1, NA)
  data <- data.frame(
    x = rnorm(rows), gappy = with_gaps(round(rnorm(rows), 1)),
    far = sample(c(-Inf, 0, 0.3, 0.1 + 0.2, Inf), rows, replace = TRUE),
    group = with_gaps(sample(c("a", "b", "c", "d", "e"), rows, replace = TRUE)),
    grade = ordered(sample(c("lo", "mid", "hi"), rows, replace = TRUE), c("lo", "mid", "hi")),
    flag = with_gaps(runif(rows) < 0.4),
    day = as.Date("2020-01-01") + sample(50, rows, replace = TRUE)
  )
  logit <- with(data, x + is.na(gappy) + (gappy > 0) %in% TRUE + (far > 0.3) - (far == Inf) * 2 +
                  2 * group %in% c("a", "d", NA) + as.integer(grade) / 2 + flag %in% TRUE +
                  (day > "2020-02-01"))
  data$y <- runif(rows) < plogis(1.5 * (logit - 3.5))
  data
}

# Reads a printed condition as a person would, apart from the code that wrote it.
meets_condition <- function(text, data) {
  or_missing <- endsWith(text, " (or missing)")
  words <- strsplit(gsub("[{},]| \\(or missing\\)", "", text), " ")[[1]]
  if (length(words) == 5 && words[2] == "<=") {
    return(meets_condition(paste(words[3], ">=", words[1]), data) &
             meets_condition(paste(words[3:5], collapse = " "), data) |
             (or_missing & is.na(data[[words[3]]])))
  }
  x <- data[[words[1]]]
  if (words[2] %in% c("<", "<=", ">=")) {
    bound <- if (is.numeric(x)) as.double(words[3]) else words[3]
    return(ifelse(is.na(x), or_missing, match.fun(words[2])(x, bound)))
  }
  value <- ifelse(is.na(x), "missing", as.character(x))
  named <- value %in% setdiff(words[-1], c("is", "in", "not"))
  (named != ("not" %in% words)) | (or_missing & is.na(x))
}

meets_rule <- function(rule, data) {
  if (rule == "all rows") return(rep(TRUE, nrow(data)))
  meets_box <- function(box) Reduce(`&`, lapply(strsplit(box, " and ")[[1]], meets_condition, data))
  Reduce(`|`, lapply(strsplit(rule, "; or ")[[1]], meets_box))
}

# Each row meets the rule of its own stratum, and no other.
expect_true_rules <- function(fit, data) {
  table <- strata_table(fit)
  stratum <- as.character(predict(fit, data, type = "stratum"))
  testthat::expect_identical(
    unname(vapply(table$rule, meets_rule, logical(nrow(data)), data)),
    outer(stratum, as.character(table$stratum), "==")
  )
}

# No damage to a part of the rule gets past the checks, or fails in any other way.
expect_damage_refused <- function(fit, data) {
  for (part in names(fit$rule)) {
    value <- fit$rule[[part]]
    harms <- list(NULL, "text", c(value, value), replace(value, 1, NA))
    if (is.integer(value)) harms <- c(harms, list(value + 1000000L, value - 1000000L))
    if (part == "score") harms <- c(harms, list(rev(value), 0 * value))
    for (harm in harms) {
      damaged <- fit
      damaged$rule[[part]] <- harm
      if (part == "cut" && identical(harm, value)) next
      testthat::expect_error(predict(damaged, data), "damaged", class = "rocrank_error",
                             info = part)
    }
  }
}

expect_draws <- function(fit, ...) {
  pdf(NULL)
  on.exit(dev.off())
  before <- par("mar", "las", "xpd")
  testthat::expect_identical(plot(fit, ...), fit)
  testthat::expect_identical(par("mar", "las", "xpd"), before)
}
