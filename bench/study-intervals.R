# The coverage and width of auc_test()'s intervals, and the size of its tests and of w_test()'s.
#
#   Rscript bench/study-intervals.R [PART ...]
#
# The parts are auc, cluster, w, paired, groups, several, bootstrap, size and power; by default
# all, which takes about ten minutes. ROCRANK_DETAIL=1 prints every scenario.

source("bench/common.R")
options(rocrank.threads = 1)

# Each shape maps standard normals to the scores of each class, and knows its true AUC.
binormal <- function(auc, sd = 1) {
  shift <- qnorm(auc) * sqrt(1 + sd^2)
  list(score = function(z, label) ifelse(label, shift + sd * z, z), auc = auc)
}

exponential <- function(auc) {
  list(score = function(z, label) qexp(pnorm(z)) * ifelse(label, auc / (1 - auc), 1), auc = auc)
}

rated <- function(auc, cuts) {
  shift <- qnorm(auc) * sqrt(2)
  positives <- diff(pnorm(c(-Inf, cuts + shift / 2, Inf), shift))
  negatives <- diff(pnorm(c(-Inf, cuts + shift / 2, Inf)))
  list(score = function(z, label) findInterval(z + shift * (label - 0.5), cuts),
       auc = sum(positives * (cumsum(negatives) - negatives / 2)))
}

shapes <- list(
  normal = binormal, wide = function(auc) binormal(auc, 2), exponential = exponential,
  `five levels` = function(auc) rated(auc, c(-1.2, -0.4, 0.4, 1.2)),
  binary = function(auc) rated(auc, 0.3), weighted = binormal
)

labels_of <- function(size) rep(c(TRUE, FALSE), as.integer(strsplit(size, "+", fixed = TRUE)[[1]]))

# Runs `scenario(...)`, which returns named rates, for each row of a grid.
simulate <- function(scenario, ...) {
  grid <- expand.grid(..., stringsAsFactors = FALSE)
  table <- cbind(grid, do.call(rbind, lapply(seq_len(nrow(grid)), function(i) {
    set.seed(i)
    do.call(scenario, grid[i, , drop = FALSE])
  })))
  if (nzchar(Sys.getenv("ROCRANK_DETAIL"))) print(table, digits = 3, width = 200)
  table
}

# Rates as their range in percent over each group of scenarios, and widths as their mean.
summarise <- function(title, table, by) {
  measures <- names(table)[grepl("cover|reject|width", names(table))]
  groups <- split(table[measures], factor(table[[by]], unique(table[[by]])))
  cells <- lapply(setNames(measures, measures), function(measure) {
    vapply(groups, function(group) {
      values <- group[[measure]]
      if (grepl("width", measure)) return(sprintf("%.3f", mean(values)))
      paste(sprintf("%.1f", 100 * range(values, na.rm = TRUE)), collapse = " to ")
    }, "")
  })
  report(title, data.frame(setNames(list(names(groups)), by), cells, check.names = FALSE))
}

# A scenario's runs go through the inside of auc_test() together, as one study of many estimates,
# which is ten times quicker than a call for each.
inside <- asNamespace("rocrank")

settings_for <- function(interval) {
  inside$test_settings(interval, "two.sided", 0.95, B = if (interval == "bootstrap") 1000 else 200)
}

study_of <- function(samples, phi = phi_mww(), interval = "logit", rows = FALSE) {
  tallies <- lapply(samples, function(sample) {
    inside$tally_scores(sample$score, sample$label, sample$weights, blocks = rows)
  })
  inputs <- if (rows) {
    lapply(samples, function(sample) {
      list(bits = inside$pack_bits(sample$label), rows = length(sample$label),
           extra = list(cluster = sample$cluster))
    })
  }
  study <- inside$new_study(setNames(tallies, seq_along(tallies)), "one", phi, inputs = inputs)
  study$threads <- 1
  inside$prepare_estimates(study, settings_for(interval))
}

judge <- function(limits, truth) {
  c(coverage = mean(limits[, 1] <= truth & truth <= limits[, 2]),
    width = mean(limits[, 2] - limits[, 1]))
}

