# The pooled rows as codes and as points: see src/core/homogeneity/{codes,space}.h. Nothing here may
# depend on which sample a row is in, or the test would lose its level.

code_count <- 256L
panel_lanes <- 32L
most_whitened_axes <- 128L

# The commonest levels first, and ties by name: a factor's own order may be that of the rows. Among
# many levels, those seen once share a code, so that a rise in one-off values shows.
frequency_codes <- function(code, levels) {
  counts <- tabulate(code, length(levels))
  rank <- order(order(-counts, `Encoding<-`(levels, "bytes"), method = "radix"))
  kept <- if (length(counts) > panel_lanes) sum(counts > 1) else length(counts)
  pmin(rank, kept + 1L, code_count - 1L)[code]
}

code_table <- function(columns, first_rows, threads, levels = NULL) {
  is_category <- vapply(columns, is.integer, NA, USE.NAMES = FALSE)
  columns[is_category] <- Map(frequency_codes, columns[is_category], levels[is_category])
  table <- .Call(C_code_table, list(
    x = columns, first_rows = first_rows, edges = pnorm((seq_len(code_count - 2) - 127.5) / 32),
    threads = threads, progress = progress_label("Ranking the columns")
  ))
  for (part in c("counts", "first_counts")) dim(table[[part]]) <- c(code_count, length(columns))
  table$distinct <- colSums(table$counts > 0)
  table$is_category <- is_category
  table
}

code_pool <- function(pool) code_table(pool$x, sum(pool$first), pool$threads, pool$encoder$levels)

# Some of the rows, with the codes that they have among all.
table_subset <- function(table, rows) {
  codes <- lapply(seq_along(table$distinct) - 1, function(j) table$codes[j * table$rows + rows])
  counts <- vapply(codes, function(code) tabulate(as.integer(code) + 1L, code_count),
                   integer(code_count))
  list(codes = unlist(codes), counts = counts, values = table$values,
       rows = as.double(length(rows)), distinct = colSums(counts > 0),
       is_category = table$is_category)
}

# From 1.
column_codes <- function(table, j) {
  as.integer(table$codes[(j - 1) * table$rows + seq_len(table$rows)]) + 1L
}

# An axis for each column of numbers, for its missing values, and for each common category. A column
# of many axes counts for more than one number, but for less than as many numbers.
table_axes <- function(table) {
  missing <- table$counts[code_count, ]
  numbers <- which(!table$is_category & table$distinct - (missing > 0) > 1)
  gaps <- which(missing > 0 & missing < table$rows)
  categories <- which(table$is_category & table$distinct > 1)
  levels <- lapply(categories, function(j) {
    present <- sum(table$counts[-code_count, j] > 0)
    which(table$counts[seq_len(min(present - (present <= 2), 12)), j] >= table$rows / 50) - 1L
  })
  list(
    column = c(numbers, gaps, rep(categories, lengths(levels))) - 1L,
    reading = c(rep(-1L, length(numbers)), rep(code_count - 1L, length(gaps)), unlist(levels)),
    scale = c(rep(1, length(numbers) + length(gaps)), rep(lengths(levels)^-0.25, lengths(levels)))
  )
}

space_points <- function(space, rows = seq_len(space$rows)) {
  .Call(C_space_points, list(space = space, rows = rows))
}

map_space <- function(space, matrix, threads) {
  .Call(C_space_map, list(space = space, matrix = matrix, threads = threads))
}

space_radii <- function(space) .Call(C_space_radii, list(space = space))

some_rows <- function(rows, most) if (rows <= most) seq_len(rows) else sample.int(rows, most)

# The leading direction by power iteration, which is linear in the width.
leading_direction <- function(points) {
  direction <- rnorm(ncol(points))
  for (step in 1:6) {
    direction <- crossprod(points, points %*% direction)
    direction <- direction / max(sqrt(sum(direction^2)), 1e-100)
  }
  direction
}

# A list of spaces, empty if no axis varies: `scores` (normal scores); `common` (their sum, as in
# O'Brien's test); `leading` (their first principal component); and unless the table is wide,
# `values`, `white` (scores made uncorrelated), `residuals` (what the other axes leave of each) and
# `main` (each principal component times its spread, since subgroups differ most along the first).
table_spaces <- function(table, threads) {
  axes <- table_axes(table)
  width <- length(axes$column)
  if (width == 0) return(list())
  place <- function(axes) .Call(C_space_place, c(axes, list(table = table, threads = threads)))
  spaces <- list(scores = c(place(axes), list(column = axes$column + 1L)))
  axes$reading[axes$reading == -1L] <- -2L
  if (width <= most_whitened_axes) spaces$values <- place(axes)
  if (width == 1) return(spaces)
  points <- space_points(spaces$scores, some_rows(table$rows, max(64, min(2e4, 2^20 %/% width))))
  map <- function(matrix) map_space(spaces$scores, matrix, threads)
  spaces$common <- map(as.double(axes$reading < 0))
  if (width > most_whitened_axes) return(c(spaces, list(leading = map(leading_direction(points)))))
  shape <- eigen(crossprod(points) / nrow(points), symmetric = TRUE)
  # The ridge keeps directions that the rows hardly measure from being blown up.
  variances <- pmax(shape$values, 0) + width / nrow(points) / 4 + 1e-3
  power <- function(p) shape$vectors %*% (variances^p * t(shape$vectors))
  c(spaces,
    list(white = map(power(-0.5)), residuals = map(power(-1)), main = map(power(0.5)),
         leading = map(shape$vectors[, 1])))
}
