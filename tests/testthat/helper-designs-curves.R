# The intervals and tests of curves, in the study of awkward designs.

curve_designs <- c("plain", "weights", "cluster", "censored")

some_curve_designs <- c("5 positives", "10 + 10", "AUC 0.98", "heavy ties", "100 + 100",
                        "heavy-tailed weights", "6 mixed clusters")

# A function of scores on a drawn sample, with all of its design.
on_drawn <- function(f, d, score = d$score, ...) {
  if (is.null(d$time)) return(f(score, d$label, ..., weights = d$weights, cluster = d$cluster))
  f(score, new_surv(d$time, d$status), ..., horizon = d$horizon)
}

holds_truth <- function(table, truth, name = "conf") {
  all(table[[paste0(name, ".low")]] <= truth + 1e-9, table[[paste0(name, ".high")]] >= truth - 1e-9)
}

# The true rates at a threshold, where NA calls nothing positive.
true_rates <- function(d, threshold) {
  threshold[is.na(threshold)] <- Inf
  list(tpr = d$truth$tpr(threshold), fpr = d$truth$fpr(threshold))
}

# `find(truth)`, computed once for each design.
once_a_design <- function(find) {
  truth <- value <- NULL
  function(d) {
    if (!identical(d$truth$roc, truth)) {
      truth <<- d$truth$roc
      value <<- find(d)
    }
    value
  }
}

score_grid <- function(d) if (all(d$score %in% 0:2)) 2:0 else seq(7, -5, by = -0.01)

band_methods <- function(method) {
  at <- plogis(seq(-7, 7, by = 0.1))
  area <- function(name, height, ...) {
    truth <- once_a_design(function(d) mean(height(ppoints(4000), d$truth$roc(ppoints(4000)))))
    method(name, function(d) {
      holds_truth(partial_auc(on_drawn(empirical_roc, d), ..., conf.level = 0.95), truth(d))
    })
  }
  list(
    method("roc_band(), simultaneous", quick = "100 + 100", function(d) {
      holds_truth(roc_band(on_drawn(empirical_roc, d), fpr = at), d$truth$roc(at))
    }),
    method("roc_band(), at fpr 0.1", function(d) {
      holds_truth(roc_band(on_drawn(empirical_roc, d), 0.95, FALSE, 0.1), d$truth$roc(0.1))
    }),
    area("partial_auc(), fpr to 0.1", function(x, y) y * (x < 0.1), fpr = 0.1),
    area("partial_auc(), tpr from 0.8", function(x, y) pmax(y - 0.8, 0), tpr = 0.8)
  )
}

point_methods <- function(method) {
  point <- function(d, ...) operating_point(on_drawn(empirical_roc, d), ..., conf.level = 0.95)
  rate <- function(name, ...) {
    function(d) {
      found <- point(d, ...)
      rates <- true_rates(d, found$threshold)
      ratio <- rates$tpr / rates$fpr
      holds_truth(found, c(rates, lr_positive = ratio, ppv = ratio / (ratio + 9))[[name]], name)
    }
  }
  threshold <- function(rule, ...) {
    truth <- once_a_design(function(d) score_grid(d)[which.max(rule(true_rates(d, score_grid(d))))])
    function(d) {
      found <- point(d, ...)
      !isTRUE(found$threshold.low > truth(d)) && !isTRUE(found$threshold.high < truth(d))
    }
  }
  # With no information in the score, no threshold is best.
  informative <- setdiff(names(designs_named(curve_designs)), "AUC 0.5")
  list(
    method("operating_point(), tpr at a threshold", rate("tpr", threshold = 0.5)),
    method("operating_point(), likelihood ratio", rate("lr_positive", threshold = 0.5),
           quick = "4 + 4 clusters"),
    method("operating_point(), Youden's tpr", rate("tpr"), quick = "AUC 0.5"),
    method("operating_point(), Youden's threshold", designs = informative,
           threshold(function(rates) rates$tpr - rates$fpr)),
    method("operating_point(), threshold for fpr 0.2",
           threshold(function(rates) rates$tpr - (rates$fpr > 0.2), fpr = 0.2)),
    method("operating_point(), tpr of the threshold for fpr 0.2", rate("tpr", fpr = 0.2),
           designs = some_curve_designs),
    method("operating_point(), Youden's fpr", rate("fpr"), designs = some_curve_designs),
    method("operating_point(), ppv at a prevalence", designs = some_curve_designs,
           rate("ppv", threshold = 0.5, prevalence = 0.1)),
    method("operating_point(), Wilson's fpr", designs = some_curve_designs,
           rate("fpr", threshold = 0.5, interval = "wilson")),
    method("operating_point(), Clopper and Pearson's fpr", designs = some_curve_designs,
           rate("fpr", threshold = 0.5, interval = "clopper-pearson"))
  )
}

