# What every plot shares: colours, line types and the legend.

# Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow that fades on
# white. They repeat after seven.
plot_colours <- function(n) {
  rep_len(c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"), n)
}

# For ordered things, from low (light) to high (dark). The order survives printing in grey.
ordered_colours <- function(n) rev(hcl.colors(max(n, 2), "YlGnBu"))[seq_len(n)]

fill_colour <- function(colour, opacity = 0.2) adjustcolor(colour, alpha.f = opacity)

guide_colour <- "grey55"

# The line that a score with no information would follow.
draw_guide <- function(x, y) {
  along <- if (par("xlog") || par("ylog")) 10^seq(-12, 0, by = 0.02) else 0:1
  lines(x[1] + along * diff(x), y[1] + along * diff(y), col = guide_colour, lty = "dashed")
}

# One colour, line type and width a curve. Curves of one colour differ in their line type.
curve_styles <- function(n, col = NULL, lty = NULL, lwd = 2) {
  styles <- list(col = col %||% plot_colours(7), lty = lty %||% 1, lwd = lwd)
  for (name in names(styles)) {
    known <- is.numeric(styles[[name]]) || (is.character(styles[[name]]) && name != "lwd")
    if (!known || length(styles[[name]]) == 0) {
      abort("`", name, "` must be a graphical value for each curve, not ", describe(styles[[name]]),
            ".")
    }
  }
  styles <- lapply(styles, rep_len, n)
  if (is.null(lty)) styles$lty <- ave(seq_len(n), paste(styles$col), FUN = seq_along)
  # Line types go by name, so that they can share a vector with any others.
  lty <- styles$lty
  if (is.numeric(lty)) styles$lty <- ifelse(lty == 0, "blank", line_types[(lty - 1) %% 6 + 1])
  styles
}

line_types <- c("solid", "dashed", "dotted", "dotdash", "longdash", "twodash")

legend_places <- c("bottomright", "bottom", "bottomleft", "left", "topleft", "top", "topright",
                   "right", "center")

# The place of the legend, or NULL for none.
check_legend <- function(legend, default) {
  if (is.null(legend) || isFALSE(legend)) return(NULL)
  if (isTRUE(legend)) default else check_choice(legend, legend_places, "legend")
}

legend_size <- function() if (min(par("pin")) < 3) 0.7 else 0.9

# The text shrinks until the legend fits inside the frame. It takes the first of the `places` that
# covers none of the points to `avoid`. If there is none, it goes `above` the frame where that is
# allowed and has room, and else it shrinks further, and goes where it covers the fewest.
draw_legend <- function(places, key, title, avoid, above) {
  draw <- function(..., plot = FALSE) {
    do.call(legend, c(list(..., bty = "n", x.intersp = 0.6, title = title, cex = cex, plot = plot,
                           seg.len = if (length(unique(key$lty)) > 1) 2.4 else 1.5,
                           pt.cex = 1.5), key), quote = TRUE)$rect
  }
  cex <- legend_size()
  shares <- function() abs(unlist(draw("top")[c("w", "h")]) / diff(par("usr"))[c(1, 3)])
  room <- (1 - par("plt")[4]) / diff(par("plt")[3:4]) / shares()[2]
  cex_above <- cex * min(1, room, 1.2 / shares()[1])
  above <- above && room >= 0.8
  for (cex in cex * min(1, c(0.9, 0.6) / shares()) * if (above) 1 else c(1, 0.85, 0.7)) {
    covered <- vapply(places, function(place) {
      box <- draw(place, inset = 0.01)
      inside <- function(share) share > 0 & share < 1
      sum(inside((avoid$x - box$left) / box$w) & inside((box$top - avoid$y) / box$h), na.rm = TRUE)
    }, 0)
    if (min(covered) == 0 || cex < 0.45) break
  }
  if (!above || min(covered) == 0) {
    return(draw(places[which.min(covered)], inset = 0.01, plot = TRUE))
  }
  cex <- cex_above
  draw("bottom", inset = c(0, 1), xpd = NA, plot = TRUE)
}
