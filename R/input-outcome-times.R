# Times to an event, from a `Surv` label. Its layout is documented, so survival need not be loaded.

# A right-censored label, for where survival may be absent. `status` is logical, or a factor whose
# first level means censored.
new_surv <- function(time, status) {
  causes <- levels(status)[-1]
  structure(cbind(time = time, status = as.integer(status) - is.factor(status)), class = "Surv",
            type = if (is.null(causes)) "right" else "mright", states = causes)
}

# Times belong in the label, and survival's special terms would pass for scores or predictors.
check_times_placed <- function(input, scores) {
  label <- input[["label"]]
  if (is.data.frame(label) && length(label) == 1 && inherits(label[[1]], "Surv")) {
    input$label <- label[[1]]
  }
  if (!inherits(input[["label"]], "Surv")) {
    first <- if (is.list(input$x) && length(input$x) == 1) input$x[[1]] else input$x
    if (scores && inherits(first, "Surv")) {
      abort("The score has times to an event, which belong in the label: Surv(time, status) ~ ",
            "score, or the score first and the times second.")
    }
    return(input)
  }
  for (term in input$source$terms) {
    if (!is.call(term)) next
    argument <- survival_terms[sub("^survival::", "", deparse1(term[[1]]))]
    if (!is.na(argument)) {
      abort("The formula term `", term_name(term), "` has no special meaning here. Remove it, and ",
            "use the argument `", argument, "` where the function has one.")
    }
  }
  input
}

survival_terms <- c(strata = "block", cluster = "cluster", frailty = "cluster")

# The outcome that reads this input's label.
outcome_for <- function(input, outcome, horizon, several) {
  if (!inherits(input[["label"]], "Surv")) {
    if (is.null(horizon) && is.null(input$extra[["censoring_by"]])) return(outcome)
    abort("`", if (is.null(horizon)) "censoring_by" else "horizon", "` needs times to an event, ",
          "but `", input$label_name, "` has none. Give Surv(time, status) as the ", outcome$name,
          ", or remove it.")
  }
  if (is.null(outcome$timed)) {
    abort("`", input$label_name, "` has times to an event, which this function cannot take. Use ",
          "auc_test() with `horizon`, or concordance_test().")
  }
  classified <- outcome$timed == "horizon"
  if (classified && is.null(horizon)) {
    abort("`", input$label_name, "` has times to an event. Give `horizon`, the time by which an ",
          "event makes a case; or for all times at once, use empirical_concordance().")
  }
  causes <- attr(input$label, "states")
  timed_outcome(causes, censoring_level(input$label, causes, input$label_name),
                check_horizon(horizon, several), classified, isTRUE(outcome$may_lack_events))
}

# The first level of a status that is a factor means censored, whatever it says.
censoring_level <- function(label, causes, name) {
  level <- attr(label, "inputAttributes")$event$levels[1]
  if (is.null(causes)) return(level)
  calm <- has_word(c(level %||% "censored", causes), c("no", "none", "censored", "alive"))
  if (!calm[1] && (names_event(level) || any(calm))) {
    abort("The first level of the status of `", name, "`, ", quoted(level),
          ", would mean censored, and ", listed(quoted(causes)),
          " would be events. Make the level of no event the first, with relevel().")
  }
  level
}

check_horizon <- function(horizon, several) {
  if (is.null(horizon)) return(NULL)
  if (!is_bare_number(horizon) || length(horizon) == 0 || !all(is.finite(horizon) & horizon >= 0)) {
    abort("`horizon` must be a finite number, at least 0, in the unit of the times, not ",
          describe(horizon), ".")
  }
  if (length(horizon) > 1 && !several) {
    abort("`horizon` must be one time here. For the AUC over time, give several to auc_test().")
  }
  sort(unique(as.double(horizon)))
}

