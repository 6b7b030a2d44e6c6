replayed <- function(old, new) with_donors(old, new, replay_donors(old, new, runif(length(old))))

test_that("a change of units is replayed row by row, ties and missing values too", {
  set.seed(1)
  for (draw in list(rlnorm, function(n) sample(c(1:5 * 12, NA), n, TRUE, c(1, 2, 3, 2, 6, 1)))) {
    old <- draw(3000)
    found <- replayed(old, draw(3000) / 12)
    expect_identical(is.na(found), is.na(old))
    expect_lt(median(abs(found / (old / 12) - 1), na.rm = TRUE), 0.06)
  }
})

test_that("only the rows that must move do so", {
  set.seed(2)
  draw <- function() replace(rnorm(4000), runif(4000) < 0.1, NA)
  old <- draw()
  expect_identical(replayed(old, draw()), old)
  coded <- function(x) replace(x, is.na(x), 999)
  expect_identical(replayed(old, coded(draw())), coded(old))
  lost <- replayed(old, replace(draw(), 1:1200, NA))
  expect_equal(mean(is.na(lost)), 0.37, tolerance = 0.06)
  expect_identical(lost[!is.na(lost)], old[!is.na(lost)])
  expect_gt(cor(replayed(old, pmin(draw(), 0.5)), pmin(old, 0.5), use = "complete"), 0.98)
  expect_true(all(is.na(replayed(old, rep(NA_real_, 50)))))
})

test_that("categories are renamed or merged, and a factor keeps its levels", {
  set.seed(3)
  draw <- function() sample(c("z", "b", "c"), 3000, TRUE, c(5, 3, 2))
  old <- draw()
  expect_gt(mean(replayed(old, toupper(draw())) == toupper(old)), 0.93)
  expect_identical(replayed(old, sub("c", "b", draw())), sub("c", "b", old))
  kept <- replayed(factor(old, c("z", "b", "c")), sub("c", "new", draw()))
  expect_identical(levels(kept), c("z", "b", "c", "new"))
})

test_that("a replay of awkward values gives each row a current value, or leaves it", {
  for (case in awkward_samples(4, c(2, 7, 300))) {
    old <- case$score
    new <- replace(rev(old) + 1, case$label, NA)
    expect_true(all(replayed(old, new) %in% c(old, new)))
    known <- na.omit(new)
    expect_equal(largest_gap(old, known), max(abs(ecdf(old)(c(old, known)) -
                                                    ecdf(known)(c(old, known)))))
  }
})

test_that("in a column of few values, a default strikes all of them, and a shift keeps the order", {
  set.seed(9)
  draw <- function() sample(0:2, 2000, TRUE, c(0.5, 0.3, 0.2))
  old <- draw()
  replayed <- function(new) with_donors(old, new, replay_donors(old, new, runif(2000)))
  struck <- replayed(replace(draw(), 1:400, 9)) == 9
  expect_lt(max(abs(tapply(struck, old, mean) - 0.2)), 0.06)
  expect_equal(replayed(draw() + 1), old + 1)
  expect_equal(replayed(draw() * 12), old * 12)
})
