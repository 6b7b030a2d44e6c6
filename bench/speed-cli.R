# `rocrank auc` on a CSV of 10^7 rows, against data.table::fread() alone on the same file. Each is
# timed inside this process, and as a process of its own. An argument sets the rows. Then `rocrank
# score` on a tenth of them, and the whole process on 200 rows, where starting R is most of it.

source("bench/common.R")

rows <- as.double(c(commandArgs(TRUE), 1e7)[1])

write_rows <- function(columns) {
  data.table::fwrite(columns, path <- tempfile(fileext = ".csv"))
  path
}

time_file <- function(path, threads) {
  auc <- c("auc", path, "--score", "score", "--label", "label", "--threads", threads)
  read <- sprintf("invisible(data.table::fread('%s', nThread = %d, showProgress = FALSE))", path,
                  threads)
  script <- system.file("exec", "rocrank", package = "rocrank")
  seconds <- race(
    turns = 2,
    fread = function() eval(str2lang(read)),
    rocrank = function() capture.output(stopifnot(rocrank_main(auc) == 0)),
    fread_process = function() stopifnot(system2("Rscript", c("-e", shQuote(read))) == 0),
    rocrank_process = function() stopifnot(system2(script, auc, stdout = FALSE) == 0)
  )
  data.frame(threads, timed = c("in R", "from the shell"), "fread, s" = seconds[c(1, 3)],
             "rocrank auc, s" = seconds[c(2, 4)], ratio = seconds[c(2, 4)] / seconds[c(1, 3)],
             check.names = FALSE)
}

set.seed(1)
label <- rbinom(rows, 1, 0.3)
narrow <- list(score = plogis(rnorm(rows) + label), label = label)
others <- list(id = seq_len(rows), age = sample(18:90, rows, TRUE),
               income = round(rlnorm(rows, 10), 2), region = sample(state.name, rows, TRUE))
files <- list("2 columns" = write_rows(narrow), "6 columns" = write_rows(c(others, narrow)))
rm(label, narrow, others)

report(paste("rocrank auc on", format(rows, big.mark = ",", scientific = FALSE), "rows"),
       do.call(rbind, lapply(names(files), function(file) {
         cbind(file, rbind(time_file(files[[file]], 1L), time_file(files[[file]], 2L)))
       })))

batch <- data.table::fread(files[["6 columns"]], nrows = rows / 10)
saveRDS(ranker_linear(label ~ age + income + region, head(batch, 5000)), model <- tempfile())
batch <- write_rows(batch)
out <- tempfile(fileext = ".csv")
seconds <- race(
  turns = 3,
  "fread(), predict() and fwrite()" = function() {
    fit <- readRDS(model)
    found <- data.table::fread(batch, nThread = 2)
    found$prob <- predict(fit, found, "prob", threads = 2)
    data.table::fwrite(found, out, nThread = 2)
  },
  "rocrank score" = function() {
    capture.output(stopifnot(rocrank_main(c("score", model, batch, "--out", out)) == 0))
  }
)
report("Scoring a tenth of those rows",
       data.frame(way = names(seconds), seconds, ratio = seconds / seconds[1]))
unlink(c(unlist(files), batch, out))

small <- write_rows(data.frame(score = rnorm(200), age = rnorm(200), label = 0:1))
model <- tempfile(fileext = ".rds")
process <- function(command, ...) {
  function() stopifnot(system2(command, c(...), stdout = FALSE) == 0)
}
in_r <- function(code) process("Rscript", "-e", shQuote(sub("FILE", deparse(small), code)))
shell <- function(...) process(system.file("exec", "rocrank", package = "rocrank"), ...)
seconds <- race(
  turns = 5,
  "R alone" = in_r("1"),
  "fread() alone" = in_r("d <- data.table::fread(FILE)"),
  "fread() and pROC's interval" =
    in_r("d <- data.table::fread(FILE); pROC::ci.auc(d$label, d$score, quiet = TRUE)"),
  "rocrank auc" = shell("auc", small, "--score", "score", "--label", "label"),
  "rocrank fit" = shell("fit", small, "--label", "label", "--out", model),
  "rocrank score" = shell("score", model, small, "--out", "-")
)
report("A process on 200 rows",
       data.frame(process = names(seconds), seconds, "times R alone" = seconds / seconds[1],
                  check.names = FALSE))