# Adds `horizon`; `cause`, the event's name; `censored_as`, any level that means censored; and
# `outcome`, a list of each row's `time` and its `status`: 0 if censored,
# 1 for the event, 2 for an event of another cause.
timed_outcome <- function(causes, censored_as, horizon, classified, may_lack_events) {
  read <- function(input, positive) {
    input$outcome <- split_times(input$label, horizon)
    input$censored_as <- censored_as
    status <- input$outcome$status
    cause <- chosen_cause(causes, status, positive, input$label_name, censored_as)
    if (!is.null(causes)) input$outcome$status <- (status > 0) * (2L - (status == cause))
    input$cause <- causes[cause] %||% "event"
    input$horizon <- horizon
    input$label <- NULL
    if (classified && !may_lack_events) check_some_event(input, horizon[1])
    if (classified && length(horizon) == 1) at_horizon(input) else input
  }
  list(check = check_times, read = read, classified = classified)
}

split_times <- function(label, horizon) .Call(C_split_times, list(label = label, horizon = horizon))

check_times <- function(label, name) {
  type <- c(attr(label, "type"), "")[1]
  if (type %in% c("counting", "mcounting")) {
    abort("`", name, "` has delayed entry, which is not supported. Give Surv(time, status), with ",
          "one row per subject and each time counted from when the score was taken.")
  }
  if (!type %in% c("right", "mright") || !is.numeric(label) || NCOL(label) != 2) {
    abort("`", name, "` has ", if (type == "left") "left" else "interval", " censoring, which is ",
          "not supported. Give right-censored times, as in Surv(time, status).")
  }
  attributes(label) <- list(dim = dim(label))
  if (!is.double(label)) storage.mode(label) <- "double"
  if (weight_range(label)[1] < 0) {
    negative <- which(label[, 1] < 0 | label[, 2] < 0)
    abort("`", name, "` has ", counted(length(negative), "negative time"), ", the first in row ",
          negative[1], ". Count each from the start of follow-up.")
  }
  label
}

event_words <- c("event", "1", "TRUE")

# The number of the cause that makes a case.
chosen_cause <- function(causes, status, positive, name, censored_as) {
  if (is.null(causes)) {
    if (is.null(positive) || !is.na(find_value(positive, event_words))) return(1L)
    abort("`positive` is ", quoted(positive), ", but the cases of `", name, "` are its events. ",
          "To name a cause, make the status a factor whose first level means censored.")
  }
  if (!is.null(positive)) {
    found <- find_value(positive, causes)
    if (!is.na(found)) return(found)
    abort("`positive` is ", quoted(positive), ", but `", name, "` has the causes ",
          listed(quoted(causes)), ". The first level of its status means censored: see relevel().")
  }
  seen <- which(tabulate(status, length(causes)) > 0)
  if (length(seen) > 1) {
    abort("`", name, "` has the causes ", listed(quoted(causes[seen])), ". Say which makes a ",
          "case with `positive =`.")
  }
  cause <- c(seen, 1L)[1]
  if (is.na(find_value(causes[cause], event_words))) {
    message("Taking ", quoted(causes[cause]), " as the event of `", name, "`, and ",
            c(quoted(censored_as), "its first level")[1], " as censored. Set `positive =` to ",
            "confirm.")
  }
  cause
}

format_time <- function(time) {
  trimws(formatC(time, digits = 7, format = "fg", big.mark = ","))
}

# Refuses a horizon, or the end of follow-up, with no event by then.
check_some_event <- function(input, horizon) {
  # The first rows nearly always settle it.
  first <- seq_len(min(input$rows, 1000))
  if (any(input$outcome$status[first] == 1L & input$outcome$time[first] <= horizon)) return()
  times <- input$outcome$time[input$outcome$status == 1L]
  if (length(times) == 0) {
    abort("`", input$label_name, "` has no ",
          if (input$cause == "event") "events" else paste("events of", quoted(input$cause)),
          ", and so no positives. Check its status.", class = "rocrank_one_class")
  }
  if (horizon < min(times)) {
    abort("`horizon` is ", format_time(horizon), ", before the first event, at ",
          format_time(min(times)), ". Use a later one, in the unit of the times.",
          class = "rocrank_one_class")
  }
}

abort_past_follow_up <- function(input, horizon) {
  abort("`horizon` is ", format_time(horizon), ", but the last follow-up is at ",
        format_time(max(input$outcome$time)), ". Use an earlier one, in the unit of the times.",
        class = "rocrank_one_class")
}
