# Three samples or more. Each is set against the rest under the same permutations, and then each
# pair by itself.

most_samples <- 100
most_paired_samples <- 10

# The pool as two samples, for each one that is set against the rest.
pool_sides <- function(pool) {
  if (length(pool$samples) == 2) return(list(pool))
  lapply(seq_along(pool$samples), function(g) {
    first <- pool$group == g
    replace(pool, c("first", "group", "samples"),
            list(first, 2L - first, c(pool$samples[g], "the rest")))
  })
}

# Holm's rule multiplies the least p-value by the number of tests, which must leave it small.
for_many_tests <- function(settings, tests) {
  if (!is.null(settings$B)) settings$B <- max(settings$B, 40 * tests - 1)
  replace(settings, "alpha", max(settings$alpha / tests, 1e-5))
}

# Where the rankers cannot share permutations, the test is the strongest of those against the rest.
holm_test <- function(pool, plan, settings) {
  sides <- pool_sides(pool)
  settings <- for_many_tests(settings, length(sides))
  tests <- lapply(sides, split_test, plan = plan, settings = settings)
  p <- vapply(tests, `[[`, 0, "p.value")
  test <- tests[[which.min(p)]]
  test$half <- NULL
  test$sides <- list(p.value = p, p.adjusted = p.adjust(p, "holm"))
  replace(test, "p.value", min(test$sides$p.adjusted))
}

pair_table <- function(pool, settings) {
  if (length(pool$samples) > most_paired_samples) return(NULL)
  pairs <- combn(length(pool$samples), 2)
  settings <- for_many_tests(settings, ncol(pairs))
  found <- apply(pairs, 2, simplify = FALSE, function(pair) {
    two <- pool_subset(pool, which(pool$group %in% pair))
    two$first <- two$group == pair[1]
    two[c("group", "samples")] <- list(2L - two$first, pool$samples[pair])
    test <- compare_pool(two, settings, folds = FALSE)
    c(test["p.value"], test$columns[1, c("column", "difference", "effect")])
  })
  part <- function(name) unlist(lapply(found, `[[`, name))
  data.frame(first = pool$samples[pairs[1, ]], second = pool$samples[pairs[2, ]],
             p.value = part("p.value"), p.adjusted = p.adjust(part("p.value"), "holm"),
             column = part("column"), difference = part("difference"), effect = part("effect"))
}

# The estimate is the mean over the samples, which is not flattered as the greatest would be. The
# mean of their standard errors is large enough, however the estimates are related.
groups_summary <- function(pool, settings, test) {
  settings$ranker$compares <- FALSE
  each <- Map(held_out_summary, pool_sides(pool), list(settings), list(test), test$weighed)
  aucs <- bind_estimates(lapply(each, `[[`, "estimates"))
  side <- order(-aucs$estimate)[1]
  summary <- replace(each[[side]], "models", list(lapply(each, function(one) one$models[[1]])))
  summary$estimates[c("estimate", "centre")] <- mean(aucs$estimate, na.rm = TRUE)
  summary$estimates[c("variance", "corrected")] <- mean(sqrt(aucs$corrected), na.rm = TRUE)^2
  summary$estimates$groups <- aucs
  limits <- estimate_limits(aucs, settings$conf.level)
  summary$rows <- do.call(rbind, Map(function(one, sample) one$rows[one$rows$sample == sample, ],
                                     each, pool$samples))
  rownames(summary$rows) <- NULL
  groups <- data.frame(sample = pool$samples, rows = tabulate(pool$group), test$sides,
                       auc = aucs$estimate, conf.low = limits[, 1], conf.high = limits[, 2])
  c(summary, list(side = side, groups = groups, pairs = pair_table(pool, settings)))
}
