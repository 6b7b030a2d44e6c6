# A model's strata on new rows: their stability, and a test of the probabilities.

backtest <- function(fit, input, old, conf.level) {
  labelled <- !is.null(input$bits)
  input$bits <- input$bits %||% pack_bits(logical(input$rows))
  cuts <- fit$strata$cuts
  scores <- rule_scores(fit, input$x, input$threads)
  stratum <- stratum_of(scores, cuts)
  tally <- every_stratum(tally_rows(replace(input, c("x", "extra"), list(stratum, NULL))),
                         length(cuts) + 1)
  subjects <- input$follow_up
  if (!is.null(subjects)) scores <- rule_scores(fit, subjects$x, input$threads)
  table <- tally_table(tally, conf.level,
                       if (!is.null(subjects)) strata_risks(subjects, scores, cuts),
                       cluster_effects(input, stratum, length(cuts) + 1, conf.level))
  if (!labelled) table[setdiff(names(table), c("n", "share"))] <- NA_real_
  # Probabilities say nothing of the risk by another time.
  moved <- isTRUE(subjects$horizon != fit[["horizon"]])
  expected <- expected_rates(fit, scores, case_weights(subjects %||% input))
  table <- with_jeffreys(set_against(table, old), if (moved) NA_real_ else expected, conf.level)
  # Nor do the old rates, which a recalibration leaves at the horizon that they were counted at.
  if (isTRUE(subjects$horizon != attr(old, "horizon"))) {
    table$old_rate <- attr(table, "old_auc") <- NA_real_
  }
  structure(table, positive = input$classes[[1]])
}

# Spreads a tally of places from the top over all the strata, the empty ones too.
every_stratum <- function(tally, strata) {
  spread <- function(sums) replace(double(strata), tally$score, sums)
  classes <- c("positives", "negatives")
  tally[classes] <- lapply(tally[classes], spread)
  if (!is.null(tally$weighted)) tally$weighted <- lapply(tally$weighted, spread)
  numbered(tally)
}

set_against <- function(new, old) {
  new[c("old_n", "old_rate", "old_share")] <- old[c("n", "rate", "share")]
  new$stability <- stability_terms(old$share * sum(old$n), new$share * sum(new$n))
  structure(new, stability_index = sum(new$stability), old_auc = attr(old, "auc"))
}

expected_rates <- function(fit, scores, weights) {
  stratum <- stratum_of(scores, fit$strata$cuts)
  sums <- function(x) weighted_counts(stratum, length(fit$strata$cuts) + 1, x)
  expected <- sums(calibrated(fit$calibration, scores) * (weights %||% 1)) / sums(weights)
  replace(expected, is.nan(expected), NA)
}

# How many times the clusters raise the variance of each stratum's rate.
cluster_effects <- function(input, stratum, strata, conf.level) {
  if (is.null(input$extra[["cluster"]]) || !is.null(input$follow_up)) return(1)
  design <- design_of(input, classes = 2)
  vapply(split(seq_along(stratum), factor(stratum, seq_len(strata))), function(rows) {
    mean_effect(design$class[rows] == 1, design, rows, conf.level)
  }, 0, USE.NAMES = FALSE)
}

# Below so many expected positives, Jeffreys' test can reject well above its level.
frail_events <- 50

# `frail` marks the flags that rest on few events, and that the exact binomial test would not raise.
with_jeffreys <- function(table, expected, conf.level) {
  size <- attr(table, "size")
  events <- table$rate * size
  table$expected <- expected
  table$p.value <- pbeta(expected, events + 0.5, size - events + 0.5)
  # Without one event the prior alone can give a small p, if under 0.002 events are expected.
  table$flag <- table$p.value < 1 - conf.level & table$rate > expected
  exact <- pbeta(expected, events, size - events + 1)
  few <- size * pmin(expected, 1 - expected) < frail_events
  structure(table, frail = which(table$flag & few & exact >= 1 - conf.level))
}

# NULL if no flag of these tables is frail.
format_frail_flags <- function(tables) {
  frail <- unique(unlist(lapply(tables, function(x) paste(x$stratum[attr(x, "frail")]))))
  if (length(frail) == 0) return(NULL)
  paste0("The exact binomial test does not bear out the flag of stratum ", listed(frail), ". On ",
         "so few events Jeffreys' test errs more often than its level: gather more rows.")
}
