# Random numbers that leave the caller's stream alone.

# Runs code after set.seed(...).
with_own_seed <- function(code, ...) {
  global <- globalenv()
  seed <- get0(".Random.seed", global, inherits = FALSE)
  on.exit(if (is.null(seed)) rm(".Random.seed", envir = global) else global$.Random.seed <- seed)
  set.seed(...)
  code
}

# People act on grades and on borderline alarms. Those come from one fixed stream, so that the same
# rows give the same answer. Evaluate users' arguments first, since they may draw rows at random.
with_fixed_seed <- function(code) {
  # Not a seed that users pick, whose stream may have made their rows.
  with_own_seed(code, 738461029, "Mersenne-Twister", "Inversion", "Rejection")
}
