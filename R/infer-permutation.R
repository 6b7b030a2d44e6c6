# The R side of the one permutation engine, src/core/infer/permutation.c.

# One draw from R's generator fixes every stream that C derives from it.
draw_key <- function() sample.int(.Machine$integer.max, 2, replace = TRUE)

# Labelling number `index`, as a logical vector: the same one that C draws for that key and index.
draw_labelling <- function(key, index, units, positives) {
  .Call(C_labelling, list(key = key, index = index, units = units, positives = positives))
}

# Large statistics are extreme. One within rounding of the observed counts as at least as extreme;
# `scale` is the size of the terms that were summed to make it.
monte_carlo_p <- function(observed, permuted, scale = abs(observed)) {
  (1 + sum(permuted >= observed - 1e-10 * scale)) / (length(permuted) + 1)
}
