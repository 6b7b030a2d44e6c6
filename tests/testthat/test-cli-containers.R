# The same rows must get the same scores from every container that is read, and again from every
# container that is written.

awkward_rows <- function(n) {
  pick <- function(values) sample(values, n, TRUE)
  rows <- data.frame(
    ratio = pick(c(1:30 / 10, NA)), count = pick(c(-3:9, NA)), flag = pick(c(TRUE, FALSE)),
    region = pick(c("NA", "Nord \u00e9", "a, \"b\"", NA)), code = pick(c("007", "1.1", "1.10")),
    born = as.Date("1960-01-01") + pick(c(0:20 * 500, NA)),
    seen = as.POSIXct("2024-03-09 12:30", "America/New_York") + 3600 * pick(0:30)
  )
  ranks <- vapply(rows, function(x) rank(x, ties.method = "min") / n - 0.5, double(n))
  cbind(rows, y = runif(n) < plogis(3 * rowSums(ranks)))
}

# Files with no zone hold the time on the clock.
on_the_clock <- function(rows) transform(rows, seen = as.POSIXct(format(seen, "%F %T"), "UTC"))

container_writers <- list(
  rds = saveRDS,
  csv = function(rows, path) file.copy(csv_file(rows), path),
  txt = function(rows, path) write.csv2(rows, path, row.names = FALSE),
  parquet = function(rows, path) {
    nanoparquet::write_parquet(rows, path, nanoparquet::parquet_schema(ratio = "FLOAT"))
  },
  sav = function(rows, path) haven::write_sav(on_the_clock(rows), path),
  dta = function(rows, path) {
    haven::write_dta(transform(on_the_clock(rows), ratio = nearest_float(ratio)), path)
  },
  xlsx = function(rows, path) openxlsx::write.xlsx(on_the_clock(rows), path)
)

skip_without_containers <- function() {
  skip_if_not(l10n_info()[["UTF-8"]])
  skip_if_not_installed("nanoparquet", "0.5.2")
  for (package in c("haven", "readxl", "openxlsx")) skip_if_not_installed(package)
}

saved_as <- function(rows, kind) {
  container_writers[[kind]](rows, path <- tempfile(fileext = paste0(".", kind)))
  path
}

expect_round_trips <- function(fit, path, expected) {
  saveRDS(fit, model <- tempfile())
  scored <- function(path, kind) {
    run <- run_cli("score", model, path, "--out", out <- tempfile(fileext = kind))
    if (run$status != 0) stop(run$err)
    out
  }
  for (kind in c(".csv", ".tsv.gz", ".rds", ".parquet")) {
    twice <- readRDS(scored(scored(path, kind), ".rds"))
    expect_equal(twice$rocrank_score, expected, tolerance = 1e-9, info = paste(path, "to", kind))
  }
}

test_that("every pair of containers gives the scores of predict()", {
  skip_without_containers()
  set.seed(1)
  rows <- awkward_rows(400)
  for (fit in list(ranker_linear(y ~ ., rows), ranker_boost(y ~ ., rows, rounds = 30))) {
    for (kind in names(container_writers)) {
      expect_round_trips(fit, saved_as(rows, kind), predict(fit, rows))
    }
  }
})

test_that("value labels, declared missing codes and special codes survive too", {
  skip_without_containers()
  set.seed(2)
  pick <- function(values) sample(values, 400, TRUE)
  rows <- data.frame(
    income = haven::labelled_spss(pick(c(1:9, 997:999)), c(refused = 998L), na_range = c(997, 999)),
    owner = haven::labelled_spss(pick(c(1, 2, 9)), c(Yes = 1, No = 2), na_values = 9),
    strayed = haven::labelled(pick(c(1, 2, 7)), c(Yes = 1, No = 2))
  )
  rows$y <- runif(400) < plogis(rowSums(sapply(rows, function(x) unclass(x) %% 2 - 0.5)))
  fit <- ranker_linear(y ~ ., rows, special = list(income = c(997, 998)))
  for (kind in c("rds", "sav")) {
    path <- tempfile(fileext = paste0(".", kind))
    (if (kind == "rds") saveRDS else haven::write_sav)(rows, path)
    expect_round_trips(fit, path, predict(fit, rows))
  }
})

test_that("the container alone is no drift", {
  skip_without_containers()
  set.seed(3)
  rows <- awkward_rows(600)[c("ratio", "count", "code", "born", "seen")]
  reference <- saved_as(rows[1:300, ], "rds")
  found <- lapply(names(container_writers), function(kind) {
    cli_json("test", reference, saved_as(rows[301:600, ], kind))[c("alarm", "p.value", "schema")]
  })
  expect_false(found[[1]]$alarm)
  expect_identical(unique(found), found[1])
})
