# The pooled rows as codes and as points: see src/core/homogeneity/{codes,space}.h. Nothing here may
# depend on which sample a row is in, or the test would lose its level.

code_count <- 256L
most_whitened_axes <- 128L
most_main_axes <- 32L

# The code of each level: the commonest first, and ties by name, since a factor's own order may be
# that of the rows. Among many levels, those seen once share a code, so that a rise in one-off
# values shows.
frequency_codes <- function(code, levels) {
  counts <- tabulate(code, length(levels))
  rank <- order(order(-counts, `Encoding<-`(levels, "bytes"), method = "radix"))
  kept <- if (length(counts) > panel_lanes) sum(counts > 1) else length(counts)
  pmin(rank, kept + 1L, code_count - 1L)
}

code_edges <- pnorm((seq_len(code_count - 2) - 127.5) / 32)

code_table <- function(columns, first_rows, threads, levels = NULL) {
  is_category <- vapply(columns, is.integer, NA, USE.NAMES = FALSE)
  level_codes <- vector("list", length(columns))
  level_codes[is_category] <- Map(frequency_codes, columns[is_category], levels[is_category])
  columns[is_category] <- Map(`[`, level_codes[is_category], columns[is_category])
  table <- .Call(C_code_table, list(
    x = columns, first_rows = first_rows, edges = code_edges,
    threads = threads, progress = progress_label("Ranking the columns")
  ))
  for (part in c("counts", "first_counts", "values")) {
    dim(table[[part]]) <- c(code_count, length(columns))
  }
  c(table, list(distinct = colSums(table$counts > 0), is_category = is_category,
                level_codes = level_codes))
}

code_pool <- function(pool) {
  c(code_table(pool$x, sum(pool$first), pool$threads, pool$encoder$levels),
    list(is_coordinates = !is.null(pool$embedding)))
}

# What it takes to code other rows.
table_recipe <- function(table) table[!names(table) %in% c("codes", "first_counts", "auc")]

# Other rows, with the table's codes. A number takes the code of the nearest value, and an unseen
# category counts as missing.
recoded_table <- function(table, columns) {
  codes <- lapply(seq_along(columns), function(j) {
    x <- columns[[j]]
    held <- which(table$counts[-code_count, j] > 0)
    values <- clamped(table$values[held, j], -1e300, 1e300)
    code <- if (table$is_category[j]) {
      c(NA, table$level_codes[[j]])[x + 1]
    } else {
      held[findInterval(x, (values[-1] + head(values, -1)) / 2) + 1]
    }
    as.raw(replace(code, is.na(code), code_count) - 1)
  })
  replace(table, c("codes", "rows"), list(unlist(codes), length(columns[[1]])))
}

table_subset <- function(table, rows) {
  codes <- lapply(seq_along(table$distinct) - 1, function(j) table$codes[j * table$rows + rows])
  replace(table, c("codes", "rows"), list(unlist(codes), length(rows)))
}

# From 1.
column_codes <- function(table, j) {
  as.integer(table$codes[(j - 1) * table$rows + seq_len(table$rows)]) + 1L
}

# Readings, a row a code and a column an axis, with the mean 0 and the variance 1 over the rows'
# `shares`, and kept within 5. The attribute `spreads` has their standard deviations before.
standard_readings <- function(readings, shares) {
  readings <- readings - rep(colSums(shares * readings), each = code_count)
  spreads <- sqrt(colSums(shares * readings^2))
  readings[] <- clamped(readings / rep(pmax.int(spreads, 1e-150), each = code_count), -5, 5)
  structure(readings, spreads = spreads)
}

# An axis for each `column` of numbers, for its missing values, and for each common category, with
# its readings as normal `scores` and as `values`. A missing number lies at the centre. A column of
# many axes counts for more than one number, but for less than as many numbers.
table_axes <- function(table) {
  rows <- sum(table$counts[, 1])
  missing <- table$counts[code_count, ]
  numbers <- which(!table$is_category & table$distinct - (missing > 0) > 1)
  gaps <- which(missing > 0 & missing < rows)
  categories <- which(table$is_category & table$distinct > 1)
  levels <- lapply(categories, function(j) {
    present <- sum(table$counts[-code_count, j] > 0)
    which(table$counts[seq_len(min(present - (present <= 2), 12)), j] >= rows / 50)
  })
  flagged <- c(gaps, rep(categories, lengths(levels)))
  flags <- outer(seq_len(code_count), c(rep(code_count, length(gaps)), unlist(levels)), `==`)
  flags <- t(t(standard_readings(flags, table$counts[, flagged, drop = FALSE] / rows)) *
               c(rep(1, length(gaps)), rep(lengths(levels)^-0.25, lengths(levels))))
  known <- seq_len(code_count) < code_count
  shares <- known * table$counts[, numbers, drop = FALSE] / rep(rows - missing[numbers],
                                                                each = code_count)
  values <- table$values[, numbers, drop = FALSE]
  values <- standard_readings(replace(values, TRUE, clamped(values, -1e150, 1e150)), shares)
  # Numbers whose spreads are of one order of size are taken to share a unit, as in an embedding
  # or a spectrum. They keep their spreads, which say where the information is.
  ratios <- attr(values, "spreads") / max(attr(values, "spreads"), 1e-150)
  alike <- length(flagged) == 0 && (table$is_coordinates || mean(ratios >= 0.1) >= 0.75)
  scales <- c(if (isTRUE(alike)) ratios else rep(1, length(numbers)), rep(1, length(flagged)))
  # Outliers inflate the first scale, so the second is of what clipping left.
  values <- cbind(known * standard_readings(values, shares), flags) * rep(scales, each = code_count)
  list(column = c(numbers, flagged), numbers = length(numbers), scales = scales, values = values,
       scores = cbind(known * standard_readings(row(shares), shares), flags))
}

