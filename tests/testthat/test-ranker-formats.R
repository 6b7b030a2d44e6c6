# tools/make-fixtures.R wrote these files. A change that breaks this test needs a new format
# version.
test_that("stored models of format 1 open whole, and predict what they did", {
  stored <- readRDS(test_path("fixtures", "models-format-1.rds"))
  expect_setequal(vapply(stored$models, `[[`, "", "learner"), c(names(learners), "strata"))
  without_unseen_warning(for (name in names(stored$models)) {
    fit <- stored$models[[name]]
    wanted <- stored$predictions[[name]]
    for (type in names(wanted)) {
      expect_equal(predict(fit, stored$rows, type), wanted[[type]], tolerance = 1e-12, label = name)
    }
    expect_output(print(fit), "AUC")
    expect_output(print(summary(fit)), "[0-9]")
    expect_equal(sum(strata_table(fit, stored$rows)$n), nrow(stored$rows))
    halves <- predict(ranker_strata(fit, stored$rows, k = 2, held_out = TRUE), stored$rows)
    model <- cut_model(fit)
    scores <- model_scores(model, stored$rows, 1L)
    expect_false(is.unsorted(halves[order(scores, na.last = FALSE)]), label = name)
    if (!inherits(model, "rocrank_score")) {
      input <- model_input(model, stored$rows, "data", globalenv())
      model$rule <- refit_rule(model, input)
      expect_gt(auc_by_ranks(rule_scores(model, input$x, 1L), stored$rows$y), 0.6, label = name)
    }
  })
})

test_engines("stored models give in SQL what they predicted", function(con, engine) {
  for (file in Sys.glob(test_path("fixtures", "models-format-*.rds"))) {
    stored <- readRDS(file)
    put_table(con, stored$rows)
    for (name in names(stored$models)) {
      wanted <- lapply(stored$predictions[[name]][c("score", "prob", "stratum")], as.double)
      sql <- sapply(names(wanted), as_sql, fit = stored$models[[name]], dialect = con)
      expect_equal(select_values(con, sql), wanted, tolerance = 1e-12, label = name)
    }
  }
})
