# The study of awkward designs. Each area lists its methods in helper-designs-AREA.R, in a function
# studied_AREA(). test-designs.R runs a slice of the cells, and bench/study-designs.R all of them.

# `run(d)` takes a sample from draw_sample(), with its design_truth() as `d$truth`. By `kind`:
#   "p"         a p-value under a true null, or NA if none is given
#   "interval"  whether the interval holds the truth, or NA if none is given
#   "held_out"  a held-out AUC, on noise
#   "power"     two p-values under an alternative: the method's, and its rival's
# `designs` names families or designs, and `own` is a named list of further study_design()s. `with`
# overrides their settings. `quick` names the designs that the tests run. `draws` is for the bench.
# A warning excuses a wrong result only in a method that is given `on_request`, and not by default.
# A method that compares `groups` has fewer units in each.
study_method <- function(name, kind, run, designs = "plain", own = NULL, with = list(),
                         quick = NULL, draws = if (kind == "held_out") 100 else 1000,
                         on_request = FALSE, groups = FALSE) {
  stopifnot(kind %in% names(study_bounds), names(with) %in% names(formals(study_design)))
  if (kind == "held_out") with$auc <- 0.5
  designs <- c(designs_named(designs), own)
  if (!is.null(with$auc)) designs[["AUC 0.98"]] <- NULL
  stopifnot(quick %in% names(designs))
  list(name = name, kind = kind, run = run, designs = lapply(designs, modifyList, with),
       quick = quick, draws = draws, on_request = on_request, groups = groups)
}

# A function that takes arguments is an area's own helper, whatever its name.
methods_by_area <- function() {
  listings <- Filter(function(f) length(formals(f)) == 0, area_functions("studied_"))
  lapply(listings, function(methods) methods())
}

# A bound is on the mean of `loss(values)`, where `values` has a row a draw, and to pass it earns
# its `fault`. Some are judged only from a number of effective `units` a class.
study_bound <- function(loss, most, fault = "invalid", units = 0) {
  list(loss = loss, most = most, fault = fault, units = units)
}

rejects <- function(p, level) !is.na(p) & p <= level

study_bounds <- list(
  p = list(size_05 = study_bound(function(p) rejects(p, 0.05), 0.065),
           size_01 = study_bound(function(p) rejects(p, 0.01), 0.02),
           accepted = study_bound(function(p) !rejects(p, 0.05), 0.975, "cautious", 10)),
  interval = list(missed = study_bound(function(covered) covered %in% 0, 0.07),
                  coverage = study_bound(function(covered) !covered %in% 0, 0.975, "cautious", 40)),
  held_out = list(excess = study_bound(function(auc) replace(auc, is.na(auc), 1) - 0.5, 0.03),
                  deficit = study_bound(function(auc) 0.5 - replace(auc, is.na(auc), 0), 0.03)),
  power = list(power_lost = study_bound(function(p) {
    rejects(p[, 2], 0.05) - rejects(p[, 1], 0.05)
  }, 0.05, "weak"))
)

# Kish's number of rows or clusters in the smaller class, among those whose class is seen.
effective_units <- function(d, groups) {
  seen <- if (is.null(d$time)) TRUE else d$status == 1 | d$time > d$horizon
  weights <- (d$weights %||% rep(1, length(d$label))) * seen
  cells <- split(seq_along(weights), list(d$label, if (groups) d$by else 1))
  min(vapply(cells, function(rows) {
    sums <- rowsum(weights[rows], (d$cluster %||% seq_along(weights))[rows])
    effective_size(sum(sums), sum(sums^2))
  }, 0))
}

# Whether the call refused, whether it warned, and its values. Any other condition is a failure.
study_draw <- function(method, d) {
  warned <- FALSE
  size <- if (method$kind == "power") 2 else 1
  tryCatch({
    value <- withCallingHandlers(suppressMessages(method$run(d)), warning = function(w) {
      if (!inherits(w, "rocrank_warning")) stop(method$name, ": ", conditionMessage(w))
      warned <<- TRUE
      invokeRestart("muffleWarning")
    })
    stopifnot(length(value) == size,
              is.na(value) | is.logical(value) == (method$kind == "interval"))
    c(FALSE, warned, as.double(value))
  }, rocrank_error = function(e) c(TRUE, FALSE, rep(NA_real_, size)))
}

