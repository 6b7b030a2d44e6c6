# The methods of a calibration.

# The rows of summary() for one curve.
measures_table <- function(curve, conf.level, measures = names(calibration_limits)) {
  rows <- calibration_rows(curve$tally)
  limits <- vapply(measures, function(measure) {
    value <- curve$estimate[[measure]]
    if (is.na(value)) return(c(NA_real_, NA_real_))
    range(calibration_limits[[measure]](value, rows, conf.level %||% curve$conf.level), value)
  }, c(0, 0), USE.NAMES = FALSE)
  list2DF(list(measure = measures, estimate = unname(curve$estimate[measures]),
               conf.low = limits[1, ], conf.high = limits[2, ]))
}

#' @rdname empirical_calibration
#' @export
summary.rocrank_calibration <- function(object, conf.level = NULL, ...) {
  check_no_dots(...)
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  curves <- calibrations_of(object, "object")
  with_heading(each_table(curves, function(curve) measures_table(curve, conf.level)),
               tallies_in(curves))
}

#' @export
summary.rocrank_calibrations <- summary.rocrank_calibration

#' @rdname empirical_calibration
#' @export
confint.rocrank_calibration <- function(object, parm, level = NULL, ...) {
  check_no_dots(...)
  curves <- calibrations_of(object, "object")
  level <- check_conf_level(level %||% curves[[1]]$conf.level, "level")
  measures <- names(calibration_limits)
  if (!missing(parm)) measures <- measures[check_parm(parm, measures)]
  table <- each_table(curves, function(curve) measures_table(curve, level, measures))
  structure(cbind(table$conf.low, table$conf.high), dimnames = list(
    key_label(table, c("score", "group", "measure")), limit_names(tails_of(level))
  ))
}

#' @export
confint.rocrank_calibrations <- confint.rocrank_calibration

#' @rdname empirical_calibration
#' @export
as.data.frame.rocrank_calibration <- function(x, ...) {
  each_table(calibrations_of(x, "x"), calibration_steps)
}

#' @export
as.data.frame.rocrank_calibrations <- as.data.frame.rocrank_calibration

#' @exportS3Method generics::tidy
tidy.rocrank_calibration <- function(x, conf.level = NULL, ...) {
  structure(as.data.frame(summary(x, conf.level)), heading = NULL)
}

#' @exportS3Method generics::tidy
tidy.rocrank_calibrations <- tidy.rocrank_calibration

#' @export
print.rocrank_calibration <- function(x, ...) {
  curves <- calibrations_of(x, "x")
  for (k in seq_along(curves)) {
    curve <- curves[[k]]
    cat(if (k > 1) "\n", "Calibration", if (curve$name != "score") paste(" of", curve$name),
        ", with ", format(100 * curve$conf.level), " percent intervals\n",
        describe_rows(curve$tally), "\n", sep = "")
    table <- measures_table(curve, NULL)
    table[-1] <- lapply(table[-1], sprintf, fmt = "%#.3g")
    print(table, row.names = FALSE)
  }
  invisible(x)
}

#' @export
print.rocrank_calibrations <- print.rocrank_calibration

#' @export
`[.rocrank_calibrations` <- function(x, i) keep_class_of_some(x, i)
