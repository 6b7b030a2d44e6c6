# The course of a test of homogeneity: the p-value, the columns, and the size of the difference.

most_stored_statistics <- 2.5e8
most_rows_for_phi <- 1000

chosen_method <- function(pool, settings) {
  if (!is.null(pool$weights)) {
    if (settings$method != "permutation") return("split")
    abort("A permutation test cannot take sampling `weights`. Use `method = \"split\"`; for ",
          "repeated rows, use `counts`.")
  }
  if (settings$method != "auto") return(settings$method)
  cheap <- if (is.null(settings$ranker$families)) {
    settings$ranker$name == "histogram"
  } else {
    is.null(settings$phi) || length(pool$first) <= most_rows_for_phi
  }
  if (cheap) "permutation" else "split"
}

check_test_size <- function(pool, settings) {
  permutations <- settings$B + 1
  sides <- if (length(pool$samples) > 2) length(pool$samples) else 1
  if (permutations * length(pool$x) * sides > most_stored_statistics) {
    abort("`B` times the columns", if (sides > 1) " times the samples", " must be at most ",
          format_count(most_stored_statistics), ". Lower `B`.")
  }
  scored <- settings$method == "permutation" && !is.null(settings$phi) &&
    !is.null(settings$ranker$families)
  if (scored && (length(pool$first) > 1e4 || permutations * length(pool$first) > 2e7)) {
    abort("With `phi`, the families permute at most 10,000 rows, and 20 million rows times `B`. ",
          "Use `method = \"split\"`, or leave `phi` out.")
  }
}

two_sample_test <- function(pool, table, plan, settings) {
  if (!is.null(pool$weights)) return(weighted_test(pool, plan, settings))
  permutes <- settings$method == "permutation"
  test <- if (permutes && !is.null(plan)) {
    w <- leave_one_out_w(pool, plan, settings$phi, settings$B)
    harmonic_mean_test(weighted_reciprocals(w, plan$weights), plan$rankers)
  } else if (permutes && settings$ranker$name == "histogram") {
    histogram_test(pool, table, settings)
  } else {
    learn <- check_halves(learning_half(pool))
    fit <- half_fit(pool, plan, settings$ranker, learn)
    (if (permutes) refitting_test else split_test)(pool, fit, learn, settings)
  }
  c(test, list(parameter = c(permutations = settings$B)))
}

# Every test but the families' own, which takes all samples at once. With weights, it has the
# columns' own tests in `column_p`.
sided_test <- function(pool, table, plan, settings) {
  run <- if (length(pool$samples) == 2) two_sample_test else holm_test
  test <- run(pool, table, plan, settings)
  if (is.null(pool$weights)) return(test)
  test$column_p <- weighted_column_p(pool_sides(pool), table)
  balances <- "column" %in% settings$ranker$families && is.null(settings$phi)
  if (balances) with_balance(test, test$column_p) else test
}

# The test with its `columns` and `links`, and the `plan` if that is of all rows.
compare_pool <- function(pool, settings, table = code_pool(pool), may_lack = FALSE) {
  families <- settings$ranker$families
  design <- new_design(pool, if (is.null(pool$weights)) settings$B else 0)
  if (settings$method == "permutation" && !is.null(families) && is.null(settings$phi)) {
    plan <- design_plan(pool, table, design, families, may_lack)
    explains <- all(c("column", "dependence") %in% families)
    test <- c(family_test(pool, plan, design, explains * length(pool$x)),
              list(parameter = c(permutations = settings$B)))
  } else {
    plan <- if (!is.null(families)) family_plan(table, families, pool$threads, may_lack = may_lack)
    explains <- FALSE
    test <- sided_test(pool, table, plan, settings)
  }
  explaining <- if (explains) plan else explaining_plan(pool, table, design)
  weighed <- if (explains) test$weighed else weigh_plan(pool, explaining, design, length(pool$x))
  alpha <- level_of(settings$conf.level)
  c(test[names(test) != "weighed"], list(plan = if (is.null(plan$rows)) plan),
    explain_pool(pool, table, explaining, weighed, alpha, test))
}

# 1 - 0.95 is a little under 1 / 20.
level_of <- function(conf.level) 1 - conf.level + 1e-12

test_pool <- function(pool, settings) {
  settings$method <- chosen_method(pool, settings)
  check_test_size(pool, settings)
  table <- code_pool(pool)
  warn_if_copies(pool, table)
  test <- compare_pool(pool, settings, table)
  summary <- if (length(pool$samples) == 2) {
    held_out_summary(pool, settings, test$plan, test$half)
  } else {
    groups_summary(pool, settings, test)
  }
  c(test[c("statistic", "p.value", "families", "parameter")],
    list(alternative = "the distributions differ", method = test_title(pool, settings)),
    test[c("columns", "links")], summary,
    list(effect = overall_effect(summary, test$columns, level_of(settings$conf.level)),
         pictures = top_pictures(pool, test$columns), samples = pool$samples,
         sizes = tabulate(pool$group), dropped = pool$dropped))
}

# The best ranker does no worse than chance, nor than a column that is shown to differ.
overall_effect <- function(summary, columns, alpha) {
  if (is.na(summary$estimate)) return(NA_real_)
  max(0, summary$estimate - 0.5, columns$effect[columns$p.adjusted <= alpha])
}

test_title <- function(pool, settings) {
  weighted <- !is.null(pool$weights)
  paste0(if (settings$method == "split") "Split-sample" else "Permutation",
         " test of homogeneity, by ", settings$ranker$words,
         if (!is.null(settings$phi)) paste(" and", settings$phi$label),
         if (weighted) ", with sampling weights",
         if (!is.null(pool$subject)) c(", permuting whole clusters", " and clusters")[1 + weighted],
         if (!is.null(pool$block)) ", inside blocks")
}

# The default test's p-value alone, for simulations: its explanation takes most of a test's time.
homogeneity_p <- function(x, y, B = 999, families = family_names, cluster = NULL, block = NULL) {
  pool <- pool_samples(x, y, .extra = list(cluster = deferred(cluster), block = deferred(block)),
                       .env = parent.frame())
  design <- new_design(pool, B)
  family_test(pool, design_plan(pool, code_pool(pool), design, families), design)$p.value
}
