# The built-in rankers, as sources of features and terms on them: see
# src/core/homogeneity/{features,combine}.h, which also say what each lane holds.

most_product_runs <- 768L
most_triple_runs <- 256L
most_ball_centres <- 256L
ball_shares <- c(1 / 32, 1 / 12, 1 / 5, 1 / 2)

# Terms, as parallel vectors. `spread_over` suits a small difference in all lanes, and `one_of` a
# large one in a single group of them.
one_of <- function(ranker, first = 0, lanes = panel_lanes, group = 1, weight = 1, strength = 12,
                   of_column = FALSE) {
  list(ranker = ranker, first = as.integer(first), lanes = as.integer(lanes),
       group = as.integer(group), weight = weight, strength = strength, of_column = of_column)
}

spread_over <- function(ranker, first = 0, lanes = panel_lanes, weight = 1) {
  one_of(ranker, first, lanes, group = lanes, weight = weight, strength = 0)
}

new_source <- function(kind, plan, terms, ...) {
  if (length(plan) == 0) return(NULL)
  list(list(kind = kind, plan = as.integer(plan), terms = do.call(Map, c(list(c), terms)), ...))
}

column_sources <- function(table) {
  own <- function(...) one_of(..., of_column = TRUE)
  numbers <- which(!table$is_category & table$distinct > 1) - 1L
  levels <- ifelse(table$is_category & table$distinct > 1, table$distinct, 0)
  gaps <- levels > 0 & table$counts[code_count, ] > 0
  panels <- ceiling((levels - gaps) / panel_lanes)
  # The last panel of codes holds the missing one.
  gaps <- which(gaps & panels < code_count / panel_lanes)
  categories <- rep(seq_along(panels), panels) - 1L
  c(
    new_source("profile", numbers, table = table, column = numbers, list(
      own("column shift", 0, 1, weight = 4), own("column shift", 4, 1, weight = 2),
      own("column spread", 1, 1, weight = 1.5), own("column moments", 0, 2, 2, weight = 0.5),
      own("column moments", 0, 3, 3, weight = 0.5), own("column moments", 0, 4, 4, weight = 0.5),
      own("column moments", 2, 2, weight = 0.25), own("column waves", 8, 8, 8, weight = 0.25),
      own("column waves", 11, 5, weight = 0.25), own("column modes", 11, 1, weight = 0.5),
      own("column values", 5, 3, weight = 0.5),
      own("column values", 16, 16, 16, weight = 0.25), own("column values", 16, 16, weight = 0.25),
      own("column ripples", 9, 3, 3, weight = 0.1), own("column ripples", 10, 4, 4, weight = 0.1),
      own("column ripples", 12, 4, 4, weight = 0.1),
      one_of("several shifts", 0, 1, strength = 0.5), spread_over("all spreads", 1, 1),
      spread_over("all shapes", 0, 1), spread_over("all shapes", 1, 3, weight = 0.4)
    )),
    new_source("levels", rbind(categories, panel_lanes * (sequence(panels) - 1L)), table = table,
               column = categories,
               list(own("column shift", group = 32, weight = 3), own("column shift", weight = 3))),
    new_source("levels", rbind(gaps - 1L, rep(code_count - panel_lanes, length(gaps))),
               list(own("column shift", 31, 1, weight = 2)), table = table, column = gaps - 1L)
  )
}

# Runs of at most 8 axes, from each `from` to the last axis, filled up to whole panels.
run_plan <- function(axis, from, width, most = Inf) {
  runs <- ceiling((width - from) / 8)
  starts <- cumsum(runs) - runs
  taken <- sort(some_rows(sum(runs), most)) - 1
  owner <- findInterval(taken, starts)
  first <- from[owner] + 8 * (taken - starts[owner])
  c(rbind(axis[owner], first, pmin(8, width - first)), rep(0, 3 * (-length(taken) %% 4)))
}

triple_plan <- function(width) {
  if (width < 3 || width > most_whitened_axes) return(NULL)
  high <- rep(seq_len(width - 2), seq_len(width - 2))
  run_plan(sequence(seq_len(width - 2)) - 1 + width * high, high + 1, width, most_triple_runs)
}

# What one number a row says, through its normal score.
derived_source <- function(values, terms, threads) {
  table <- code_table(list(as.vector(values)), 0, threads)
  new_source("profile", 0, terms, table = table)
}

