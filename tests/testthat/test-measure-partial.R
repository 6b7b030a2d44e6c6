test_that("a partial area's influence values are its derivatives in the rows' weights", {
  set.seed(1)
  for (digits in c(0, 3)) {
    rows <- binormal_sample(15, 20, digits = digits)
    weights <- runif(35)
    tally_with <- function(weights) tally_scores(rows$score, rows$label, weights)
    place <- match(rows$score, tally_with(weights)$score)
    for (region in list(check_region(fpr = c(0.1, 0.45), tpr = NULL),
                        check_region(fpr = NULL, tpr = 0.6))) {
      influence <- partial_influence(tally_with(weights), region)
      slopes <- vapply(1:35, function(i) {
        moved <- tally_with(replace(weights, i, weights[i] + 1e-7))
        (partial_influence(moved, region)$estimate - influence$estimate) / 1e-7
      }, 0)
      expect_equal(slopes * ave(weights, rows$label, FUN = sum), tolerance = 1e-5,
                   ifelse(rows$label, influence$positive[place], influence$negative[place]))
    }
  }
})
