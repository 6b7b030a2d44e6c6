# Data and slow, obvious scorers for the tests of ranker_boost() and ranker_linear().

# Every kind of predictor, with gaps and infinities. `noise` and `id` say nothing of the label.
varied_rows <- function(n, seed = 1) {
  set.seed(seed)
  data <- data.frame(
    a = rnorm(n), b = round(rnorm(n)), noise = runif(n), flag = runif(n) < 0.3,
    group = sample(c("p", "q", "r", NA), n, TRUE), id = paste0("i", sample(n, n, TRUE)),
    grade = ordered(sample(c("low", "mid", "top"), n, TRUE), c("low", "mid", "top")),
    day = as.Date("2020-01-01") + sample(300, n, TRUE)
  )
  data$a[runif(n) < 0.1] <- NA
  data$y <- rbinom(n, 1, plogis(varied_logit(data)))
  data$noise[1:2] <- c(Inf, -Inf)
  data
}

varied_logit <- function(data) {
  ifelse(is.na(data$a), 2, 1.5 * data$a) - data$b + 2 * data$group %in% "q" - 1
}

level_number <- function(numbers, code) numbers[ifelse(is.na(code), 1, code + 2)]

linear_by_definition <- function(rule, columns) {
  factor_values <- function(j) {
    x <- columns[[abs(j)]]
    if (j < 0) return(is.na(x))
    held <- pmin(pmax(x, rule$lower[j]), rule$upper[j])
    ifelse(is.na(x), 0, (held - rule$centre[j]) / rule$scale[j])
  }
  score <- rep(rule$intercept, length(columns[[1]]))
  for (t in seq_along(rule$slopes)) {
    factors <- rule$factors[rule$factors[, t] != 0, t]
    score <- score + rule$slopes[t] * Reduce(`*`, lapply(factors, factor_values))
  }
  for (j in which(lengths(rule$effects) > 0)) {
    score <- score + level_number(rule$effects[[j]], columns[[j]])
  }
  score
}

boost_by_definition <- function(rule, columns) {
  score <- linear_by_definition(rule$start, columns)
  features <- Map(function(j, values) {
    if (is.null(values)) columns[[j]] else level_number(values, columns[[j]])
  }, rule$columns, rule$level_values)
  before <- cumsum(c(0, rule$sizes))
  for (t in seq_along(rule$sizes)) {
    leaf <- integer(length(score))
    for (k in seq_len(rule$sizes[t])) {
      at <- before[t] + k
      x <- features[[rule$feature[at]]]
      above <- x >= c(-Inf, rule$cuts[[rule$feature[at]]])[as.integer(rule$bin[at]) + 1]
      above[is.na(x)] <- rule$moves_missing[at] == 1
      leaf[leaf == rule$leaf[at] & above] <- k
    }
    score <- score + rule$values[before[t] + t + leaf]
  }
  score
}

seeded_fit <- function(learner, ...) {
  set.seed(1)
  learner(...)
}

# Among the negatives' top tenth, `top` alone tells the classes apart; elsewhere `bulk` does.
two_signal_rows <- function(n) {
  y <- rbinom(n, 1, 0.3)
  rare <- y == 1 & runif(n) < 0.3
  data.frame(bulk = rnorm(n, 1.6 * (y & !rare), ifelse(y & !rare, 0.4, 1.3)),
             top = rnorm(n, 4 * rare), y = y)
}

# For new rows that have unseen categories or wild values on purpose.
predict_odd <- function(...) suppressWarnings(predict(...), classes = "rocrank_warning")

# The scores that predict() withholds where a value is wild.
all_scores <- function(fit, rows) without_unseen_warning(model_scores(fit, rows, 1L))
