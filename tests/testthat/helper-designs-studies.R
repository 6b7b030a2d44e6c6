# The methods of a prediction model's paper, of a diagnostic study and of a trial.

risk_designs <- function(...) {
  cohort_designs()[c("10 + 10", "1 to 100", "heavy ties", "100 + 100", "heavy-tailed weights",
                     "unevenly mixed clusters", "20% censored", ...)]
}

calibration_methods <- function() {
  method <- function(name, run, ...) {
    study_method(name, "interval", run, NULL, risk_designs("200 clusters of repeated rows"), ...,
                 draws = 200)
  }
  truth <- once_a_design(function(d) {
    population <- population_of(d)
    calibration_model(as_rank_tally(population$score, round(1e9 * population$positives),
                                    round(1e9 * population$negatives)))
  })
  calibration <- function(d) on_drawn(empirical_calibration, d, drawn_risk(d))
  measures <- c("brier", "scaled_brier", "intercept", "slope", "observed_expected", "ici", "e90",
                "miscalibration", "discrimination", "uncertainty")
  band <- function(curve) {
    method(paste0("empirical_calibration(), ", curve, " band at a random row"), function(d) {
      table <- as.data.frame(calibration(d), curve = curve)
      risk <- sample(drawn_risk(d, d$score[d$status %||% 1 == 1 | d$time %||% 0 > 1]), 1)
      row <- table[max(findInterval(risk, table[["from"]] %||% table$predicted), 1), ]
      tally <- truth(d)$tally
      k <- which.min(abs(tally$score - if (curve == "smooth") row$predicted else risk))
      holds_truth(row, tally$positives[k] / (tally$positives[k] + tally$negatives[k]))
    })
  }
  c(lapply(measures, function(measure) {
    method(paste("empirical_calibration(),", measure), function(d) {
      limits <- confint(calibration(d), measure)
      is_covered(truth(d)$values[[measure]], limits + c(-1e-6, 1e-6))
    }, quick = if (measure == "slope") "20% censored")
  }), lapply(c("smooth", "isotonic"), band), list(
    method("net_benefit()", quick = "200 clusters of repeated rows", function(d) {
      threshold <- drawn_risk(d, 0.505)
      tally <- take(population_of(d), population_of(d)$score >= threshold)
      holds_truth(on_drawn(net_benefit, d, drawn_risk(d), threshold, conf.level = 0.95),
                  sum(tally$positives - tally$negatives * threshold / (1 - threshold)))
    })
  ))
}

# Two models' risks, compared on a measure. The rival is a paired t test of each row's `loss`.
added_value_methods <- function() {
  designs <- risk_designs()
  compared <- function(name, result, loss) {
    p <- function(d) {
      found <- compare_estimates(result(d, drawn_risk(d, d$scores)))
      found$p.value[found$measure == name]
    }
    title <- paste0("compare_estimates(), calibration: ", name)
    c(list(study_method(title, "p", p, NULL, designs, draws = 200,
                        quick = if (name == "brier") "20% censored")),
      if (!is.null(loss)) list(study_method(paste0(title, ", power"), "power", function(d) {
        losses <- loss(d, drawn_risk(d, d$scores))
        c(p(d), t.test(losses[, 1], losses[, 2], paired = TRUE)$p.value)
      }, NULL, designs[c("1 to 100", "100 + 100")], list(gain = 0.08), draws = 200)))
  }
  calibration <- function(d, risks) on_drawn(empirical_calibration, d, risks)
  cut <- function(d) drawn_risk(d, 0.505)
  c(compared("brier", calibration, function(d, risks) (d$label - risks)^2),
    compared("scaled_brier", calibration, NULL),
    compared("net_benefit", function(d, risks) on_drawn(net_benefit, d, risks, cut(d)),
             function(d, risks) (risks >= cut(d)) * (d$label - cut(d)) + 1e-9 * risks))
}

# The second column is noise, so it adds nothing, and with few rows it does some harm.
validation_methods <- function() {
  validated <- function(d, columns = seq_along(d$x), ...) {
    force(d)
    aucs <- NULL
    result <- with_fixed_seed(ranker_cv(function(x, label) {
      model <- mean_gap_learner(x, label)
      gap <- attr(model, "gap")
      aucs <<- c(aucs, pnorm(qnorm(d$truth$auc) * (1 %in% columns) * gap[1] / sqrt(sum(gap^2))))
      model
    }, d$x[columns], d$label, cluster = d$cluster, ...))
    list(result = result, mean = mean(aucs), last = aucs[length(aucs)])
  }
  designs <- c("10 + 10", "AUC 0.5", "100 + 100", "matched sets as clusters")
  added <- function(d, base, ...) {
    both <- list(full = validated(d, ...), base = validated(d, base, ...))
    c(compare_estimates(lapply(both, `[[`, "result")), truth = both$full$mean - both$base$mean)
  }
  list(
    study_method("ranker_cv(), interval with repeats", "interval", function(d) {
      with(validated(d, repeats = 3), is_covered(mean, result$conf.int))
    }, designs, draws = 100),
    study_method("ranker_cv(), interval with optimism", "interval", function(d) {
      with(validated(d, method = "optimism", repeats = 25), is_covered(last, result$conf.int))
    }, designs, list("15 columns" = study_design(100, columns = 15)), draws = 100),
    study_method("ranker_cv(), interval of nested models", "interval", function(d) {
      found <- added(d, 1, repeats = 2)
      holds_truth(found, found$truth)
    }, designs, draws = 100, quick = "10 + 10"),
    study_method("ranker_cv(), power for nested models", "power", function(d) {
      fitted <- sapply(list(1:3, 2:3), function(columns) {
        mean_gap_learner(d$x[columns], d$label)(d$x[columns])
      })
      c(added(d, 2:3)$p.value, auc_test(fitted, d$label)$p.value)
    }, "100 + 100", draws = 100)
  )
}

