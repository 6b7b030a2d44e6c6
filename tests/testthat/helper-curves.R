asah_roc <- function(column, ...) {
  asah <- shared_data("asah.csv.gz")
  empirical_roc(asah[[column]], asah$y, ...)
}

# `measure(curve)` must not depend on how the same information is given.
expect_same_in_all_forms <- function(measure) {
  set.seed(11)
  rows <- binormal_sample(20, 30, digits = 1)
  rank <- match(rows$score, sort(unique(rows$score)))
  of <- function(score, label = rows$label, ...) {
    result <- measure(empirical_roc(score, label, ...))
    if (is.data.frame(result)) result[!startsWith(names(result), "threshold")] else result
  }
  plain <- of(rows$score)
  forms <- list(rank, exp(rows$score), factor(rank, ordered = TRUE), .Date(rank),
                .POSIXct(rank, "UTC"),
                .difftime(rank, "mins"))
  if (requireNamespace("bit64", quietly = TRUE)) {
    forms <- c(forms, list(bit64::as.integer64(2)^60 + rank))
  }
  for (score in forms) testthat::expect_equal(of(score), plain)
  testthat::expect_equal(of(-rows$score, direction = "lower"), plain)
  testthat::expect_equal(of(rows$score, weights = rep(7, 50)), plain)
  counts <- rpois(50, 2)
  testthat::expect_equal(of(rows$score, counts = counts),
                         of(rep(rows$score, counts), rep(rows$label, counts)))
  weights <- runif(50)
  for (scale in c(1e-60, 10, 1e60)) {
    testthat::expect_equal(of(rows$score, weights = scale * weights),
                           of(rows$score, weights = weights))
  }
  testthat::expect_equal(of(c(rows$score, 0), c(rows$label, TRUE), weights = c(weights, 0)),
                         of(rows$score, weights = weights))
}

# The arguments of each call of a graphics routine, such as "C_polygon", that `code` makes.
drawn <- function(code, routine) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], `[[`, 2)
  lapply(Filter(function(call) identical(call[[1]]$name, routine), calls), `[`, -1)
}

drawn_text <- function(code) unlist(lapply(drawn(code, "C_text"), `[[`, 2))

polygon_area <- function(x, y) abs(sum(x * c(y[-1], y[1]) - y * c(x[-1], x[1]))) / 2

# The probabilities that a logistic model of the Pima training rows gives to the test rows.
pima_risks <- function() {
  testthat::skip_if_not_installed("MASS")
  model <- glm(type ~ ., binomial, MASS::Pima.tr)
  data.frame(risk = predict(model, MASS::Pima.te, type = "response"),
             y = MASS::Pima.te$type == "Yes", age = MASS::Pima.te$age)
}
