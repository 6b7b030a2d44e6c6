test_that("the shift is the median difference, with Wilcoxon's interval", {
  set.seed(1)
  for (n in c(1, 4, 12, 40)) for (side in sides) {
    x <- rnorm(n + 6)
    y <- rnorm(n + 5)
    theirs <- wilcox.test(x, y, side, conf.int = TRUE, exact = TRUE)
    expect_equal(unname(w_test(list(x, y), alternative = side)$shift),
                 c(theirs$estimate[[1]], theirs$conf.int))
  }
})

test_that("ties, counts, direction and blocks give the median of their pairs", {
  set.seed(2)
  for (rows in c(4, 30, 300)) {
    score <- round(rnorm(rows), 1)
    label <- rep_len(c(TRUE, FALSE), rows)
    differences <- outer(score[label], score[!label], "-")
    shift <- function(...) w_test(..., B = 9)$shift[[1]]
    expect_equal(shift(score, label), median(differences))
    expect_equal(shift(score, label, direction = "lower"), median(differences))
    expect_equal(shift(score, label, counts = rep(3, rows)), median(differences))
    expect_equal(shift(score, label, block = (seq_len(rows) + 1) %/% 2), median(diag(differences)))
  }
  expect_identical(unname(w_test(list(1, 2:3))$shift[2:3]), c(-Inf, Inf))
  expect_null(w_test(am ~ mpg, mtcars, conf.level = NULL)$shift)
})

test_that("the printed W is not offered as an AUC", {
  shown <- capture.output(w_test(am ~ mpg, mtcars))
  expect_match(toString(shown), "Wilcoxon.*exact.*AUC: 0.83.*win odds.*Hodges-Lehmann")
  expect_no_match(shown, "phi_| W ")
  expect_output(print(w_test(am ~ mpg, mtcars, phi_push(2))), "mean rank score W")
})
