# Several scores in each of several groups. The scores are compared in each group, and the groups on
# each score, just as a call for each would do it. All are equal only if each of those tests holds,
# so the least of Holm's p-values tests the whole.

# The set has the `cells` of its estimates: a list of each one's `score` and `group`.
test_crossed <- function(set, settings) {
  index <- lapply(set$cells, function(names) unname(split(seq_along(names), match(names, names))))
  parts <- c(lapply(index$group, some_estimates, set = set, kind = "scores"),
             lapply(index$score, some_estimates, set = set, kind = "groups"))
  tests <- lapply(parts, test_several, settings, NULL)
  p <- estimate_values(tests, "p.value")
  pairs <- do.call(rbind, lapply(tests, `[[`, "pairs"))
  pairs$p.holm <- p.adjust(pairs$p.value, "holm")
  table <- list2DF(list(
    compared = vapply(parts, `[[`, "", "kind"),
    within = c(unique(set$cells$group), unique(set$cells$score)), p.value = p,
    p.holm = p.adjust(p, "holm")
  ))
  list(p.value = if (all(is.na(p))) NA_real_ else min(table$p.holm, na.rm = TRUE),
       estimate = vapply(set$each, `[[`, 0, "estimate"), pairs = pairs, tests = table)
}

some_estimates <- function(set, kept, kind) {
  part <- new_estimates(set$each[kept], kind, set$measure, set$range)
  if (!is.null(set$replicates)) part <- with_replicates(part, set$replicates[, kept])
  c(part, list(position = take(set$position, kept)))
}

# Groups are independent unless they share clusters.
crossed_covariance <- function(each, group) {
  if (anyDuplicated(all_ids(each[!duplicated(group)]))) return(influence_covariance(each))
  covariance <- matrix(0, length(each), length(each))
  for (kept in split(seq_along(group), group)) {
    covariance[kept, kept] <- influence_covariance(each[kept])
  }
  covariance
}
