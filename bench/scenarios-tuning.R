# The scenarios on which the weights of homogeneity_test()'s rankers are chosen. They are made at
# random, as a kind of table, a width, and a kind of change, and use none of the shared data.

normals <- function(n, d) matrix(rnorm(n * d), n, d)
some <- function(x, k = 1) x[sample.int(length(x), min(k, length(x)))]

# Each is function(d), and returns function(n), which draws n rows.
table_kinds <- list(
  independent = function(d) function(n) normals(n, d),
  factors = function(d) {
    loadings <- normals(some(1:4), d) * runif(1, 0.4, 1.5)
    function(n) normals(n, nrow(loadings)) %*% loadings + normals(n, d)
  },
  heavy = function(d) {
    df <- some(2:6)
    function(n) (normals(n, d) + rnorm(n) / 2) / sqrt(rchisq(n, df) / df)
  },
  clustered = function(d) {
    centres <- normals(some(2:8), d) * runif(1, 2, 10)
    function(n) centres[sample.int(nrow(centres), n, TRUE), , drop = FALSE] + normals(n, d)
  },
  flat = function(d) function(n) matrix(runif(n * d), n, d),
  skewed = function(d) {
    loadings <- normals(2, d) / 2
    function(n) exp((normals(n, 2) %*% loadings + normals(n, d)) * 0.7)
  }
)

real_kinds <- lapply(list(
  quakes = function() quakes, boston = function() MASS::Boston,
  flchain = function() survival::flchain[1:8], diamonds = function() ggplot2::diamonds,
  schools = function() as.data.frame(nlme::MathAchieve)[-1],
  rotterdam = function() survival::rotterdam[-1], midwest = function() ggplot2::midwest[4:27],
  housing = function() ggplot2::txhousing[2:8], biopsy = function() MASS::biopsy[-1],
  liver = function() survival::pbcseq[-1], colon = function() survival::colon[-(1:2)],
  cells = function() modeldata::cells[-1], churn = function() modeldata::mlc_churn[-1],
  concrete = function() modeldata::concrete, attrition = function() modeldata::attrition,
  jobs = function() modeldata::hpc_data, homes = function() modeldata::Sacramento[-(1:2)]
), function(get) {
  function(d) {
    table <- data.matrix(get())
    table <- table[complete.cases(table), ]
    # Without a blur, any shift of rounded numbers would show as new values.
    blur <- apply(table, 2, function(v) if (length(unique(v)) > 20) sd(v) / 20 else 0)
    function(n) {
      unname(table[sample.int(nrow(table), n, TRUE), ]) + t(blur * normals(length(blur), n))
    }
  }
})

spread_of <- function(pilot) attr(pilot, "spread")
standardised <- function(x, pilot) t((t(x) - attr(pilot, "centre")) / spread_of(pilot))
uniform_of <- function(v, pilot) findInterval(v, sort(pilot)) / length(pilot)

# Keeps the table's values, and changes how often they occur, by a `pattern` between -1 and 1.
tilted <- function(pattern) {
  function(draw, n, size) {
    x <- draw(6 * n)
    x[head(order(rexp(6 * n) / exp(3 * size * pattern(x))), n), , drop = FALSE]
  }
}

altered <- function(columns, change) {
  force(columns)
  function(draw, n, size) {
    x <- draw(n)
    x[, columns] <- change(x[, columns, drop = FALSE], size)
    x
  }
}

smooth_columns <- function(pilot) which(apply(pilot, 2, function(v) mean(duplicated(v))) < 0.9)
any_columns <- function(pilot, share) {
  some(smooth_columns(pilot), max(1, round(share * ncol(pilot))))
}

shift_of <- function(pilot, columns) {
  step <- spread_of(pilot)[columns] * sample(c(-1, 1), length(columns), TRUE) / length(columns)^0.35
  altered(columns, function(x, size) x + rep(size * step, each = nrow(x)))
}

stretch_of <- function(pilot, columns) {
  centre <- attr(pilot, "centre")[columns]
  altered(columns,
          function(x, size) t(centre + (t(x) - centre) * exp(size / sqrt(length(columns)))))
}

