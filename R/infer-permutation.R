# The R side of the one permutation engine, src/core/infer/design.c.

# One draw from R's generator fixes every stream that C derives from it.
draw_key <- function() sample.int(.Machine$integer.max, 2, replace = TRUE)

# Whether each unit is in the first group under permutation `index`, as C draws it. 0 is the
# observed one. A `design` has the `sizes` of its blocks, their `positives` and a `key`.
first_group <- function(design, index) .Call(C_permutation, list(design = design, index = index))

# Large statistics are extreme. One within rounding of the observed counts as at least as extreme;
# `scale` is the size of the terms that were summed to make it.
monte_carlo_p <- function(observed, permuted, scale = abs(observed)) {
  (1 + sum(permuted >= observed - 1e-10 * scale)) / (length(permuted) + 1)
}
