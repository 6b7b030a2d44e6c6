# A model's strata on new rows: their stability, and tests of the probabilities that are in force.

# As model_input(), or NULL without new rows. A `prob` that is named by the grades becomes
# `grade_prob`, from the top.
backtest_input <- function(.fit, .newdata, .env, .extra, ...) {
  if (is.null(.newdata)) {
    check_no_row_arguments(...)
    if (length(.extra) > 0) abort("`", names(.extra)[1], "` applies to `newdata`. Give that too.")
    return(NULL)
  }
  table <- if (is.list(.newdata)) .newdata
  prob <- if (!is.null(.extra$prob)) resolve_deferred(.extra$prob, "prob", table, .env)
  labels <- levels(stratum_factor(double(), .fit$strata$cuts, .fit$strata$labels))
  by_grade <- length(prob) == length(labels) && setequal(names(prob), labels) && !anyNA(prob)
  if (!is.null(prob)) check_row_probabilities(prob, "prob")
  if (by_grade) .extra$prob <- NULL
  input <- model_input(.fit, .newdata, "newdata", .env, ..., .extra = .extra)
  c(input, list(grade_prob = if (by_grade) unname(prob[rev(labels)])))
}

# An input for each group. One may have none but censored rows, so the groups are of all subjects.
group_inputs <- function(input, groups) {
  if (is.null(groups)) return(list(input))
  subjects <- input$follow_up
  code <- factor(groups$code, seq_along(groups$values))
  positive <- if (!is.null(input$bits)) is_positive(input)
  unname(Map(function(rows, all) {
    part <- keep_rows(input, rows, positive)
    if (!is.null(subjects)) part$follow_up <- keep_rows(subjects, all)
    part
  }, split(seq_len(input$rows), if (is.null(subjects)) code else code[input$origin]),
  split(seq_along(code), code)))
}

# As strata_part() for new rows, which are set against the model's `own`. It has the `book` too.
backtest <- function(input, fit, own) {
  labelled <- !is.null(input$bits)
  input$bits <- input$bits %||% pack_bits(logical(input$rows))
  subjects <- input$follow_up
  rows <- subjects %||% input
  scores <- rule_scores(fit, rows$x, input$threads)
  tally <- tally_rows(replace(input, "x", list(if (is.null(subjects)) scores else
    rule_scores(fit, input$x, input$threads))))
  prob <- probabilities_in_force(fit, rows, scores, input$grade_prob)
  weights <- case_weights(rows)
  cut_at <- function(cuts) {
    strata <- merge_runs(tally, ends_at(tally, cuts))
    stratum <- stratum_of(scores, cuts)
    sums <- function(x) weighted_counts(stratum, length(cuts) + 1, x)
    rates <- if (!labelled) {
      sized_estimates(NA * sums(NULL), 0)
    } else if (is.null(subjects)) {
      tie_rates(strata)
    } else {
      risk_estimates(subjects, factor(stratum, seq_len(length(cuts) + 1)))
    }
    rates$columns$expected <- share_of(sums(prob * (weights %||% 1)), sums(weights))
    rates$columns$pooled_size <- pooled_size(strata)
    list(tally = strata, rates = rates)
  }
  new <- cut_at(fit$strata$cuts)
  risks <- if (!is.null(subjects)) strata_risks(subjects, scores, fit$strata$cuts, new$rates)
  part <- strata_part(new$tally, risks, new$rates)
  if (!labelled) part$table[c("positives", "fpr", "tpr")] <- NA_real_
  # The old rates say nothing of the risk by another time.
  own$table$rate <- if (isTRUE(part$horizon != own$horizon)) NA_real_ else own$rates$estimate
  part$table <- set_against(part$table, own$table)
  c(part, list(book = cut_at(double())$rates))
}

# Each stratum's effective sample size if the weights vary as much among the rows of its rarer class
# as they do within both classes together.
pooled_size <- function(tally) {
  if (is.null(tally$weighted)) return(rep(Inf, length(tally$score)))
  weight <- cbind(tally$positives, tally$negatives)
  rows <- cbind(positive_rows(tally), negative_rows(tally))
  squares <- do.call(cbind, tally$weighted[1:2])
  spread <- rowSums(rows^2 * squares / weight^2, na.rm = TRUE) / rowSums(rows)
  # A class without rows is given the other's mean weight.
  mean <- ifelse(rows > 0, weight / rows, rowSums(weight) / rowSums(rows))
  rowSums(weight)^2 / (spread * rowSums(mean * weight[, 2:1, drop = FALSE]))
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

set_against <- function(new, old) {
  new[c("old_n", "old_rate", "old_share")] <- old[c("n", "rate", "share")]
  new$stability <- as.double(stability_terms(old$share * sum(old$n), new$share * sum(new$n)))
  new
}

# Supervisors ask for Jeffreys' p, but on few events it rejects well above its level. So the flags
# come from the exact binomial test. Both take the effective sample size, less what few degrees of
# freedom cost (Korn and Graubard 1998).
rate_tests <- function(x, conf.level) {
  expected <- x$columns$expected
  p <- as_proportions(x)
  # Where the rarer class falls short, the heavy rows that it lacks would have raised its variance.
  short <- which((x$estimate < expected) == (expected < 0.5))
  p$size[short] <- pmin(p$size, x$columns$pooled_size, na.rm = TRUE)[short]
  size <- p$size * (qnorm(0.05) / qt(0.05, p$df))^2
  events <- x$estimate * size
  more <- pbeta(expected, events, size - events + 1)
  fewer <- pbeta(expected, events + 1, size - events, lower.tail = FALSE)
  more[which(events == 0 & expected == 0)] <- fewer[which(events == size & expected == 1)] <- 1
  list(expected = expected, p.value = pbeta(expected, events + 0.5, size - events + 0.5),
       flag = more < 1 - conf.level, p.more = more, p.fewer = fewer,
       flag_fewer = fewer < 1 - conf.level)
}
