# Laws that need no oracle, over every export that takes scores and labels, with random sets of its
# options.

law_rows <- function(rows = 150) {
  d <- data.frame(id = sample(30, rows, TRUE), g = sample(c("a", "b"), rows, TRUE),
                  centre = sample(3, rows, TRUE), w = rlnorm(rows, 0, 0.5),
                  k = sample(0:3, rows, TRUE),
                  age = rnorm(rows))
  risk <- rnorm(rows)
  d$y <- runif(rows) < plogis(1.5 * risk)
  d$p <- round(plogis(risk), 2)
  d$q <- round(plogis(risk + rnorm(rows)) * 0.8 + 0.1, 1)
  d$times <- new_surv(ifelse(d$y, runif(rows), 2), d$y)
  d
}

# A function of a formula, a table and options, that goes on from the curve to `finish`.
from_curve <- function(finish, ...) {
  settings <- list(...)
  function(...) do.call(finish, c(list(empirical_roc(...)), settings))
}

with_settings <- function(f, ...) {
  settings <- list(...)
  function(...) do.call(f, c(list(...), settings))
}

law_options <- c(weights = "w", cluster = "id", block = "centre", by = "g", adjust = "age")

# Each export, and the options that it takes besides `weights`.
law_exports <- local({
  designed <- c("cluster", "by")
  list(
    rank_tally = list(rank_tally),
    empirical_w = list(with_settings(empirical_w, phi = phi_push(2))),
    empirical_auc = list(empirical_auc, "block", "adjust"),
    empirical_concordance = list(empirical_concordance, "block"),
    empirical_roc = list(from_curve(summary), designed, "adjust"),
    empirical_pr = list(empirical_pr, designed), roc_hull = list(from_curve(roc_hull), designed),
    rank_summary = list(rank_summary, designed, "block", "adjust"),
    gains_table = list(with_settings(gains_table, groups = 3, conf.level = 0.9), designed),
    partial_auc = list(from_curve(partial_auc, tpr = 0.7, conf.level = 0.9), designed, "adjust"),
    operating_point = list(from_curve(operating_point, fpr = 0.3, conf.level = 0.9), designed),
    roc_band = list(from_curve(roc_band, fpr = 1:3 / 5), designed),
    auc_test = list(auc_test, designed, "block", "adjust"),
    `auc_test, partial` = list(with_settings(auc_test, fpr = 0.4), designed),
    point_test = list(with_settings(point_test, threshold = 0.5, rate = "all", null = NULL),
                      designed),
    concordance_test = list(concordance_test, designed, "block"),
    empirical_calibration = list(function(...) summary(empirical_calibration(...)), designed,
                                 "block"),
    net_benefit = list(with_settings(net_benefit, threshold = 0.3, conf.level = 0.9), designed,
                       "block"),
    compare_estimates = list(function(...) compare_estimates(auc_test(...)), designed, "block")
  )
})

# The numbers in a result: of its tables, or of those rows of them that are of one `group`.
law_numbers <- function(result, group = NULL) {
  if (!is.list(result)) return(as.double(result))
  tables <- list(as.data.frame(result),
                 if (is.null(group) && inherits(result, "htest")) result$pairs)
  unlist(lapply(Filter(length, tables), function(table) {
    if (!is.null(group)) table <- table[(table[["segment"]] %||% table$group) == group, ]
    Filter(is.double, table[!grepl("^(q.value|comparable|tp|fp)$|squares|_rows", names(table))])
  }), use.names = FALSE)
}

test_that("the laws below cover every export that takes scores and a label of two classes", {
  first <- vapply(getNamespaceExports("rocrank"), function(name) {
    c(names(formals(getExportedValue("rocrank", name))), "")[1]
  }, "")
  elsewhere <- c("as_rank_tally", "auc_deficit", "multiclass_auc", "w_test", "strategy_table")
  expect_setequal(setdiff(names(first)[first %in% c("score", "prob", "roc")], names(law_exports)),
                  elsewhere)
})

for (name in names(law_exports)) {
  test_that(paste0(name, " keeps the laws"), {
    set.seed(sum(utf8ToInt(name)))
    taken <- c("weights", unlist(law_exports[[name]][-1]))
    for (trial in 1:4) {
      d <- law_rows()
      options <- as.list(law_options[taken[runif(length(taken)) < 0.5]])
      if (!is.null(options$block)) options$adjust <- NULL
      result <- function(data = d, ..., formula = y ~ p + q) {
        arguments <- c(list(formula, data), modifyList(options, list(...)))
        suppressMessages(suppressWarnings(do.call(law_exports[[name]][[1]], arguments)))
      }
      numbers <- function(...) law_numbers(result(...))
      expect_law <- function(law, a, b, tolerance = 1e-6) {
        expect_equal(a, b, tolerance = tolerance,
                     label = paste(law, "with", toString(names(options))))
      }
      expected <- numbers()
      expect_gt(sum(is.finite(expected)), 1)
      expect_law("row order", numbers(d[sample(nrow(d)), ]), expected)
      expect_law("names of units", numbers(transform(d, id = paste(99 - id), centre = -centre)),
                 expected)
      expect_law("counts as rows", numbers(counts = "k"), numbers(d[rep(seq_len(nrow(d)), d$k), ]))
      if (name != "rank_tally") {
        expect_law("scale of weights", numbers(transform(d, w = 1e3 * w)), expected)
      }
      expect_law("no weight, no row", numbers(transform(d, w = w * (k > 0)), weights = "w"),
                 numbers(d[d$k > 0, ], weights = "w"))
      if (!grepl("concordance", name)) {
        expect_law("uncensored times", numbers(formula = times ~ p + q, horizon = 1), expected)
      }
      if ("cluster" %in% taken && is.null(options$block)) {
        expect_law("a row a cluster", numbers(cluster = seq_len(nrow(d)), weights = NULL),
                   numbers(cluster = NULL, weights = NULL),
                   if (name == "roc_band" || !is.null(options$adjust)) 0.01 else 1e-6)
      }
      if ("by" %in% taken && name != "compare_estimates") {
        alone <- as.data.frame(result(d[d$g == "b", ], by = NULL))
        expect_law("`by` as a loop", law_numbers(result(by = "g"), "b"), law_numbers(alone))
      }
    }
  })
}
