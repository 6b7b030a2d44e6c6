# The choice of a histogram rule's level, columns and shrinkage. A chain is a list of `step_axis`
# and `step_level`; a trial is a chain with its `level`, its `cells` and its `criterion`.

shrinks_tried <- 2^(0:10)
shrink_while_picking <- 16 # no less is tried afterwards, since picking flatters fine cells
most_levels_tried <- 12L
class_sample <- 2^16

learn_histogram <- function(input, settings) {
  most <- if (is.null(settings$smoothness)) most_levels_tried else most_levels
  levels <- settings$level %||% as.integer(min(most, ceiling(log2(total_rows(input)))))
  axes <- grid_axes(input, settings, levels)
  units <- grid_units(input, axes)
  search <- grid_search(units, axes, input$encoder, settings, levels)
  level <- settings$level %||% if (!is.null(settings$smoothness)) smooth_level(search, levels)
  tried <- if (is.null(level)) try_levels(search) else try_levels(search, level, level)
  best <- tried$best
  # Equal shares must tie, whatever rounding the scale of the weights brings.
  shares <- c("share", "scores")
  if (!is.null(units$weights)) best$cells[shares] <- lapply(best$cells[shares], signif, 12)
  list(rule = stored_histogram(axes, units, best), scores = best$cells$scores,
       selection = tried$selection)
}

grid_search <- function(units, axes, encoder, settings, levels) {
  pick <- function(units, chain = list(step_axis = integer(), step_level = integer())) {
    .Call(C_grid_pick, c(units, chain, list(
      shrink = settings$shrink %||% shrink_while_picking, pick = settings$pick, levels = levels,
      progress = progress_label("Picking columns")
    )))
  }
  found <- if (settings$pick && length(units$totals) > 4 * class_sample) {
    # The early steps are plain enough on a sample, and all rows only carry the chain on.
    sampled <- function(rows) unique(rows[spread_rows(length(rows), class_sample)])
    rows <- sort(c(sampled(which(units$positive)), sampled(which(!units$positive))))
    by_row <- setdiff(names(units), c("depths", "threads"))
    pick(units, pick(replace(units, by_row, take(units[by_row], rows))))
  } else {
    pick(units)
  }
  list(units = units, settings = settings, rows = sum(units$totals),
       share = weighted.mean(units$positive, units$totals),
       picked = if (settings$pick) found[c("step_axis", "step_level")],
       by_strength = order(-signif(found$gains, 9), encoder$names, method = "radix"),
       category = encoder$types == "category", has_missing = vapply(units$bins, min, 0L) == 0,
       halved = vapply(axes, function(axis) max(axis$depth, 0L), 0L))
}

# The level at which the halved axes give about N^(1 / (1 + 2 smoothness)) cells.
smooth_level <- function(search, levels) {
  axes <- unique(search$picked$step_axis %||% search$by_strength)
  halvings <- log2(search$rows) / (1 + 2 * search$settings$smoothness)
  as.integer(min(levels, max(1, round(halvings / max(1, sum(search$halved[axes] > 1))))))
}

# Goes on for two levels past the best, and to level 4 at least: a fine pattern may show nothing on
# a coarse grid.
try_levels <- function(search, from = 1L, to = max(search$halved, 1L)) {
  best <- NULL
  rows <- list()
  for (level in from:to) {
    trial <- try_level(search, level, best)
    rows[[length(rows) + 1]] <- list(
      level = level, cells = trial$size, criterion = trial$criterion,
      occupied = length(trial$cells$leaves), columns = length(unique(trial$step_axis)),
      shrink = trial$cells$shrink
    )
    if (is.null(best) || trial$criterion > best$criterion + 1e-12) best <- trial
    may_win <- search$settings$select == "penalty" &&
      1 - grid_penalty(search, trial$size) > best$criterion
    if (level >= max(4, best$level + 2) && !may_win) break
  }
  list(best = best, selection = list2DF(do.call(Map, c(list(c), rows))))
}

# Picking one step at a time can miss a pattern that needs every axis, so the whole grid competes
# while it has fewer cells than there are rows.
try_level <- function(search, level, best) {
  whole <- whole_chain(search, level)
  if (is.null(search$picked)) return(try_chain(search, whole, level))
  chain <- search$picked
  chain$step_level <- pmin(chain$step_level, level)
  chain <- take(chain, !duplicated(chain$step_axis * (most_levels + 1) + chain$step_level))
  picked <- if (identical(chain, best[names(chain)])) best else try_chain(search, chain, level)
  if (grid_size(search, whole) > search$rows) return(picked)
  whole <- try_chain(search, whole, level)
  if (whole$criterion > picked$criterion + 2 / search$rows) whole else picked
}

whole_chain <- function(search, level) {
  axis <- rep(search$by_strength, level)
  step_level <- rep(seq_len(level), each = length(search$by_strength))
  cuts <- step_level <= pmax(search$halved, search$has_missing)[axis]
  list(step_axis = axis[cuts], step_level = step_level[cuts])
}

grid_size <- function(search, chain) {
  last <- take(chain, !duplicated(chain$step_axis, fromLast = TRUE))
  cuts <- unlist(Map(function(depth, level) sum(depth <= level),
                     search$units$depths[last$step_axis], last$step_level))
  prod(cuts + (!search$category[last$step_axis]) + search$has_missing[last$step_axis])
}

try_chain <- function(search, chain, level) {
  shrinks <- shrinks_tried[is.null(search$picked) | shrinks_tried >= shrink_while_picking]
  cells <- .Call(C_grid_cells, c(search$units, chain, list(
    shrinks = search$settings$shrink %||% shrinks, progress = progress_label("Counting cells")
  )))
  size <- grid_size(search, chain)
  criterion <- if (search$settings$select == "cv") {
    1 - cells$error / (search$rows * search$share * (1 - search$share))
  } else {
    unmerged_auc(cells) - grid_penalty(search, size)
  }
  c(chain, list(level = level, cells = cells, size = size, criterion = criterion))
}

# The training AUC with no credit for pairs within a cell.
unmerged_auc <- function(cells) {
  positives <- cells$positives[cells$leaves] / cells$positives[1]
  negatives <- cells$negatives[cells$leaves] / cells$negatives[1]
  falling <- order(negatives / positives)
  sum(negatives[falling] * (cumsum(positives[falling]) - positives[falling]))
}

grid_penalty <- function(search, cells) {
  if (cells > 1e300) return(Inf)
  sqrt(lgamma(2 * cells + 1) / (2 * search$rows)) / (search$share * (1 - search$share))
}
