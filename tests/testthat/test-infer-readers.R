test_that("the test is Obuchowski and Rockette's analysis of variance", {
  set.seed(1)
  for (count in 2:3) {
    d <- readings(modalities = count)
    each <- auc_test(matrix(d$rating, 40), d$truth[1:40])
    cells <- expand.grid(reader = gl(4, 1), modality = gl(count, 1))
    squares <- anova(lm(each$estimate ~ modality + reader, cells))[["Mean Sq"]]
    same <- lapply(cells, function(x) outer(x, x, "=="))
    mean_of <- function(kept) mean(each$covariance[kept & !same$reader])
    error <- squares[3] + 4 * max(mean_of(same$modality) - mean_of(!same$modality), 0)
    df <- 3 * (count - 1) * (error / squares[3])^2
    found <- by_readers(d[sample(nrow(d)), ])
    expect_equal(found$p.value, pf(squares[1] / error, count - 1, df, lower.tail = FALSE))
    expect_equal(found$pairs$std.error[1], sqrt(2 * error / 4))
    expect_match(found$data.name, paste(sum(d$truth[1:40]), "positives"))
    expect_equal(found$readers$estimate, unname(each$estimate))
    expect_equal(compare_estimates(found)$conf.low, found$pairs$conf.low)
  }
})

test_that("modalities may be columns, and one may stand alone", {
  set.seed(2)
  d <- readings()
  long <- by_readers(d)
  wide <- cbind(d[d$modality == 1, ], second = d$rating[d$modality == 2])
  test <- function(formula) auc_test(formula, wide, cluster = case, reader = reader)
  expect_equal(test(truth ~ rating + second)$conf.int, long$conf.int)
  expect_equal(test(truth ~ second)$estimates[2:5], long$estimates[2, 2:5], ignore_attr = TRUE)
})

test_that("a study that the method cannot take is refused", {
  d <- readings()
  expect_refusal(auc_test(truth ~ rating, d, reader = reader), "`cluster`")
  expect_refusal(by_readers(d[d$reader == 1, ]), "two readers")
  expect_refusal(by_readers(d[d$reader + d$modality < 6, ]), "in every group")
  expect_refusal(by_readers(transform(d, rating = truth)), "nothing shows")
  expect_refusal(by_readers(d, interval = "wald"), "`interval`")
})
