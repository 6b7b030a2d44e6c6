# The held-out AUCs that learners print, and ranker_cv().

# A learner that is quick, and as unsteady as its rows make it.
mean_gap_learner <- function(x, label, weights = NULL) {
  x <- as.matrix(x)
  weights <- weights %||% rep(1, length(label))
  gap <- drop(crossprod(x, weights * ifelse(label, 1 / sum(weights[label]),
                                            -1 / sum(weights[!label]))))
  structure(function(rows) drop(as.matrix(rows) %*% gap), gap = gap)
}

# Whether ranker_cv() covers the mean true AUC of its folds' models. Only the first column counts.
covers_fold_models <- function(d) {
  aucs <- NULL
  learner <- function(x, label, weights = NULL) {
    model <- mean_gap_learner(x, label, weights)
    gap <- attr(model, "gap")
    aucs <<- c(aucs, pnorm(qnorm(d$truth$auc) * gap[1] / sqrt(sum(gap^2))))
    model
  }
  cv <- ranker_cv(learner, d$x, d$label, weights = d$weights, cluster = d$cluster, threads = 1)
  is_covered(mean(aucs[!is.na(cv$folds$auc)]), cv$conf.int)
}

studied_learners <- function() {
  designs <- c("5 positives", "10 positives", "10 + 10", "1 to 100", "heavy ties", "100 + 100",
               "weights", "wide")
  # A model that held no rows out says so, and is not judged.
  printed <- function(name, quick = NULL) {
    study_method(paste0("ranker_", name, "(), printed AUC"), "held_out", function(d) {
      fit <- check_learner(name)(d$x, d$label, weights = d$weights, threads = 1)
      if (fit$held_out) fit$auc else 0.5
    }, designs, quick = quick, draws = 40)
  }
  crossed <- function(name, learner, ...) {
    study_method(paste("ranker_cv(), AUC of", name), "held_out", function(d) {
      ranker_cv(learner, d$x, d$label, weights = d$weights, cluster = d$cluster, threads = 1)$auc
    }, ...)
  }
  clusters <- c("unequal clusters", "6 mixed clusters", "matched sets as clusters")
  c(
    list(printed("linear", c("10 + 10", "2,000 columns")), printed("boost", "10 + 10")),
    lapply(c("tree", "histogram", "scorecard"), printed),
    lapply(learner_names(), function(name) crossed(name, name, "100 + 100", draws = 20)),
    list(
      crossed("a plain learner", mean_gap_learner, c(designs, clusters), quick = "10 + 10"),
      study_method("ranker_cv(), test of the pooled scores", "p", function(d) {
        auc_test(ranker_cv(mean_gap_learner, d$x, d$label, threads = 1))$p.value
      }, c("10 + 10", "1 to 100", "100 + 100"), with = list(auc = 0.5), draws = 300),
      study_method("ranker_cv(), interval", "interval", covers_fold_models, c(
        "5 positives", "10 + 10", "1 to 100", "AUC 0.5", "AUC 0.98", "100 + 100", "500 + 500",
        "weights", clusters
      ), list("100 columns" = study_design(50, columns = 100)), quick = "AUC 0.5", draws = 300)
    )
  )
}
