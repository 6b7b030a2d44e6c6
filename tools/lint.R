# Lints the R files named, or all of them.

files <- commandArgs(TRUE)
if (length(files) == 0) {
  files <- list.files(c("R", "tests", "bench", "tools", "vignettes"), "\\.(R|Rmd)$",
                      recursive = TRUE, full.names = TRUE)
}
lints <- parallel::mclapply(files, lintr::lint, mc.cores = 2)
for (found in Filter(length, lints)) print(found)
if (any(lengths(lints) > 0)) quit(status = 1)
