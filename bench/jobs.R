# The table of jobs that speed-exports.R times, and their inputs.

# Every input is made when a job first asks for it. Scores are skewed and partly tied, a fifth of
# the rows are positive, a cluster has four rows, and a third of the times are censored.
job_inputs <- function(rows, columns = 10, groups = 5) {
  set.seed(rows + columns + groups)
  x <- matrix(round(rt(rows * columns, 5), 3), rows, dimnames = list(NULL, paste0("x", 1:columns)))
  logit <- x[, 1] + sin(x[, 2]) + x[, 3] * x[, 4] / 3 - 1.8
  onset <- rexp(rows, exp(x[, 1] / 2))
  end <- rexp(rows, 0.5)
  d <- data.frame(
    y = rbinom(rows, 1, plogis(logit)), a = signif(exp(x[, 1] / 2), 4), b = x[, 1] + x[, 5],
    p = plogis(pmax(pmin(logit, 8), -8)), q = plogis(x[, 1] / 2 - 1.5), w = rlnorm(rows, 0, 0.5),
    group = gl(groups, 1, rows), three = cut(x[, 1] + rnorm(rows), c(-Inf, -1, 1, Inf), 1:3),
    id = sample(rep_len(seq_len(rows / 4), rows)), time = pmin(onset, end), event = onset <= end
  )
  inputs <- list2env(c(d, list(d = d, x = x, rows = rows)))
  later <- alist(
    truth = factor(y, 1:0), outcome = survival::Surv(time, event), table = data.frame(x, y),
    classes = `colnames<-`(proportions(exp(outer(plogis(x[, 1]), -1:1)), 1), 1:3),
    halves = split(data.frame(x), seq_len(rows) > rows / 2),
    roc = empirical_roc(a, y), their_roc = their_curve(y, a), tally = as.data.frame(table(a, y)),
    boost = ranker_boost(y ~ ., head(table, 5000), rounds = 100),
    booster = their_boost(head(x, 5000), head(y, 5000)),
    card = ranker_scorecard(y ~ ., head(table, 5000)),
    new = transform(table, x1 = rev(x1) + 1e-4, y = rev(y)),
    grades = ranker_strata(y ~ a, d), ranks = predict(grades, d, "stratum"),
    calibration = empirical_calibration(y ~ p + q, d),
    report = drift_report(halves[[1]], halves[[2]]),
    monitor = drift_monitor(halves[[1]]), file = csv_file(d), table_file = csv_file(new),
    half_files = vapply(halves, csv_file, ""), model_file = rds_file(boost),
    con = sqlite_with(list(d = d, wide = new))
  )
  for (name in names(later)) do.call(delayedAssign, list(name, later[[name]], inputs, inputs))
  inputs
}

their_curve <- function(label, score) pROC::roc(label, score, levels = 0:1, direction = "<")

their_boost <- function(x, y) {
  settings <- list(objective = "binary", num_leaves = 31, num_threads = 1, verbose = -1)
  lightgbm::lgb.train(settings, lightgbm::lgb.Dataset(x, label = y, params = settings), 100)
}

csv_file <- function(rows) {
  data.table::fwrite(rows, path <- tempfile(fileext = ".csv"))
  path
}

rds_file <- function(object) {
  saveRDS(object, path <- tempfile(fileext = ".rds"))
  path
}

sqlite_with <- function(tables) {
  con <- DBI::dbConnect(RSQLite::SQLite())
  for (name in names(tables)) DBI::dbWriteTable(con, name, tables[[name]])
  con
}

shell <- function(...) {
  script <- system.file("exec", "rocrank", package = "rocrank")
  stopifnot(system2(script, c(..., "--threads", 1), stdout = FALSE, stderr = FALSE) %in% c(0, 3))
}

rscript <- function(code) stopifnot(system2("Rscript", c("-e", shQuote(code)), stdout = FALSE) == 0)

# `rival` does the same job as `ours`. Above `rival_rows` it would take minutes, and sits out.
job <- function(ours, rival = NULL, rival_rows = Inf, grows = NULL) {
  list(ours = substitute(ours), rival = substitute(rival), rival_rows = rival_rows, grows = grows)
}

measuring_jobs <- list(
  job(empirical_auc(a, y), bigstatsr::AUC(a, y)),
  job(empirical_auc(y ~ a, d), pROC::auc(y ~ a, d, levels = 0:1, direction = "<")),
  job(empirical_auc(x, y), Rfast::colaucs(as.double(y), x), grows = "columns"),
  job(empirical_auc(a, y, weights = w), yardstick::roc_auc_vec(truth, a, case_weights = w)),
  job(empirical_roc(a, y), their_curve(y, a)),
  job(empirical_pr(a, y), precrec::evalmod(scores = a, labels = y)),
  job(rank_tally(a, y), table(a, y)),
  job(as_rank_tally(a, y, 1 - y)),
  job(empirical_w(a, y, phi_push(3)), mean((rank(a)[y == 1] / (rows + 1))^3)),
  job(lapply(list(phi_mww(), phi_local(0.8), phi_normal(), phi_savage(), phi_median(),
                  phi_custom(exp)), empirical_w, score = a, label = y)),
  job(rank_summary(a, y), pROC::ci.auc(their_curve(y, a))),
  job(rank_summary(a, y, by = group), grows = "groups"),
  job(rank_summary(x, y), grows = "columns",
      matrixTests::col_wilcoxon_twosample(x[y == 1, ], x[y == 0, ], exact = FALSE)),
  job(gains_table(a, y)),
  job(partial_auc(roc, fpr = 0.2), pROC::auc(their_roc, partial.auc = c(1, 0.8))),
  job(operating_point(roc), pROC::coords(their_roc, "best")),
  job(roc_hull(roc)),
  job(roc_band(roc), pROC::ci.se(their_roc), 1000),
  job(optimal_roc(p)),
  job(auc_deficit(a, p)),
  job(auc_power(n = 50, auc = 0.7), pROC::power.roc.test(auc = 0.7, ncases = 50, ncontrols = 50)),
  job(rank_w(data.frame(truth, a), truth, a), yardstick::roc_auc(data.frame(truth, a), truth, a)),
  job(rank_w_vec(truth, a), yardstick::roc_auc_vec(truth, a)),
  job(roc_partial_auc(data.frame(truth, a), truth, a)),
  job(roc_partial_auc_vec(truth, a), pROC::auc(their_curve(y, a), partial.auc = c(1, 0.9)))
)