space_points <- function(space, rows = TRUE) {
  values <- readBin(space$points, "double", space$rows * space$width, size = 4)
  matrix(values, ncol = space$width, byrow = TRUE)[rows, , drop = FALSE]
}

map_space <- function(space, matrix, threads) {
  .Call(C_space_map, list(space = space, matrix = matrix, threads = threads))
}

with_radii <- function(space) c(space, list(radii = .Call(C_space_radii, list(space = space))))

some_rows <- function(rows, most) if (rows <= most) seq_len(rows) else sample.int(rows, most)

# The matrices that turn `values` and `scores` into the other views, and the effective `dimension`:
# the number of equal axes that would spread the variance as evenly.
learned_maps <- function(views, threads) {
  covariance <- function(a, b) {
    .Call(C_space_products, list(a = a, b = b, threads = threads)) / a$rows
  }
  values <- views$values
  main <- principal_axes(function(m) covariance(values, map_space(values, m, threads)),
                         values$width, most_main_axes)
  maps <- list(leading = main$vectors, variances = main$values,
               dimension = max(1, mean(values$radii^2)^2 / sum(main$values^2), na.rm = TRUE))
  if (values$width > most_whitened_axes) return(maps)
  shape <- eigen(covariance(views$scores, views$scores), symmetric = TRUE)
  # The ridge keeps directions that the rows hardly measure from being blown up.
  variances <- pmax(shape$values, 0) + mean(shape$values) * (values$width / values$rows / 4 + 1e-3)
  power <- function(p) shape$vectors %*% (variances^p * t(shape$vectors))
  c(maps, list(white = power(-0.5), residuals = power(-1)))
}

# The views of a pool, from which the sources make their features. `table` and `sparse` have all
# rows, and the others only `rows`, if those are given:
#
# joint      the table;
# values     its columns as numbers, and `scores` as normal scores;
# clipped    the scores, kept within 1;
# leading    the first principal components of the values;
# white      the scores made uncorrelated, and `residuals` what the other axes leave of each;
# summaries  a table of each row's sum of scores (as in O'Brien's test) and its radius.
#
# The `maps` that make them are learned here, unless they are given, as they are for new rows.
pool_views <- function(table, sparse, threads, rows = NULL, maps = NULL) {
  views <- list(table = table, joint = if (is.null(rows)) table else table_subset(table, rows))
  if (!is.null(sparse)) {
    views$sparse <- list(start = sparse@p, row = sparse@i, value = sparse@x, rows = nrow(sparse))
  }
  axes <- table_axes(table)
  if (length(axes$column) == 0) return(views)
  place <- function(readings) {
    request <- list(table = views$joint, column = axes$column - 1L, readings = readings)
    with_radii(.Call(C_space_place, request))
  }
  views$values <- place(axes$values)
  views$scores <- if (table$is_coordinates) views$values else place(axes$scores)
  views$clipped <- if (views$values$width <= most_whitened_axes) place(clamped(axes$scores, -1, 1))
  maps <- maps %||% c(learned_maps(views, threads), axes[c("column", "scales")])
  views$leading <- c(map_space(views$values, maps$leading, threads), views$values["radii"])
  if (!is.null(maps$white)) {
    views$white <- with_radii(map_space(views$scores, maps$white, threads))
    views$residuals <- map_space(views$scores, maps$residuals, threads)
  }
  sums <- map_space(views$scores, as.double(seq_along(axes$column) <= axes$numbers), threads)
  summaries <- list(c(space_points(sums)), views$scores$radii)
  views$summaries <- if (is.null(maps$summaries)) {
    code_table(summaries, 0, threads)
  } else {
    recoded_table(maps$summaries, summaries)
  }
  c(views, list(maps = replace(maps, "summaries", list(table_recipe(views$summaries)))))
}
