# Whether a model tells the truth about itself when subjects have several rows and no identifier,
# and whether it knows its training rows.
#
#   Rscript bench/study-subjects.R [DRAWS]

source("bench/common.R")
options(rocrank.threads = 1)
draws <- as.integer(c(commandArgs(TRUE), 10)[1])
learners <- c("boost", "scorecard", "linear", "tree")

# Five fixed columns and some that vary. With `frailty`, each row has a label of its own, and a
# customer's rows share only an unseen part of their risk.
customers <- function(months, varying = 1, coarse = FALSE, frailty = 0) {
  n <- length(months)
  rows <- data.frame(age = round(runif(n, 20, 70)), income = round(rlnorm(n, 10, 0.5), -4 * coarse),
                     region = sample(letters[1:6], n, TRUE), tenure = rpois(n, 8),
                     score = round(rnorm(n), 2 * !coarse))
  logit <- with(rows, 0.9 * score - 0.03 * (age - 45) + 0.5 * (region == "a") - income / 5e4 - 2)
  customer <- rep(seq_len(n), months)
  chance <- if (frailty > 0) runif(length(customer)) else runif(n)[customer]
  rows <- rows[customer, ]
  for (k in seq_len(varying)) rows[[paste0("v", k)]] <- round(rnorm(nrow(rows)), 6 - 3 * (k > 1))
  rows$y <- chance < plogis((logit + rnorm(n, sd = frailty))[customer])
  structure(rows, first = !duplicated(customer))
}

designs <- list(
  "12 rows each" = list(months = rep(12, 2000)),
  "2 rows each" = list(months = rep(2, 2000)),
  "1 to 30 rows" = list(months = pmin(1 + qgeom(ppoints(2000), 0.2), 30)),
  "coarse fixed columns" = list(months = rep(12, 2000), coarse = TRUE),
  "20 varying columns" = list(months = rep(6, 2000), varying = 20),
  "labels that vary" = list(months = rep(12, 2000), frailty = 2)
)

measure <- function(design, learner) {
  rows <- do.call(customers, design)
  new <- do.call(customers, modifyList(design, list(months = rep(1, 20000))))
  learn <- get(paste0("ranker_", learner))
  fit <- learn(y ~ ., rows)
  auc <- function(fit) empirical_auc(suppressWarnings(predict(fit, new)), new$y, na.rm = TRUE)
  c(printed = fit$auc, new = auc(fit),
    one_row_each = auc(learn(y ~ ., rows[attr(rows, "first"), ])),
    predicted_rate = mean(suppressWarnings(predict(fit, new, "prob")), na.rm = TRUE),
    rate = mean(new$y), found = !is.null(fit$subjects))
}

cases <- expand.grid(learner = learners, design = names(designs), stringsAsFactors = FALSE)
means <- mapply(function(design, learner) {
  set.seed(1)
  rowMeans(replicate(draws, measure(designs[[design]], learner)))
}, cases$design, cases$learner)
report("The printed AUC, and that of new customers",
       data.frame(cases[2:1], t(means), row.names = NULL))

# The share of batches that a model takes for its training rows.
recognised <- function(training, batch, share) {
  mean(replicate(10 * draws, {
    rows <- customers(rep(1, training + batch))
    fit <- ranker_histogram(y ~ ., rows[seq_len(training), ], level = 1, pick = FALSE)
    old <- sample(training, batch * share)
    x <- rocrank:::encode(fit$encoder, rows[c(old, training + seq_len(batch - length(old))), ])
    rocrank:::has_training_rows(fit, x)
  }))
}

cases <- data.frame(training = c(1000, 1000, 1000, 1000, 1000, 30000),
                    batch = c(20, 1000, 20, 100, 1000, 200), share = c(0, 0, 1, 0.5, 0.2, 1))
report("Batches that are taken for training rows",
       cbind(cases, recognised = unlist(do.call(Map, c(recognised, cases)))))
