# ranker_boost() against LightGBM in the same run, and how each learner's costs grow with the rows.
#
#   tools/in-conda rivals Rscript bench/speed-boost.R [PART...]
#
# The parts are memory, growth, columns, fit, predict, row and tasks.

source("bench/common.R")
source(shared_path("learners", "tasks.R"))

rounds <- 50
leaves <- 31

simulate <- function(rows, columns = 28) {
  set.seed(1)
  x <- replicate(columns, rnorm(rows), simplify = FALSE)
  names(x) <- paste0("x", seq_len(columns))
  logit <- with(x, x1 + x2 * x3 + sin(2 * x4) + abs(x5) + (x6 > 1) + 0.3 * (x7 + x8 + x9 + x10) - 1)
  list(x = list2DF(x), y = rbinom(rows, 1, plogis(logit)))
}

# Both search every row, column and one of 255 bins, and both times include the binning.
fit_ours <- function(data, threads) {
  ranker_boost(data$x, data$y, rounds = rounds, leaves = leaves, rate = 0.1, randomize = FALSE,
               threads = threads)
}

fit_theirs <- function(matrix, y, threads) {
  settings <- list(objective = "binary", num_leaves = leaves, learning_rate = 0.1,
                   num_threads = threads, verbose = -1)
  lightgbm::lgb.train(settings, lightgbm::lgb.Dataset(matrix, label = y, params = settings), rounds)
}

with_ratio <- function(threads, seconds) {
  data.frame(threads, rocrank = seconds["ours", ], lightgbm = seconds["theirs", ],
             ratio = seconds["theirs", ] / seconds["ours", ])
}

time_fit <- function() {
  data <- simulate(1e6)
  matrix <- as.matrix(data$x)
  seconds <- sapply(1:2, function(threads) {
    race(ours = function() fit_ours(data, threads),
         theirs = function() fit_theirs(matrix, data$y, threads), turns = 2)
  })
  report("Seconds to boost 50 trees of 31 leaves on 10^6 rows of 28 columns",
         with_ratio(1:2, seconds))
}

time_predict <- function() {
  data <- simulate(1e5)
  ours <- fit_ours(data, 2)
  theirs <- fit_theirs(as.matrix(data$x), data$y, 2)
  new <- simulate(5e5)
  matrix <- as.matrix(new$x)
  score_theirs <- function(threads) {
    predict(theirs, matrix, type = "raw", params = list(num_threads = threads))
  }
  seconds <- sapply(1:2, function(threads) {
    race(ours = function() predict(ours, new$x, threads = threads),
         theirs = function() score_theirs(threads), turns = 2)
  })
  report("Seconds to score 500,000 new rows with 50 trees of 31 leaves", cbind(
    with_ratio(1:2, seconds), rocrank_auc = empirical_auc(predict(ours, new$x), new$y),
    lightgbm_auc = empirical_auc(score_theirs(2), new$y)
  ))
}

time_row <- function() {
  data <- simulate(1e4)
  ours <- fit_ours(data, 1)
  theirs <- fit_theirs(as.matrix(data$x), data$y, 1)
  row <- data$x[1, ]
  matrix <- as.matrix(row)
  seconds <- race(ours = function() predict(ours, row, threads = 1),
                  theirs = function() predict(theirs, matrix, params = list(num_threads = 1)),
                  least = 0.3)
  report("Seconds to score one row: of a data frame, and for LightGBM of a matrix",
         with_ratio(1, cbind(seconds)))
}

time_columns <- function() {
  learners <- list(boost = ranker_boost, linear = ranker_linear, scorecard = ranker_scorecard)
  seconds <- sapply(c(30, 300), function(columns) {
    data <- simulate(2000, columns)
    vapply(learners, function(learner) {
      fit <- learner(data$x, data$y, threads = 1)
      race(function() ranker_importance(fit, data$x, label = data$y, threads = 1))
    }, 0)
  })
  report("Seconds for ranker_importance() on 2,000 rows", data.frame(
    learner = names(learners), columns_30 = seconds[, 1], columns_300 = seconds[, 2],
    rise = seconds[, 2] / seconds[, 1]
  ))
}

