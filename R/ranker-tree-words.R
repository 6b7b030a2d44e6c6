# A tree's strata as short rules.
#
# A branch is a node but the root, seen as the condition that leads to it from its parent. A box is
# a vector of branches, which all hold. Each leaf starts as the box of its path. A branch is dropped
# from it if the others still shut out every leaf of another stratum, and a box is dropped if wider
# ones cover it. An atom of a column is a set of values that no split divides.

node_parents <- function(rule) {
  splits <- which(rule$left > 0)
  left <- rule$left[splits]
  replace(integer(length(rule$left)), c(left, left + 1L), c(splits, splits))
}

node_paths <- function(parent) {
  paths <- vector("list", length(parent))
  for (node in seq_along(parent)[-1]) paths[[node]] <- c(paths[[parent[node]]], node)
  paths
}

# The `branches` on column j, and a matrix of the atoms (rows) that each `admits`. A number's atoms
# lie between its `cuts`; `atom` has each category's. Missing values are last, if training had any.
column_atoms <- function(rule, encoder, j) {
  splits <- which(rule$column == j)
  if (encoder$types[j] == "category") {
    codes <- rule$sets[sequence(rule$set_size[splits], rule$set_start[splits] + 1L)]
    place <- match(seq_along(encoder$levels[[j]]), codes, nomatch = 0L)
    atoms <- list(atom = match(place, unique(place)))
    left <- matrix(FALSE, max(atoms$atom, 0), length(splits))
    left[cbind(atoms$atom[codes], rep(seq_along(splits), rule$set_size[splits]))] <- TRUE
  } else {
    atoms <- list(cuts = sort(setdiff(rule$cut[splits], -Inf)))
    left <- outer(c(-Inf, atoms$cuts), rule$cut[splits], "<")
  }
  if (rule$has_missing[j]) left <- rbind(left, rule$missing_left[splits])
  c(atoms, list(column = j, has_missing = rule$has_missing[j], admits = cbind(left, !left),
                branches = c(rule$left[splits], rule$left[splits] + 1L)))
}

tree_atoms <- function(rule, encoder) {
  lapply(setdiff(rule$column, 0), column_atoms, rule = rule, encoder = encoder)
}

# Whether each box (a column of the result) holds each atom.
atoms_in_boxes <- function(atoms, boxes) {
  held <- matrix(TRUE, nrow(atoms$admits), length(boxes))
  branch <- match(unlist(boxes), atoms$branches)
  box <- rep(seq_along(boxes), lengths(boxes))
  for (k in which(!is.na(branch))) held[, box[k]] <- held[, box[k]] & atoms$admits[, branch[k]]
  held
}

# Whether each node's branch (a column of the result) shuts out all of each of `boxes`.
shut_out <- function(all_atoms, boxes, nodes) {
  shut <- matrix(FALSE, length(boxes), nodes)
  for (atoms in all_atoms) {
    held <- atoms_in_boxes(atoms, boxes)
    bounded <- colSums(held) < nrow(held)
    shut[bounded, atoms$branches] <- crossprod(held[, bounded, drop = FALSE], atoms$admits) == 0
  }
  shut
}

# `shut` has a row for each leaf to keep out. The branches that do least go first.
needed_branches <- function(shut) {
  needed <- rep(TRUE, ncol(shut))
  guards <- rowSums(shut)
  for (k in order(colSums(shut), -seq_along(needed))) {
    if (all(guards[shut[, k]] > 1)) {
      needed[k] <- FALSE
      guards <- guards - shut[, k]
    }
  }
  needed
}

# `own` flags a stratum's leaves, which come heaviest first.
stratum_boxes <- function(own, paths, shut, sibling) {
  boxes <- covers <- list()
  covered <- integer(sum(own))
  for (leaf in seq_along(covered)) {
    if (covered[leaf] > 0) next
    path <- paths[own][[leaf]]
    box <- path[needed_branches(shut[!own, path, drop = FALSE])]
    cover <- rowSums(!shut[own, sibling[box], drop = FALSE]) == 0
    boxes <- c(boxes, list(box))
    covers <- c(covers, list(cover))
    covered <- covered + cover
  }
  kept <- rep(TRUE, length(boxes))
  for (k in rev(seq_along(boxes))) {
    kept[k] <- any(covered[covers[[k]]] == 1)
    if (!kept[k]) covered <- covered - covers[[k]]
  }
  boxes[kept]
}

