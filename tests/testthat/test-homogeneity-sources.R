# The kernels against matrix algebra. They round each feature to about three digits.

setting <- function(x, y, cluster = NULL) {
  pool <- pool_of_two(x, y, cluster)
  table <- code_pool(pool)
  list(table = table, spaces = table_spaces(table, 1L), design = new_design(pool, 20))
}

# A row a permutation, a column a feature that varies. The samples must be equally large.
contrasts_by_hand <- function(features, design) {
  features <- features[, apply(features, 2, sd) > 0, drop = FALSE]
  sums <- scale(rowsum(scale(features), design$unit))
  crossprod(all_permutations(design), sums) / sqrt(nrow(sums) / 4)
}

expect_squares <- function(kind, plan, features, case, ...) {
  source <- new_source(kind, plan, list(spread_over("all")), ...)
  expect_equal(c(weigh_sources(source, "all", case$design, 1L)$rankers),
               rowSums(contrasts_by_hand(features, case$design)^2), tolerance = 2e-3, label = kind)
}

test_that("axes, their absolute values and their products have the right contrasts", {
  set.seed(1)
  for (shape in list(c(3, 2), c(32, 8), c(75, 11))) {
    rows <- shape[1]
    width <- shape[2]
    case <- setting(normal_rows(rows, width), normal_rows(rows, width))
    space <- case$spaces$white
    points <- space_points(space)
    radii <- sqrt(rowSums(points^2))
    expect_equal(space_radii(space), radii, tolerance = 1e-6)
    expect_squares("linear", run_plan(0, 0, width), points / radii, case, space = space,
                   radii = radii)
    expect_squares("folded", run_plan(0, 0, width), abs(points), case, space = space)
    pairs <- combn(width, 2)
    expect_squares("product", run_plan(0:(width - 2), 1:(width - 1), width),
                   points[, pairs[1, ], drop = FALSE] * points[, pairs[2, ]], case, space = space)
  }
})

test_that("cells and categories have the right contrasts, by row and by cluster", {
  set.seed(2)
  draw <- function() {
    data.frame(a = rpois(60, 3), b = rpois(60, 1), c = sample(letters[1:4], 60, TRUE))
  }
  x <- draw()
  y <- draw()
  pooled <- rbind(x, y)
  flags <- function(cell) outer(cell, unique(cell), "==") + 0
  thirds <- function(v) floor(3 * (rank(v) - 0.5) / 120 + 1e-9)
  for (cluster in list(NULL, c(rep(1:12, rep(c(3, 7), 6)), rep(13:24, each = 5)))) {
    case <- setting(x, y, cluster)
    expect_squares("levels", c(2, 0), flags(pooled$c), case, table = case$table)
    expect_squares("grid", 0:1, flags(paste(thirds(pooled$a), thirds(pooled$b))), case,
                   table = case$table, sides = 3, parts = 1)
  }
})

test_that("balls and rings have the right contrasts", {
  set.seed(3)
  case <- setting(normal_rows(48, 3), normal_rows(48, 3))
  source <- ball_sources(case$spaces$values, 1L)[[1]]
  distances <- unname(as.matrix(dist(space_points(source$space))))^2
  closeness <- lapply(source$plan + 1, function(centre) {
    sorted <- sort(distances[, centre])
    reach <- sorted[2 + floor(96 * ball_shares)]
    pmin(pmax(t(outer(reach, distances[, centre], "-") / (reach - sorted[2])), 0), 1)
  })
  rings <- lapply(closeness, function(near) {
    cbind(vapply(1:3, function(s) lm.fit(cbind(near[, s + 1]), near[, s]^2)$residuals, near[, 1]),
          near[, 4]^2)
  })
  features <- list(ball = do.call(cbind, closeness)^2, ring = do.call(cbind, rings))
  for (kind in names(features)) {
    expect_squares(kind, source$plan, features[[kind]], case, space = source$space,
                   balls = source$balls)
  }
})

