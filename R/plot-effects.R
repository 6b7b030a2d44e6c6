#' Look at a boosted or linear model
#'
#' `print()` describes the model and lists what matters most in it. `summary()` gives the whole
#' list. `plot()` draws how the score moves with each predictor.
#'
#' Each panel shows the mean score, less its overall mean, when one predictor is set to each value
#' in turn. All panels share one scale, which is close to log-odds. The other predictors are drawn
#' from their own training quantiles, independently, since a model keeps no rows; so where
#' predictors are strongly related, a panel includes combinations that never occur. Ticks mark the
#' training quantiles. Of many categories, only the commonest are drawn.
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
  limits <- range(0, lapply(effects, `[[`, "effect"))
  draw_panels(Map(effects_chart, effects, names(effects), x$typical[chosen], list(limits)), ...)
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
          listed(backticked(fit$encoder$names), 10), ", not ", describe(columns), ".")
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
                   logical = as.character(values > 0), typed_values(values, fit$encoder$types[j]))
  data.frame(value = values, effect = means[-1] - means[1])
}

effects_chart <- function(effects, name, typical, limits) {
  known <- !is.na(effects$value)
  if (is.character(effects$value) || !any(known)) {
    return(rows_chart(shortened(replace(paste(effects$value), !known, "missing"), 24),
                      list(xlim = limits, xlab = "Effect on the score", main = name),
                      bars = effects$effect))
  }
  line <- list(x = as.double(effects$value[known]), y = effects$effect[known])
  level <- function(y) list(x = range(line$x), y = c(y, y))
  list(frame = list(xlim = range(effects$value[known]), ylim = limits, xlab = "", main = name,
                    ylab = "Effect on the score", bty = "l"),
       guide = level(0), series = list(c(line, list(marks = if (sum(known) <= 2) line))),
       references = if (!all(known)) list(missing = level(effects$effect[!known])),
       layers = list(list(rug, typical[is.finite(typical)], col = guide_colour, quiet = TRUE)))
}
