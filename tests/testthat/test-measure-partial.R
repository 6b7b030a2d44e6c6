test_that("a partial area's influence values are its derivatives in the rows' weights", {
  set.seed(1)
  for (digits in c(0, 3)) {
    rows <- binormal_sample(15, 20, digits = digits)
    weights <- runif(35)
    tally_with <- function(weights) tally_scores(rows$score, rows$label, weights)
    for (region in list(check_region(fpr = c(0.1, 0.45), tpr = NULL),
                        check_region(fpr = NULL, tpr = 0.6))) {
      area <- function(weights) {
        area_within(list(tally = tally_with(weights), ties = "half"), region)
      }
      tally <- tally_rows(c(score_input(rows$score, rows$label, weights = weights), tracked = TRUE))
      x <- partial_estimate(tally, region)
      expect_equal(x$units[[1]]$usual / sqrt(bessel(ifelse(rows$label, 15, 20))),
                   influence_by_steps(area, weights), tolerance = 1e-5)
    }
  }
})
