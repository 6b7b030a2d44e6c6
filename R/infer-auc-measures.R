# What auc_test() can measure. A measure is a list of its `name`; a `label` for a sentence; its
# `range`; and `estimate(tally, design, j)`, for score j. The bootstrap needs `phi` or `region`.
# One that moves with the share of positives has only `at_share(share)`, which gives it there.

choose_measure <- function(phi, region, blocked, settings) {
  if (!is.null(region) && !is_auc(phi)) {
    abort("`fpr` and `tpr` give a part of the AUC, so they take no `phi`. Remove one of them.")
  }
  if (blocked) return(blocked_measure(is.null(region) && is_auc(phi), settings))
  if (!is.null(region)) return(partial_measure(region))
  if (is_auc(phi)) auc_measure() else list(at_share = function(share) w_measure(phi, share))
}

auc_measure <- function() {
  list(name = "AUC", label = "the AUC", range = c(0, 0.5, 1), phi = phi_mww(),
       variance = "DeLong's variance",
       estimate = function(tally, design, j) tally_estimate(tally, design = design))
}

blocked_measure <- function(is_whole_auc, settings) {
  if (!is_whole_auc) {
    abort("`block` pools the pairs inside blocks, which gives the whole AUC only. Remove `fpr`, ",
          "`tpr` or `phi`; or to test another `phi` in blocks, use w_test().")
  }
  if (settings$interval == "bootstrap") {
    abort("There is no bootstrap with `block`. Use the default `interval`.")
  }
  list(name = "AUC", label = "the AUC in blocks", range = c(0, 0.5, 1),
       estimate = function(tally, design, j) blocked_estimate(design))
}

# A row of the class that bounds the region moves the area as if only those inside were sampled.
partial_measure <- function(region) {
  range <- partial_range(region)
  reach <- c(1, 1 / diff(region$range))
  if (region$mirrored) reach <- rev(reach)
  estimate <- function(tally, design, j) {
    influence <- if (min(class_sums(tally)$rows) > 0) partial_influence(tally, region)
    tally_estimate(tally, influence, range, reach, design)
  }
  list(name = "partial AUC", range = range, region = region, estimate = estimate, label = paste(
    "the partial AUC at", if (region$mirrored) "TPR" else "FPR", format(region$range[1]), "to",
    format(region$range[2])
  ))
}

w_measure <- function(phi, share) {
  if (min(share, 1 - share) < 1e-12) {
    abort("One class has next to none of the weight, so W cannot vary. Bring the classes' ",
          "`weights` nearer to each other, or use the AUC, which does not depend on that.")
  }
  list(name = "W", label = paste("W with", phi$label), range = w_range(phi, share), phi = phi,
       share = share, estimate = function(tally, design, j) w_estimate(tally, phi, share, design))
}

# W when the positives are `share` of the rows.
w_estimate <- function(tally, phi, share, design) {
  rows <- class_sums(tally)$rows
  if (min(rows) == 0) return(tally_estimate(tally, design = design))
  scaled <- without_underflow(tally, with_class_shares(design))
  influence <- w_influence(at_share(scaled, share), phi)
  range <- w_range(phi, share, rows)
  spans <- c(diff(range(influence$positive)), diff(range(influence$negative)))
  tally_estimate(tally, influence, range, pmax.int(spans / width_of(range), 1), design)
}

# The bias of W depends on the number of rows, so each group is given that of the largest.
on_one_range <- function(each) {
  measured <- !is.na(estimate_values(each, "estimate"))
  range <- each[[which.max(measured * vapply(each, function(one) sum(one$rows), 0))]]$range
  lapply(each, function(one) {
    if (!is.na(one$estimate)) one$estimate <- carry_over(one$estimate, one$range, range)
    stretch <- width_of(range) / width_of(one$range)
    linear <- intersect(c("influence", "adjusted", "obuchowski"), names(one))
    squared <- c("variance", "corrected", "parts")
    one[linear] <- lapply(one[linear], `*`, stretch)
    one[squared] <- lapply(one[squared], `*`, stretch^2)
    replace(one, "range", list(range))
  })
}