# In a child, so that no fit reuses memory that another has left with the allocator.
child_megabytes <- function(run) {
  parallel::mccollect(parallel::mcparallel(peak_bytes(run())))[[1]] / 1e6
}

measure_memory <- function() {
  data <- simulate(1e6)
  matrix <- as.matrix(data$x)
  loadNamespace("lightgbm")
  report("Megabytes beyond the data, for that fit on one thread", data.frame(
    rocrank = child_megabytes(function() fit_ours(data, 1)),
    lightgbm = child_megabytes(function() fit_theirs(matrix, data$y, 1))
  ))
}

lightgbm_recipe <- function(data) {
  x <- data[names(data) != "y"]
  matrix <- data.matrix(x)
  settings <- list(objective = "binary", metric = "auc", num_leaves = 31, learning_rate = 0.05,
                   bagging_fraction = 0.8, bagging_freq = 1, feature_fraction = 0.8,
                   num_threads = 1, verbose = -1)
  dataset <- function(rows, ...) {
    lightgbm::lgb.Dataset(matrix[rows, ], label = data$y[rows], params = settings,
                          categorical_feature = names(Filter(is.factor, x)), ...)
  }
  held <- sample(nrow(data)) %% 6 == 0
  training <- dataset(!held)
  stopped <- lightgbm::lgb.train(settings, training, 2000, early_stopping_rounds = 50, verbose = -1,
                                 valids = list(held = dataset(held, reference = training)))
  lightgbm::lgb.train(settings, dataset(TRUE), stopped$best_iter, verbose = -1)
}

time_tasks <- function() {
  seconds <- sapply(task_names, function(task) {
    data <- read_task(task, shared_path("data"))
    data <- data[task_folds(data$y) != 1, ]
    race(ours = function() ranker_boost(y ~ ., data, threads = 1),
         theirs = function() lightgbm_recipe(data), turns = 1, least = 1e-9)
  })
  seconds <- cbind(seconds, mean = rowMeans(seconds))
  report("Seconds for the default fit on one fold of each task, on one thread", data.frame(
    task = colnames(seconds), rocrank = seconds["ours", ], lightgbm = seconds["theirs", ],
    times_as_long = seconds["ours", ] / seconds["theirs", ]
  ))
}

measure_growth <- function() {
  sizes <- 10^(3:6)
  learners <- list(boost = ranker_boost, linear = ranker_linear, tree = ranker_tree,
                   histogram = ranker_histogram)
  measure <- function(learner, rows) {
    data <- simulate(rows, 10)
    parallel::mccollect(parallel::mcparallel({
      bytes <- peak_bytes(times <- system.time(learner(data$x, data$y, threads = 1)))
      c(sum(times[c("user.self", "sys.self")]), bytes / 1e6)
    }))[[1]]
  }
  rise <- function(x) c(NA, x[-1] / x[-length(x)])
  tables <- lapply(names(learners), function(name) {
    costs <- sapply(sizes, measure, learner = learners[[name]])
    data.frame(learner = name, rows = as.integer(sizes), seconds = costs[1, ],
               rise = rise(costs[1, ]),
               megabytes = costs[2, ], memory_rise = rise(costs[2, ]))
  })
  report("Default fits on 10 columns, in CPU seconds", do.call(rbind, tables))
}

# The parts that fork come first: LightGBM's OpenMP hangs in a child once the parent has used it.
parts <- list(memory = measure_memory, growth = measure_growth, columns = time_columns,
              fit = time_fit, predict = time_predict, row = time_row, tasks = time_tasks)
chosen <- names(parts)
if (length(commandArgs(TRUE)) > 0) chosen <- match.arg(commandArgs(TRUE), chosen, TRUE)
for (part in parts[names(parts) %in% chosen]) part()