beside_wald <- function(measure) {
  wald <- measure(settings_for("wald"))
  c(measure(settings_for("logit")), setNames(wald, paste("Wald", names(wald))))
}

judge_each <- function(study, truth) {
  beside_wald(function(how) judge(inside$method_limits(study, how, how$tails), truth))
}

draw_samples <- function(runs, model, size, weighted = FALSE) {
  label <- labels_of(size)
  lapply(seq_len(runs), function(run) {
    list(score = model$score(rnorm(length(label)), label), label = label,
         weights = if (weighted) rlnorm(length(label), sdlog = 0.75))
  })
}

study_auc <- function() {
  table <- simulate(function(auc, shape, size) {
    model <- shapes[[shape]](auc)
    judge_each(study_of(draw_samples(2000, model, size, shape == "weighted")), model$auc)
  }, auc = c(0.5, 0.8, 0.95), shape = names(shapes),
  size = c("15+15", "25+25", "25+250", "100+100", "100+1000", "1000+1000"))
  summarise("One AUC", table, "size")
}

# Four rows a subject, who has one label or a label for each row.
study_cluster <- function() {
  table <- simulate(function(auc, correlation, labels, subjects) {
    id <- rep(seq_len(subjects), each = 4)
    samples <- lapply(1:1500, function(run) {
      label <- if (labels == "subject") id %% 2 == 0 else sample(id %% 2 == 0)
      z <- sqrt(correlation) * rnorm(subjects)[id] + sqrt(1 - correlation) * rnorm(length(id))
      list(score = binormal(auc)$score(z, label), label = label, cluster = id)
    })
    judge_each(study_of(samples, rows = TRUE), auc)
  }, auc = c(0.5, 0.8, 0.95), correlation = c(0.3, 0.9), labels = c("subject", "row"),
  subjects = c(14, 50, 200))
  summarise("Clusters", table, "subjects")
}

phis <- list(push = phi_push(3), normal = phi_normal(), savage = phi_savage(),
             local = phi_local(0.8), median = phi_median())

true_w <- function(phi, auc, share) {
  shift <- qnorm(auc) * sqrt(2)
  x <- qnorm(ppoints(2e5), shift)
  mean(phi$f(share * pnorm(x, shift) + (1 - share) * pnorm(x)))
}

study_w <- function() {
  table <- simulate(function(auc, phi, size) {
    study <- study_of(draw_samples(1000, binormal(auc), size), phis[[phi]])
    judge_each(study, true_w(study$phi, auc, study$share))
  }, auc = c(0.5, 0.8, 0.95), phi = names(phis), size = c("25+25", "25+250", "100+100"))
  table$case <- paste0(table$size,
                       ifelse(table$phi %in% c("local", "median"), ", jump", ", smooth"))
  summarise("W", table, "case")
}

aucs_of <- function(aucs) as.double(strsplit(aucs, " ")[[1]])
auc_pairs <- c("0.5 0.5", "0.85 0.85", "0.95 0.95", "0.85 0.7", "0.95 0.85")

# The first half of a study's estimates against the second half, one by one.
judge_halves <- function(study, truth) {
  first <- seq_len(length(study$each) / 2)
  beside_wald(function(settings) {
    pairs <- inside$compare_pairs(study, settings, first = first, second = first + length(first))
    c(judge(cbind(pairs$conf.low, pairs$conf.high), truth),
      rejected = if (truth == 0) mean(pairs$p.value <= 0.05) else NA)
  })
}

study_paired <- function() {
  table <- simulate(function(aucs, correlation, size) {
    aucs <- aucs_of(aucs)
    label <- labels_of(size)
    z <- matrix(rnorm(1000 * length(label)), ncol = 1000)
    z <- cbind(z, correlation * z + sqrt(1 - correlation^2) * rnorm(z))
    samples <- lapply(1:2000, function(j) {
      list(score = binormal(aucs[1 + (j > 1000)])$score(z[, j], label), label = label)
    })
    study <- study_of(samples, rows = TRUE)
    study$covariance <- matrix(0, 2000, 2000)
    study$covariance[cbind(1:1000, 1001:2000)] <- vapply(1:1000, function(j) {
      inside$terms_covariance(study$each[j + c(0, 1000)])[1, 2]
    }, 0)
    judge_halves(study, -diff(aucs))
  }, aucs = auc_pairs, correlation = c(0.3, 0.9), size = c("25+25", "25+250", "100+100"))
  summarise("The difference of two scores", table, "size")
}

