# What the other columns say about a change in one. A population that moves takes related columns
# along; a feed that breaks does not. And swapped codes, a changed sign or a shuffle may leave a
# column's own shares as they were.
#
# A profile has `old` and `new`, matrices of features that are standardised on the reference, and
# the `column` of each feature. `deff` is the design effect, by which clusters multiply variances.

most_profiled_columns <- 100

row_profiles <- function(rows) {
  names <- head(names(rows[[1]]), most_profiled_columns)
  features <- Map(column_features, rows[[1]][names], rows[[2]][names])
  stacked <- function(k) do.call(cbind, lapply(features, `[[`, k))
  list(old = stacked(1), new = stacked(2),
       column = rep(names, vapply(features, function(pair) ncol(pair[[1]]), 0L)))
}

# Ranks of numbers, and flags for the commonest categories.
column_features <- function(old, new) {
  features <- if (is.character(old) || is.factor(old) || is.logical(old)) {
    common <- head(column_binning(list(as.character(old)))$values, 3)
    function(x) outer(match(as.character(x), common, 0L), seq_along(common), "==") + 0
  } else {
    known <- sort(as.double(old))
    function(x) {
      rank <- findInterval(x, known) + findInterval(x, known, left.open = TRUE)
      cbind(replace(rank, is.na(rank), length(known)))
    }
  }
  old <- features(old)
  spread <- sqrt(colMeans(sweep(old, 2, colMeans(old))^2))
  lapply(list(old, features(new)), function(x) {
    t((t(x) - colMeans(old)) / spread)[, spread > 0, drop = FALSE]
  })
}

other_features <- function(profile, name) {
  lapply(profile[c("old", "new")], function(x) x[, profile$column != name, drop = FALSE])
}

centred <- function(x) sweep(x, 2, colMeans(x))

# The slope of `seen` on `foreseen`, which has the variance `noise` in each element of its own, as
# `seen` has `seen_noise`. Features are correlated, so the error is taken at twice its plain size.
# Where other changes are at work too, the scatter about the line is the greater error.
vector_slope <- function(seen, foreseen, noise, seen_noise) {
  signal <- sum(foreseen^2) - length(foreseen) * noise
  if (!isTRUE(signal > 4 * sqrt(length(foreseen)) * noise)) return(c(slope = 1, se = Inf))
  slope <- sum(seen * foreseen) / signal
  scatter <- sum((seen - slope * foreseen)^2) / max(length(seen) - 1, 1)
  c(slope = slope, se = sqrt(max(4 * (noise + seen_noise), scatter) / signal))
}

# How much of the column's correlations with the others is left: 1 all, 0 none, -1 reversed.
association_left <- function(old, new, others, deff) {
  products <- Map(function(own, other) {
    crossprod(centred(own), centred(other)) / nrow(own)
  }, column_features(old, new), others)
  vector_slope(products[[2]], products[[1]], deff / length(old), deff / length(new))
}

# For each reference row, a current row with the code that its own has become; NULL if no codes
# have changed places. They have, if their shares agree and their rows' profiles clearly do too.
swapped_donors <- function(old, new, others, deff) {
  values <- intersect(na.omit(old), new)
  if (length(unique(old)) > 2 * most_categories || ncol(others$old) == 0) return(NULL)
  codes <- lapply(list(old, new), match, values, 0L)
  counts <- lapply(codes, tabulate, length(values))
  means <- Map(function(x, code, count) {
    rowsum(centred(x)[code > 0, , drop = FALSE], code[code > 0]) / count
  }, others, codes, counts)
  pairs <- function(f) outer(seq_along(values), seq_along(values), f)
  distance <- pairs(function(a, b) {
    rowSums((means[[1]][a, , drop = FALSE] - means[[2]][b, , drop = FALSE])^2) /
      (deff / counts[[1]][a] + deff / counts[[2]][b])
  })
  z <- pairs(function(a, b) {
    share_z(counts[[1]][a] / length(old), counts[[2]][b] / length(new), length(old) / deff,
            length(new) / deff)
  })
  target <- max.col(-(distance + z^2), "first")
  moved <- which(target != seq_along(values))
  moved <- moved[moved %in% target[moved] & target[moved] %in% moved]
  chosen <- cbind(moved, target[moved])
  swapped <- length(moved) > 1 && setequal(moved, target[moved]) &&
    all(abs(z[chosen]) < telling_z) && sum(diag(distance)[moved] - distance[chosen]) > 20
  if (swapped) match(values[target[moved]], new)[match(old, values[moved])]
}

# "population" if the other columns moved as this one's new mix of values foretells; "feed" if they
# did not, or if it has many rows where the reference had hardly any; and else "unclear".
likely_cause <- function(old, new, others, deff) {
  sizes <- c(length(old), length(new)) / deff
  binning <- column_binning(list(old, new))
  p <- bin_counts(old, binning) / length(old)
  q <- bin_counts(new, binning) / length(new)
  ratio <- (q / p)[bin_of(old, binning)]
  ratio <- ratio / mean(ratio)
  followed <- vector_slope(colMeans(others$new), colMeans(others$old * ratio),
                           mean((ratio - 1)^2) / sizes[1], sum(1 / sizes))
  surely <- function(distance) isTRUE(distance > max(0.5, 2 * followed[["se"]]))
  is_new <- function(p, q) any(q > 5 * p & share_z(p, q, sizes[1], sizes[2]) > telling_z)
  commonest <- new[which.max(tabulate(match(new, new)))]
  novel <- is_new(p, q) || is_new(mean(old %in% commonest), mean(new %in% commonest))
  if (surely(followed[["slope"]])) return("population")
  if (novel || surely(1 - followed[["slope"]])) "feed" else "unclear"
}

# The `donors` for `copies` copies of the column, and the likely `cause` of its change.
replay_column <- function(old, new, others, copies, deff = 1) {
  size <- length(old)
  # Over the copies, each row moves about equally often.
  draw <- (rep(sample.int(size) / size, copies) + rep(seq_len(copies), each = size) / copies) %% 1
  left <- association_left(old, new, others, deff)
  surely_under <- function(bound) left[["slope"]] + 2 * left[["se"]] < bound
  first <- swapped_donors(old, new, others, deff)
  if (is.null(first) && is.numeric(old) && surely_under(0)) {
    first <- order(-new, na.last = NA)[ceiling((rank(old, "keep") - 0.5) / sum(!is.na(old)) *
                                                 sum(!is.na(new)))]
  }
  if (!is.null(first)) return(list(donors = rep(first, copies), cause = "feed"))
  # So many independent rows, against all of `new`, would be as noisy.
  effective <- 1 / (deff / size + (deff - 1) / length(new))
  list(donors = replay_donors(rep(old, copies), new, draw, effective),
       shuffled = which(draw < 1 - left[["slope"]]), cause = likely_cause(old, new, others, deff))
}
