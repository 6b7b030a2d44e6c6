# Strata of times to an event. Censoring weights serve to learn and to cut, but censoring may differ
# between strata, so each one's risk is its own Kaplan-Meier or Aalen-Johansen estimate.

most_curve_steps <- 200

# `origin` is each row's place in `follow_up`, and stays with it through folds.
with_subjects <- function(input) {
  replace(input, "origin", list(input$extra[["subject"]] %||% seq_len(input$rows)))
}

# The score of each subject, where `scores` are those by which the input's rows were counted. Rows
# that were censored early trained nothing, so the model's own scores of them are held out too.
subject_scores <- function(fit, input, scores = NULL) {
  all <- rule_scores(fit, input$follow_up$x, input$threads)
  known <- which(!is.na(scores))
  replace(all, input$origin[known], scores[known])
}

# `table` has a row a stratum, from the top, as the `estimates` of their risks do. `curves` are
# thinned.
strata_risks <- function(follow_up, scores, cuts, estimates = NULL) {
  stratum <- stratum_factor(scores, cuts)
  curves <- risk_curves(follow_up, stratum)
  kept <- lapply(split(seq_len(nrow(curves)), curves$group), function(rows) {
    rows[unique(round(seq(1, length(rows), length.out = min(length(rows), most_curve_steps))))]
  })
  curves <- take(as.list(curves), unlist(kept))
  sums <- function(x) weighted_counts(as.integer(stratum), nlevels(stratum), x)
  weight <- sums(case_weights(follow_up))
  x <- estimates %||% risk_estimates(follow_up, factor(stratum, rev(levels(stratum))))
  p <- as_proportions(x)
  table <- c(x$columns, list(risk = x$estimate, effective = replace(p$size, is.na(x$estimate), 0),
                             df = replace(p$df, is.na(p$df), Inf),
                             share = rev(weight) / sum(weight)))
  unknown <- which(rev(is.na(table$risk) & table$n > 0))
  if (!is.null(follow_up$extra[["censoring_by"]]) && length(unknown) > 0) {
    warn("The risk of stratum ", listed(unknown), " is NA: there, follow-up ends before `horizon` ",
         "in some group of `censoring_by`. Merge groups, or use fewer strata.")
  }
  # The numbers at risk have a row a stratum, and a column for each of some round times.
  times <- pretty(c(0, follow_up$outcome$time))
  at_risk <- lapply(times, function(time) {
    sums((follow_up$outcome$time >= time) * (follow_up$counts %||% 1))
  })
  list(table = table, horizon = follow_up$horizon,
       curves = list(stratum = as.integer(curves$group), time = curves$time, risk = curves$risk),
       at_risk = list(time = times, rows = do.call(cbind, at_risk)))
}

validate_risks <- function(risks, strata) {
  counts <- risks$table[c("n", "events", "effective", "share")]
  all(is_number_within(risks$horizon, 0, Inf), lengths(c(counts, risks$table["risk"])) == strata,
      vapply(counts, function(x) is.double(x) && all(is.finite(x), x >= 0), NA),
      sum(counts$n) > 0, is_rate(risks$table$risk[!is.na(risks$table$risk)]),
      is_index(risks$curves$stratum, strata), is_rate(risks$curves$risk),
      is.double(risks$curves$time), !anyNA(risks$curves$time),
      lengths(risks$curves) == length(risks$curves$time))
}
