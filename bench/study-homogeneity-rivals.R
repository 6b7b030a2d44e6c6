# The rivals' power on the second battery, which study-homogeneity.R reads back. A fast BLAS helps:
#   tools/in-conda rivals Rscript bench/study-homogeneity-rivals.R [DRAWS]

source("bench/common.R")
source("bench/scenarios-tables.R")
source(shared_path("power", "peers.R"))

draws <- as.integer(c(commandArgs(TRUE), 100)[1])
power <- t(vapply(table_battery, function(scenario) {
  set.seed(1)
  rowMeans(replicate(draws, {
    parts <- as_numeric_parts(scenario(150))
    vapply(peers, function(peer) peer(parts[[1]], parts[[2]]) <= 0.05, NA)
  }))
}, numeric(length(peers))))
write.csv(data.frame(scenario = rownames(power), power), "bench/rivals-tables.csv", row.names = FALSE,
          quote = FALSE)
