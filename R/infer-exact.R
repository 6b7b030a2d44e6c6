# Plans the exact test of src/core/infer/sums-exact.c: where to cut a pool in two, and how to work
# out the laws of each part. Costs are rough nanoseconds, from the sizes alone, so a refusal is
# immediate.

most_exact_cost <- 3e10
most_lattice_cells <- 2^26
most_listed_choices <- 2^24

greatest_divisor <- function(values) {
  divisor <- 0
  while (length(values <- values[values != 0]) > 0) {
    divisor <- min(values)
    values <- values %% divisor
    if (any(values != 0)) values <- c(values, divisor)
  }
  divisor
}

# The scores as whole numbers of a `step`, or NA where they are not. The mean of a rank's first,
# second or third power over a tie is a multiple of 1/24.
lattice_of <- function(pool, phi) {
  power <- if (phi$name == "push" && phi$parameter %in% 2:3) phi$parameter else 1
  unit <- 1 / (24 * (sum(pool$rows) + 1)^power)
  multiples <- (pool$score + pool$centre) / unit
  whole <- round(multiples)
  greatest <- max(abs(multiples))
  whole[abs(multiples - whole) > 1e-14 * greatest | greatest > 1e12] <- NA
  known <- whole[!is.na(whole)]
  divisor <- max(1, greatest_divisor(known - known[1]))
  list(place = whole / divisor, step = unit * divisor)
}

# The cost of each way, for the parts made of the first `sizes` scores.
part_costs <- function(rows, place, drawn, sizes) {
  total <- c(0, cumsum(rows))[sizes + 1]
  most <- pmin(drawn, total)
  log_choices <- pmin(c(0, cumsum(log1p(pmin(rows, drawn))))[sizes + 1],
                      lchoose(sizes + most, sizes),
                      total * log(2) + pbinom(most, total, 0.5, log.p = TRUE))
  made <- pmin(drawn, floor(total / 2))
  cells <- (c(0, cummax(abs(place - place[1])))[sizes + 1] * made / 2 + 1) * (made + 1)
  # The recursion counts choices, which must fit a double.
  fits <- !is.na(cells) & cells + total <= most_lattice_cells & lchoose(total, made) < 700
  list(listed = ifelse(log_choices <= log(most_listed_choices) + 1e-9, 85 * exp(log_choices), Inf),
       lattice = ifelse(fits, cells * (total / 10 + 5) + 10 * total * (made + 1), Inf))
}

exact_plan <- function(pool, phi, drawn) {
  size <- length(pool$rows)
  hopeless <- drawn > most_listed_choices / 4 || size > if (drawn > 1) 1e6 else most_listed_choices
  if (hopeless) return(list(cost = Inf))
  lattice <- lattice_of(pool, phi)
  cuts <- unique(pmax(0, pmin(size, c(0:3, round(size * 1:63 / 64), size - 3:0))))
  first <- part_costs(pool$rows, lattice$place, drawn, cuts)
  second <- part_costs(rev(pool$rows), rev(lattice$place), drawn, size - cuts)
  cost <- do.call(pmin, first) + do.call(pmin, second) + 300 * drawn
  best <- which.min(cost)
  part <- function(costs, scores) {
    list(score = pool$score[scores], rows = pool$rows[scores],
         step = if (costs$lattice[best] < costs$listed[best]) lattice$step else 0)
  }
  list(cost = cost[best], first = part(first, seq_len(size) <= cuts[best]),
       second = part(second, seq_len(size) > cuts[best]))
}

# The chance that the sum of `drawn` scores is at most `limits[1]` or at least `limits[2]`.
exact_p <- function(plan, drawn, limits) {
  split <- dhyper(0:drawn, sum(plan$first$rows), sum(plan$second$rows), drawn)
  chance <- .Call(C_exact_tails, list(
    first = plan$first, second = plan$second, drawn = drawn, split = split, low = limits[1],
    high = limits[2], progress = progress_label("Exact test")
  ))
  min(1, max(chance, .Machine$double.xmin))
}

abort_inexact <- function() {
  abort("The exact test would need too much time or memory for these rows and this `phi`. Use ",
        "`method = \"permutation\"`, or \"asymptotic\".")
}
