# The course of a test of homogeneity: the p-value, the columns, and the size of the difference.

most_stored_statistics <- 2.5e8

# Rankers are chosen by their tail areas, which need about this many permutations whatever `B` is.
choosing_permutations <- 199

# The most permutations whose statistics can be held.
affordable_permutations <- function(pool, settings) {
  sides <- if (length(pool$samples) > 2) length(pool$samples) else 1
  most <- floor(most_stored_statistics / max(length(tested_columns(pool)), 1) / sides) - 1
  if (max(settings$B %||% max(999, 1 / settings$alpha - 1), choosing_permutations) > most) {
    abort("The permutations times the columns", if (sides > 1) " times the samples", " must be at ",
          "most ", format_count(most_stored_statistics), ". Lower `B`, or use fewer columns.")
  }
  most
}

# The test with its `columns` and `links`; and its `plan`, its `design` and what was `weighed`.
compare_pool <- function(pool, settings, folds = TRUE) {
  most <- affordable_permutations(pool, settings)
  families <- settings$ranker$families
  on_all_rows <- settings$method == "permutation" && !is.null(families) && is.null(settings$phi)
  table <- code_pool(pool)
  design <- new_design(pool, 0)
  design$key <- settings$key %||% design$key
  if (folds && !is.null(families)) design <- with_unit_folds(design)
  plan <- family_plan(pool, table, families, if (on_all_rows) joint_rows(design))
  if (folds && !is.null(families) && any(table$distinct > 1) && !any(plan$weights > 0)) {
    abort("These samples have too few columns that vary for the family ", listed(quoted(families)),
          ". Use `ranker = \"auto\"`.")
  }
  columns <- length(tested_columns(pool))
  padded <- panel_lanes * ceiling(columns / panel_lanes)
  weigh <- function(B) {
    design$permutations <- max(B, choosing_permutations) + 1
    weighed <- lapply(seq_along(pool_sides(pool)) - 1, function(group) {
      weigh_sources(plan, replace(design, "group", group), pool$threads, padded)
    })
    p <- column_p(weighed, columns, B)
    c(if (on_all_rows) family_test(plan, weighed, B),
      list(weighed = weighed, column_p = p, p.others = p$p.adjusted))
  }
  if (on_all_rows) {
    # With many rows, reading them again would cost more than the extra permutations.
    least <- if (table$rows > max(5000, columns)) 999 else 199
    test <- permute_until_safe(weigh, settings$alpha, settings$B, least, most)
    test$families <- family_table(test$reciprocals, plan$weights)
  } else {
    B <- settings$B %||% max(999, ceiling(1 / settings$alpha))
    run <- if (length(pool$samples) == 2) split_test else holm_test
    test <- c(weigh(if (is.null(pool$weights)) B else 1), run(pool, plan, settings))
    if (!is.null(pool$weights)) test <- with_weighted_columns(test, pool, table, settings)
  }
  c(test, explain_pool(pool, plan, test, settings$alpha), list(plan = plan, design = design))
}

# Every random choice comes from a stream that the rows' content fixes, so the same rows always get
# the same answer. Only a given `B` draws its permutations from the caller's stream.
test_pool <- function(pool, settings) {
  if (!is.null(pool$weights) && settings$method == "permutation") {
    abort("A permutation test cannot take sampling `weights`. Use `method = \"split\"`; for ",
          "repeated rows, use `counts`.")
  }
  cheap <- !is.null(settings$ranker$families) && is.null(settings$phi) && is.null(pool$weights)
  if (settings$method == "auto") settings$method <- if (cheap) "permutation" else "split"
  if (!is.null(settings$B)) settings$key <- draw_key()
  if (pool$is_series && is.null(pool$subject)) pool <- with_runs(pool)
  pool <- without_repeats(pool)
  # If every row is shared, one stands for each sample, and there is nothing for a learner to split.
  if (isTRUE(pool$is_empty)) {
    settings[c("ranker", "method", "phi")] <- list(check_test_ranker("auto"), "permutation", NULL)
  }
  with_own_seed(test_result(encoded_pool(pool), settings), pool$seed, "Mersenne-Twister",
                "Inversion", "Rejection")
}

test_result <- function(pool, settings) {
  test <- compare_pool(pool, settings)
  summary <- if (length(pool$samples) == 2) {
    held_out_summary(pool, settings, test, test$weighed[[1]])
  } else {
    groups_summary(pool, settings, test)
  }
  columns <- test$columns
  strongest <- if (is.null(pool$embedding)) head(columns$column, 5)
  region <- if (test$p.value <= settings$alpha && length(strongest) > 0) {
    difference_region(pool_sides(pool)[[summary$side %||% 1]], strongest)
  }
  auc <- summary$estimates
  # The best ranker does no worse than chance, nor than a column that is shown to differ.
  effect <- max(0, auc$estimate - 0.5, columns$effect[columns$p.adjusted <= settings$alpha])
  result <- c(
    test[c("statistic", "p.value", "families", "parameter", "columns", "links")],
    list(estimate = c("held-out AUC" = auc$estimate), effect = effect,
         conf.int = structure(c(estimate_limits(auc, settings$conf.level)),
                              conf.level = settings$conf.level),
         alternative = "the distributions differ", method = test_title(pool, settings),
         region = region, pictures = column_pictures(pool, strongest), alpha = settings$alpha,
         sizes = tabulate(pool$group) * !isTRUE(pool$is_empty),
         model = list(models = summary$models, encoder = pool$encoder, embedding = pool$embedding,
                      maps = test$plan$views$maps, table = table_recipe(test$plan$views$table))),
    summary[!names(summary) %in% c("estimates", "models", "side")],
    pool[c("samples", "dropped", "shared", "copies", "set_aside", "data.name")]
  )
  auc$measure <- "held-out AUC"
  with_estimates(structure(result, class = c("rocrank_homogeneity", "htest")), auc,
                 settings$conf.level)
}

test_title <- function(pool, settings) {
  clusters <- if (is.null(pool$weights)) ", permuting whole clusters" else " and clusters"
  if (!is.null(pool$run)) clusters <- paste0(", on runs of ", counted(pool$run, "row"))
  blocks <- if (is.null(pool$adjust)) ", inside blocks" else ", among rows with like covariates"
  paste0(if (settings$method == "split") "Split-sample" else "Permutation",
         " test of homogeneity, by ", settings$ranker$words,
         if (!is.null(settings$phi)) paste(" and", settings$phi$label),
         if (!is.null(pool$weights)) ", with sampling weights",
         if (!is.null(pool$subject)) clusters,
         if (!is.null(pool$block)) blocks)
}
