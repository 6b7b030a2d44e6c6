# Reports with a model, in the study of awkward designs.

first_column <- function(rows) 2 * rows$x1

# A reference and a current table: random halves of the rows, or of the clusters.
studied_tables <- function(d) {
  rows <- cbind(d$x, y = d$label)
  rows[c("subject", "w")] <- list(d$cluster, d$weights)
  unit <- d$cluster %||% seq_along(d$label)
  setNames(split(rows, sample(rep_len(1:2, max(unit)))[unit]), c("reference", "current"))
}

studied_call <- function(f, d, ...) {
  f(..., model = first_column, label = "y", ranker = "column", B = 199,
    cluster = if (!is.null(d$cluster)) "subject", weights = if (!is.null(d$weights)) "w")
}

# The least of the levels 0.01 and 0.05 at which the rows or the labels raise the alarm.
studied_report_p <- function(d) {
  tables <- studied_tables(d)
  finds <- function(alpha) {
    studied_call(drift_report, d, tables[[1]], tables[[2]], alpha = alpha)$alarm
  }
  if (!finds(0.05)) 1 else if (finds(0.01)) 0.01 else 0.05
}

# Whether the interval of `parm` holds the truth, when the share `broken` of the current scores
# has become one value. The test of the rows is left out, since it takes most of a report's time.
studied_impact <- function(d, parm, broken = 0) {
  tables <- studied_tables(d)
  tables$current$x1[runif(nrow(tables$current)) < broken] <- 0.5
  settings <- drift_settings(first_column, NULL, 0.05, 0, 0.01, 0.1, list(
    label = "y", cluster = if (!is.null(d$cluster)) "subject",
    weights = if (!is.null(d$weights)) "w"
  ))
  settings$threads <- 1L
  comparison <- new_comparison(lapply(tables, as.list), settings)
  report <- list(columns = data.frame(column = "x1", changed = TRUE, stability = 1, partners = ""),
                 schema = comparison$schema, set_aside = comparison$set_aside, alpha = 0.05,
                 drift = TRUE)
  found <- with_impact(report, new_baseline(first_column, comparison$tables$reference, settings),
                       comparison, settings)
  truth <- (1 - broken)^2 * d$truth$auc + broken^2 / 2 +
    broken * (1 - broken) * (d$truth$tpr(0.5) + 1 - d$truth$fpr(0.5))
  limits <- found$impact$conf.int[parm, ]
  limits[[1]] <= truth && truth <= limits[[2]]
}

studied_drift <- function() {
  # Each table has half of a design's rows.
  doubled <- function(names) {
    lapply(designs_named(names), function(design) {
      modifyList(design, list(n = 2 * design$n, m = 2 * design$m))
    })
  }
  designs <- c(
    doubled(c("10 positives", "AUC 0.98", "heavy ties", "100 + 100", "heavy-tailed weights",
              "unevenly mixed clusters")),
    list("30 + 600" = study_design(60, 1200),
         "30 + 30 clusters" = study_design(300, cluster = dealt_to(60, mixed = FALSE)))
  )
  method <- function(name, kind, run, quick = NULL, draws = 200) {
    study_method(name, kind, run, NULL, designs, quick = quick, draws = draws)
  }
  list(
    method("drift_report(), alarm with a model and labels", "p", studied_report_p, draws = 150),
    method("drift_report(), real AUC", "interval", function(d) studied_impact(d, "auc")),
    method("drift_report(), expected AUC", "interval",
           function(d) studied_impact(d, "expected_auc"), "heavy-tailed weights"),
    method("drift_report(), replayed AUC", "interval",
           function(d) studied_impact(d, "replayed_auc", 0.3), "30 + 30 clusters")
  )
}
