# Every result behaves alike. A new export is covered by its call in helper-calls-AREA.R.

skip_if_not_installed("generics")

# The forms of a result that no export's own call gives: several scores, groups or horizons.
further_results <- function(table) {
  table$risk <- plogis(table$size)
  table$half <- rep_len(1:2, nrow(table))
  plain <- table[c("y", "size", "age", "town")]
  both <- y ~ size + age
  curves <- empirical_roc(both, table)
  list(
    rank_tally(both, table), curves, empirical_pr(both, table), roc_band(curves),
    rank_summary(both, table, by = town), gains_table(y ~ size, table, conf.level = 0.9),
    operating_point(curves, conf.level = 0.9), partial_auc(curves, 0.2, conf.level = 0.9),
    auc_test(both, table), auc_test(y ~ size, table, by = town), auc_test(both, table, by = half),
    auc_test(new_surv(age, y) ~ size, table, horizon = c(25, 27)),
    w_test(both, table), w_test(town ~ size, table), homogeneity_test(town ~ size, table, B = 19),
    empirical_calibration(y ~ risk, table, by = half), ranker_strata(y ~ size, table),
    update(drift_monitor(plain), transform(plain, size = size + 1), "May")
  )
}

# A `phi` is no result, a new monitor has no period to show, and a hull warns of its intervals.
results <- in_scratch_folder(suppressMessages(suppressWarnings({
  apart <- function(call) grepl("^(phi_|drift_monitor|roc_hull)", call[[1]])
  calls <- Filter(Negate(apart), sample_calls())
  found <- c(lapply(calls, function(call) do.call(call[[1]], call[-1], quote = TRUE)),
             further_results(sample_table()))
  found <- Filter(function(x) is.list(x) && !inherits(x, "model_fit"), found)
  setNames(found, make.unique(vapply(found, function(x) class(x)[1], "")))
})))

# `check(result)` stops, warns, or gives FALSE at a fault.
expect_each_result <- function(check, among = results) {
  faults <- vapply(among, function(result) {
    tryCatch(if (isTRUE(check(result))) "" else "FALSE", condition = conditionMessage)
  }, "")
  expect_no_faults(paste0(names(among), ": ", faults)[nzchar(faults)])
}

# Whether it prints as words and tables, and not as the parts of a list.
reads_well <- function(x) {
  lines <- capture.output(shown <- withVisible(print(x)))
  length(lines) %in% 1:100 && !any(grepl("^(\\$|attr\\(|\\[\\[)|-none-", lines)) && !shown$visible
}

is_plain_table <- function(x) {
  identical(class(x), "data.frame") && nrow(x) > 0 && all(vapply(x, is.atomic, NA))
}

test_that("the results below have every class that has a method", {
  registered <- getNamespaceInfo("rocrank", "S3methods")
  classes <- unlist(registered[registered[, 1] %in% c("print", "summary", "plot", "tidy"), 2])
  covered <- unlist(lapply(c(results, lapply(results, summary)), class))
  expect_setequal(setdiff(classes, covered), c("rocrank_phi", "rocrank_binned"))
})

test_that("every result prints, and has a summary and a table", {
  expect_each_result(reads_well)
  expect_each_result(function(x) reads_well(summary(x)))
  expect_each_result(function(x) is_plain_table(as.data.frame(x)))
})

test_that("tidy() gives a plain table, and ignores broom's arguments", {
  expect_each_result(function(x) {
    table <- generics::tidy(x)
    is_plain_table(table) &&
      identical(generics::tidy(x, conf.int = TRUE, exponentiate = FALSE, quick = TRUE), table)
  })
})

test_that("confint() gives the limits that a result shows", {
  limits_in <- function(table) unlist(table[grep("\\.(low|high)$", names(table))])
  shown <- lapply(results, function(x) {
    tables <- list(generics::tidy(x), summary(x), if (!is.data.frame(x)) x[["pairs"]],
                   if (inherits(x, "rocrank_ranker")) strata_table(x))
    na.omit(unlist(lapply(Filter(is.data.frame, tables), limits_in)))
  })
  # The summary of a precision-recall curve is that of its ROC curve.
  has_limits <- lengths(shown) > 0 & !grepl("^rocrank_pr", names(results))
  expect_gt(sum(has_limits), 30)
  expect_each_result(function(pair) {
    limits <- na.omit(confint(pair[[1]]))
    ncol(limits) == 2 && nrow(limits) > 0 && all(limits[, 1] <= limits[, 2]) &&
      all(signif(limits, 10) %in% signif(pair[[2]], 10))
  }, Map(list, results, shown)[has_limits])
})

test_that("plot() draws every result but a few numbers", {
  few_numbers <- function(x) {
    inherits(x, "rocrank_power") || class(x)[1] == "rocrank_measures" && is.null(x[["auc"]])
  }
  in_scratch_folder(expect_each_result(function(x) {
    dev.control("enable")
    plot.new()
    blank <- length(recordPlot()[[1]])
    own <- vapply(class(x), function(class) exists(paste0("plot.", class)), NA)
    !withVisible(plot(x))$visible && any(own) && length(recordPlot()[[1]]) > blank + 3
  }, Filter(Negate(few_numbers), results)))
})

test_that("data |> f(formula) is f(formula, data), in every function that takes a formula", {
  table <- transform(sample_table(), risk = plogis(size), a = 0.2, b = plogis(size) / 2, c = 0.3)
  first <- vapply(getNamespaceExports("rocrank"), function(name) {
    c(names(formals(getExportedValue("rocrank", name))), "")[1]
  }, "")
  takers <- setdiff(c(names(first)[first %in% c("score", "prob", "formula")], "ranker_strata",
                      "homogeneity_test"), c("as_rank_tally", "parsnip_ranker"))
  expect_gt(length(takers), 22)
  formulas <- list(multiclass_auc = town ~ a + b + c, auc_deficit = risk ~ age)
  settings <- list(point_test = list(fpr = 0.2), ranker_boost = list(rounds = 5),
                   homogeneity_test = list(B = 19))
  seeded <- function(name, ...) {
    set.seed(1)
    suppressWarnings(do.call(name, c(list(...), settings[[name]], subset = quote(age > 20))))
  }
  expect_each_result(function(name) {
    formula <- formulas[[name]] %||% (y ~ risk)
    identical(seeded(name, table, formula), seeded(name, formula, table))
  }, setNames(takers, takers))
  validated <- seeded("ranker_cv", "linear", y ~ risk, table)
  expect_identical(seeded("ranker_cv", table, "linear", y ~ risk), validated)
  expect_identical(seeded("ranker_cv", table, y ~ risk, learner = "linear"), validated)
  expect_identical(seeded("ranker_cv", table, "linear", formula = y ~ risk), validated)
})
