# The AUC over time: what auc_test() gives for several horizons.

most_horizons <- 1000

# `estimates(input)` gives the set of estimates at one horizon.
auc_over_time <- function(input, estimates, settings, null, data_name) {
  if (length(input$horizon) > most_horizons) {
    abort("`horizon` has ", format_count(length(input$horizon)), " times, and at most ",
          format_count(most_horizons), " are taken. A few dozen draw the curve.")
  }
  sets <- tests <- vector("list", length(input$horizon))
  angles <- last <- NULL
  for (k in seq_along(sets)) {
    set <- estimates(at_horizon(input, input$horizon[k], tracked = TRUE))
    gone <- setdiff(names(last), names(set$each))
    if (length(gone) > 0) {
      abort("All the rows of ", listed(quoted(gone)), " are censored by `horizon` ",
            format_time(input$horizon[k]), ". Use earlier ones, or leave them out with `subset`.")
    }
    tests[[k]] <- test_estimates(set, settings, null)
    if (k > 1) angles <- cbind(angles, mapply(angle_between, last, set$each))
    last <- set$each
    # The rows of all the horizons together would take far more memory than those of one.
    set$position <- positions_of(set$each, set$range)
    set$each <- lapply(set$each, `[`, c("estimate", "variance"))
    sets[[k]] <- set[intersect(c("each", "position", "range", "replicates"), names(set))]
  }
  tails <- apply(angles, 1, band_tail, settings$conf.level)
  tables <- Map(function(set, test) {
    band <- vapply(seq_along(tails), function(j) {
      method_limits(set, settings, rep(tails[j], 2))[j, ]
    }, numeric(2))
    cbind(test$estimates, band.low = band[1, ], band.high = band[2, ])
  }, sets, tests)
  stacked <- function(tables) {
    if (is.null(tables[[1]])) return(NULL)
    cbind(horizon = rep(input$horizon, vapply(tables, nrow, 0)), do.call(rbind, tables))
  }
  structure(
    list(estimates = stacked(tables), pairs = stacked(lapply(tests, `[[`, "pairs")),
         p.value = setNames(vapply(tests, `[[`, 0, "p.value"), category_text(input$horizon)),
         measure = tests[[1]]$measure, cause = input$cause, conf.level = settings$conf.level,
         data.name = data_name, dropped = input$dropped),
    class = "rocrank_auc_over_time"
  )
}

# The arc cosine of two estimates' correlation. Where one does not vary, the worst is assumed.
angle_between <- function(a, b) {
  if (length(a$influence) == 0 || length(a$influence) != length(b$influence)) return(pi)
  correlation <- sum(a$influence * b$influence) / sqrt(sum(a$influence^2) * sum(b$influence^2))
  if (is.finite(correlation)) acos(clamped(correlation, -1, 1)) else pi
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
as.data.frame.rocrank_auc_over_time <- function(x, row.names = NULL, optional = FALSE, ...) {
  table <- if (is.list(x)) x[["estimates"]]
  numbers <- c("horizon", "estimate", "conf.low", "conf.high", "band.low", "band.high")
  if (!is.data.frame(table) || !all(vapply(unclass(table)[numbers], is.double, NA))) {
    abort("The result is damaged. Test again.")
  }
  as.data.frame(table, row.names = row.names)
}

#' @exportS3Method generics::tidy
tidy.rocrank_auc_over_time <- function(x, component = c("estimates", "pairs"), ...) {
  warn_other_level(x, ...)
  if (check_choice(component, c("estimates", "pairs"), "component") == "estimates") {
    return(as.data.frame(x))
  }
  x[["pairs"]] %||% abort("A test of one score has no `pairs`. Use \"estimates\".")
}

#' @export
print.rocrank_auc_over_time <- function(x, digits = 4, ...) {
  digits <- check_whole(digits, "digits", 1, 22)
  table <- as.data.frame(x)
  cat(x$measure, " over time, for ", x$cause, " by each horizon\ndata:  ", x$data.name,
      if (isTRUE(x$dropped > 0)) paste0("; ", counted(x$dropped, "row"), " dropped"), "\n\n",
      sep = "")
  level <- paste0(", with ", format(100 * x$conf.level), " percent intervals")
  hidden <- c("std.error", if (is.null(x$pairs)) "name")
  print_head(table[setdiff(names(table), hidden)],
             paste0("estimates", level, " and a band that holds at all horizons"), "estimates",
             digits)
  if (!is.null(x$pairs)) {
    columns <- c("horizon", "first", "second", "difference", "conf.low", "conf.high", "p.value")
    print_head(x$pairs[columns], paste0("differences", level), "pairs", digits)
  }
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

#' @export
confint.rocrank_auc_over_time <- function(object, parm, level = object$conf.level, ...) {
  check_no_dots(...)
  table <- as.data.frame(object)
  if (!isTRUE(all.equal(check_conf_level(level, "level"), object$conf.level))) {
    abort("The result has ", format(100 * object$conf.level), "% intervals. For another `level`, ",
          "run auc_test() with `conf.level = ", level, "`.")
  }
  names <- paste(table$name, "at", category_text(table$horizon))
  limits <- matrix(c(table$conf.low, table$conf.high), ncol = 2,
                   dimnames = list(names, limit_names(tails_of(level))))
  if (missing(parm)) limits else limits[check_parm(parm, names), , drop = FALSE]
}
