# Lints the R files named, or all of them.

files <- commandArgs(TRUE)
if (length(files) == 0) {
  files <- list.files(c("R", "tests", "bench", "tools", "vignettes"), "\\.(R|Rmd)$",
                      recursive = TRUE, full.names = TRUE)
}
faults_in <- function(file) {
  with(as.data.frame(lintr::lint(file)), sprintf("%s:%d: %s", file, line_number, message))
}
faults <- as.character(unlist(parallel::mclapply(files, faults_in, mc.cores = 2)))
writeLines(faults)
if (length(faults) > 0) quit(status = 1)
