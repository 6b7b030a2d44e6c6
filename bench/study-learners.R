# Held-out AUC and top AUC of every learner, with its defaults, on the 13 shared tasks.
#
#   Rscript bench/study-learners.R [LEARNER...] [TASK...]
#
# With no learner or no task named, all are run. The top AUC is the area for FPR <= 0.1, over 0.1.

source("bench/common.R")
source(shared_path("learners", "tasks.R"))
options(rocrank.threads = 1)

learners <- list(
  boost = function(data) ranker_boost(y ~ ., data),
  boost_top = function(data) ranker_boost(y ~ ., data, phi = phi_push(4)),
  tree_8 = function(data) ranker_tree(y ~ ., data, max_leaves = 8),
  tree = function(data) ranker_tree(y ~ ., data),
  histogram = function(data) ranker_histogram(y ~ ., data),
  linear = function(data) ranker_linear(y ~ ., data)
)

# A range counts as two conditions.
conditions_in <- function(fit) {
  if (!inherits(fit, "rocrank_tree")) return(NA)
  parts <- unlist(strsplit(strata_table(fit)$rule, " and |; or | \\(or "))
  length(parts) + sum(grepl("<= .* <", parts))
}

measure_fold <- function(learner, data, held) {
  seconds <- sum(system.time(fit <- learner(data[!held, ]))[c("user.self", "sys.self")])
  roc <- empirical_roc(predict(fit, data[held, ]), data$y[held])
  c(auc = empirical_auc(roc), top_auc = partial_auc(roc, fpr = c(0, 0.1)) / 0.1,
    cpu_seconds = seconds, conditions = conditions_in(fit))
}

measure_task <- function(task, chosen) {
  data <- read_task(task, shared_path("data"))
  fold <- task_folds(data$y)
  rows <- lapply(chosen, function(name) {
    folds <- sapply(1:5, function(k) {
      set.seed(k)
      measure_fold(learners[[name]], data, fold == k)
    })
    means <- rowMeans(folds)
    message(sprintf("%-13s %-10s %.4f %.4f %6.2f s", task, name, means[1], means[2], means[3]))
    data.frame(task, learner = name, t(means[1:3]), conditions = max(folds["conditions", ]))
  })
  do.call(rbind, rows)
}

arguments <- commandArgs(TRUE)
unknown <- setdiff(arguments, c(names(learners), task_names))
if (length(unknown) > 0) stop("No such learner or task: ", toString(unknown))
named_or_all <- function(all) if (any(all %in% arguments)) intersect(all, arguments) else all
tasks <- named_or_all(task_names)
ours <- do.call(rbind, lapply(tasks, measure_task, named_or_all(names(learners))))

peers <- read.csv(shared_path("learners", "peers.csv"))
peers <- peers[peers$task %in% tasks, ]
best <- aggregate(cbind(auc, top_auc) ~ task, peers, max)
peers <- rbind(peers, cbind(best, learner = "best rival on each task"))
all <- rbind(ours, cbind(peers, cpu_seconds = NA, conditions = NA))
all$learner <- factor(all$learner, unique(all$learner))

by_learner <- function(column, summary) as.vector(tapply(all[[column]], all$learner, summary))
report("Means over the tasks", data.frame(
  learner = levels(all$learner), auc = by_learner("auc", mean),
  top_auc = by_learner("top_auc", mean),
  cpu_seconds = by_learner("cpu_seconds", mean), most_conditions = by_learner("conditions", max)
))
shown <- all[all$learner %in% c(ours$learner, "best rival on each task"), ]
for (measure in c("auc", "top_auc")) {
  table <- tapply(shown[[measure]], list(shown$task, droplevels(shown$learner)), mean)
  report(paste(measure, "by task"), data.frame(task = rownames(table), table, check.names = FALSE))
}
