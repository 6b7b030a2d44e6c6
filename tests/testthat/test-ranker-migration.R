set.seed(1)
before <- replace(sample(1:4, 300, TRUE), 1:10, NA)
after <- replace(clamped(before + sample(-2:2, 300, TRUE), 1, 4), c(1:10, 291:300),
                 rep(c(2, NA), each = 10))

test_that("a migration counts every pair of grades, with the rows that came and went", {
  moves <- strata_migration(before, after)
  counts <- table(before, after, useNA = "ifany")
  at <- cbind(addNA(moves$before), addNA(moves$after))
  expect_equal(moves$n, counts[at])
  expect_equal(moves$share, prop.table(counts, 1)[at])
  steps <- na.omit(after - before)
  expect_equal(as.list(summary(moves)), list(
    new = 10, left = 10, both = 280, same = mean(steps == 0), up = mean(steps > 0),
    down = mean(steps < 0)
  ))
  expect_output(print(moves), "[(]left[)].*[(]new[)].*went up")
})

test_that("counts equal repeated rows, and text has no order until `labels` give one", {
  k <- rep_len(1:3, 300)
  expect_equal(strata_migration(before, after, counts = k),
               strata_migration(rep(before, k), rep(after, k)))
  expect_equal(strata_migration(before, after, weights = k)$share,
               strata_migration(before, after, counts = k)$share)
  names <- c("AAA", "AA", "A", "B")
  expect_identical(summary(strata_migration(names[before], names[after]))$up, NA_real_)
  expect_identical(summary(strata_migration(names[before], names[after], names)),
                   summary(strata_migration(before, after)))
  expect_refusal(strata_migration(names[before], names[after], names[-1]), "have \"AAA\"")
  expect_refusal(strata_migration(before, after[-1]), "equally long")
  expect_refusal(strata_migration(1:200, 1:200), "at most 100")
})
