# Distances and sparse matrices. Their rows become coordinates on principal axes, and the test
# runs on those. An `embedding` has what it takes to place new rows on the same axes.

most_landmarks <- 500
most_sparse_axes <- 64

is_sparse <- function(x) inherits(x, "Matrix")

# The leading eigenvectors and eigenvalues of a covariance, by subspace iteration (Halko, Martinsson
# and Tropp 2011). `times(m)` multiplies the covariance by a matrix.
principal_axes <- function(times, width, count) {
  basis <- if (width <= count) diag(width) else matrix(rnorm(width * count), width)
  for (step in seq_len(2 * (width > count))) basis <- qr.Q(qr(times(basis)))
  setNames(svd(times(basis), nv = 0)[c("u", "d")], c("vectors", "values"))
}

# The distances from these rows to the landmarks, read from the triangle that a `dist` holds.
landmark_distances <- function(distances, rows, landmarks) {
  size <- as.double(attr(distances, "Size"))
  vapply(landmarks, function(landmark) {
    low <- pmin.int(rows, landmark)
    at <- (low - 1) * (size - low / 2) + abs(rows - landmark)
    .subset(distances, pmax.int(at, 1)) * (rows != landmark)
  }, numeric(length(rows)))
}

# Principal coordinates (Gower 1966). Of many rows, some are landmarks that fix the axes, and the
# others are placed among them (de Silva and Tenenbaum 2004).
distance_embedding <- function(distances, rows) {
  if (!is.numeric(distances) || !isTRUE(min(distances, 0) == 0 && max(distances, 0) < Inf)) {
    abort("The distances must be finite, and not missing or negative. Drop the rows that have ",
          "no distance to the others.")
  }
  landmarks <- unique(rows)[some_rows(length(unique(rows)), most_landmarks)]
  unit <- max(distances, 1e-300)
  squares <- cbind(landmark_distances(distances, landmarks, landmarks) / unit)^2
  centre <- colMeans(squares)
  shape <- eigen((outer(centre, centre, `+`) - squares - mean(centre)) / 2, symmetric = TRUE)
  values <- shape$values[seq_len(max(1, sum(shape$values > 1e-9 * shape$values[1])))]
  list(size = attr(distances, "Size"), landmarks = landmarks, unit = unit, centre = centre,
       axes = t(t(shape$vectors[, seq_along(values)]) / (-2 * sqrt(pmax(values, 1e-300)))))
}

sparse_embedding <- function(x) {
  centre <- Matrix::colMeans(x)
  times <- function(m) {
    as.matrix(Matrix::crossprod(x, x %*% m)) / nrow(x) - centre %*% (centre %*% m)
  }
  list(columns = column_names(colnames(x), ncol(x)),
       axes = principal_axes(times, ncol(x), min(most_sparse_axes, nrow(x)))$vectors)
}

as_sparse <- function(x, name) {
  need_package("Matrix", "A sparse matrix")
  x <- Matrix::drop0(Matrix::rbind2(x, x[0, , drop = FALSE]) * 1)
  if (!all(is.finite(x@x))) {
    abort("`", name, "` has missing or infinite values, which a sparse matrix may not have here. ",
          "Fill them in, or use as.matrix().")
  }
  x
}

# `rows` is a sparse matrix, or a matrix of distances to the landmarks.
embedded_columns <- function(embedding, rows) {
  if (!is_sparse(rows)) rows <- t(t(rows / embedding$unit)^2 - embedding$centre)
  as_columns(unname(as.matrix(rows %*% embedding$axes)), "x")
}

# The pool's only column has its rows' numbers in `x`.
with_coordinates <- function(pool, x) {
  rows <- pool$data[[1]]
  if (is_sparse(x)) {
    placed <- pool$sparse <- as_sparse(x[rows, , drop = FALSE], "x")
    pool$embedding <- with_fixed_seed(sparse_embedding(placed))
    pool$measured <- lapply(head(order(-diff(placed@p)), 64), function(j) placed[, j])
  } else {
    pool$embedding <- with_fixed_seed(distance_embedding(x, rows))
    placed <- landmark_distances(x, rows, pool$embedding$landmarks)
    # Where rows are often equal by chance, many others lie the least step apart.
    near <- mean(rowSums(placed == min(placed[placed > 0], Inf)) > 0)
    pool$is_fine <- near > 0 && near <= 0.2
  }
  replace(pool, "data", list(embedded_columns(pool$embedding, placed)))
}

# The `columns` of new rows, and their `sparse` matrix if the test had one.
embedded_rows <- function(embedding, newdata) {
  width <- embedding$size %||% length(embedding$columns)
  is_numbers <- is_sparse(newdata) || (is.matrix(newdata) && is.numeric(newdata))
  if (!is_numbers || ncol(newdata) != width) {
    abort("`newdata` must be a matrix with ", counted(width, "column"),
          if (!is.null(embedding$size)) ": each new row's distances to the rows that were tested",
          ".")
  }
  if (is.null(embedding$size)) {
    sparse <- as_sparse(matched_sparse(newdata, embedding$columns, "newdata"), "newdata")
    return(list(columns = embedded_columns(embedding, sparse), sparse = sparse))
  }
  distances <- as.matrix(newdata[, embedding$landmarks, drop = FALSE])
  list(columns = embedded_columns(embedding, distances))
}

# Columns are matched by name if both matrices have the same names, and by place if one has none.
matched_sparse <- function(x, names, name) {
  if (is.null(colnames(x)) || is.null(names) || identical(colnames(x), names)) return(x)
  check_has_columns(setNames(nm = colnames(x)), names, name)
  x[, names, drop = FALSE]
}

# The AUC of each column of a sparse matrix, from each row's share of the `first` and the `second`
# sample. A column's zeros are one more entry.
sparse_aucs <- function(x, first, second) {
  column <- c(rep.int(seq_len(ncol(x)), diff(x@p)), seq_len(ncol(x)))
  value <- c(x@x, numeric(ncol(x)))
  rising <- order(column, value)
  ends <- which(c(diff(column[rising]) != 0 | diff(value[rising]) != 0, TRUE))
  column <- column[rising][ends]
  running <- function(shares) {
    c(0, cumsum(c(shares[x@i + 1], 1 - as.vector(shares %*% (x != 0)))[rising])[ends])
  }
  seconds <- running(second)
  below <- (seconds[-1] + head(seconds, -1)) / 2 - (column - 1)
  round(c(rowsum(diff(running(first)) * below, column)), 10)
}