waves_of <- function(pilot, axes, turns) {
  columns <- some(smooth_columns(pilot), axes)
  phase <- runif(axes, 0, 2 * pi)
  tilted(function(x) {
    Reduce(`*`, Map(function(j, phase) sin(pi * turns * uniform_of(x[, j], pilot[, j]) + phase),
                    columns, phase[seq_along(columns)]))
  })
}

# A Gaussian random field on the ranks: hills and hollows of one size, in no regular order.
field_of <- function(pilot, axes) {
  columns <- some(smooth_columns(pilot), axes)
  angles <- normals(length(columns), 24)
  turns <- runif(1, 2, 7) * sqrt(length(columns)) * exp(rnorm(24) / 4)
  angles <- t(pi * turns * t(angles) / sqrt(colSums(angles^2)))
  phase <- runif(24, 0, 2 * pi)
  tilted(function(x) {
    ranks <- vapply(columns, function(j) uniform_of(x[, j], pilot[, j]), numeric(nrow(x)))
    tanh(colSums(sin(t(ranks %*% angles) + phase)) / 5)
  })
}

# Each takes a pilot sample, and returns function(draw, n, size), which draws n changed rows.
change_kinds <- list(
  one_shift = function(pilot) shift_of(pilot, any_columns(pilot, 0)),
  some_shifts = function(pilot) shift_of(pilot, any_columns(pilot, 0.2)),
  all_shifts = function(pilot) shift_of(pilot, any_columns(pilot, 1)),
  mix = function(pilot) {
    direction <- rnorm(ncol(pilot))
    along <- function(x) drop(pmin(pmax(standardised(x, pilot), -3), 3) %*% direction)
    edge <- quantile(along(pilot), runif(1, 0.5, 0.85))
    tilted(function(x) (along(x) > edge) - 0.5)
  },
  common_shift = function(pilot) {
    columns <- any_columns(pilot, runif(1, 0.5, 1))
    step <- spread_of(pilot)[columns] * runif(length(columns), 0.5, 1.5) / length(columns)^0.35
    altered(columns, function(x, size) x + rep(size * step, each = nrow(x)))
  },
  # The subgroup is told by a column that the test does not see.
  hidden_mix = function(pilot) {
    j <- some(seq_len(ncol(pilot)))
    edge <- quantile(pilot[, j], runif(1, 0.3, 0.85))
    if (edge == max(pilot[, j])) edge <- mean(pilot[, j])
    structure(tilted(function(x) (x[, j] > edge) - 0.5), hidden = j)
  },
  shifts_and_stretches = function(pilot) {
    columns <- any_columns(pilot, 1)
    shift <- shift_of(pilot, columns)
    stretch <- stretch_of(pilot, columns)
    function(draw, n, size) shift(function(n) stretch(draw, n, 0.6 * size), n, 0.8 * size)
  },
  modes = function(pilot) {
    j <- any_columns(pilot, 0)
    centre <- mean(pilot[, j])
    altered(j, function(x, size) {
      apart <- 1 - exp(-4 * size)
      centre + sqrt(1 - apart^2) * (x - centre) + apart * sd(pilot[, j]) * sign(rnorm(nrow(x)))
    })
  },
  one_stretch = function(pilot) stretch_of(pilot, any_columns(pilot, 0)),
  all_stretches = function(pilot) stretch_of(pilot, any_columns(pilot, runif(1, 0.5, 1))),
  tails = function(pilot) {
    columns <- any_columns(pilot, 1)
    centre <- attr(pilot, "centre")[columns]
    altered(columns, function(x, size) {
      t(centre + t(t(t(x) - centre) * exp(size * rnorm(nrow(x)) - size^2 / 2)))
    })
  },
  bend = function(pilot) {
    j <- any_columns(pilot, 0)
    altered(j, function(x, size) {
      z <- qnorm(pmin(pmax(uniform_of(x, pilot[, j]), 0.002), 0.998))
      x + size * spread_of(pilot)[j] * (z^2 - 1) / 2
    })
  },
  waves = function(pilot) waves_of(pilot, 1, runif(1, 2, 7)),
  stuck = function(pilot) {
    j <- any_columns(pilot, 0)
    value <- some(c(range(pilot[, j]), median(pilot[, j])))
    altered(j, function(x, size) replace(x, runif(nrow(x)) < size / 4, value))
  },
  outliers = function(pilot) {
    columns <- any_columns(pilot, runif(1, 0.3, 1))
    step <- spread_of(pilot)[columns] * rnorm(length(columns)) * 5 / sqrt(length(columns))
    altered(columns, function(x, size) x + outer(runif(nrow(x)) < size / 4, step))
  },
  lump = function(pilot) {
    distance <- function(x) colSums((t(standardised(x, pilot)) - standardised(pilot, pilot)[1, ])^2)
    reach <- quantile(distance(pilot), runif(1, 0.03, 0.2))
    tilted(function(x) distance(x) <= reach)
  },
  jitter = function(pilot) {
    columns <- any_columns(pilot, 1)
    altered(columns, function(x, size) {
      x + size / 2 * t(t(normals(nrow(x), ncol(x))) * spread_of(pilot)[columns])
    })
  },
  shuffle = function(pilot) {
    altered(any_columns(pilot, 0), function(x, size) {
      hit <- which(runif(nrow(x)) < size)
      replace(x, hit, some(x[hit], Inf))
    })
  },
  one_link = function(pilot) {
    pair <- some(smooth_columns(pilot), 2)
    side <- function(x, j) 2 * uniform_of(x[, j], pilot[, j]) - 1
    tilted(function(x) side(x, pair[1]) * side(x, pair[2]))
  },
  all_links = function(pilot) {
    columns <- any_columns(pilot, 1)
    d <- length(columns)
    links <- normals(d, d) / sqrt(d)
    links <- (links + t(links)) / 2 * (1 - diag(d))
    centre <- attr(pilot, "centre")[columns]
    scale <- spread_of(pilot)[columns]
    altered(columns, function(x, size) {
      mixing <- diag(d) + size * links / 2
      t(centre + scale * (mixing / sqrt(rowSums(mixing^2))) %*% ((t(x) - centre) / scale))
    })
  },
  board = function(pilot) waves_of(pilot, 2, runif(1, 2, 5)),
  hills = function(pilot) field_of(pilot, 1),
  landscape = function(pilot) field_of(pilot, 2),
  three_way = function(pilot) waves_of(pilot, 3, runif(1, 1, 2))
)

