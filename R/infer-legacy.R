# What callers still use of the earlier inference code.

new_estimate <- function(value, influence, design, range = c(0, 0.5, 1), ...) {
  share <- class_shares(design$weights %||% rep(1, design$rows), design$class, design$counts)
  new_estimates(value, influence / share, design, if (is.null(range)) "real" else "area", range %||% unit_range)
}

one_sample <- function(design, among = seq_len(design$rows)) {
  design <- design_rows(design, among)
  design$class <- rep(1L, design$rows)
  design$classes <- 1
  design
}

mean_effect <- function(values, design, among, conf.level) {
  if (length(among) == 0) return(1)
  design <- one_sample(design, among)
  values <- values - weighted.mean(values, case_weights(design) %||% rep(1, design$rows))
  x <- bind_estimates(lapply(list(design, replace(design, c("cluster", "censoring"), NULL)), new_estimates,
                             value = 0, influence = values, kind = "real"))
  widths <- x$corrected * qt((1 - conf.level) / 2, x$df)^2
  if (isTRUE(all(widths > 0))) max(widths[1] / widths[2], 1) else x$size[2] / x$size[1]
}

rate_among <- function(events, others, conf.level = NULL, effect = 1) {
  total <- events$weight + others$weight
  rate <- ifelse(total > 0, events$weight / total, NA_real_)
  c(list(estimate = rate), if (!is.null(conf.level)) rate_interval(rate, rate_size(events, others) / effect, conf.level))
}

rate_interval <- function(rate, size, conf.level = 0.95) {
  z <- normal_quantile(conf.level)
  limit <- function(side) clamped((function(e, z) (e + z^2 / 2 + z * sqrt(e * (1 - e / size) + z^2 / 4)) / (size + z^2))(clamped(rate * size + side / 4, 0, size), side * z), 0, 1)
  lapply(list(conf.low = limit(-1), conf.high = limit(1)), function(x) replace(x, is.na(x), NA))
}

risks_at_horizon <- function(follow_up, group) {
  x <- risk_estimates(follow_up, group)
  data.frame(x$columns, risk = x$estimate, std.error = sqrt(x$variance),
             effective = ifelse(is.na(x$estimate), 0, as_proportions(x)$size))
}
