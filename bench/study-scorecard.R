# Scorecards on five business tables, how far grades move with the seed, and hard small cases.
# Usage: Rscript bench/study-scorecard.R [auc] [grades] [codes] [cases] [lending]

source("bench/common.R")
source(shared_path("learners", "tasks.R"))
options(rocrank.threads = 1)
parts <- c("auc", "grades", "codes", "cases", "lending")
if (length(commandArgs(TRUE)) > 0) parts <- match.arg(commandArgs(TRUE), parts, TRUE)
task <- function(name) read_task(name, shared_path("data"))

held_out <- function(rows, monotone) {
  fold <- task_folds(rows$y)
  rowMeans(vapply(1:5, function(k) {
    fit <- ranker_scorecard(y ~ ., rows[fold != k, ], monotone = monotone)
    scores <- suppressWarnings(predict(fit, rows[fold == k, ]), classes = "rocrank_unseen")
    c(empirical_auc(scores, rows$y[fold == k]), nrow(summary(fit)), nrow(scorecard_table(fit)))
  }, double(3)))
}

if ("auc" %in% parts) {
  names <- c("adult", "bank", "credit_data", "german", "lending_club")
  figures <- t(vapply(lapply(names, task), function(rows) {
    c(held_out(rows, NULL), held_out(rows, "auto")[1])
  }, c(AUC = 0, columns = 0, bins = 0, monotone = 0)))
  report("Held-out AUC", data.frame(task = c(names, "mean"), rbind(figures, colMeans(figures))))
}

# The share of rows whose grade differs, over all pairs of seeds.
moved <- function(rows, fit) {
  grades <- vapply(1:6, function(seed) {
    set.seed(seed)
    as.integer(predict(fit(), rows, "stratum"))
  }, integer(nrow(rows)))
  shares <- combn(6, 2, function(pair) mean(grades[, pair[1]] != grades[, pair[2]]))
  c(mean = mean(shares), most = max(shares))
}

if ("grades" %in% parts) {
  rows <- task("credit_data")
  linear <- function() ranker_linear(y ~ ., rows)
  fits <- list(linear = linear, `strata of linear` = function() ranker_strata(linear(), rows),
               boost = function() ranker_boost(y ~ ., rows),
               tree = function() ranker_tree(y ~ ., rows, max_leaves = 5),
               scorecard = function() ranker_scorecard(y ~ ., rows))
  report("Share of applicants who change grade with the seed",
         data.frame(model = names(fits), t(vapply(fits, moved, double(2), rows = rows))))
}

# Two codes of 60 rows each among 50,000, with 57 positives and with 1.
code_probabilities <- function(learner, codes, ...) {
  set.seed(1)
  rows <- data.frame(x = c(rep(codes, each = 60), rlnorm(49880)), z = rnorm(50000))
  rows$y <- c(1:60 <= 57, 1:60 <= 1, with(rows[-(1:120), ], rlogis(49880) < log(x) / 2 + z / 2 - 1))
  prob <- predict(learner(y ~ ., rows, ...), rows[1:120, ], "prob")
  c(`rate 0.95` = mean(prob[1:60]), `rate 0.02` = mean(prob[61:120]))
}

if ("codes" %in% parts) {
  learners <- list(scorecard = ranker_scorecard, boost = ranker_boost, linear = ranker_linear,
                   histogram = ranker_histogram, tree = ranker_tree)
  found <- rbind(t(sapply(learners, code_probabilities, -(1:2), special = list(x = -(1:2)))),
                 `boost, undeclared` = code_probabilities(ranker_boost, -(1:2)),
                 `boost, undeclared and inside` = code_probabilities(ranker_boost, c(1, 1.001)))
  report("Probabilities of two rare codes",
         data.frame(learner = rownames(found), found, check.names = FALSE))
}

if ("cases" %in% parts) {
  set.seed(1)
  rare <- data.frame(g = as.double(1:20000 <= 300))
  rare$y <- runif(20000) < ifelse(rare$g == 1, 0.75, 0.05)
  own <- strata_table(ranker_boost(y ~ g, rare), rare)
  loans <- task("lending_club")
  graded <- ranker_strata(ranker_boost(y ~ ., loans), loans, k = 15)
  pima <- predict(ranker_histogram(type ~ ., MASS::Pima.tr), MASS::Pima.te)
  large <- data.frame(x = rnorm(250000))
  large$y <- rlogis(250000) < large$x
  found <- c(
    "Rows of the top stratum, where 300 are risky" = own$n[1],
    "Its stability index on its own rows" = attr(own, "stability_index"),
    "Least probability of 15 strata on lending_club" = min(predict(graded, loans, "prob")),
    "AUC of a histogram on Pima.te" = empirical_auc(pima, MASS::Pima.te$type),
    "AUC of glucose there" = empirical_auc(type ~ glu, MASS::Pima.te)
  )
  report("Hard cases", data.frame(case = names(found), value = found))
  writeLines(attr(strata_table(ranker_boost(y ~ x, large)), "counted"))
}

# A card from all the bad loans and a tenth of the good ones, graded and backtested on the whole
# book.
undersampled <- function(rows) {
  sample <- rows[rows$y | runif(nrow(rows)) < 0.1, ]
  card <- ranker_calibrate(ranker_scorecard(y ~ ., sample), prevalence = mean(rows$y))
  table <- strata_table(ranker_strata(card, sample, breaks = c(0.01, 0.02, 0.04, 0.08)), rows)
  c(attr(table, "stability_index"), table$expected[1], table$rate[1])
}

# The points that 25 blank fields gain over their column's mean, where blanks say nothing.
blank_gain <- function() {
  x <- data.frame(a = rnorm(3000), b = rnorm(3000), c = rnorm(3000))
  y <- rlogis(3000) < 1.2 * x$a + 0.7 * x$b + 0.25 * x$c - 2
  x$c[1:25] <- NA
  -predict(ranker_scorecard(x, y), x[1, ], "terms")[3] * 20 / log(2)
}

# Twelve rows for each of 2,000 customers, with five fixed columns, one that varies and no id.
repeated_customers <- function() {
  draw <- function(count, months) {
    rows <- data.frame(a = round(rnorm(count), 2), b = round(rlnorm(count, 8)),
                       c = sample(18:80, count, TRUE), d = round(runif(count), 3),
                       e = sample(letters[1:6], count, TRUE))
    rows$y <- rlogis(count) < rows$a + rows$d - 2.8
    transform(rows[rep(seq_len(count), each = months), ], varying = rnorm(count * months))
  }
  card <- ranker_scorecard(y ~ ., draw(2000, 12))
  new <- draw(20000, 1)
  c(card$auc, empirical_auc(predict(card, new), new$y))
}

if ("lending" %in% parts) {
  set.seed(1)
  loans <- transform(task("lending_club"), y = y == 1)
  found <- c(rowMeans(replicate(20, undersampled(loans))), mean(replicate(200, blank_gain()) > 3),
             rowMeans(replicate(20, repeated_customers())))
  report("A lender's cases", data.frame(value = found, case = c(
    "Undersampled: stability index on the whole book", "Its top grade's expected rate",
    "Its top grade's rate", "Share of cards on which a blank gains over 3 points",
    "Repeated customers: the printed AUC", "The AUC on new customers"
  )))
}
