# Sends every binding its requests again, with a garbage collection at each allocation. An object
# left unprotected shows as a crash or as a changed result.

helpers <- new.env(parent = asNamespace("rocrank"))
library(rocrank)
for (file in Sys.glob("tests/testthat/helper-*.R")) sys.source(file, helpers)

tortured <- function(routine, request) {
  gctorture(TRUE)
  on.exit(gctorture(FALSE))
  .Call(routine, request)
}

requests <- helpers$recorded_requests()
same <- vapply(requests, function(sent) {
  identical(tortured(sent[[1]], sent[[2]]), .Call(sent[[1]], sent[[2]]))
}, NA)
writeLines(names(requests)[!same])
cat(sprintf("%d passed, %d failed\n", sum(same), sum(!same)))
if (!all(same)) quit(status = 1)
