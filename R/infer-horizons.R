# The AUC over time: what auc_test() gives for several horizons.

finish_over_time <- function(x, conf.level) {
  tests <- test_cells(x, conf.level)
  horizons <- unique(x$keys$horizon)
  band <- matrix(NA_real_, length(x$estimate), 2)
  for (path in alike(key_codes(x$keys[names(x$keys) != "horizon"]))) {
    # Where an estimate does not vary, its correlation with its neighbour is taken as the worst.
    angles <- vapply(seq_along(path)[-1], function(k) {
      pair <- covariance_of(some_estimates(x, path[k - 1:0]))
      correlation <- pair[1, 2] / sqrt(pair[1, 1] * pair[2, 2])
      if (is.finite(correlation)) acos(clamped(correlation, -1, 1)) else pi
    }, 0)
    band[path, ] <- estimate_limits(some_estimates(x, path), 1 - 2 * band_tail(angles, conf.level))
  }
  first <- function(table) if (!is.null(table)) table[union("horizon", names(table))]
  p <- vapply(split(tests$tests, match(tests$tests$horizon, horizons)),
              function(own) least_p(with_holm(own)), 0)
  tests$estimates[c("band.low", "band.high")] <- band
  result <- c(list(estimates = first(tests$estimates),
                   pairs = first(tests$pairs), p.value = setNames(p, category_text(horizons)),
                   conf.level = conf.level, method = tests$method),
              x$about[c("measure", "cause", "data.name", "dropped")])
  with_estimates(structure(result, class = "rocrank_auc_over_time"), x, conf.level)
}

# The tail of pointwise intervals that all hold together. To pass a limit somewhere, a path must do
# so at the start or cross it between two neighbours, and Efron (1997) bounds the chance of that.
band_tail <- function(angles, conf.level) {
  tail <- (1 - conf.level) / 2
  bonferroni <- tail / (length(angles) + 1)
  excess <- function(z) pnorm(-z) + dnorm(z) * sum(pnorm(z * angles / 2) - 0.5) * 2 / z - tail
  ends <- -qnorm(c(tail, bonferroni))
  if (excess(ends[1]) <= 0) return(tail)
  if (excess(ends[2]) >= 0) bonferroni else pnorm(-uniroot(excess, ends, tol = 1e-10)$root)
}

#' @export
print.rocrank_auc_over_time <- function(x, digits = 4, ...) {
  cat(x$measure, " over time, for ", x$cause, " by each horizon\ndata:  ", x$data.name,
      if (isTRUE(x$dropped > 0)) paste0("; ", counted(x$dropped, "row"), " dropped"),
      "\nThe band holds at all the horizons together.\n\n", sep = "")
  print_tables(x, c("estimates", "pairs"), digits,
               c("std.error", "statistic", "df", "p.holm", if (is.null(x$pairs)) "name"))
  invisible(x)
}

# A row for each score or group: where it is least and greatest.
#' @export
summary.rocrank_auc_over_time <- function(object, ...) {
  check_no_dots(...)
  table <- as.data.frame(object)
  rows <- lapply(split(table, factor(table$name, unique(table$name))), function(own) {
    at <- c(which.min(own$estimate)[1], which.max(own$estimate)[1])
    data.frame(name = own$name[1], least = own$estimate[at[1]], least_at = own$horizon[at[1]],
               greatest = own$estimate[at[2]], greatest_at = own$horizon[at[2]])
  })
  do.call(rbind, unname(rows))
}
