#' Draw a ranking tree
#'
#' The tree is drawn as an outline: each line is a condition on the rows of the line that it hangs
#' from. A leaf has its stratum, its share of the rows, and a bar: the share of positives in that
#' stratum in training, which `print()` calls `rate`. A large tree is drawn down to its strongest
#' splits, and a grey bar is the mean of a whole branch's bars, weighted by their rows.
#'
#' @param x A model from [ranker_tree()].
#' @param ... Arguments of [plot.default()], such as `main`.
#' @param most A whole number: the most bars.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' plot(ranker_tree(depth > 300 ~ ., quakes, max_leaves = 4))
#' @export
plot.rocrank_tree <- function(x, ..., most = 14) {
  rule <- check_model(x, "x")$rule
  outline <- tree_outline(rule, check_whole(most, "most"))
  old <- par(mar = c(par("mar")[1], 1, if ("main" %in% ...names()) 4 else 2, 1))
  on.exit(par(old))
  open_frame(list(xlim = c(0, 1), ylim = c(nrow(outline) + 0.5, 0.5), xaxs = "i", yaxs = "i",
                  axes = FALSE, xlab = "", ylab = ""), ...)
  size <- min(0.9, 0.6 / abs(strheight("X")))
  ends <- draw_outline(outline, format_branches(x, outline$node), size, width = 0.55)
  draw_leaf_bars(x, outline, ends, size, from = max(ends) + 0.03)
  invisible(x)
}

# The lines from the top: each one's `node`, `depth`, the line of its `parent`, and whether it is an
# `end`. The child with the higher score comes first.
tree_outline <- function(rule, most) {
  ends <- 1L
  while (length(ends) < most && any(rule$left[ends] > 0)) {
    strongest <- ends[which.max(rule$gain[ends] + (rule$left[ends] > 0))]
    ends <- c(setdiff(ends, strongest), rule$left[strongest] + 0:1)
  }
  descend <- function(node) {
    if (node %in% ends) return(node)
    children <- rule$left[node] + 0:1
    c(node, unlist(lapply(children[order(-rule$score[children])], descend)))
  }
  nodes <- descend(1L)
  parent <- node_parents(rule)
  data.frame(node = nodes, depth = lengths(node_paths(parent))[nodes],
             parent = match(parent[nodes], nodes), end = nodes %in% ends)
}

format_branches <- function(fit, nodes) {
  all_atoms <- tree_atoms(fit$rule, fit$encoder)
  conditions <- lapply(all_atoms, atoms_condition, as.list(nodes), fit$encoder)
  replace(format_boxes(conditions, length(nodes)), nodes == 1, "all rows")
}

# Returns where each line's text ends, within `width`.
draw_outline <- function(outline, words, size, width) {
  line <- seq_len(nrow(outline))
  indent <- min(strwidth("mm", cex = size), width / 2 / max(outline$depth, 1))
  x <- outline$depth * indent
  words <- mapply(cut_to_width, words, width - x, size)
  stem <- x - 0.7 * indent
  segments(stem, outline$parent + 0.4, stem, line, col = guide_colour)
  segments(stem[-1], line[-1], x[-1] - 0.15 * indent, line[-1], col = guide_colour)
  text(x, line, words, adj = c(0, 0.5), cex = size)
  x + strwidth(words, cex = size)
}

cut_to_width <- function(text, width, size) {
  if (strwidth(text, cex = size) <= width) return(text)
  starts <- paste0(substring(text, 1, seq_len(min(nchar(text), 200))), "...")
  starts[max(1, sum(strwidth(starts, cex = size) <= width))]
}

# For a leaf, its stratum's rate in training; above, their mean. Scores are shrunk, so will not do.
node_rates <- function(fit) {
  rule <- fit$rule
  rates <- strata_rates(fit$strata$tally)[stratum_of(rule$score, fit$strata$cuts)]
  for (node in rev(which(rule$left > 0))) {
    children <- rule$left[node] + 0:1
    rates[node] <- weighted.mean(rates[children], rule$share[children])
  }
  rates
}

draw_leaf_bars <- function(fit, outline, text_ends, size, from) {
  rule <- fit$rule
  line <- which(outline$end)
  node <- outline$node[line]
  leaf <- rule$left[node] == 0
  count <- length(fit$strata$cuts) + 1
  stratum <- count + 1 - stratum_of(rule$score[node], fit$strata$cuts)
  columns <- 1 - c(strwidth("  100%  ", cex = size), 0)
  to <- columns[1] - strwidth("Stratum  ", cex = size)
  rates <- node_rates(fit)[node]
  ticks <- pretty(c(0, max(rates, 0.01)), 4)
  place <- function(rate) from + (to - from) * rate / max(ticks)
  segments(text_ends[line] + 0.01, line, from, line, col = "grey80", lty = "dotted")
  rect(from, line - 0.38, place(rates), line + 0.38, border = NA,
       col = ifelse(leaf, ordered_colours(count + 3)[stratum + 2], "grey75"))
  axis(1, place(ticks), ticks, cex.axis = 0.9)
  mtext(paste(paste("Share of", quoted(fit$classes[["positive"]])), "in the stratum"), 1,
        line = 2.5, at = (from + to) / 2,
        cex = 0.9 * par("cex"))
  labels <- list(c("Stratum", ifelse(leaf, stratum, "mixed")),
                 c("Rows", sub("^0%", "<1%", sprintf("%.0f%%", 100 * rule$share[node]))))
  for (k in 1:2) text(columns[k], c(0, line), labels[[k]], adj = c(1, 0.5), cex = size, xpd = NA)
}
