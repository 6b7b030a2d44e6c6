#' @rdname plot.rocrank_strata
#' @export
plot.rocrank_tree <- function(x, ..., most = 14) {
  rule <- check_model(x, "x")$rule
  outline <- tree_outline(rule, check_whole(most, "most"))
  node <- outline$node
  count <- length(x$strata$cuts) + 1
  stratum <- count + 1 - stratum_of(rule$score[node], x$strata$cuts)
  leaf <- rule$left[node] == 0
  conditions <- lapply(tree_atoms(rule, x$encoder), atoms_condition, as.list(node), x$encoder)
  words <- replace(format_boxes(conditions, length(node)), 1, "all rows")
  notes <- paste0(ifelse(leaf, paste("stratum", stratum), "mixed"), ", ",
                  sub("^0%", "<1%", sprintf("%.0f%% of rows", 100 * rule$share[node])))
  draw_chart(rows_chart(
    paste0(strrep("|    ", lengths(node_paths(node_parents(rule)))[node]), shortened(words)),
    list(xlab = paste("Share of", quoted(x$classes[["positive"]]), "in the stratum")),
    ifelse(outline$end, notes, ""), node_rates(x)[node] * outline$end,
    ifelse(leaf, ordered_colours(count + 3)[stratum + 2], "grey75")
  ), ...)
  invisible(x)
}

# The lines from the top: each one's `node`, and whether it is an `end`. The child with the higher
# score comes first.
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
  list(node = nodes, end = nodes %in% ends)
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
