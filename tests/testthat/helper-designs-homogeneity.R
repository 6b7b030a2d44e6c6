# The test of homogeneity in the study of awkward designs.

binding_calls_homogeneity <- function(table) {
  list(list("homogeneity_test", x = y ~ size, y = table, B = 19, block = rep(1:2, 40)))
}

studied_test <- function(d, label = d$label) {
  homogeneity_test(label ~ ., cbind(d$x, label), B = 99, cluster = d$cluster, block = d$block,
                   weights = d$weights, threads = 1)
}

studied_drift_p <- function(d) {
  x <- d$x
  x[c("subject", "w")] <- list(d$cluster, d$weights)
  arguments <- list(cluster = if (!is.null(d$cluster)) "subject",
                    weights = if (!is.null(d$weights)) "w", B = 99)
  do.call(drift_report, c(unname(split(x, d$label)), Filter(length, arguments)))$p.value
}

studied_homogeneity <- function() {
  designs <- c("plain", "weights", "cluster", "block")
  copies <- function(times) {
    study_design(50, finish = function(d) {
      rows <- rep(1:100, rep_len(times, 100))
      modifyList(d[names(d) != "x"], list(x = d$x[rows, ], label = d$label[rows]))
    })
  }
  copied <- list("each row twice" = copies(2), "some rows twice" = copies(c(1, 1, 2)))
  wide <- list("200 columns" = study_design(20, columns = 200))
  unequal <- function(rows) rlnorm(rows, 0, 0.7)
  weighted <- list(
    "propensity weights" = study_design(100, finish = function(d) {
      chance <- plogis(d$x[[1]] - 0.5)
      d$label <- runif(200) < chance
      replace(d, "weights", list(1 / ifelse(d$label, chance, 1 - chance)))
    }),
    "weights in clusters" = study_design(60, weights = unequal,
                                         cluster = dealt_to(20, mixed = FALSE)),
    "weights in centres" = study_design(40, 80, weights = unequal,
                                        block = dealt_to(4, c(1, 2, 4, 13))),
    "weights in matched sets" = study_design(25, 75, weights = unequal, block = dealt_to(25))
  )
  # With one column, a learner soon has the best score, whose AUC is known.
  one_column <- list(columns = 1, auc = 0.85)
  list(
    study_method("homogeneity_test()", "p", function(d) studied_test(d)$p.value, designs,
                 c(copied, wide, weighted), list(auc = 0.5), "matched sets as clusters", 400),
    study_method("homogeneity_test(), several samples", "p",
                 function(d) studied_test(d, d$by)$p.value, "groups", with = list(auc = 0.5),
                 draws = 200),
    study_method("homogeneity_test(), held-out AUC", "held_out",
                 function(d) unname(studied_test(d)$estimate), designs, wide, draws = 60),
    study_method("homogeneity_test(), interval on noise", "interval", function(d) {
      limits <- studied_test(d)$conf.int
      limits[1] <= 0.5 && 0.5 <= limits[2]
    }, designs, wide, list(auc = 0.5), draws = 200),
    study_method("homogeneity_test(), interval", "interval", function(d) {
      limits <- studied_test(d)$conf.int
      limits[1] <= d$truth$auc && d$truth$auc <= limits[2]
    }, c("100 + 100", "500 + 500", "100 + 100 clusters"), with = one_column, draws = 200),
    study_method("drift_report()", "p", studied_drift_p,
                 c("5 + 5", "1 to 100", "heavy ties", "heavy-tailed weights", "unequal clusters",
                   "matched sets as clusters"), copied, list(auc = 0.5), draws = 200)
  )
}
