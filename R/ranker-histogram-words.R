# A histogram rule's cells as boxes, and in words.

# For each axis, the `first` and `last` bin of each of `cells`. They are 0 and 0 for the missing
# values alone, and 0 and the last bin on an axis that does not bound the cell.
cell_bins <- function(rule, cells = seq_along(rule$score)) {
  lapply(seq_along(rule$columns), function(axis) {
    level <- c(0L, cummax(rule$step_level * (rule$step_axis == axis)))[rule$steps[cells] + 1L]
    bin <- rule$examples[[axis]][rule$example[cells]]
    depths <- rule$depths[[axis]]
    range <- list(first = integer(length(cells)), last = rep(length(depths) + 1L, length(cells)))
    for (at in setdiff(level, 0)) {
      starts <- c(0L, 1L, which(depths <= at) + 1L, length(depths) + 2L)
      interval <- findInterval(bin[level == at], starts)
      range$first[level == at] <- starts[interval]
      range$last[level == at] <- starts[interval + 1L] - 1L
    }
    range
  })
}

finest_cells <- function(rule) setdiff(seq_along(rule$score), rule$parent[-1])

# Boxes times steps times axes. Rules that would take more are past reading, merged or not.
most_merging_work <- 2e7

#' @export
format_rules.rocrank_histogram <- function(fit, cuts = fit$strata$cuts) {
  format_histogram_rule(fit, cuts, seq_len(length(cuts) + 1))
}

# The rules of some strata, each with at most `most` alternatives.
format_histogram_rule <- function(fit, cuts, strata, most = Inf) {
  rule <- fit$rule
  cells <- finest_cells(rule)
  stratum <- match(stratum_of(rule$score[cells], cuts), strata)
  cells <- cells[!is.na(stratum)]
  boxes <- list(stratum = stratum[!is.na(stratum)], ranges = cell_bins(rule, cells))
  chain <- rule$step_axis[seq_len(max(rule$steps[cells], 0))]
  category <- fit$encoder$types[rule$columns] == "category"
  if (as.double(length(cells)) * length(chain) * length(category) <= most_merging_work) {
    for (axis in rev(chain)) boxes <- merge_boxes(boxes, axis, category[axis])
  }
  boxes <- take(boxes, ave(boxes$stratum, boxes$stratum, FUN = seq_along) <= most)
  conditions <- lapply(unique(chain), function(axis) {
    axis_condition(fit, axis, boxes$ranges[[axis]])
  })
  format_strata(format_boxes(conditions, length(boxes$stratum)), boxes$stratum, length(strata))
}

# Joins the boxes of a stratum that differ on this axis only: adjacent intervals into one, or
# categories into a `set`. A set's number stands in for its bins when other axes merge.
merge_boxes <- function(boxes, axis, category) {
  own <- boxes$ranges[[axis]]
  others <- lapply(boxes$ranges[-axis], `[`, c("first", "last"))
  keys <- c(list(boxes$stratum), unlist(others, recursive = FALSE, use.names = FALSE))
  sorted <- do.call(order, c(keys, list(own$first)))
  own <- take(own, sorted)
  repeats <- function(x) c(FALSE, x[-1] == x[-length(x)])
  joins <- Reduce(`&`, lapply(take(keys, sorted), repeats))
  if (!category) joins <- joins & own$first > 1 & own$first == c(-1, head(own$last, -1)) + 1
  boxes <- take(boxes, sorted[!joins])
  if (category) {
    sets <- own$set %||% ifelse(own$first == own$last, as.character(own$first), "")
    sets <- vapply(split(sets, cumsum(!joins)), paste, "", collapse = " ", USE.NAMES = FALSE)
    boxes$ranges[[axis]] <- list(first = match(sets, sets), last = match(sets, sets), set = sets)
  } else {
    boxes$ranges[[axis]]$last <- own$last[c(!joins[-1], TRUE)]
  }
  boxes
}

axis_condition <- function(fit, axis, range) {
  rule <- fit$rule
  j <- rule$columns[axis]
  if (fit$encoder$types[j] != "category") {
    edges <- c(NA, NA, rule$cuts[[axis]], NA)
    distinct <- range$first * (length(edges) + 1) + range$last
    one <- take(range, !duplicated(distinct))
    missing <- ifelse(one$first == 0, TRUE, if (rule$has_missing[axis]) FALSE else NA)
    words <- bounds_condition(fit$encoder, j, edges[one$first + 1], edges[one$last + 2], missing,
                              one$last > 0)
    return(words[match(distinct, unique(distinct))])
  }
  sets <- range$set %||% ifelse(range$first == range$last, as.character(range$first), "")
  name <- fit$encoder$names[j]
  names <- c("missing", format_categories(fit$encoder$levels[[j]]))
  words <- vapply(strsplit(unique(sets), " ", fixed = TRUE), function(bins) {
    bins <- as.integer(bins)
    if (!all(seq_along(names[-1]) %in% bins) || identical(bins, 0L)) {
      return(set_condition(name, names[bins + 1], TRUE, FALSE))
    }
    # All categories together are no condition, unless they shut out missing values.
    if (rule$has_missing[axis] && !0 %in% bins) paste(name, "is not missing") else ""
  }, "")
  replace(words[match(sets, unique(sets))], !nzchar(sets), "")
}

#' Print and summarise a histogram rule or a ranking tree
#'
#' `print()` shows the strata from the top, with their rules. Of many strata it shows both ends, and
#' of a long rule the start. `rate` is the share of positives in training, and `score` is that share
#' after shrinkage. `summary()` has them all in full, with intervals for the rates. The rules
#' describe the training rows: they do not say where a new category goes.
#'
#' @param x,object A model from [ranker_histogram()] or [ranker_tree()].
#' @param ... For `summary()`, arguments of [strata_table()], such as `newdata`. `print()` ignores
#'   them.
#' @return `print()` returns `x`, invisibly. `summary()` returns the model's [strata_table()].
#' @examples
#' fit <- ranker_histogram(case ~ spontaneous + induced, infert, level = 1)
#' fit
#' summary(fit)
#' @export
print.rocrank_histogram <- function(x, ...) {
  rule <- check_model(x, "x")$rule
  print_model_header(x, paste0(
    "Histogram rule at level ", rule$level, ", shrinkage ", format(rule$shrink), ": ",
    counted(length(finest_cells(rule)), "occupied cell"), " in ",
    counted(length(x$strata$cuts) + 1, "stratum", "strata")
  ))
  axes <- unique(rule$step_axis)
  columns <- rule$columns[axes]
  parts <- lengths(rule$depths)[axes] + (x$encoder$types[columns] != "category") +
    rule$has_missing[axes]
  grid <- listed(paste0(x$encoder$names[columns], " (", parts, ")"), 12)
  if (length(axes) > 0) writeLines(strwrap(paste("Grid:", grid), getOption("width"), exdent = 2))
  words <- function(strata) format_histogram_rule(x, x$strata$cuts, strata, most = 6)
  print_strata_rules(x, min(rule$score[finest_cells(rule)]), words, most_strata = 6, most_lines = 5)
  invisible(x)
}

#' @rdname print.rocrank_histogram
#' @export
summary.rocrank_histogram <- function(object, ...) strata_table(check_model(object, "object"), ...)