testing_jobs <- list(
  job(auc_test(a, y), pROC::ci.auc(their_curve(y, a))),
  job(auc_test(y ~ a, d), pROC::ci.auc(pROC::roc(y ~ a, d, levels = 0:1, direction = "<"))),
  job(auc_test(cbind(a, b), y), pROC::roc.test(their_curve(y, a), their_curve(y, b))),
  job(auc_test(a, y, cluster = id), survival::concordancefit(y, a, cluster = id)),
  job(auc_test(a, y, by = group, cluster = id), grows = "groups"),
  job(auc_test(a, y, interval = "bootstrap"), bigstatsr::AUCBoot(a, y, nboot = 2000), 1000),
  job(auc_test(a, outcome, horizon = 1)),
  job(point_test(cbind(a, b), y, fpr = 0.1),
      pROC::roc.test(their_curve(y, a), their_curve(y, b), "specificity", specificity = 0.9), 1000),
  job(w_test(a, y, method = "asymptotic"), wilcox.test(a[y == 1], a[y == 0], exact = FALSE)),
  job(w_test(a, group, method = "asymptotic"), kruskal.test(a, group), grows = "groups"),
  job(w_test(a, y, method = "permutation"),
      coin::pvalue(coin::wilcox_test(a ~ truth, distribution = coin::approximate(9999))), 1000),
  job(empirical_concordance(a, outcome), survival::concordancefit(outcome, a, std.err = FALSE)),
  job(concordance_test(a, outcome), survival::concordancefit(outcome, a)),
  job(multiclass_auc(classes, three), yardstick::roc_auc_vec(three, classes)),
  job(summary(empirical_calibration(p, y)), rms::val.prob(p, y, pl = FALSE)),
  job(compare_estimates(calibration)),
  job(net_benefit(p, y)),
  job(net_benefit(p, y, cluster = id)),
  job(homogeneity_test(halves[[1]], halves[[2]]),
      energy::eqdist.etest(x, rep(rows / 2, 2), R = 999), 1000, grows = "columns"),
  job(drift_report(halves[[1]], halves[[2]]), grows = "columns"),
  job(write_drift_report(report, tempfile(fileext = ".html"))),
  job(drift_monitor(halves[[1]])),
  job(drift_accept(update(monitor, halves[[2]], "first"), "first"))
)

learning_jobs <- list(
  job(ranker_histogram(y ~ ., table), grows = "columns"),
  job(ranker_tree(y ~ ., table), rpart::rpart(y ~ ., table, cp = 0.001), 1000, grows = "columns"),
  job(ranker_linear(x, y), glmnet::cv.glmnet(x, y, family = "binomial", alpha = 0, nfolds = 5),
      1000, grows = "columns"),
  job(ranker_boost(x, y, rounds = 100, leaves = 31, randomize = FALSE), their_boost(x, y),
      grows = "columns"),
  job(ranker_scorecard(y ~ ., table),
      scorecard::woebin(table, "y", no_cores = 1, print_info = FALSE), 1000, grows = "columns"),
  job(parsnip_ranker(y ~ ., table, learner = "tree")),
  job(ranker_cv(ranker_linear, y ~ ., table)),
  job(ranker_strata(y ~ a, d)),
  job(ranker_calibrate(card, new)),
  job(ranker_importance(boost, new), grows = "columns"),
  job(predict(boost, table), predict(booster, x, params = list(num_threads = 1))),
  job(predict(card, new, "reasons")),
  job(strata_table(grades, d)),
  job(strata_migration(ranks, rev(ranks))),
  job(scorecard_table(card, new)),
  job(as_scorecard(scorecard_table(card))),
  job(write_scorecard_report(card, tempfile(fileext = ".html"), new)),
  job(strategy_table(a, y, against = b))
)

batch_jobs <- list(
  job(as_sql(card, dialect = "sqlite")),
  job(db_tally(con, "d", "a", "y")),
  job(db_histogram(con, "wide", y ~ x1 + x2, -1:1)),
  job(db_predict(con, "wide", card)),
  job(capture.output(rocrank_main(c("auc", file, "--score", "a", "--label", "y")))),
  job(shell("auc", file, "--score a --label y"),
      rscript(sprintf("with(data.table::fread('%s'), pROC::ci.auc(y, a, quiet = TRUE))", file))),
  job(shell("fit", table_file, "--label y --ranker tree --out", tempfile(fileext = ".rds"))),
  job(shell("score", model_file, table_file, "--out", tempfile(fileext = ".csv"))),
  job(shell("test", half_files)),
  job(shell("monitor", tempfile(fileext = ".rds"), half_files[1], "--start"))
)

all_jobs <- c(measuring_jobs, testing_jobs, learning_jobs, batch_jobs)
