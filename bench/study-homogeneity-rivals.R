# The rivals' power on the second battery, which study-homogeneity.R reads back. A fast BLAS helps:
#   tools/in-conda rivals Rscript bench/study-homogeneity-rivals.R [DRAWS]

source("bench/common.R")
source("bench/scenarios-tables.R")
source(shared_path("power", "peers.R"))

rejections <- 0
set.seed(1)
for (draws in seq_len(as.integer(c(commandArgs(TRUE), 100)[1]))) {
  rejections <- rejections + t(vapply(table_battery, function(scenario) {
    parts <- as_numeric_parts(scenario(150))
    vapply(peers, function(peer) peer(parts[[1]], parts[[2]]) <= 0.05, NA)
  }, logical(length(peers))))
  write.csv(data.frame(scenario = names(table_battery), draws, round(rejections / draws, 3)),
            "bench/rivals-tables.csv", row.names = FALSE, quote = FALSE)
}
