# The kernels against matrix algebra. They round each feature to about three digits.

setting <- function(x, y, cluster = NULL) {
  pool <- pool_of_two(x, y, cluster)
  table <- code_pool(pool)
  list(table = table, spaces = pool_views(table, NULL, 1L), design = new_design(pool, 20))
}

# A row a permutation, a column a feature that varies. The samples must be equally large.
contrasts_by_hand <- function(features, design) {
  features <- features[, apply(features, 2, sd) > 0, drop = FALSE]
  sums <- scale(rowsum(scale(features), design$unit))
  crossprod(all_permutations(design), sums) / sqrt(nrow(sums) / 4)
}

expect_squares <- function(kind, plan, features, case, view, ...) {
  source <- new_source(kind, "view", plan, spread_over("direction"), ...)
  expect_equal(c(weigh_sources(plan_of(source, list(view = view)), case$design, 1L)$rankers),
               rowSums(contrasts_by_hand(features, case$design)^2), tolerance = 2e-3, label = kind)
}

test_that("axes and their products have the right contrasts", {
  set.seed(1)
  for (shape in list(c(3, 2), c(32, 8), c(75, 11))) {
    rows <- shape[1]
    width <- shape[2]
    case <- setting(normal_rows(rows, width), normal_rows(rows, width))
    space <- case$spaces$white
    points <- space_points(space)
    radii <- sqrt(rowSums(points^2))
    expect_equal(space$radii, radii, tolerance = 1e-6)
    expect_squares("linear", run_plan(0, 0, width), points / radii, case, space)
    pairs <- combn(width, 2)
    expect_squares("product", run_plan(0:(width - 2), 1:(width - 1), width),
                   points[, pairs[1, ], drop = FALSE] * points[, pairs[2, ]], case, space)
  }
})

test_that("categories have the right contrasts, by row and by cluster", {
  set.seed(2)
  draw <- function() {
    data.frame(a = rpois(60, 3), b = rpois(60, 1), c = sample(letters[1:4], 60, TRUE))
  }
  x <- draw()
  y <- draw()
  pooled <- rbind(x, y)
  flags <- function(cell) outer(cell, unique(cell), "==") + 0
  for (cluster in list(NULL, c(rep(1:12, rep(c(3, 7), 6)), rep(13:24, each = 5)))) {
    case <- setting(x, y, cluster)
    expect_squares("levels", c(2, 0), flags(pooled$c), case, case$table)
  }
})

test_that("balls and rings have the right contrasts", {
  set.seed(3)
  case <- setting(normal_rows(48, 3), normal_rows(48, 3))
  space <- case$spaces$leading
  source <- ball_sources(space, 3, 1L)[[1]]
  points <- space_points(space)
  centres <- matrix(source$centres, 3)
  means <- apply(as.matrix(dist(points)), 1, function(d) colMeans(points[order(d)[1:5], ]))
  expect_equal(sort(centres[1, ]), sort(unname(means[1, ])))
  features <- lapply(asplit(centres, 2), function(centre) {
    distances <- colSums((t(points) - c(centre))^2)
    sorted <- sort(distances)
    reach <- sorted[2 + pmax(floor(96 * ball_shares), 4)]
    near <- pmin(pmax(t(outer(reach, distances, "-") / (reach - sorted[3])), 0), 1)
    cbind(near[, -3]^2, lm.fit(cbind(near[, 4]), near[, 3]^2)$residuals)
  })
  expect_squares("ball", source$plan, do.call(cbind, features), case, space,
                 centres = source$centres, balls = source$balls)
})

test_that("a sparse matrix has the contrasts of its signed square roots", {
  skip_if_not_installed("Matrix")
  set.seed(11)
  x <- Matrix::rsparsematrix(140, 45, 0.1)
  case <- setting(1:70, 1:70)
  expect_squares("sparse", c(0, 32), as.matrix(sign(x) * sqrt(abs(x))), case,
                 pool_views(case$table, x, 1L)$sparse)
})

test_that("products of spaces are those of their points", {
  set.seed(12)
  spaces <- setting(normal_rows(300, 37), normal_rows(300, 37))$spaces
  expect_equal(.Call(C_space_products, list(a = spaces$values, b = spaces$leading)),
               crossprod(space_points(spaces$values), space_points(spaces$leading)),
               tolerance = 1e-5)
})

