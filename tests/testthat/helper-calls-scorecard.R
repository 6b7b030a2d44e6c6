export_calls_scorecard <- function(table) {
  card <- ranker_scorecard(y ~ ., table)
  list(
    list("ranker_scorecard", formula = y ~ ., data = table, monotone = "auto", phi = phi_push(2)),
    list("scorecard_table", fit = card, newdata = table),
    list("write_scorecard_report", fit = card, file = "card.html", newdata = table),
    list("as_scorecard", table = scorecard_table(card), data = table),
    list("strata_migration", before = table$town, after = rev(table$town)),
    list("strategy_table", score = table$size, label = table$y, gain = 1, loss = 2,
         against = table$age),
    list("ranker_calibrate", fit = card, data = table, prevalence = 0.1),
    list("ranker_strata", fit = card, data = table, breaks = c(0.2, 0.5)),
    list("strata_table", fit = card, newdata = table, by = table$town, cluster = table$age),
    list("parsnip_ranker", formula = y ~ ., data = table, rounds = 5),
    list("rank_w_vec", truth = factor(table$y), estimate = table$size),
    list("roc_partial_auc_vec", truth = factor(table$y), estimate = table$size)
  )
}
