# tools/make-fixtures.R wrote these files. A change that breaks this test needs a new format
# version.
expect_opens_whole <- function(fit, rows, wanted, name) {
  for (type in names(wanted)) {
    expect_equal(predict(fit, rows, type), wanted[[type]], tolerance = 1e-12, label = name)
  }
  terms <- predict(fit, rows, "terms")
  expect_equal(rowSums(terms) + attr(terms, "constant"), wanted$score, label = name)
  expect_output(print(fit), "AUC")
  expect_output(print(summary(fit)), "[0-9]")
  if (!is.null(fit[["horizon"]])) return(expect_identical(sum(strata_table(fit)$n), 300))
  expect_equal(sum(strata_table(fit, rows)$n), nrow(rows))
  halves <- predict(ranker_strata(fit, rows, k = 2, held_out = TRUE), rows)
  model <- cut_model(fit)
  scores <- model_scores(model, rows, 1L)
  expect_false(is.unsorted(halves[order(scores, na.last = FALSE)], na.rm = TRUE), label = name)
  if (!inherits(model, "rocrank_score")) {
    input <- model_input(model, rows, "data", globalenv())
    model$rule <- refit_rule(model, input)
    # On so few rows a tree may rightly stay one stratum.
    expect_gte(auc_by_ranks(rule_scores(model, input$x, 1L), rows$y),
               if (model$learner == "tree") 0.5 else 0.6, label = name)
  }
}

for (format in seq_len(model_format)) {
  test_that(paste("stored models of format", format, "open whole, and predict what they did"), {
    stored <- readRDS(test_path("fixtures", sprintf("models-format-%d.rds", format)))
    expect_setequal(vapply(stored$models, `[[`, "", "learner"),
                    c(if (format == 1) names(learners) else learner_names(), "strata"))
    without_unseen_warning(for (name in names(stored$models)) {
      expect_opens_whole(stored$models[[name]], stored$rows, stored$predictions[[name]], name)
    })
  })
}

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
