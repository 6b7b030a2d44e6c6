#' Look at a boosted or linear model
#'
#' `print()` describes the model and lists what matters most in it. `summary()` gives the whole
#' list. `plot()` draws how the score moves with each predictor.
#'
#' Each panel shows the mean score, less its overall mean, when one predictor is set to each value
#' in turn. All panels share one scale, of about log-odds. The other predictors are drawn from their
#' own training quantiles, independently, since a model keeps no rows; so where predictors are
#' strongly related, a panel includes combinations that never occur. Ticks mark the training
#' quantiles. Of many categories, only the commonest are drawn.
#'
#' @param x,object A model from [ranker_boost()] or [ranker_linear()].
#' @param columns `NULL` for the six most important predictors, or up to 16 names.
#' @param ... For `plot()`, graphical parameters for each panel.
#' @return `summary()` returns a data frame, with the most important row first. For a boosted model
#'   it has each `column`, its share of the `importance`, its `splits` and its `monotone`
#'   constraint. For a linear one it has each `term`, its `coefficient` as in `coef()`, and the
#'   `standardised` coefficient: the change in score for one standard deviation of a number, or for
#'   being in a category.
#'
#'   `plot()` invisibly returns a list with a data frame for each panel, of `value` and `effect`.
#'   `print()` invisibly returns the model.
#' @examples
#' set.seed(1)
#' fit <- ranker_boost(Ozone > 60 ~ ., airquality, na.rm = TRUE)
#' summary(fit)
#' plot(fit, columns = c("Temp", "Wind"))
#' @export
plot.rocrank_boost <- function(x, columns = NULL, ...) {
  background <- typical_rows(check_model(x, "x"))
  chosen <- panel_columns(x, columns)
  effects <- setNames(lapply(chosen, panel_effects, x, background), x$encoder$names[chosen])
  if (length(effects) > 1) {
    old <- par(c("mfrow", "cex", "mex", "mar", "mgp"))
    on.exit(par(old))
    par(mfrow = rev(n2mfrow(length(effects))), mar = c(4.5, 4, 1, 1), mgp = c(2.6, 0.7, 0))
  }
  limits <- range(0, unlist(lapply(effects, `[[`, "effect")))
  for (k in seq_along(effects)) {
    frame <- list(ylim = limits, xlab = names(effects)[k], ylab = "Effect on the score", bty = "l")
    draw_effects(effects[[k]], x$typical[[chosen[k]]], frame, ...)
  }
  invisible(effects)
}

#' @rdname plot.rocrank_boost
#' @export
plot.rocrank_linear <- plot.rocrank_boost

panel_columns <- function(fit, columns) {
  if (is.null(columns)) return(head(order(-rule_importance(fit)), 6))
  chosen <- if (is.character(columns)) match(columns, fit$encoder$names)
  if (length(chosen) == 0 || length(chosen) > 16 || anyNA(chosen)) {
    abort("`columns` must name 1 to 16 of the predictors ",
          listed(backticked(fit$encoder$names), 10),
          ", not ", describe(columns), ".")
  }
  chosen
}

# The encoded values at which a column is shown, with NA last if it is often missing.
shown_values <- function(typical, levels, most_levels = 12) {
  known <- typical[is.finite(typical)]
  values <- if (is.null(levels)) {
    between <- if (length(unique(known)) > 2) seq(min(known), max(known), length.out = 40)
    sort(unique(c(known, between)))
  } else if (length(levels) <= most_levels) {
    seq_along(levels)
  } else {
    sort(head(order(-tabulate(known, length(levels))), min(most_levels, length(unique(known)))))
  }
  as.vector(c(values, if (anyNA(typical) || length(values) == 0) NA), typeof(typical))
}

panel_effects <- function(j, fit, background) {
  count <- length(background[[j]])
  values <- shown_values(fit$typical[[j]], fit$encoder$levels[[j]])
  rows <- lapply(background, rep, length(values) + 1)
  rows[[j]] <- c(background[[j]], rep(values, each = count))
  means <- colMeans(matrix(rule_scores(fit, rows, check_threads()), count))
  values <- switch(fit$encoder$types[j], category = , ordered = fit$encoder$levels[[j]][values],
                   logical = as.character(values > 0), date = .Date(values),
                   time = .POSIXct(values, "UTC"), values)
  data.frame(value = values, effect = means[-1] - means[1])
}

draw_effects <- function(effects, typical, frame, ...) {
  known <- !is.na(effects$value)
  if (is.character(effects$value) || !any(known)) {
    labels <- replace(paste(effects$value), !known, "missing")
    return(draw_level_effects(labels, effects$effect, frame, ...))
  }
  at <- as.double(effects$value[known])
  open_frame(c(frame, list(xlim = range(at), xaxt = "n")), ...)
  do.call(Axis, c(list(effects$value[known], side = 1), axis_style()))
  abline(h = 0, col = guide_colour, lty = "dashed")
  lines(at, effects$effect[known], col = plot_colours(1), lwd = 2,
        type = if (length(at) > 2) "l" else "b")
  rug(typical[is.finite(typical)], col = guide_colour, quiet = TRUE)
  if (!all(known)) {
    abline(h = effects$effect[!known], col = plot_colours(2)[2], lty = "dotted", lwd = 1.5)
    text(max(at), effects$effect[!known], "missing", col = plot_colours(2)[2], adj = c(1, -0.4),
         xpd = NA)
  }
}

# Labels too wide for the axis stand upright inside the panel.
draw_level_effects <- function(labels, effect, frame, ...) {
  at <- seq_along(labels)
  open_frame(c(frame, list(xlim = range(at) + c(-0.6, 0.6), xaxt = "n")), ...)
  rect(at - 0.35, 0, at + 0.35, effect, col = fill_colour(plot_colours(1), 0.45), border = NA)
  abline(h = 0, col = guide_colour, lty = "dashed")
  if (max(strwidth(labels)) < 0.85) {
    draw_axis(1, at, labels, tick = FALSE, gap.axis = -1)
  } else {
    text(at, grconvertY(0.02, "npc"), labels, srt = 90, adj = c(0, 0.5), cex = 0.9)
  }
}