# The `boxes` of all strata, and the `stratum` of each.
simplified_boxes <- function(rule, all_atoms, cuts) {
  leaves <- which(rule$left == 0)
  leaves <- leaves[order(-rule$share[leaves])]
  parent <- node_parents(rule)
  paths <- node_paths(parent)[leaves]
  shut <- shut_out(all_atoms, paths, length(parent))
  sibling <- 2L * c(0L, rule$left[parent]) + 1L - seq_along(parent)
  stratum <- stratum_of(rule$score[leaves], cuts)
  boxes <- lapply(seq_len(length(cuts) + 1), function(k) {
    stratum_boxes(stratum == k, paths, shut, sibling)
  })
  list(boxes = unlist(boxes, recursive = FALSE), stratum = rep(seq_along(boxes), lengths(boxes)))
}

# A number's bounds in each box, as bounds_condition() takes them.
box_bounds <- function(atoms, held) {
  values <- t(held[seq_len(length(atoms$cuts) + 1), , drop = FALSE])
  list(lower = c(NA, atoms$cuts)[max.col(values, "first")],
       upper = c(atoms$cuts, NA)[max.col(values, "last")],
       missing = if (atoms$has_missing) held[nrow(held), ] else rep(NA, ncol(held)),
       values = rowSums(values) > 0)
}

count_conditions <- function(rule, encoder) {
  all_atoms <- tree_atoms(rule, encoder)
  cuts <- head(sort(unique(rule$score[rule$left == 0]), decreasing = TRUE), -1)
  boxes <- simplified_boxes(rule, all_atoms, cuts)$boxes
  sum(vapply(all_atoms, function(atoms) {
    held <- atoms_in_boxes(atoms, boxes)
    bounded <- colSums(held) < nrow(held)
    if (is.null(atoms$cuts)) return(sum(bounded))
    bounds <- box_bounds(atoms, held)
    parts <- (!is.na(bounds$lower)) + (!is.na(bounds$upper)) + (bounds$missing %in% TRUE)
    sum(pmax(parts, 1)[bounded])
  }, 0))
}

# Each box's condition on one column, or "".
atoms_condition <- function(atoms, boxes, encoder) {
  held <- atoms_in_boxes(atoms, boxes)
  j <- atoms$column
  if (!is.null(atoms$cuts)) {
    return(do.call(bounds_condition, c(list(encoder, j), box_bounds(atoms, held))))
  }
  words <- c(format_categories(encoder$levels[[j]]), if (atoms$has_missing) "missing")
  atom <- c(atoms$atom, if (atoms$has_missing) nrow(held))
  text <- character(length(boxes))
  for (k in which(colSums(held) < nrow(held))) {
    text[k] <- set_condition(encoder$names[j], words, held[atom, k])
  }
  text
}

#' @export
format_rules.rocrank_tree <- function(fit, cuts = fit$strata$cuts) {
  all_atoms <- tree_atoms(fit$rule, fit$encoder)
  found <- simplified_boxes(fit$rule, all_atoms, cuts)
  conditions <- lapply(all_atoms, atoms_condition, found$boxes, fit$encoder)
  format_strata(format_boxes(conditions, length(found$boxes)), found$stratum, length(cuts) + 1)
}

#' @rdname print.rocrank_histogram
#' @export
print.rocrank_tree <- function(x, ...) {
  leaves <- sum(check_model(x, "x")$rule$left == 0)
  print_model_header(x, paste("Ranking tree:", counted(leaves, "leaf", "leaves"), "in",
                              counted(length(x$strata$cuts) + 1, "stratum", "strata")))
  small <- leaves <= 40
  words <- function(strata) format_rules(x)[strata]
  print_strata_rules(x, min(x$rule$score[x$rule$left == 0]), words,
                     most_strata = if (small) 40 else 6, most_lines = if (small) 30 else 5)
  if (!small) cat("\nFor rules short enough to read, set `max_leaves`.\n")
  invisible(x)
}

#' @rdname print.rocrank_histogram
#' @export
summary.rocrank_tree <- function(object, ...) strata_table(check_model(object, "object"), ...)
