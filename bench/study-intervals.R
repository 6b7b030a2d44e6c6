# The coverage and width of auc_test()'s intervals, and the size of its tests and of w_test()'s.
#
#   Rscript bench/study-intervals.R [PART ...]
#
# The parts are auc, cluster, w, paired, groups, bootstrap, size and power; by default all, which
# takes about a quarter of an hour. ROCRANK_DETAIL=1 prints every scenario.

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

covers <- function(limits, truth) isTRUE(limits[1] <= truth && truth <= limits[2])

# Runs `prepare(...)()` for each row of a grid, and averages what it returns.
simulate <- function(prepare, runs, ...) {
  grid <- expand.grid(..., stringsAsFactors = FALSE)
  means <- lapply(seq_len(nrow(grid)), function(i) {
    set.seed(i)
    once <- do.call(prepare, grid[i, , drop = FALSE])
    colMeans(do.call(rbind, replicate(runs, once(), simplify = FALSE)))
  })
  table <- cbind(grid, do.call(rbind, means))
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
      paste(sprintf("%.1f", 100 * range(values)), collapse = " to ")
    }, "")
  })
  report(title, data.frame(setNames(list(names(groups)), by), cells, check.names = FALSE))
}

judge <- function(default, wald, truth) {
  c(coverage = covers(default, truth), width = diff(default), `Wald coverage` = covers(wald, truth),
    `Wald width` = diff(wald))
}

wald_of <- function(estimate, se, bounds = 0:1) {
  pmin(pmax(estimate + c(-1, 1) * qnorm(0.975) * se, bounds[1]), bounds[2])
}

# This part has the most scenarios, so it skips the checks of auc_test() and its test.
study_auc <- function() {
  table <- simulate(function(auc, shape, size) {
    model <- shapes[[shape]](auc)
    label <- labels_of(size)
    function() {
      weights <- if (shape == "weighted") rlnorm(length(label), sdlog = 0.75)
      score <- model$score(rnorm(length(label)), label)
      fit <- rocrank:::fit_tally(rocrank:::tally_scores(score, label, weights))
      judge(rocrank:::auc_limits(list(fit), 0.95), wald_of(fit$estimate, sqrt(fit$variance)), model$auc)
    }
  }, 3000, auc = c(0.5, 0.7, 0.85, 0.95), shape = names(shapes),
  size = c("15+15", "25+25", "25+250", "100+100", "100+1000", "1000+1000"))
  summarise("One AUC", table, "size")
}

# Four rows a subject, who has one label or a label for each row.
study_cluster <- function() {
  table <- simulate(function(auc, correlation, labels, subjects) {
    id <- rep(seq_len(subjects), each = 4)
    function() {
      label <- if (labels == "subject") id %% 2 == 0 else sample(id %% 2 == 0)
      z <- sqrt(correlation) * rnorm(subjects)[id] + sqrt(1 - correlation) * rnorm(length(id))
      score <- binormal(auc)$score(z, label)
      test <- auc_test(score, label, cluster = id)
      c(judge(test$conf.int, wald_of(test$estimate, test$stderr), auc),
        `coverage without cluster` = covers(rocrank:::tally_auc_interval(rank_tally(score, label))[2:3], auc))
    }
  }, 1500, auc = c(0.5, 0.8, 0.95), correlation = c(0.3, 0.9), labels = c("subject", "row"),
  subjects = c(14, 50, 200))
  summarise("Clusters", table, "subjects")
}

phis <- list(push = phi_push(3), normal = phi_normal(), savage = phi_savage(), local = phi_local(0.8),
             median = phi_median())

true_w <- function(phi, auc, share) {
  shift <- qnorm(auc) * sqrt(2)
  x <- qnorm(ppoints(1e6), shift)
  mean(phi$f(share * pnorm(x, shift) + (1 - share) * pnorm(x)))
}

study_w <- function() {
  table <- simulate(function(auc, phi, size) {
    label <- labels_of(size)
    truth <- true_w(phis[[phi]], auc, mean(label))
    function() {
      test <- auc_test(binormal(auc)$score(rnorm(length(label)), label), label, phi = phis[[phi]], B = 200)
      judge(test$conf.int, wald_of(test$estimate, test$stderr, c(-Inf, Inf)), truth)
    }
  }, 1000, auc = c(0.5, 0.75, 0.95), phi = names(phis), size = c("25+25", "25+250", "100+100", "100+1000"))
  table$case <- paste(table$size, ifelse(table$phi %in% c("local", "median"), "jump", "smooth"))
  summarise("W", table, "case")
}

judge_pair <- function(test, truth) {
  judge(test$conf.int, wald_of(test$pairs$difference, test$stderr, c(-1, 1)), truth)
}