test_that("a column's first lanes are polynomials of its normal score, and terms are Bayes factors",
          {
  set.seed(4)
  x <- round(rexp(80), 1)
  y <- round(rnorm(80, 1), 1)
  case <- setting(x, y)
  score <- round(32 * qnorm((rank(c(x, y)) - 0.5) / 160))
  z <- contrasts_by_hand(poly(score, 4), case$design)
  source <- new_source("profile", 0, list(one_of("pairs", 0, 4, 2)), table = case$table)
  found <- weigh_sources(source, "pairs", case$design, 1L)
  expect_equal(found$observed[[1]][1:4], unname(z[1, ]), tolerance = 2e-3)
  t <- 12 / sqrt(2)
  factor <- function(lanes) exp(rowSums(z[, lanes]^2) * t / (2 + 2 * t)) / (1 + t)
  expect_equal(c(found$rankers), log((factor(1:2) + factor(3:4)) / 2), tolerance = 5e-3)
})

test_that("scores leave each row's own label out", {
  set.seed(5)
  case <- setting(normal_rows(20, 5), normal_rows(20, 5))
  source <- new_source("linear", run_plan(0, 0, 5), list(spread_over("all")),
                       space = case$spaces$scores)
  kernel <- tcrossprod(scale(space_points(case$spaces$scores))) / 10
  diag(kernel) <- 0
  expect_equal(ranker_scores(source, "all", case$design, 1L),
               c(kernel %*% (all_permutations(case$design)[case$design$unit, ] - 0.5)),
               tolerance = 2e-3)
})

test_that("codes keep the order and the ties, and give the exact AUC", {
  for (case in awkward_samples(6)) {
    score <- as.double(case$score[order(!case$label)])
    table <- code_table(list(score), sum(case$label), 1L)
    expect_equal(as.integer(table$codes),
                 127 + round(32 * qnorm((rank(score) - 0.5) / length(score))))
    expect_equal(table$auc, auc_by_ranks(case$score, case$label))
    expect_identical(table$untied == 1, !anyDuplicated(score))
  }
})

test_that("some rows of a table keep their codes, and are counted again", {
  set.seed(10)
  table <- setting(mixed_table(40), mixed_table(40))$table
  rows <- sample(80, 25)
  part <- table_subset(table, rows)
  for (j in seq_along(table$distinct)) {
    expect_identical(column_codes(part, j), column_codes(table, j)[rows])
    expect_identical(part$counts[, j], tabulate(column_codes(table, j)[rows], code_count))
  }
})

test_that("every ranker that is made has a weight", {
  set.seed(7)
  sources <- family_plan(setting(mixed_table(30), mixed_table(30))$table, family_names, 1L)$sources
  expect_setequal(unlist(lapply(sources, function(source) source$terms$ranker)),
                  built_in_rankers$ranker)
})

test_that("a plan that points outside its table is refused", {
  case <- setting(normal_rows(9, 2), normal_rows(9, 2))
  source <- new_source("profile", 2, list(spread_over("all")), table = case$table)
  expect_refusal(weigh_sources(source, "all", case$design, 1L), "plan")
})

test_that("waves have the right contrasts", {
  set.seed(8)
  x <- matrix(rpois(80, 6), 40)
  y <- matrix(rpois(80, 6), 40)
  case <- setting(x, y)
  angle <- pi * (apply(rbind(x, y), 2, rank) - 0.5) / 80
  phases <- function(axis, k) cbind(sin(k * angle[, axis]), cos(k * angle[, axis]))
  waves <- Map(function(k, l) phases(1, k)[, c(1, 2, 1, 2)] * phases(2, l)[, c(1, 1, 2, 2)],
               c(2:6, 8, 2, 4), c(2:6, 8, 4, 2))
  expect_squares("wave", 0:1, do.call(cbind, waves), case, table = case$table)
})

test_that("triples have the right contrasts", {
  set.seed(9)
  case <- setting(normal_rows(40, 11), normal_rows(40, 11))
  points <- clamped(space_points(case$spaces$scores), -1, 1)
  products <- combn(11, 3, function(axes) apply(matrix(points, 80)[, axes], 1, prod))
  expect_squares("triple", triple_plan(11), products, case, space = case$spaces$scores)
})