space_sources <- function(spaces, threads) {
  width <- spaces$scores$width %||% 0
  if (width < 2) return(NULL)
  axes <- run_plan(0, 0, width)
  pairs <- run_plan(seq_len(width - 1) - 1, seq_len(width - 1), width, most_product_runs)
  radii <- space_radii(spaces$scores)
  sources <- c(
    new_source("linear", axes, list(spread_over("direction"), spread_over("shift and spread")),
               space = spaces$scores, radii = radii),
    derived_source(space_points(spaces$common), list(spread_over("common shift", 0, 1)), threads),
    derived_source(space_points(spaces$leading), list(spread_over("leading component", 0, 1)),
                   threads),
    derived_source(radii, list(spread_over("radius", 0, 1), spread_over("extreme radius", 1, 1),
                               spread_over("shift and spread", 0, 1, sqrt(width))), threads),
    new_source("triple", triple_plan(width), list(one_of("product of three")),
               space = spaces$scores),
    new_source("product", pairs, list(spread_over("all products"), one_of("one product")),
               space = spaces$scores)
  )
  if (is.null(spaces$white)) return(sources)
  radii <- space_radii(spaces$white)
  c(
    sources,
    new_source("linear", axes, list(spread_over("main directions")), space = spaces$main),
    new_source("linear", axes, list(spread_over("values")), space = spaces$values),
    new_source("linear", axes, list(spread_over("whitened direction")), space = spaces$white,
               radii = radii),
    new_source("linear", axes, list(one_of("residual shift")), space = spaces$residuals),
    new_source("folded", axes, list(one_of("residual spread")), space = spaces$residuals),
    derived_source(radii, list(spread_over("whitened radius", 0, 1)), threads),
    new_source("product", pairs, list(spread_over("whitened products")), space = spaces$white)
  )
}

# All pairs of the columns, or `most` random ones; a column a pair.
column_pairs <- function(columns, most) {
  count <- length(columns)
  if (count < 2) return(matrix(0L, 2, 0))
  if (choose(count, 2) <= 2 * most) {
    pairs <- combn(count, 2)
    return(matrix(columns[pairs[, some_rows(ncol(pairs), most)]], 2))
  }
  pairs <- matrix(sample.int(count, 2 * most, replace = TRUE), 2)
  matrix(columns[pairs[, pairs[1, ] != pairs[2, ]]], 2)
}

grid_sources <- function(table) {
  columns <- which(table$distinct > 1) - 1L
  grid <- function(ranker, sets, sides, parts) {
    if (length(sets) == 0) return(NULL)
    plan <- rep_len(sets, 2 * parts * ceiling(ncol(sets) / parts))
    new_source("grid", plan, list(one_of(ranker, group = panel_lanes / parts, strength = 8)),
               table = table, sides = sides, parts = parts)
  }
  # Few rows cannot pay for a wide search.
  most <- min(max(table$rows %/% 10, 28), 120)
  pairs <- column_pairs(columns, most)
  c(grid("grid of two", pairs, 3, 2), grid("grid of two", pairs, 4, 2),
    grid("grid of two", pairs, 5, 1),
    new_source("wave", pairs, list(one_of("waves of two", group = 4)), table = table))
}

ball_sources <- function(space, threads) {
  if (is.null(space)) return(NULL)
  probes <- some_rows(space$rows, 512)
  centres <- rep_len(shuffled(probes), min(most_ball_centres, 8 * ceiling(space$rows / 8))) - 1L
  ranks <- as.integer(pmin(pmax(ball_shares * length(probes), 3:6), length(probes) - 1))
  balls <- .Call(C_space_balls, list(space = space, centres = centres, probes = probes - 1L,
                                     ranks = ranks, threads = threads))
  source <- function(kind, scales) {
    terms <- Map(spread_over, paste0(scales, " ", kind, "s"), 8 * (seq_along(scales) - 1), 8)
    best <- one_of(paste("one", kind), 0, 8 * length(scales))
    new_source(kind, centres, c(unname(terms), list(best)), space = space, balls = balls)
  }
  c(source("ball", c("tiny", "small", "medium", "large")),
    source("ring", c("tiny", "small", "medium")))
}

# The sources, with only the terms that make these rankers, which are then numbered.
sources_of <- function(sources, rankers) {
  sources <- lapply(sources, function(source) {
    ranker <- source$terms$ranker <- match(source$terms$ranker, rankers)
    if (anyNA(ranker)) source$terms <- lapply(source$terms, `[`, !is.na(ranker))
    source
  })
  Filter(function(source) length(source$terms$ranker) > 0, sources)
}

# The rankers of the terms that `wanted` picks.
source_rankers <- function(sources, wanted = function(terms) TRUE) {
  unique(unlist(lapply(sources, function(source) source$terms$ranker[wanted(source$terms)])))
}

# The sources that look at several columns at once.
joint_sources <- function(table, families, threads) {
  wants <- function(...) any(c(...) %in% families)
  spaces <- if (wants(setdiff(family_names, "column"))) table_spaces(table, threads)
  c(space_sources(spaces, threads), if (wants("grid")) grid_sources(table),
    if (wants("neighbours")) ball_sources(spaces$values %||% spaces$scores, threads))
}
