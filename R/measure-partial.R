# Regions of a curve, and the areas in them.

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
