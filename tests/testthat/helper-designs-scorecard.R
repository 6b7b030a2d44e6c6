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
    "20 loans at 10%" = grade_design(20, 0.1), "170 loans at 0.1%" = grade_design(170, 0.001),
    "300 loans at 0.3%" = grade_design(300, 0.003), "500 loans at 1%" = grade_design(500, 0.01),
    "200 loans at 30%" = grade_design(200, 0.3), "1,000 loans at 10%" = grade_design(1000, 0.1),
    "heavy-tailed weights" = grade_design(500, 0.1, weights = function(n) rlnorm(n, 0, 1.5)),
    "undersampled negatives" = study_design(1, 2999, finish = function(d) {
      label <- runif(3000) < 0.02
      kept <- label | runif(3000) < 0.1
      modifyList(d, list(prob = rep(0.02, 3000), label = label, weights = kept * (10 - 9 * label)))
    }),
    "10 borrowers" = grade_design(200, 0.1, cluster = borrowers(10)),
    "100 borrowers" = grade_design(500, 0.1, cluster = borrowers(100)),
    "unequal borrowers" = grade_design(500, 0.1, cluster = borrowers(40, (1:40)^3))
  )
  grades <- NULL
  backtested <- function(d, prob = d$prob) {
    grades <<- grades %||% ranker_strata(c(0.1, 0.9), 0:1, breaks = 0.8)
    strata_table(grades, prob, label = d$label, weights = d$weights, cluster = d$cluster)[2, ]
  }
  covers <- function(row, truth) row$conf.low <= truth & truth <= row$conf.high
  # Times to an event whose risk by time 1 is the grade's probability, with about 40% censored.
  timed <- function(d) {
    time <- rexp(length(d$prob), -log1p(-d$prob))
    end <- rexp(length(time), 0.5)
    strata_table(ranker_strata(d$prob, new_surv(pmin(time, end), time < end), horizon = 1,
                               weights = d$weights, breaks = 0.8))[2, ]
  }
  # One sample gives the grades and another the backtest, from the same population.
  auc_fall <- function(d, noise = 0) {
    late <- (d$cluster %||% seq_along(d$label)) %% 2 == 0
    grade <- findInterval(d$score + noise * late * rnorm(length(late)), c(-0.5, 0.25, 1, 1.75))
    fit <- ranker_strata(grade, d$label, labels = 0:4, prob = 1:5 / 6, subset = !late,
                         weights = d$weights, cluster = d$cluster)
    p <- summary(strata_table(fit, grade, label = d$label, subset = late, weights = d$weights,
                              cluster = d$cluster))$p.auc
    if (noise == 0) return(p)
    c(p,
      suppressWarnings(auc_test(grade, d$label, by = !late, interval = "wald", weights = d$weights,
                                   alternative = "less", cluster = d$cluster))$p.value)
  }
  books <- list("100 + 1,000" = study_design(100, 1000), "30 + 300" = study_design(30, 300),
                "weighted book" = study_design(200, 400, weights = rlnorm),
                "borrowers' loans" = study_design(200, 400, cluster = borrowers(100)))
  held_out <- function(d) {
    fit <- ranker_scorecard(d$x, d$label, weights = d$weights, threads = 1)
    if (fit$held_out) fit$auc else 0.5
  }
  list(
    study_method("strata_table(), flag for more", "p", function(d) backtested(d)$p.more, NULL,
                 grade_designs, quick = "100 borrowers"),
    study_method("strata_table(), flag for fewer", "p", function(d) backtested(d)$p.fewer, NULL,
                 grade_designs),
    study_method("strata_table(), flag against the binomial test", "power", function(d) {
      c(backtested(d, d$prob / 1.3)$p.more,
        binom.test(sum(d$label), length(d$label), d$prob[1] / 1.3, "greater")$p.value)
    }, NULL, grade_designs[5:6], draws = 300),
    study_method("strata_table(), a grade's rate", "interval",
                 function(d) covers(backtested(d), d$prob[1]), NULL, grade_designs[-(1:4)]),
    study_method("strata_table(), a risk with weights", "interval",
                 function(d) covers(timed(d), d$prob[1]), NULL, grade_designs[c(5, 7)],
                 quick = "heavy-tailed weights"),
    study_method("strata_table(), fall of the AUC", "p", auc_fall, NULL, books),
    study_method("strata_table(), fall of the AUC, against Wald", "power",
                 function(d) auc_fall(d, 1.5), NULL, books, draws = 300),
    study_method("ranker_scorecard(), printed AUC", "held_out", held_out,
                 c("5 positives", "10 positives", "10 + 10", "1 to 100", "heavy ties", "100 + 100",
                   "weights"), list("200 columns" = study_design(50, columns = 200)),
                 quick = "10 + 10")
  )
}