joint_changes <- c("shuffle", "one_link", "all_links", "board", "landscape", "three_way",
                   "hidden_mix")

# Shifts and changes of mix are the commonest in practice, and so come up most often. Seeds past 600
# give narrow tables, which are cheap, and where the weights differ most from the rest.
tuning_scenario <- function(seed) {
  set.seed(seed)
  narrow <- seed > 600
  kinds <- c(table_kinds, table_kinds["independent"], if (!narrow) some(real_kinds, 4))
  table <- some(names(kinds))
  widths <- if (narrow) 1:2 else c(1, 1, 2, 2, 3, 5, 7, 12, 16, 25, 40, 100, 300)
  draw <- kinds[[table]](some(widths))
  pilot <- draw(400)
  attr(pilot, "centre") <- apply(pilot, 2, median)
  attr(pilot, "spread") <- apply(pilot, 2, function(v) if (IQR(v) > 0) IQR(v) / 1.35 else sd(v))
  correlated <- table %in% c(names(real_kinds), "skewed", "factors")
  changes <- c(names(change_kinds), "mix", "mix", "all_shifts", "one_shift", "all_stretches",
               if (correlated) rep("hidden_mix", 5),
               if (ncol(pilot) <= 2) rep(c("waves", "hills", "board", "landscape"), 2))
  if (!correlated) changes <- changes[changes != "hidden_mix"]
  change <- some(changes[!changes %in% if (length(smooth_columns(pilot)) < 2) joint_changes])
  changed <- change_kinds[[change]](pilot)
  sizes <- some(list(c(60, 60), c(120, 120), c(200, 200), c(300, 300), c(50, 250)))[[1]]
  seen <- function(x) x[, setdiff(seq_len(ncol(x)), attr(changed, "hidden")), drop = FALSE]
  list(table = table, change = change, width = ncol(pilot),
       draw = function(size) list(seen(changed(draw, sizes[1], size)), seen(draw(sizes[2]))))
}