# A covariate that moves the score, and differs between the classes by `gap`.
with_covariate <- function(gap) {
  function(d) {
    d$age <- rnorm(length(d$label), gap * d$label)
    d$raw <- d$scores + 2 * d$age
    d
  }
}

adjusted_methods <- function() {
  designs <- c("10 + 10", "1 to 100", "AUC 0.98", "100 + 100", "heavy-tailed weights",
               "unequal clusters", "20% censored")
  method <- function(name, kind, run, with = list(), of = designs, ...) {
    study_method(name, kind, run, of, with = c(with, finish = with_covariate(1)), draws = 300, ...)
  }
  test <- function(d, score = d$raw[, 1], ...) on_drawn(auc_test, d, score, adjust = d$age, ...)
  list(
    method("auc_test(), adjusted", "interval", quick = "100 + 100",
           function(d) is_covered(d$truth$auc, test(d)$conf.int)),
    method("auc_test(), adjusted and paired", "p", function(d) test(d, d$raw)$p.value),
    method("auc_test(), adjusted, power", "power", function(d) {
      # The rival is the t test that also takes its slope from the negatives alone.
      age <- d$age - mean(d$age[d$label])
      c(test(d)$p.value, summary(lm(d$raw[, 1] ~ d$label * age))$coefficients[2, 4])
    }, list(auc = 0.62), "100 + 100"),
    method("point_test(), adjusted", "interval", function(d) {
      found <- on_drawn(point_test, d, d$raw[, 1], fpr = 0.2, adjust = d$age)
      is_covered(d$truth$roc(0.2), found$conf.int)
    })
  )
}

# The baseline is shared by both arms, and explains half of the outcome's variance.
trial_methods <- function() {
  baseline <- function(d) d$score - binormal_shift(d$truth$auc) * d$label + rnorm(length(d$label))
  designs <- c("10 + 10", "10 positives", "100 + 100", "matched sets", "unequal centres")
  trial <- function(d) w_test(d$score, d$label, block = d$block, adjust = baseline(d))
  list(
    study_method("w_test(), adjusted", "p", function(d) trial(d)$p.value, designs,
                 with = list(auc = 0.5), draws = 400, quick = "10 + 10"),
    study_method("w_test(), adjusted win odds", "interval", function(d) {
      is_covered(d$truth$auc / (1 - d$truth$auc), trial(d)$win_odds[2:3])
    }, designs, draws = 400),
    study_method("w_test(), adjusted, power", "power", function(d) {
      x <- baseline(d)
      c(w_test(d$score, d$label, adjust = x)$p.value,
        summary(lm(rank(d$score) ~ d$label + x))$coefficients[2, 4])
    }, "100 + 100", with = list(auc = 0.58), draws = 400)
  )
}

# Ratings of the same cases by each reader in each modality, after Roe and Metz (1997). The first
# modality's positives lie `gain` higher. Over readers, the AUC is pnorm(1.2 / sqrt(2.01)).
readings <- function(cases = 40, readers = 4, modalities = 2, gain = 0) {
  d <- expand.grid(case = seq_len(cases), reader = seq_len(readers), modality = seq_len(modalities))
  effect <- function(sd, ...) rnorm(nrow(d), sd = sd)[as.integer(interaction(...))]
  d$truth <- d$case %% 2
  skill <- 1.2 + gain * (d$modality == 1) + effect(0.2, d$reader) +
    effect(0.2, d$reader, d$modality)
  d$rating <- d$truth * skill + effect(0.55, d$case) + effect(0.55, d$case, d$modality) +
    rnorm(nrow(d), sd = 0.6)
  d
}

by_readers <- function(d, ...) {
  auc_test(truth ~ rating, d, by = d$modality, cluster = d$case, reader = d$reader, ...)
}

reader_methods <- function() {
  designs <- list("3 readers, 25 + 25" = study_design(25, scores = 3),
                  "5 readers, 50 + 50" = study_design(50, scores = 5),
                  "10 readers, 15 + 15" = study_design(15, scores = 10))
  method <- function(name, kind, run, modalities = 2, gain = 0, ...) {
    study_method(name, kind, function(d) {
      run(by_readers(readings(length(d$label), ncol(d$scores), modalities, gain)))
    }, NULL, designs, draws = 300, ...)
  }
  list(
    method("auc_test(), readers", "p", function(x) x$p.value, quick = "5 readers, 50 + 50"),
    method("auc_test(), readers of three modalities", "p", function(x) x$p.value, 3),
    method("auc_test(), readers of one modality", "interval",
           function(x) holds_truth(x$estimates[1, ], pnorm(1.2 / sqrt(2.01)))),
    # The rival is a t test over the readers, which is nearly valid with so many cases.
    study_method("auc_test(), readers, power", "power", function(d) {
      x <- by_readers(readings(2000, 10, gain = 0.3))
      aucs <- matrix(x$readers$estimate, 10)
      c(x$p.value, t.test(aucs[, 1] - aucs[, 2])$p.value)
    }, "100 + 100", draws = 100)
  )
}

studied_studies <- function() {
  c(trial_methods(), adjusted_methods(), reader_methods(), added_value_methods(),
    calibration_methods(), validation_methods())
}
