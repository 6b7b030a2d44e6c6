# The built-in rankers, as sources of features and terms on them: see
# src/core/homogeneity/{features,combine}.h, which also say what each lane holds.

panel_lanes <- 32L
most_product_runs <- 768L
most_triple_runs <- 256L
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

term_list <- function(...) Map(c, ...)

own <- function(...) one_of(..., of_column = TRUE)

number_terms <- term_list(
  own("column shift", 0, 1, weight = 4), own("column shift", 4, 1, weight = 2),
  own("column spread", 1, 1, weight = 1.5), own("column moments", 0, 2, 2, weight = 0.5),
  own("column moments", 0, 3, 3, weight = 0.5), own("column moments", 0, 4, 4, weight = 0.5),
  own("column moments", 2, 2, weight = 0.25), own("column waves", 8, 8, 8, weight = 0.25),
  own("column waves", 11, 5, weight = 0.5), own("column waves", 9, 3, 3, weight = 0.1),
  own("column waves", 10, 4, 4, weight = 0.1), own("column waves", 12, 4, 4, weight = 0.1),
  own("column values", 5, 3, weight = 0.5), own("column values", 16, 16, 16, weight = 0.25),
  own("column values", 16, 16, weight = 0.25), one_of("several shifts", 0, 1, strength = 0.5),
  spread_over("all spreads", 1, 1)
)

sparse_terms <- do.call(term_list, c(
  lapply(seq_len(panel_lanes) - 1, own, ranker = "column shift", lanes = 1),
  list(one_of("several shifts", strength = 0.5))
))

# `view` names one of pool_views().
new_source <- function(kind, view, plan, terms, ...) {
  if (length(plan) > 0) {
    list(list(kind = kind, view = view, plan = as.integer(plan), terms = terms, ...))
  }
}

# The numbers' source comes first.
column_sources <- function(views) {
  if (!is.null(views$sparse)) {
    firsts <- seq(0L, length(views$sparse$start) - 2L, panel_lanes)
    return(new_source("sparse", "sparse", firsts, sparse_terms, column = firsts))
  }
  table <- views$table
  if (table$is_coordinates) return(NULL)
  numbers <- which(!table$is_category & table$distinct > 1) - 1L
  levels <- ifelse(table$is_category & table$distinct > 1, table$distinct, 0)
  gaps <- levels > 0 & table$counts[code_count, ] > 0
  panels <- ceiling((levels - gaps) / panel_lanes)
  # The last panel of codes holds the missing one.
  gaps <- which(gaps & panels < code_count / panel_lanes)
  categories <- rep(seq_along(panels), panels) - 1L
  c(new_source("profile", "table", numbers, number_terms, column = numbers),
    new_source("levels", "table", rbind(categories, panel_lanes * (sequence(panels) - 1L)),
               column = categories,
               term_list(own("column shift", group = 32, weight = 3),
                         own("column shift", weight = 3))),
    new_source("levels", "table", rbind(gaps - 1L, rep(code_count - panel_lanes, length(gaps))),
               own("column shift", 31, 1, weight = 2), column = gaps - 1L))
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

space_sources <- function(views) {
  width <- views$values$width
  if (width < 2) return(NULL)
  axes <- run_plan(0, 0, width)
  pairs <- run_plan(seq_len(width - 1) - 1, seq_len(width - 1), width, most_product_runs)
  # Contrasts are standardised, so the axes' spreads are given again as their `emphasis`.
  linear <- function(view, ranker, spreads) {
    emphasis <- c(spreads / sqrt(mean(spreads^2)), numeric(-length(spreads) %% panel_lanes))
    new_source("linear", view, run_plan(0, 0, length(spreads)), spread_over(ranker),
               emphasis = emphasis)
  }
  # Coordinates have no order of their own to add to their values, and their signs are arbitrary.
  is_table <- !views$table$is_coordinates
  c(
    linear("values", "direction", views$maps$scales),
    # Subgroups differ most along the first components, so each counts by its variance.
    linear("leading", "main directions", views$maps$variances),
    new_source("profile", "summaries", 1,
               term_list(spread_over("radius", 0, 1), spread_over("extreme radius", 1, 1))),
    if (is_table) {
      c(new_source("linear", "scores", axes, spread_over("ranked direction")),
        new_source("profile", "summaries", 0, spread_over("common shift", 0, 1)),
        new_source("triple", "clipped", triple_plan(width), one_of("product of three")))
    },
    new_source("product", "scores", pairs,
               term_list(spread_over("all products"), one_of("one product"))),
    if (!is.null(views$white)) {
      c(new_source("linear", "white", axes, spread_over("whitened direction")),
        new_source("linear", "residuals", axes, one_of("residual shift")),
        new_source("product", "white", pairs, spread_over("whitened products")))
    }
  )
}

# All pairs of the columns, or `most` random ones; a column a pair.
column_pairs <- function(columns, most) {
  k <- some_rows(choose(length(columns), 2), most)
  high <- ceiling((1 + sqrt(1 + 8 * k)) / 2)
  rbind(columns[k - choose(high - 1, 2)], columns[high])
}

ball_terms <- do.call(term_list, c(
  unname(Map(spread_over, c("tiny balls", "small balls", "rings", "large balls"), 8 * 0:3, 8)),
  list(one_of("one ball"))
))

# In many dimensions all balls are much alike, so fewer centres will do.
ball_sources <- function(space, dimension, threads) {
  probes <- some_rows(space$rows, 512)
  panels <- ceiling(min(space$rows, clamped(768 / dimension, 64, 256)) / 8)
  ranks <- as.integer(pmin(pmax(ball_shares * length(probes), 4:7), length(probes) - 1))
  found <- .Call(C_space_balls, list(
    space = space, centres = t(space_points(space, rep_len(shuffled(probes), 8 * panels))),
    probes = probes - 1L, ranks = ranks, threads = threads
  ))
  new_source("ball", "leading", 8 * (seq_len(panels) - 1), ball_terms, centres = found$centres,
             balls = found$balls)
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
joint_sources <- function(views, threads) {
  if (is.null(views$values)) return(NULL)
  table <- views$joint
  # Few rows cannot pay for a wide search.
  pairs <- column_pairs(which(table$distinct > 1 & !table$is_coordinates) - 1L,
                        clamped(table$rows %/% 10, 28, 120))
  terms <- term_list(one_of("grid of two", 0, 16, 16, strength = 8),
                     one_of("waves of two", 16, 16, 4))
  c(space_sources(views), new_source("pair", "joint", pairs, terms),
    ball_sources(views$leading, views$maps$dimension, threads))
}