aucs_of <- function(aucs) as.double(strsplit(aucs, " ")[[1]])
auc_pairs <- c("0.5 0.5", "0.85 0.85", "0.95 0.95", "0.85 0.7", "0.95 0.85")

study_paired <- function() {
  table <- simulate(function(aucs, correlation, size) {
    label <- labels_of(size)
    aucs <- aucs_of(aucs)
    function() {
      z <- rnorm(length(label))
      other <- correlation * z + sqrt(1 - correlation^2) * rnorm(length(z))
      test <- auc_test(cbind(binormal(aucs[1])$score(z, label), binormal(aucs[2])$score(other, label)), label)
      c(judge_pair(test, -diff(aucs)), rejected = test$p.value <= 0.05)
    }
  }, 2000, aucs = auc_pairs, correlation = c(0.3, 0.9), size = c("25+25", "25+250", "100+100"))
  summarise("The difference of two scores", table[names(table) != "rejected"], "size")
  summarise("The size of the paired test", table[table$aucs %in% auc_pairs[1:3], c("size", "rejected")], "size")
}

grouped_test <- function(sizes, aucs) {
  labels <- lapply(strsplit(sizes, ", ")[[1]], labels_of)
  by <- rep(seq_along(labels), lengths(labels))
  label <- unlist(labels)
  function() {
    auc_test(rnorm(length(label)) + label * sqrt(2) * qnorm(rep_len(aucs, max(by)))[by], label, by = by)
  }
}

study_groups <- function() {
  table <- simulate(function(aucs, sizes) {
    run <- grouped_test(sizes, aucs_of(aucs))
    function() judge_pair(run(), -diff(aucs_of(aucs)))
  }, 1000, aucs = auc_pairs, sizes = c("25+25, 25+25", "25+25, 250+250", "100+100, 100+100"))
  summarise("The difference of two groups", table, "sizes")
  table <- simulate(function(auc, sizes) {
    run <- grouped_test(sizes, auc)
    function() c(rejected = run()$p.value <= 0.05)
  }, 1000, auc = c(0.5, 0.85, 0.95), sizes = c("25+25, 250+250", "25+25, 50+50, 25+250, 100+100"))
  summarise("The size of the test between groups", table, "sizes")
}

study_bootstrap <- function() {
  table <- simulate(function(auc, size) {
    label <- labels_of(size)
    function() {
      tally <- rank_tally(binormal(auc)$score(rnorm(length(label)), label), label)
      limits <- confint(tally, interval = "bootstrap", B = 1000)
      c(coverage = covers(limits, auc), width = diff(limits[1, ])[[1]])
    }
  }, 1000, auc = c(0.5, 0.85, 0.95), size = c("25+25", "25+250", "100+100"))
  summarise("The percentile bootstrap", table, "size")
}

study_size <- function() {
  table <- simulate(function(phi, shape, size) {
    label <- labels_of(size)
    phi <- c(phis, list(mww = phi_mww()))[[phi]]
    function() {
      tally <- rank_tally(shapes[[shape]](0.5)$score(rnorm(length(label)), label), label)
      rejects <- function(method) w_test(tally, phi = phi, method = method, B = 199)$p.value <= 0.05
      c(`permutation rejected` = rejects("permutation"), `asymptotic rejected` = rejects("asymptotic"))
    }
  }, 2000, phi = c("mww", "savage", "local"), shape = c("normal", "five levels"),
  size = c("15+15", "25+250", "1000+1000"))
  summarise("The size of w_test()", table, "size")
}

study_power <- function() {
  table <- simulate(function(aucs, correlation, ratio) {
    aucs <- aucs_of(aucs)
    plan <- auc_power(auc = aucs[1], null = aucs[2], power = 0.8, ratio = ratio,
                      correlation = if (!is.na(correlation)) correlation)
    label <- rep(c(TRUE, FALSE), c(plan$n, plan$negatives))
    function() {
      z <- rnorm(length(label))
      score <- binormal(aucs[1])$score(z, label)
      test <- if (is.na(correlation)) auc_test(score, label, null = aucs[2]) else {
        other <- correlation * z + sqrt(1 - correlation^2) * rnorm(length(z))
        auc_test(cbind(score, binormal(aucs[2])$score(other, label)), label)
      }
      c(n = plan$n, planned = plan$power, rejected = test$p.value <= 0.05)
    }
  }, 1000, aucs = c("0.7 0.5", "0.85 0.5", "0.85 0.75", "0.95 0.9", "0.8 0.9"), correlation = c(NA, 0.6), ratio = c(1, 4))
  table$test <- ifelse(is.na(table$correlation), "one score", "two scores")
  summarise("The power of studies planned for 80%", table, "test")
}

parts <- commandArgs(TRUE)
if (length(parts) == 0) parts <- c("auc", "cluster", "w", "paired", "groups", "bootstrap", "size", "power")
for (part in parts) get(paste0("study_", part))()
