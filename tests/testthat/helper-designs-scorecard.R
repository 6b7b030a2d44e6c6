studied_scorecard <- function() {
  # `n` loans in one grade whose probability is right. Those of a cluster share a latent risk.
  grade_design <- function(n, prob, ...) {
    study_design(1, n - 1, ..., finish = function(d) {
      risk <- rnorm(n)
      if (!is.null(d$cluster)) risk <- (risk + rnorm(max(d$cluster))[d$cluster]) / sqrt(2)
      modifyList(d, list(prob = rep(prob, n), label = risk < qnorm(prob)))
    })
  }
  borrowers <- function(count, sizes = rep(1, count)) {
    function(label) sample(count, length(label), replace = TRUE, prob = sizes)
  }
  grade_designs <- list(
    "20 loans at 10%" = grade_design(20, 0.1), "100 loans at 0.1%" = grade_design(100, 0.001),
    "300 loans at 0.3%" = grade_design(300, 0.003), "500 loans at 1%" = grade_design(500, 0.01),
    "200 loans at 30%" = grade_design(200, 0.3), "1,000 loans at 10%" = grade_design(1000, 0.1),
    "heavy-tailed weights" = grade_design(500, 0.1, weights = function(n) rlnorm(n, 0, 1.5)),
    "10 borrowers" = grade_design(200, 0.1, cluster = borrowers(10)),
    "100 borrowers" = grade_design(500, 0.1, cluster = borrowers(100)),
    "unequal borrowers" = grade_design(500, 0.1, cluster = borrowers(40, (1:40)^3))
  )
  grades <- list()
  backtested <- function(d) {
    key <- paste(d$prob[1])
    grades[[key]] <<- grades[[key]] %||% ranker_strata(c(d$prob[1], 0.9), 0:1, breaks = 0.8)
    strata_table(grades[[key]], d$prob, label = d$label, weights = d$weights,
                 cluster = d$cluster)$p.value[2]
  }
  held_out <- function(d) {
    fit <- ranker_scorecard(d$x, d$label, weights = d$weights, threads = 1)
    if (fit$held_out) fit$auc else 0.5
  }
  list(
    study_method("strata_table(), backtest of a grade", "p", backtested, NULL, grade_designs,
                 quick = "100 borrowers"),
    study_method("ranker_scorecard(), printed AUC", "held_out", held_out,
                 c("5 positives", "10 positives", "10 + 10", "1 to 100", "heavy ties", "100 + 100",
                   "weights"), list("200 columns" = study_design(50, columns = 200)),
                 quick = "10 + 10")
  )
}