study_groups <- function() {
  table <- simulate(function(aucs, sizes) {
    aucs <- aucs_of(aucs)
    samples <- Map(draw_samples, 1500, lapply(aucs, binormal), strsplit(sizes, ", ")[[1]])
    judge_halves(study_of(unlist(samples, recursive = FALSE)), -diff(aucs))
  }, aucs = auc_pairs, sizes = c("25+25, 25+25", "25+25, 250+250", "100+100, 100+100"))
  summarise("The difference of two groups", table, "sizes")
}

study_several <- function() {
  table <- simulate(function(auc, design) {
    labels <- lapply(c("25+25", "50+50", "25+250", "100+100"), labels_of)
    label <- if (design == "four groups") unlist(labels) else labels[[1]]
    shift <- label * sqrt(2) * qnorm(auc)
    c(rejected = mean(replicate(1000, 0.05 >= if (design == "four groups") {
      auc_test(rnorm(shift) + shift, label, by = rep(1:4, lengths(labels)))$p.value
    } else {
      auc_test((matrix(rnorm(200), 50) + rnorm(50)) / sqrt(2) + shift, label)$p.value
    })))
  }, auc = c(0.5, 0.9), design = c("four groups", "four scores"))
  summarise("The size of the test that all are equal, from 25 rows a class", table, "design")
}

study_bootstrap <- function() {
  table <- simulate(function(auc, size) {
    study <- study_of(draw_samples(1000, binormal(auc), size), interval = "bootstrap")
    settings <- settings_for("bootstrap")
    judge(inside$method_limits(study, settings, settings$tails), auc)
  }, auc = c(0.5, 0.8, 0.95), size = c("25+25", "25+250", "100+100"))
  summarise("The percentile bootstrap", table, "size")
}

study_size <- function() {
  table <- simulate(function(phi, shape, size) {
    settings <- list(phi = c(phis, list(mww = phi_mww()))[[phi]], alternative = "two.sided",
                     B = 199)
    rowMeans(vapply(draw_samples(1500, shapes[[shape]](0.5), size), function(sample) {
      law <- inside$null_law(inside$tally_scores(sample$score, sample$label), settings$phi)
      c(`permutation rejected` = inside$permutation_p(law, settings) <= 0.05,
        `asymptotic rejected` = abs(law$observed) > qnorm(0.975) * law$sd)
    }, logical(2)))
  }, phi = c("mww", "savage", "local"), shape = c("normal", "five levels"),
  size = c("15+15", "25+250", "1000+1000"))
  summarise("The size of w_test()", table, "size")
}

study_power <- function() {
  table <- simulate(function(aucs, ratio, scores) {
    aucs <- aucs_of(aucs)
    plan <- auc_power(auc = aucs[1], null = aucs[2], power = 0.8, ratio = ratio,
                      correlation = if (scores == "two") 0.6)
    size <- paste0(plan$n, "+", plan$negatives)
    label <- labels_of(size)
    p <- if (scores == "one") {
      study <- study_of(draw_samples(2000, binormal(aucs[1]), size))
      2 * pnorm(-abs(inside$logit_deviate(study$position, aucs[2])))
    } else {
      replicate(500, {
        z <- rnorm(length(label))
        auc_test(cbind(z, 0.6 * z + 0.8 * rnorm(z)) + outer(label, sqrt(2) * qnorm(aucs)),
                 label)$p.value
      })
    }
    c(n = plan$n, planned = plan$power, rejected = mean(p <= 0.05))
  }, aucs = c("0.7 0.5", "0.85 0.5", "0.85 0.75", "0.95 0.9", "0.8 0.9"), ratio = c(1, 4),
  scores = c("one", "two"))
  summarise("The power of studies planned for 80%", table, "scores")
}

parts <- commandArgs(TRUE)
if (length(parts) == 0) {
  parts <- c("auc", "cluster", "w", "paired", "groups", "several", "bootstrap", "size", "power")
}
for (part in parts) get(paste0("study_", part))()
