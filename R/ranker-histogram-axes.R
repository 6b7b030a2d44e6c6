# The axes of a histogram rule. An axis has its `cuts`, and the `depth` from which each counts.

# NULL, or for each column its ascending cuts as encoded numbers, or NULL.
check_breaks <- function(breaks, encoder) {
  if (is.null(breaks)) return(NULL)
  cuttable <- encoder$names[!encoder$types %in% c("category", "ordered", "logical")]
  if (!is.list(breaks)) breaks <- setNames(rep(list(breaks), length(cuttable)), cuttable)
  if (is.null(names(breaks)) && length(breaks) == length(cuttable)) names(breaks) <- cuttable
  if (length(breaks) == 0 || is.null(names(breaks))) {
    abort("`breaks` must name each numeric predictor that it cuts once, as in ",
          "list(age = c(30, 50)).")
  }
  at <- named_places(breaks, encoder, "breaks")
  refuse_named(breaks, !names(breaks) %in% cuttable, "breaks",
               ", but can cut only predictors that are numbers, dates or times.")
  replace(vector("list", length(encoder$names)), at,
          Map(check_column_breaks, breaks, names(breaks), encoder$types[at]))
}

# -Inf and Inf are the outer ends, as cut() wants them, and cut nothing.
check_column_breaks <- function(cuts, name, type) {
  found <- if (is.atomic(cuts) && !is.null(cuts)) column_type(cuts)
  if (!identical(found, type) || anyNA(cuts)) {
    abort("The `breaks` of `", name, "` must be ", type_nouns[[type]], " with none missing, not ",
          describe(cuts), ".")
  }
  cuts <- encode_number(cuts, name)
  sort(unique(cuts[is.finite(cuts)]))
}

exact_axis <- function(cuts, depth = rep(1L, length(cuts))) list(cuts = cuts, depth = depth)

grid_axes <- function(input, settings, levels) {
  encoder <- input$encoder
  axes <- Map(fixed_axis, encoder$types, lengths(encoder$levels), settings$breaks %||% list(NULL))
  free <- which(vapply(axes, is.null, NA))
  axes[free] <- if (settings$grid != "quantile") {
    Map(even_axis, input$x[free], encoder$names[free], settings$grid, levels)
  } else if (length(free) > 0) {
    halved <- .Call(C_halve_columns, list(columns = input$x[free], weights = case_weights(input),
                                          levels = levels, threads = input$threads))
    Map(function(axis, x) exact_axis(whole_cuts(axis$cuts, x), axis$depth), halved, input$x[free])
  }
  unname(axes)
}

# NULL for an axis that the level cuts.
fixed_axis <- function(type, categories, breaks) {
  switch(type,
    category = exact_axis(double(), rep(1L, categories)),
    ordered = exact_axis(as.double(seq_len(categories))[-1]),
    logical = exact_axis(1),
    if (!is.null(breaks)) exact_axis(breaks)
  )
}

even_axis <- function(values, name, grid, levels) {
  if (grid == "unit" && any(values < 0 | values > 1, na.rm = TRUE)) {
    abort("The column `", name, "` has values outside [0, 1], which `grid = \"unit\"` cannot ",
          "hold. Rescale it, or use `grid = \"range\"`.")
  }
  finite <- values[is.finite(values)]
  ends <- if (grid == "unit") c(0, 1) else if (length(finite) > 0) range(finite) else c(0, 0)
  index <- seq_len(2^levels - 1)
  share <- index / 2^levels
  cuts <- ends[1] * (1 - share) + ends[2] * share
  # A cut such as 1.1864999999999999 sheds its rounding error.
  if (grid == "range" && ends[2] - ends[1] > 1e-4 * max(abs(ends))) {
    cuts <- round(cuts, 13 - floor(log10(max(abs(ends)))))
  }
  depth <- levels - as.integer(log2(bitwAnd(index, -index)))
  # Rounding may put several cuts on one number: the coarsest stays.
  kept <- order(cuts, depth)
  kept <- kept[!duplicated(cuts[kept]) & cuts[kept] > ends[1] & ends[1] < ends[2]]
  exact_axis(cuts[kept], depth[kept])
}

grid_bins <- function(columns, cuts, depths, threads) {
  .Call(C_grid_bins, list(columns = columns, cuts = cuts, depths = depths, threads = threads))
}

# The rows as src/core/histogram/grid.h takes them. Leave-one-out then leaves out as many rows as
# make one independent row.
grid_units <- function(input, axes) {
  depths <- lapply(axes, `[[`, "depth")
  weights <- if (is_reweighted(input)) effective_weights(input)
  totals <- (input$counts %||% rep(1, input$rows)) * (weights %||% 1) / (input$design_effect %||% 1)
  list(bins = grid_bins(input$x, lapply(axes, `[[`, "cuts"), depths, input$threads),
       positive = is_positive(input), totals = totals, weights = weights, depths = depths,
       threads = input$threads)
}
