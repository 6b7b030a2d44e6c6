# tools/make-fixtures.R wrote these files. A change that breaks this test needs a new format
# version.
test_that("stored models of format 1 open whole, and predict what they did", {
  stored <- readRDS(test_path("fixtures", "models-format-1.rds"))
  expect_setequal(vapply(stored$models, `[[`, "", "learner"), c(names(learners), "strata"))
  for (name in names(stored$models)) {
    fit <- stored$models[[name]]
    wanted <- stored$predictions[[name]]
    for (type in names(wanted)) {
      expect_equal(predict(fit, stored$rows, type), wanted[[type]], tolerance = 1e-12, label = name)
    }
    expect_output(print(fit), "AUC")
    expect_output(print(summary(fit)), "[0-9]")
    expect_equal(sum(strata_table(fit, stored$rows)$n), nrow(stored$rows))
    expect_type(as_sql(fit), "character")
    expect_s3_class(ranker_strata(fit, stored$rows, k = 2, held_out = TRUE), "rocrank_strata")
    model <- cut_model(fit)
    if (!inherits(model, "rocrank_score")) {
      expect_type(refit_rule(model, model_input(model, stored$rows, "data", globalenv())), "list")
    }
  }
})
