# What the functions of a curve share: reading one or several, and their rates, ties and regions.

# A named list of curves, each cut down to its checked `tally`, `ties`, `name` and `keys`. The
# attribute `single` says whether the user expects one result or one a curve.
curves_of <- function(x, argument = "roc") {
  read <- function(curve, name, argument) {
    tally <- tally_of(curve, argument)
    curve <- unclass(curve)
    name <- name %||% check_string(curve[["name"]] %||% "score", paste0(argument, "$name"))
    ties <- if (is.null(curve[["ties"]])) "half" else check_auc_ties(curve$ties)
    `oldClass<-`(list(tally = tally, ties = ties, name = name, keys = keys_of(curve, name)),
                 "rocrank_roc")
  }
  if (missing(x) || stands_for_rows(x) || !is_tally_list(x)) {
    curve <- read(x, NULL, argument)
    return(`attributes<-`(list(curve), list(names = curve$name, single = TRUE)))
  }
  names <- make.unique(column_names(names(x), length(x)))
  structure(Map(read, unclass(x), names, names), names = names, single = FALSE)
}

is_staircase <- function(curve) curve$ties == "strict"

score_text <- function(score) {
  if (inherits(score, "integer64")) need_package("bit64", "Writing integer64 scores as text")
  as.character(score)
}

#' @export
c.rocrank_roc <- function(...) {
  given <- list(...)
  labels <- names(given) %||% character(length(given))
  curves <- do.call(c, Map(function(x, label) {
    curves <- curves_of(x, "...")
    if (nzchar(label) && attr(curves, "single")) names(curves) <- label
    curves
  }, unname(given), labels))
  names <- make.unique(names(curves))
  rocs <- Map(function(curve, name) new_roc(curve$tally, name, curve$ties), curves, names)
  result_list(setNames(rocs, names), "rocrank_rocs")
}

# Rates that differ by less are equal, so that 1 - 0.9 is 0.1.
rate_tolerance <- 1e-12

check_rates <- function(x, name) {
  if (!is_bare_number(x) || length(x) == 0 || anyNA(x) ||
        any(abs(x - 0.5) > 0.5 + rate_tolerance)) {
    abort("`", name, "` must be rates from 0 to 1, such as 0.1 for 10%, not ", describe(x), ".")
  }
  clamped(as.double(x), 0, 1)
}

# The false positive rates that the user gave as `fpr` or as `specificity`, or NULL.
given_fpr <- function(fpr, specificity) {
  if (is.null(specificity)) fpr else 1 - check_rates(specificity, "specificity")
}

# The name of the one argument that is not NULL, or NULL.
only_given <- function(...) {
  given <- NULL
  for (k in seq_len(...length())) if (!is.null(...elt(k))) given <- c(given, ...names()[k])
  if (length(given) > 1) abort("Give only one of ", listed(backticked(given)), ".")
  given
}

# The classes swapped and the ranking reversed, which turns (fpr, tpr) into (1 - tpr, 1 - fpr).
# The scores are not kept.
mirror_tally <- function(tally) {
  weighted <- tally$weighted
  if (!is.null(weighted)) weighted <- setNames(lapply(weighted[c(2, 1, 4, 3)], rev), weighted_parts)
  sample <- tally[["sample"]]
  if (!is.null(sample)) {
    sample$bits <- pack_bits(!is_positive(sample))
    sample$place <- length(tally$positives) + 1L - sample$place
  }
  list(positives = rev(tally$negatives), negatives = rev(tally$positives), weighted = weighted,
       sample = sample)
}

# Sums over the runs that stop at `ends`.
run_sums <- function(values, ends) .Call(C_run_sums, list(values = values, ends = as.double(ends)))

# The sums `above` and `below` each of some cuts. None is found by subtraction, so a light run
# beside heavy ones keeps its precision.
split_sums <- function(values, cuts) {
  ends <- if (length(cuts) > 1) sort(cuts) else cuts
  runs <- run_sums(values, c(ends, length(values)))
  own <- match(cuts, ends)
  list(above = cumsum(runs)[own], below = cumsum(rev.default(runs))[length(runs) - own])
}