test_that("columns keep their spreads only if those are alike", {
  set.seed(13)
  spreads <- function(scales) {
    x <- normal_rows(500, 4) %*% diag(scales)
    apply(space_points(setting(x, -x)$spaces$values), 2, sd)
  }
  expect_equal(spreads(4:1), 4:1 / 4, tolerance = 0.1)
  case <- setting(normal_rows(50, 4), normal_rows(50, 4))
  source <- new_source("linear", "residuals", run_plan(0, 0, 4), spread_over("direction"),
                       emphasis = 1:32 / 2)
  z <- contrasts_by_hand(space_points(case$spaces$residuals), case$design)
  expect_equal(c(weigh_sources(plan_of(source, case$spaces), case$design, 1L)$rankers),
               c(z^2 %*% (1:4 / 2)^2), tolerance = 2e-3)
  expect_equal(spreads(c(1000, 1, 1, 1)), rep(1, 4), tolerance = 0.01)
})

test_that("a column's first lanes are polynomials of its normal score, and terms are Bayes factors",
          {
  set.seed(4)
  x <- round(rexp(80), 1)
  y <- round(rnorm(80, 1), 1)
  case <- setting(x, y)
  score <- round(32 * qnorm((rank(c(x, y)) - 0.5) / 160))
  z <- contrasts_by_hand(poly(score, 4), case$design)
  source <- new_source("profile", "table", 0, one_of("direction", 0, 4, 2))
  found <- weigh_sources(plan_of(source, case$spaces), case$design, 1L)
  expect_equal(observed_contrasts(found, 1)[1:4], unname(z[1, ]), tolerance = 2e-3)
  t <- 12 / sqrt(2)
  factor <- function(lanes) exp(rowSums(z[, lanes]^2) * t / (2 + 2 * t)) / (1 + t)
  expect_equal(c(found$rankers), log((factor(1:2) + factor(3:4)) / 2), tolerance = 5e-3)
})

test_that("codes keep the order and the ties, and give the exact AUC", {
  for (case in awkward_samples(6)) {
    score <- as.double(case$score[order(!case$label)])
    table <- code_table(list(score), sum(case$label), 1L)
    expect_equal(as.integer(table$codes),
                 127 + round(32 * qnorm((rank(score) - 0.5) / length(score))))
    expect_equal(table$auc, auc_by_ranks(case$score, case$label))
  }
})

test_that("rows keep their codes in a subset, and when they are coded again", {
  set.seed(10)
  pool <- pool_of_two(mixed_table(40), mixed_table(40))
  table <- code_pool(pool)
  rows <- sample(80, 25)
  part <- table_subset(table, rows)
  expect_identical(column_codes(part, 4), column_codes(table, 4)[rows])
  expect_identical(recoded_table(table_recipe(table), take(pool$x, rows))$codes, part$codes)
})

test_that("every ranker that is made is in a family", {
  set.seed(7)
  views <- setting(mixed_table(30), mixed_table(30))$spaces
  expect_setequal(source_rankers(c(column_sources(views), joint_sources(views, 1L))),
                  names(ranker_families))
})

test_that("a plan that points outside its table is refused", {
  case <- setting(normal_rows(9, 2), normal_rows(9, 2))
  source <- new_source("profile", "table", 2, spread_over("direction"))
  expect_refusal(weigh_sources(plan_of(source, case$spaces), case$design, 1L), "plan")
})

test_that("a pair's cells and waves have the right contrasts", {
  set.seed(8)
  x <- matrix(rpois(80, 6), 40)
  y <- matrix(rpois(80, 6), 40)
  case <- setting(x, y)
  angle <- pi * (apply(rbind(x, y), 2, rank) - 0.5) / 80
  phases <- function(axis, k) cbind(sin(k * angle[, axis]), cos(k * angle[, axis]))
  waves <- Map(function(k, l) phases(1, k)[, c(1, 2, 1, 2)] * phases(2, l)[, c(1, 1, 2, 2)],
               3:6, 3:6)
  cells <- c(floor(4 * angle / pi) %*% c(1, 4))
  expect_squares("pair", 0:1, cbind(outer(cells, 0:15, "==") + 0, do.call(cbind, waves)), case,
                 case$table)
})

test_that("triples have the right contrasts", {
  set.seed(9)
  case <- setting(normal_rows(40, 11), normal_rows(40, 11))
  points <- clamped(space_points(case$spaces$scores), -1, 1)
  products <- combn(11, 3, function(axes) apply(matrix(points, 80)[, axes], 1, prod))
  expect_squares("triple", triple_plan(11), products, case, case$spaces$clipped)
})

test_that("long columns are coded as short ones are, whatever their missing values", {
  set.seed(1)
  x <- sample(c(rnorm(150000), NA, -NaN, Inf, rep(NA, 5000)))
  short <- code_table(list(x), 1000, 1)
  long <- code_table(list(c(x, rep(c(NA, -NaN), 60000))), 1000, 2)
  expect_identical(long$codes[seq_along(x)], short$codes)
  expect_identical(long[c("values", "auc")], short[c("values", "auc")])
})
