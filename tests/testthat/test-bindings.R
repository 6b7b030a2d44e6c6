test_that("no request can crash a binding", {
  requests <- recorded_requests()
  routines <- names(getDLLRegisteredRoutines("rocrank")$.Call)
  expect_identical(setdiff(routines, names(requests)), character())
  # A damaged size may also ask for more memory than a test should take.
  most <- mem.maxVSize()
  on.exit(mem.maxVSize(most))
  mem.maxVSize(sum(gc()[, 4]) + 1000)
  set.seed(1)
  for (k in seq_along(requests)) {
    send <- function(request) {
      # A damaged size may ask for work without end, which must at least be open to an interrupt.
      setTimeLimit(elapsed = 0.2, transient = TRUE)
      on.exit(setTimeLimit())
      invisible(.Call(requests[[k]][[1]], request))
    }
    copies <- c(damaged_copies(requests[[k]][[2]], 40),
                list(null = NULL, number = 1, empty = list()))
    outcomes <- vapply(copies, function(copy) outcome_of(send, list(copy)), "")
    faults <- outcomes[!grepl("^(done|refused)$|time limit", outcomes)]
    expect_no_faults(sprintf("%s%s: %s", names(requests)[k], names(faults), faults))
  }
})
