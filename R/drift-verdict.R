# From evidence to a verdict: "quiet", "changed" or "alarm".

columns_shown_to_differ <- function(columns, level) {
  pmin(columns$p.adjusted, columns$p.dependence, na.rm = TRUE) <= level
}

# `changed` says which columns differ, if the table as a whole is `significant`. When none of them
# reaches the least effect but the table does, they do so together.
with_drift <- function(report, significant, changed) {
  is_large <- function(effect) report$min_effect == 0 | is.na(effect) | effect >= report$min_effect
  report$drift <- significant && is_large(report$effect)
  changed <- significant & changed
  large <- changed & (is_large(report$columns$effect) | report$columns$partners != "")
  report$columns$changed <- changed
  report$columns$drift <- report$drift & if (any(large)) large else changed
  report$alarm <- report$drift || nrow(report$schema) > 0
  report$status <- if (report$alarm) "alarm" else if (significant) "changed" else "quiet"
  report
}

changed_columns <- function(report) {
  columns <- report$columns[report$columns$changed, ]
  columns$column[order(-columns$stability)]
}

shuffled_columns <- function(report) report$columns$column[report$columns$partners != ""]

# `levels` has the chance of a false finding that is allowed for a `change` in the rows, and for one
# in the `labels`. `lasting` is NULL, or a significant shift of the scores over several periods.
with_impact <- function(report, baseline, comparison, score, significant, settings, levels,
                        lasting = NULL) {
  found <- model_impact(baseline, comparison, score, changed_columns(report),
                        shuffled_columns(report), settings)
  columns <- report$columns
  at <- match(columns$column, found$columns$column)
  unmoved <- if (is.null(found$columns)) NA_real_ else 0
  for (name in c("impact", "shift")) {
    columns[[name]] <- replace(as.double(found$columns[[name]])[at], is.na(at), unmoved)
  }
  columns$cause <- replace(as.character(found$columns$cause)[at], is.na(at), "")
  columns <- columns[order(!columns$changed, -abs(columns$impact)), ]
  report$columns <- `rownames<-`(columns, NULL)
  report[c("min_impact", "min_shift")] <- settings[c("min_impact", "min_shift")]
  report$impact <- found$impact
  unwatched <- report$set_aside$column %in%
    intersect(settings$ignore, declared_columns(baseline$model, baseline$used))
  report$set_aside$reason[unwatched] <- "ignored, though the model uses it"
  schema <- report$schema
  first <- order(schema$change == "added", !schema$column %in% baseline$used)
  report$schema <- `rownames<-`(schema[first, ], NULL)
  report$reasons <- alarm_reasons(report, found$z, significant, baseline$used, levels, lasting)
  report$alarm <- length(report$reasons) > 0
  moved <- significant || nrow(report$schema) > 0
  report$status <- if (report$alarm) "alarm" else if (moved) "changed" else "quiet"
  report
}

# An estimate must reach its threshold and, where it is noisy, be significant too.
alarm_reasons <- function(report, z, significant, used, levels, lasting) {
  impact <- report$impact
  if (!is.null(impact$failure)) return("failure")
  loss <- impact$reference_auc - unlist(impact[auc_names])
  surely <- function(z, level) isTRUE(z >= qnorm(level, lower.tail = FALSE))
  costs <- function(loss) isTRUE(loss >= report$min_impact && loss > 0)
  rarer <- min(impact$reference_rate, 1 - impact$reference_rate)
  # Kolmogorov and Smirnov's bound.
  shifted <- function(level) isTRUE(2 * exp(-2 * z[["shift"]]^2) <= level)
  # The scores may move through a column that is not compared, where the test cannot see it.
  significant <- significant || shifted(levels[["change"]] * own_score_share)
  # An error that the reference had, and that has gone, is no cause for alarm.
  rate_errors <- c(impact$rate_error, impact$observed_rate - impact$labelled_rate)
  found <- c(
    schema = any(report$schema$column %in% used),
    auc = costs(loss[["auc"]]) && surely(z["auc"], levels[["labels"]] / 2),
    rate = impact$labelled > 0 && all(abs(rate_errors) >= material_rate_error * rarer) &&
      surely(abs(z["rate"]), levels[["labels"]] / 4),
    replayed = significant && costs(impact$possible_loss),
    expected = significant && costs(loss[["expected_auc"]]) &&
      surely(z[["expected"]], levels[["change"]]),
    scores = significant &&
      any(c(if (shifted(levels[["change"]])) impact$score_shift, lasting) >= report$min_shift)
  )
  names(which(found))
}

# The part of the level at which the scores count as changed, whatever the columns show.
own_score_share <- 0.01

label_reasons <- c("auc", "rate")

# The error of the mean probability that matters, as a share of the rarer class's rate.
material_rate_error <- 0.25

# The part of the chance of a false alarm that is set apart for the labels.
labels_share <- 0.2