# The chance of a mean loss as large, if the true one were at the bound.
excess_chance <- function(loss, most) {
  if (is.logical(loss)) return(pbinom(sum(loss) - 1, length(loss), most, lower.tail = FALSE))
  if (mean(loss) <= most) return(1)
  pt((most - mean(loss)) / sd(loss) * sqrt(length(loss)), length(loss) - 1)
}

# One row of the study. While a figure is past its bound, but within Monte Carlo error of it, the
# draws are doubled, up to three times. So 200 draws catch a size of 0.11 about 9 times in 10.
study_cell <- function(method, design_name, draws = method$draws, seed = 1) {
  design <- method$designs[[design_name]]
  truth <- list(truth = design_truth(design))
  codes <- utf8ToInt(paste(method$name, design_name))
  set.seed(seed + sum(codes * seq_along(codes)))
  units <- median(replicate(5, effective_units(draw_sample(design), method$groups)))
  if (design$auc + design$gain > 0.9 && method$kind == "p") units <- 0
  bounds <- study_bounds[[method$kind]]
  judged <- Filter(function(bound) bound$units <= units + 1e-9, bounds)
  most <- vapply(judged, `[[`, 0, "most")
  found <- NULL
  for (more in draws * c(1, 1, 2, 4)) {
    found <- rbind(found, t(replicate(more, study_draw(method, c(draw_sample(design), truth)))))
    excused <- found[, 1] == 1 | found[, 2] == 1 & method$on_request
    losses <- lapply(judged, function(bound) replace(bound$loss(found[, -(1:2)]), excused, FALSE))
    failed <- mapply(excess_chance, losses, most) < 0.002
    if (any(failed) || all(vapply(losses, mean, 0) <= most)) break
  }
  answered <- found[found[, 1] == 0, , drop = FALSE]
  figures <- vapply(bounds, function(bound) {
    mean(bound$loss(answered[, -(1:2), drop = method$kind != "power"]))
  }, 0)
  shares <- c(refused = mean(found[, 1]), withheld = mean(is.na(found[, 3]) & found[, 1] == 0),
              warned = mean(found[, 2]))
  faults <- vapply(judged[failed], `[[`, "", "fault")
  verdict <- c(setdiff(faults, "cautious"), if (sum(shares[1:2]) >= 0.1) "declines", faults,
               if (method$on_request && shares[["warned"]] >= 0.1) "warns", "holds")[[1]]
  data.frame(method = method$name, kind = method$kind, design = design_name, verdict = verdict,
             draws = nrow(found), size_05 = unname(figures["size_05"]),
             size_01 = unname(figures["size_01"]), coverage = unname(figures["coverage"]),
             held_out = 0.5 + unname(figures["excess"]), power_lost = unname(figures["power_lost"]),
             as.list(shares))
}

# A cell must hold, unless fixtures/verdicts.csv pins it to one of these. "declines" is a refusal or
# an NA in a tenth of the draws. No cell may be "invalid" or "weak".
pinned_verdicts <- c("cautious", "declines", "warns")

# Whether each cell has the verdict that is expected of it. To hold is no worse than any other.
as_pinned <- function(cells, pins = read.csv(testthat::test_path("fixtures", "verdicts.csv"))) {
  pinned <- paste(cells$method, cells$design, cells$verdict) %in% do.call(paste, pins)
  cells$verdict == "holds" | pinned & cells$verdict %in% pinned_verdicts
}

format_cells <- function(cells) {
  figure <- ifelse(cells$kind == "p", sprintf("%.3f, %.3f", cells$size_05, cells$size_01),
                   sprintf("%.3f", rowSums(cells[c("coverage", "held_out", "power_lost")],
                                           na.rm = TRUE)))
  sprintf("%s | %s: %s (%s in %d draws; %.0f%% refused, %.0f%% NA, %.0f%% warned)", cells$method,
          cells$design, cells$verdict, figure, cells$draws, 100 * cells$refused,
          100 * cells$withheld, 100 * cells$warned)
}
