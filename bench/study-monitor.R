# The monitor on real streams: its false alarms, the planted faults and losses that it finds, and
# its expected AUC. Half of a stream's reference periods train a boosted model, and the other half
# start the monitor.
# Usage: Rscript bench/study-monitor.R [TRIALS] [STREAM ...]

source("bench/common.R")
source("bench/scenarios-drift.R")
options(rocrank.threads = 1L)

unlabelled <- function(rows) rows[names(rows) != "y"]

last_row <- function(monitor) tail(as.data.frame(monitor), 1)

# The monitor before each period, and after the last.
run_through <- function(monitor, periods) {
  Reduce(function(monitor, rows) update(monitor, rows, by = "t"), periods, monitor,
         accumulate = TRUE)
}

alarm_share <- function(states) mean(as.data.frame(states[[length(states)]])$status == "alarm")

# Whether each of `trials` faults that cost 0.02 or more raises the alarm at once, under its name.
found_faults <- function(runs, periods, auc, trials) {
  found <- NULL
  for (attempt in seq_len(40 * trials)) {
    at <- sample(length(periods), 1)
    rows <- periods[[at]]
    column <- sample(setdiff(names(rows), c("y", "t")), 1)
    kind <- sample(c("units", "lost", "default", "constant"), 1)
    rows[[column]] <- broken(rows[[column]], kind)
    if (auc(periods[[at]]) - auc(rows) < 0.02) next
    named <- vapply(names(runs), function(run) {
      row <- last_row(update(runs[[run]][[at]], if (run == "labelled") rows else unlabelled(rows),
                             by = "t"))
      row$status == "alarm" && identical(row$column, column)
    }, NA)
    found <- rbind(found, data.frame(at, column, kind, as.list(named)))
    if (nrow(found) == trials) break
  }
  found
}

# Labels of some of the rows `among` change places, until their AUC is 0.05 lower.
with_loss <- function(rows, auc, among = TRUE) {
  among <- which(rep_len(among, nrow(rows)))
  before <- auc(rows[among, ])
  if (is.na(before)) return(rows)
  tries <- lapply(c(0.9, 1, 1.1) * 0.05 / max(before - 0.5, 0.06), function(share) {
    moved <- sample(among, round(share * length(among)))
    replace(rows, "y", list(replace(rows$y, moved, rows$y[moved][sample.int(length(moved))])))
  })
  tries[[which.min(vapply(tries, function(try) abs(before - auc(try[among, ]) - 0.05), 0))]]
}

# Negatives become positives at random, until the odds are three times as high.
with_odds <- function(rows) {
  raised <- plogis(qlogis(mean(rows$y)) + log(3))
  replace(rows, "y", list(pmax(rows$y, runif(nrow(rows)) < 1 - (1 - raised) / (1 - mean(rows$y)))))
}

# The share of starts, evenly spread, from which a planted change is found within three periods.
found_losses <- function(states, periods, plant, trials, reason = "auc") {
  mean(vapply(unique(round(seq(1, length(periods) - 2, length.out = trials))), function(at) {
    monitor <- states[[at]]
    for (rows in periods[at + 0:2]) {
      monitor <- update(monitor, plant(rows), by = "t")
      if (reason %in% monitor$reports[[length(monitor$reports)]]$reasons) return(TRUE)
    }
    FALSE
  }, NA))
}

# The power of an oracle that knows when the loss began, and the mean and the spread of the whole
# `series` over three periods. It makes one normal test at 1%, which is about the monitor's share.
oracle_power <- function(series, loss = 0.05) {
  pnorm(loss / sd(rowMeans(embed(series, 3)), na.rm = TRUE) - qnorm(0.99))
}

study <- function(stream, trials) {
  set.seed(1)
  first <- attr(stream, "reference")
  early <- which(stream$t <= first)
  training <- sample(early, length(early) %/% 2)
  fit <- ranker_boost(y ~ . - t, stream[head(training, 15000), ])
  score <- function(rows) suppressWarnings(predict(fit, rows))
  auc <- function(rows) if (var(rows$y) > 0) empirical_auc(score(rows), rows$y) else NA
  reference <- stream[setdiff(early, training), ]
  periods <- unname(split(stream[-early, ], stream$t[-early]))
  logged <- function(rows) cbind(rows, score = score(rows))
  start <- drift_monitor(reference, fit, by = "t")
  runs <- list(unlabelled = run_through(start, lapply(periods, unlabelled)),
               labelled = run_through(start, periods),
               no_model = run_through(drift_monitor(unlabelled(reference), by = "t"),
                                      lapply(periods, unlabelled)))
  by_score <- run_through(drift_monitor(logged(reference), label = "y", score = "score", by = "t"),
                          lapply(periods, logged))
  parted <- function(rows) cbind(rows, part = ifelse(runif(nrow(rows)) < 0.1, "tenth", "rest"))
  parts <- if (nrow(reference) >= 1000) lapply(periods, parted)
  by_part <- if (!is.null(parts)) {
    run_through(drift_monitor(parted(reference), fit, by = "t", segment = "part"), parts)
  }
  faults <- found_faults(runs, periods, auc, trials)
  real <- vapply(periods, auc, 0)
  forecast <- function(states) {
    monitor <- states[[length(states)]]
    limits <- confint(monitor, "expected_auc")
    c(covered = mean(limits[, 1] <= real & real <= limits[, 2]),
      error = mean(abs(as.data.frame(monitor)$expected_auc - real)))
  }
  list(
    clean = c(periods = length(periods), vapply(runs, alarm_share, 0),
              score = alarm_share(by_score),
              segment = if (is.null(parts)) NA else alarm_share(by_part)),
    faults = c(planted = nrow(faults), colMeans(faults[names(runs)])),
    losses = c(
      spread = sd(real),
      whole = found_losses(runs$labelled, periods, function(rows) with_loss(rows, auc), trials),
      whole_oracle = oracle_power(real),
      tenth = if (is.null(parts)) NA else found_losses(by_part, parts, function(rows) {
        with_loss(rows, auc, rows$part == "tenth")
      }, trials),
      tenth_oracle = if (is.null(parts)) NA else oracle_power(vapply(parts, function(rows) {
        diff(vapply(split(rows, rows$part), auc, 0))
      }, 0)),
      treble_odds = found_losses(runs$labelled, periods, with_odds, trials / 2, "rate")
    ),
    alarms = subset(as.data.frame(runs$labelled[[length(periods) + 1]]), status == "alarm"),
    expected = c(unlabelled = forecast(runs$unlabelled), labelled = forecast(runs$labelled),
                 no_change = mean(abs(auc(reference) - real)))
  )
}

if (sys.nframe() == 0) {
  arguments <- commandArgs(TRUE)
  shared <- c("flights_weekly", "flights_daily", "electricity_weekly")
  streams <- c(sapply(shared, function(name) function() real_streams(shared_path())[[name]]),
               further_streams, held_out_streams)
  if (length(arguments) > 1) streams <- streams[arguments[-1]]
  found <- lapply(streams, function(stream) study(stream(), as.integer(c(arguments, 24)[1])))
  cat("The alarms of clean periods, with labels\n")
  for (name in names(found)) {
    writeLines(sprintf("%s %s: %s", name, found[[name]]$alarms$period, found[[name]]$alarms$why))
  }
  titles <- c(clean = "Clean periods that alarm", faults = "Costly faults found at once, by name",
              losses = "A loss of 0.05 found within three periods", expected = "The expected AUC")
  for (part in names(titles)) {
    report(titles[[part]], data.frame(stream = names(found),
                                      round(do.call(rbind, lapply(found, `[[`, part)), 3)))
  }
}
