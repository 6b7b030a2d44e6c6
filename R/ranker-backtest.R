# A model's strata on new rows: their stability, and tests of the probabilities that are in force.

# `prob` is NULL, or a probability for each stratum from the top. The rows may have their own.
backtest <- function(fit, input, old, conf.level, prob = NULL) {
  labelled <- !is.null(input$bits)
  input$bits <- input$bits %||% pack_bits(logical(input$rows))
  cuts <- fit$strata$cuts
  scores <- rule_scores(fit, input$x, input$threads)
  subjects <- input$follow_up
  all_scores <- if (is.null(subjects)) scores else rule_scores(fit, subjects$x, input$threads)
  expected <- probabilities_in_force(fit, subjects %||% input, all_scores, prob)
  weights <- case_weights(subjects %||% input)
  tested <- function(cuts) {
    stratum <- stratum_of(scores, cuts)
    tally <- every_stratum(tally_rows(replace(input, c("x", "extra"), list(stratum, NULL))),
                           length(cuts) + 1)
    table <- tally_table(tally, conf.level,
                         if (!is.null(subjects)) strata_risks(subjects, all_scores, cuts),
                         cluster_effects(input, stratum, length(cuts) + 1, conf.level))
    if (!labelled) table[setdiff(names(table), c("n", "share"))] <- NA_real_
    sums <- function(x) weighted_counts(stratum_of(all_scores, cuts), length(cuts) + 1, x)
    with_tests(table, sums(expected * (weights %||% 1)) / sums(weights), conf.level)
  }
  table <- tested(cuts)
  tests <- table[rate_tests]
  table[rate_tests] <- NULL
  table <- set_against(table, old)
  table[rate_tests] <- tests
  # The old rates say nothing of the risk by another time.
  if (isTRUE(subjects$horizon != attr(old, "horizon"))) {
    table$old_rate <- attr(table, "old_auc") <- NA_real_
  }
  book <- tested(double())[c("rate", "conf.low", "conf.high", rate_tests)]
  structure(table, positive = input$classes[[1]], book = as.list(book))
}

# Each row's probability: the one given; or on a scale of probabilities its own score, which may
# have changed since the grades were cut; or else the model's.
probabilities_in_force <- function(fit, rows, scores, prob) {
  if (!is.null(prob)) return(prob[stratum_of(scores, fit$strata$cuts)])
  if (!is.null(rows$extra[["prob"]])) return(rows$extra$prob)
  if (isTRUE(rows[["horizon"]] != fit[["horizon"]])) return(scores + NA)
  own <- inherits(cut_model(fit), "rocrank_score") && !is.null(fit$settings$breaks) &&
    is.null(fit$settings$prob) && is.null(fit$calibration$prevalence)
  if (!own) return(calibrated(fit$calibration, scores))
  check_row_probabilities(rows$x[[1]], fit$encoder$names)
}

check_row_probabilities <- function(prob, name) {
  if (is.numeric(prob) && all(prob >= 0 & prob <= 1, na.rm = TRUE)) return(as.double(prob))
  abort("`", name, "` must be probabilities, from 0 to 1. Divide percentages by 100.")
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
  new$stability <- as.double(stability_terms(old$share * sum(old$n), new$share * sum(new$n)))
  structure(new, stability_index = sum(new$stability), old_auc = attr(old, "auc"))
}

# How many times the clusters raise the variance of each stratum's rate.
cluster_effects <- function(input, stratum, strata, conf.level) {
  if (is.null(input$extra[["cluster"]]) || !is.null(input$follow_up)) return(1)
  design <- design_of(input, classes = 2)
  vapply(split(seq_along(stratum), factor(stratum, seq_len(strata))), function(rows) {
    mean_effect(design$class[rows] == 1, design, rows, conf.level)
  }, 0, USE.NAMES = FALSE)
}

rate_tests <- c("expected", "p.value", "flag", "p.more", "p.fewer", "flag_fewer")

# Supervisors ask for Jeffreys' p, but on few events it rejects well above its level. So the flags
# come from the exact binomial test, on the effective sample size.
with_tests <- function(table, expected, conf.level) {
  size <- attr(table, "size")
  events <- table$rate * size
  expected <- replace(expected, is.nan(expected), NA)
  more <- ifelse(events > 0, pbeta(expected, events, size - events + 1), 1 + 0 * expected)
  fewer <- ifelse(events < size, pbeta(expected, events + 1, size - events, lower.tail = FALSE),
                  1 + 0 * expected)
  table[rate_tests] <- list(expected, pbeta(expected, events + 0.5, size - events + 0.5),
                              more < 1 - conf.level, as.double(more), as.double(fewer),
                              fewer < 1 - conf.level)
  table
}