point_test_methods <- function(method) {
  paired <- function(...) function(d) on_drawn(point_test, d, d$scores, ...)$p.value
  list(
    method("point_test(), paired at fpr 0.2", paired(fpr = 0.2), "p", quick = "AUC 0.5"),
    method("point_test(), paired at a threshold", paired(threshold = 0.5), "p"),
    method("point_test(), paired at tpr 0.9", paired(tpr = 0.9), "p", some_curve_designs),
    method("point_test(), groups at fpr 0.2", kind = "p", designs = c(curve_designs, "groups"),
           function(d) on_drawn(point_test, d, fpr = 0.2, by = d$by)$p.value, groups = TRUE),
    method("point_test(), predictive values", paired(threshold = 0.5, rate = "ppv"), "p",
           some_curve_designs),
    method("point_test(), groups at a threshold", function(d) {
      on_drawn(point_test, d, threshold = 0.5, rate = "sensitivity", by = d$by)$p.value
    }, "p", some_curve_designs, groups = TRUE),
    method("point_test(), non-inferiority of tests that mostly agree", function(d) {
      # The second test finds the first's cases, and a tenth of all the cases besides.
      more <- d$label & runif(length(d$label)) < 0.1 / (1 - d$truth$tpr(1))
      tests <- cbind(d$score > 1, d$score > 1 | more)
      on_drawn(point_test, d, tests, rate = "sensitivity", null = -0.1,
               alternative = "greater")$p.value
    }, "p", c("10 + 10", "AUC 0.5", "100 + 100", "heavy-tailed weights", "6 mixed clusters"),
           quick = "AUC 0.5"),
    method("point_test(), power at a threshold", function(d) {
      called <- d$scores[d$label, ] > 0.5
      gaps <- rowsum((d$weights[d$label] %||% 1) * (called[, 1] - called[, 2]),
                     (d$cluster %||% seq_along(d$label))[d$label])
      # The rival is McNemar's test, or with weights and clusters Eliasziw and Donner's form of it.
      c(paired(threshold = 0.5, rate = "sensitivity")(d),
        2 * pnorm(-abs(sum(gaps)) / sqrt(sum(gaps^2))))
    }, "power", c("10 positives", "AUC 0.5", "matched sets as clusters", "heavy-tailed weights"),
    with = list(gain = 0.2)),
    method("point_test(), one score at fpr 0.2", function(d) {
      holds_truth(as.data.frame(on_drawn(point_test, d, fpr = 0.2)), d$truth$roc(0.2))
    })
  )
}

# Designs in which the labels are left to chance, and each sample knows its `prevalence`. Clusters
# that are dealt by label would fix it, so the ample ones are repeated rows.
cohort_designs <- function() {
  repeated <- function(d) {
    rows <- rep(seq_along(d$label), sample(5, length(d$label), replace = TRUE))
    c(take(d[c("label", "score")], rows), list(cluster = rows))
  }
  designs <- designs_named(curve_designs)
  designs[c("100 + 100 clusters", "2 positives", "5 + 5")] <- NULL
  designs[["200 clusters of repeated rows"]] <- study_design(100, ample = TRUE, finish = repeated)
  # Matched sets would not be independent if they shared one drawn number of positives.
  Map(function(design, fixed) {
    finish <- design$finish
    modifyList(design, list(fixed = fixed, finish = function(d) {
      c(finish(d), list(prevalence = design$n / (design$n + design$m)))
    }))
  }, designs, names(designs) == "matched sets as clusters")
}

# A model that is somewhat wrong, and the population's tally of its probabilities.
drawn_risk <- function(d, score = d$score) plogis(qlogis(d$prevalence) + 1.3 * score - 0.3)

population_of <- once_a_design(function(d) {
  grid <- score_grid(d)
  rates <- true_rates(d, grid - if (length(grid) > 3) 0.005 else 0)
  list(score = drawn_risk(d, grid), positives = d$prevalence * diff(c(0, rates$tpr)),
       negatives = (1 - d$prevalence) * diff(c(0, rates$fpr)))
})

cohort_methods <- function(method) {
  rate_in <- function(tally, blocks) {
    sum(tally$positives[blocks]) / sum(tally$positives[blocks], tally$negatives[blocks])
  }
  list(
    method("gains_table(), top fifth", function(d) {
      top <- on_drawn(gains_table, d, groups = 5, conf.level = 0.95)[1, ]
      holds_truth(top, rate_in(population_of(d), score_grid(d) >= top$threshold))
    })
  )
}

studied_curves <- function() {
  method <- function(name, run, kind = "interval", designs = curve_designs, ...) {
    study_method(name, kind, run, designs, ..., draws = 300)
  }
  shaped <- function(...) method(..., own = shaped_designs())
  cohort <- function(name, run, ...) method(name, run, designs = NULL, own = cohort_designs(), ...)
  c(band_methods(shaped), point_methods(shaped), point_test_methods(method), cohort_methods(cohort))
}
