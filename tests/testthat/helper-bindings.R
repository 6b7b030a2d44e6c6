# The requests that the package's R code sends to C, so that they can be sent again, altered.

# A copy of the package's functions in which .Call() is `spy`.
spied_package <- function(spy) {
  namespace <- asNamespace("rocrank")
  copy <- list2env(list(.Call = spy), parent = namespace)
  rehome <- function(x) {
    if (is.function(x) && identical(environment(x), namespace)) {
      as.function(c(formals(x), body(x)), copy)
    } else {
      x
    }
  }
  list2env(Filter(is.function, lapply(as.list(namespace), rehome)), copy)
}

# Calls that reach the routines which sample_calls() do not.
further_calls <- function() {
  table <- sample_table()
  scored <- function(name, ...) list(name, score = table$size, label = table$y, ...)
  list(
    list("empirical_auc", score = y ~ size + age, label = table),
    list("rank_tally", score = c(NA, table$size), label = c(1, table$y), na.rm = TRUE),
    list("ranker_importance", fit = ranker_boost(y ~ ., table, rounds = 5), newdata = table),
    list("homogeneity_test", x = table[table$y == 1, -1], y = table[table$y == 0, -1], B = 19,
         ranker = "histogram"),
    list("strata_table", fit = ranker_histogram(y ~ ., table, level = 2), newdata = table),
    list("homogeneity_test", x = table[table$y == 1, -1], y = table[table$y == 0, -1], B = 19,
         phi = phi_push(2)),
    list("homogeneity_test", x = table[table$y == 1, -1], y = table[table$y == 0, -1], B = 3,
         ranker = "linear", method = "permutation"),
    list("first_group", design = list(sizes = 9L, positives = 4L, key = 1:2), index = 1),
    scored("empirical_w", phi = phi_custom(exp), weights = table$age),
    scored("empirical_auc", weights = table$age),
    scored("w_test", method = "permutation", B = 99), scored("w_test", method = "exact"),
    scored("auc_test", interval = "bootstrap", B = 100, phi = phi_push(2)),
    list("auc_test", score = y ~ size + age, label = table, interval = "bootstrap", B = 100),
    list("auc_test", score = y ~ size + age, label = table, cluster = rep(1:20, 4))
  )
}

# Up to `most` requests of each routine, as lists of the routine and the request.
recorded_requests <- function(most = 2) {
  recorded <- list()
  package <- spied_package(function(routine, request) {
    if (sum(names(recorded) == routine$name) < most) {
      recorded <<- c(recorded, setNames(list(list(routine, request)), routine$name))
    }
    .Call(routine, request)
  })
  for (call in c(sample_calls(), further_calls(), area_calls("binding_calls_", sample_table()))) {
    suppressWarnings(classes = "rocrank_warning", {
      in_scratch_folder(do.call(package[[call[[1]]]], call[-1], envir = package))
    })
  }
  recorded
}
