# Swapped codes, a changed sign or a shuffle may leave a column's own shares as they were. Only the
# other columns reveal them. A column's link is its correlation with what the others predict of it.

most_linked_columns <- 100

# The ranks of numbers and flags for the `common` categories, standardised, and each one's `column`.
link_features <- function(columns, common) {
  features <- Map(function(x, values) {
    if (is_text(x)) return(outer(match(as.character(x), values, 0L, NA), 1:3, "=="))
    ranks <- rank(as.double(x), na.last = "keep")
    cbind(replace(ranks, is.na(ranks), (sum(!is.na(ranks)) + 1) / 2))
  }, columns[names(common)], common)
  x <- scale(do.call(cbind, features))
  structure(replace(x, is.na(x), 0), column = rep(names(common), vapply(features, ncol, 0L)))
}

# The ridge regression of each column's features on those of the others.
new_links <- function(columns) {
  columns <- head(Filter(function(x) length(unique(x)) > 1, columns), most_linked_columns)
  if (length(columns) < 2) return(NULL)
  common <- lapply(columns, function(x) if (is_text(x)) c(column_binning(list(x))$values, "")[1:3])
  x <- link_features(columns, common)
  precision <- solve(crossprod(x) / nrow(x) + diag(0.1, ncol(x)))
  slopes <- 0 * precision
  for (own in split(seq_len(ncol(x)), attr(x, "column"))) {
    slopes[-own, own] <- -precision[-own, own, drop = FALSE] %*% solve(precision[own, own])
  }
  list(common = common, slopes = slopes)
}

# Each column's link, or NA if some column is absent.
column_links <- function(columns, links, x = link_features(columns, links$common)) {
  found <- setNames(rep(NA_real_, length(columns)), names(columns))
  if (is.null(links) || !all(names(links$common) %in% names(columns))) return(found)
  fitted <- x %*% links$slopes
  sums <- rowsum(t(rbind(colSums(x * fitted), colSums(x^2), colSums(fitted^2))), attr(x, "column"))
  replace(found, rownames(sums), sums[, 1] / sqrt(sums[, 2] * sums[, 3]))
}

# For each reference row, a current row with the code that its own has become; NULL if no codes
# have changed places. They have, if their shares agree and the `others`' means clearly do too.
swapped_donors <- function(old, new, others, sizes) {
  values <- intersect(na.omit(old), new)
  if (length(unique(old)) > 2 * most_categories || length(values) < 2) return(NULL)
  codes <- lapply(list(old, new), match, values, 0L)
  shares <- lapply(codes, shares_of_classes, length(values))
  means <- Map(function(x, code) {
    rowsum(x[code > 0, , drop = FALSE], code[code > 0]) / tabulate(code)
  }, others, codes)
  pairs <- function(f) outer(seq_along(values), seq_along(values), f)
  distance <- pairs(function(a, b) {
    rowSums((means[[1]][a, , drop = FALSE] - means[[2]][b, , drop = FALSE])^2) /
      (1 / (sizes[1] * shares[[1]][a]) + 1 / (sizes[2] * shares[[2]][b]))
  })
  z <- pairs(function(a, b) share_z(shares[[1]][a], shares[[2]][b], sizes[1], sizes[2]))
  target <- max.col(-(distance + z^2), "first")
  moved <- which(target != seq_along(values))
  moved <- moved[moved %in% target[moved] & target[moved] %in% moved]
  chosen <- cbind(moved, target[moved])
  swapped <- length(moved) > 1 && setequal(moved, target[moved]) &&
    all(abs(z[chosen]) < telling_z) && sum(diag(distance)[moved] - distance[chosen]) > 20
  if (swapped) match(values[target[moved]], new)[match(old, values[moved])]
}

# The donors for `copies` copies of each `changed` column of the reference. The `paired` tables
# stand for `sizes` independent rows.
column_donors <- function(paired, sizes, changed, shuffled, copies) {
  links <- new_links(paired$reference)
  features <- lapply(paired, function(x) if (!is.null(links)) link_features(x, links$common))
  strengths <- Map(column_links, paired, list(links), features)
  lapply(setNames(nm = changed), function(name) {
    old <- paired$reference[[name]]
    new <- paired$current[[name]]
    link <- vapply(strengths, `[[`, 0, name)
    others <- lapply(features, function(x) x[, attr(x, "column") != name, drop = FALSE])
    turned <- if (!is.na(link[1])) swapped_donors(old, new, others, sizes)
    is_reversed <- isTRUE(link[2] < -max(link[1] / 2, telling_z / sqrt(sizes[2])))
    if (is.null(turned) && is.numeric(old) && is_reversed) {
      places <- (rank(old, "keep") - 0.5) / sum(!is.na(old))
      turned <- order(-new, na.last = NA)[ceiling(places * sum(!is.na(new)))]
    }
    if (!is.null(turned)) return(rep(turned, copies))
    # Over the copies, each row moves about equally often.
    draw <- c(outer(sample.int(length(old)) / length(old), seq_len(copies) / copies, "+")) %% 1
    donors <- replay_donors(rep(old, copies), new, draw, length(old))
    mixed <- which(name %in% shuffled & draw < 1 - link[2] / link[1])
    replace(donors, mixed, sample.int(length(new), length(mixed), replace = TRUE))
  })
}
