studied_learners <- function() {
  # A model that held no rows out says so, and is not judged.
  held_out <- function(learner) {
    function(d) {
      fit <- learner(d$x, d$label, weights = d$weights, threads = 1)
      if (fit$held_out) fit$auc else 0.5
    }
  }
  designs <- c("5 positives", "10 positives", "10 + 10", "1 to 100", "heavy ties", "100 + 100",
               "weights", "wide")
  list(
    study_method("ranker_linear(), printed AUC", "held_out", held_out(ranker_linear), designs,
                 quick = c("10 + 10", "2,000 columns")),
    study_method("ranker_boost(), printed AUC", "held_out", held_out(ranker_boost), designs,
                 quick = "10 + 10"),
    study_method("ranker_tree(), printed AUC", "held_out", held_out(ranker_tree), designs)
  )
}