# Pools each run of ties, given by its last one, at that tie's score.
pool_ties <- function(tally, ends) {
  tally$score <- take(tally$score, pmax.int(ends, 1))
  tally$positives <- run_sums(tally$positives, ends)
  tally$negatives <- run_sums(tally$negatives, ends)
  if (!is.null(tally$weighted)) tally$weighted <- lapply(tally$weighted, run_sums, ends)
  if (!is.null(tally[["sample"]])) {
    tally$sample$place <- rep(seq_along(ends), diff(c(0, ends)))[tally$sample$place]
  }
  tally
}

# The last tie of each of `count` groups of about equal `weight`. A tie goes where its middle is.
group_ends <- function(weight, count) {
  middle <- (cumsum(weight) - weight / 2) / sum(weight)
  which(diff(c(pmax(ceiling((middle - rate_tolerance) * count), 1), Inf)) > 0)
}

# What turns weights into rows: it makes all of them add up to the number of rows. Censoring weights
# are left in, since they stand for the rows that were censored.
rows_per_weight <- function(tally) {
  if (is.null(tally$weighted)) return(1)
  sample <- tally[["sample"]]
  if (!is.null(sample$censoring)) {
    sampling <- case_weights(sample) / sample$censoring$weight[sample$extra$subject]
    return(sum(sample$counts %||% sample$rows) / sum(sampling))
  }
  sum(positive_rows(tally), negative_rows(tally)) / sum(tally$positives, tally$negatives)
}

# The highest point at each of `at` on a rising line that starts at x = 0 and ends at x = 1.
height_at <- function(x, y, at, staircase = FALSE) {
  left <- findInterval(at + rate_tolerance, x)
  if (staircase) return(y[left])
  right <- pmin(left + 1, length(x))
  along <- ifelse(right > left, pmax(at - x[left], 0) / (x[right] - x[left]), 0)
  y[left] + along * (y[right] - y[left])
}

# Some of several curves or tallies are still of their class.
#' @export
`[.rocrank_list` <- function(x, i) {
  some <- unclass(x)[i]
  if (length(some) == 0 || any(vapply(some, is.null, NA))) {
    abort("Pick one or more of ", listed(quoted(names(x))), ", by name or number.")
  }
  structure(some, class = class(x))
}

# The region that one of the arguments gives, or NULL. Their names end in "fpr", "tpr" or
# "specificity", and a region of `tpr` is `mirrored`.
check_region <- function(...) {
  name <- only_given(...)
  if (is.null(name)) return(NULL)
  range <- check_rates(list(...)[[name]], name)
  from_zero <- endsWith(name, "fpr")
  if (length(range) == 1) range <- if (from_zero) c(0, range) else c(range, 1)
  if (length(range) != 2 || range[2] - range[1] <= rate_tolerance) {
    abort("`", name, "` must be a range, the lower rate first, such as ",
          if (from_zero) "c(0, 0.1)." else "c(0.9, 1).")
  }
  list(range = if (name == "specificity") 1 - range[2:1] else range,
       mirrored = endsWith(name, "tpr"))
}

# The region as false positive rates: those of the mirrored curve, for a region of `tpr`.
region_span <- function(region) if (region$mirrored) 1 - rev(region$range) else region$range

area_request <- function(curve, region) {
  list(tally = if (region$mirrored) mirror_tally(curve$tally) else curve$tally,
       measure = list(range = region_span(region), staircase = is_staircase(curve)))
}

area_within <- function(curve, region) .Call(C_measure_tally, area_request(curve, region))

# The least area, the diagonal's and the region's.
partial_range <- function(region) {
  span <- region_span(region)
  diff(span) * c(0, mean(span), 1)
}

mcclish <- function(area, region) {
  range <- partial_range(region)
  (1 + (area - range[2]) / (range[3] - range[2])) / 2
}
