# Estimates, and the one loop that makes them for each score, group and horizon. They are a list
# whose fields have a value an estimate:
# * estimate; kind; low, chance and high, its range; and `centre`, the estimate less any bias.
# * variance, corrected, df, design_df, size, rows: see core/infer/units.h.
# * equal_rows: whether the rows are independent and weigh the same.
# * sample: estimates from different samples are independent.
# * units: NULL, or each unit's influence. Estimates of one `frame` number their units alike, and
#   the frame 0 is that of the rows as they were given.
# * replicates and tally, for a bootstrap; and `noise`, for a calibration.
# And lists of such columns:
# * keys: what tells the estimates apart. Those that differ only in `score` or `group` are compared.
# * by: the user's own columns, where several make the `group`.
# * columns: further figures for a table.

spread_fields <- c("variance", "corrected", "df", "design_df", "size", "rows")

estimate_fields <- c(spread_fields, "estimate", "centre", "kind", "low", "chance", "high", "sample",
                     "frame", "equal_rows", "units", "replicates", "tally", "noise")

estimate_tables <- c("keys", "by", "columns")

as_estimates <- function(value, sums, kind = "area", range = unit_range, keys = NULL) {
  count <- length(value)
  kind <- rep_len(kind, count)
  which <- 3L - (kind == "real") - 2L * (kind == "ratio")
  low <- c(0, -Inf, range[1])[which]
  high <- c(Inf, Inf, range[3])[which]
  if (anyNA(value)) value[is.na(value)] <- NA_real_
  # Rounding leaves a trace where the variance is 0.
  varies <- sums$variance * sums$size > 1e-28 * pmin.int(value^2 + (which == 3), (high - low)^2)
  list(variance = sums$variance * varies, corrected = sums$corrected * varies, df = sums$df,
       design_df = sums$design_df, size = sums$size, rows = sums$rows, estimate = value,
       centre = value, kind = kind, low = low, chance = c(1, 0, range[2])[which], high = high,
       sample = rep.int(1L, count), frame = seq_len(count), equal_rows = rep.int(TRUE, count),
       units = vector("list", count), keys = keys)
}

some_estimates <- function(x, kept) {
  for (field in estimate_fields) x[[field]] <- x[[field]][kept]
  for (table in estimate_tables) x[[table]] <- take(x[[table]], kept)
  if (!is.null(x$covariance)) x$covariance <- x$covariance[kept, kept, drop = FALSE]
  x
}

# A list of estimates as one. Their tables must have the same columns.
bind_estimates <- function(parts) {
  x <- parts[[1]]
  if (length(parts) == 1) return(x)
  names(parts) <- NULL
  for (field in estimate_fields) x[[field]] <- do.call(c, lapply(parts, `[[`, field))
  for (table in estimate_tables) {
    for (name in names(x[[table]])) {
      x[[table]][[name]] <- stack_values(lapply(parts, function(part) part[[table]][[name]]))
    }
  }
  if (any(x$frame > 0)) {
    frames <- lapply(parts, `[[`, "frame")
    x$frame <- x$frame + (x$frame > 0) * rep(cumsum(c(0, vapply(frames, max, 0)))[seq_along(parts)],
                                             lengths(frames))
  }
  x$covariance <- NULL
  x
}

# `measure(rows)` gives the estimates for the input of one score in one group at one horizon; or if
# it takes `all_scores` at once, one for each. Scores are `paired` if their rows are all complete.
estimate_each <- function(input, measure, paired = TRUE, all_scores = FALSE) {
  horizons <- input[["horizon"]]
  if (length(horizons) > 1000) {
    abort("`horizon` has ", format_count(length(horizons)), " times, and at most 1,000 are taken. ",
          "A few dozen draw the curve.")
  }
  input$tracked <- isTRUE(input[["tracked"]]) ||
    paired && (score_count(input) > 1 || length(horizons) > 1)
  groups <- if (!is.null(input$extra[["by"]])) group_codes(input$extra$by, "by", TRUE)
  if (!is.null(groups)) input$extra$by <- groups$code
  x <- if (length(horizons) < 2) {
    estimate_groups(with_unit_codes(input), groups, measure, all_scores)
  } else {
    bind_estimates(lapply(horizons, function(horizon) {
      rows <- with_unit_codes(at_horizon(input, horizon, input$tracked))
      x <- estimate_groups(rows, groups, measure, all_scores)
      x$keys <- c(list(horizon = rep(horizon, length(x$estimate))), x$keys)
      x
    }))
  }
  x$single <- input$single
  x
}

each_column <- function(rows, measure) {
  if (is.null(dim(rows$x)) && !is.list(rows$x)) return(measure(rows))
  bind_estimates(lapply(seq_len(score_count(rows)), function(j) measure(one_score(rows, j))))
}

estimate_groups <- function(input, groups, measure, all_scores) {
  names <- score_names(input)
  of_rows <- if (all_scores) measure else function(rows) each_column(rows, measure)
  if (is.null(groups)) {
    x <- of_rows(input)
    x$keys <- c(list(score = rep(names, each = length(x$estimate) / length(names))), x$keys)
    x$clusters <- input[["clusters"]]
    return(x)
  }
  code <- input$extra$by
  gone <- which(tabulate(code, length(groups$values)) == 0)
  if (length(gone) > 0) {
    abort("All the rows of ", listed(quoted(paste(groups$values[gone]))), " are censored by ",
          "`horizon` ", format_time(input$horizon), ". Use earlier ones, or leave them out.")
  }
  x <- bind_estimates(lapply(split_input(input, code), of_rows))
  each <- length(x$estimate) / length(groups$values)
  group <- rep(seq_along(groups$values), each = each)
  score <- rep_len(rep(seq_along(names), each = each / length(names)), length(group))
  x$keys <- c(list(score = names[score], group = take(groups$values, group)), x$keys)
  if (length(groups$keys) > 1) x$by <- take(groups$keys, group)
  cluster <- input$extra[["cluster"]]
  if (is.null(cluster) || is_nested(cluster, code)) x$sample <- group
  x$clusters <- input[["clusters"]]
  some_estimates(x, order(score))
}

# The mean of a measure over the blocks that have every class, with van Elteren's weights. Each
# block gives its rows' influence and its own allowances, and the design of them all does the rest.
across_blocks <- function(rows, measure, design = design_of(rows, classes = 2L)) {
  block <- rows$extra$block
  if (are_small(sum_by_code(rows$counts %||% rep(1, rows$rows), block))) {
    abort("These blocks are too small to have a curve each. Use the whole AUC of two classes, ",
          "which needs only their pairs.")
  }
  design$weights <- block_weights(rows, block, design$class, design$classes)
  members <- split(which(design$weights > 0), block[design$weights > 0])
  if (length(members) == 0 && is.null(rows$extra[["by"]])) abort_no_pairs()
  if (length(members) == 0) members <- list(which(design$class == design$class[1]))
  share <- class_shares(design$weights, design$class, design$counts)
  mass <- case_weights(design)
  weight <- proportions(vapply(members, function(own) sum(mass[own]), 0))
  whole <- rep_len(pair_rows_held(block, design$cluster), rows$rows) == 2
  rows[c("extra", "censoring", "tracked")] <- list(NULL, NULL, TRUE)
  parts <- lapply(members, function(own) measure(keep_rows(rows, own, design$class == 1L)))
  each <- function(field) vapply(parts, `[[`, 0, field)
  estimate <- sum(weight * each("estimate"))
  influence <- numeric(design$rows)
  for (k in seq_along(parts)) {
    own <- members[[k]]
    # In a cluster that holds a whole block, only the block's own departure does not cancel.
    influence[own] <- weight[k] * parts[[k]]$units[[1]]$influence / share[own] +
      whole[own] * (parts[[k]]$estimate - estimate) / design$classes
  }
  x <- new_estimates(estimate, influence, design, parts[[1]]$kind,
                     unlist(parts[[1]][c("low", "chance", "high")], use.names = FALSE),
                     reach = 2 / design$classes)
  x$size <- min(x$size, 1 / sum(weight^2 / each("size")))
  # The blocks' biases do not average out. The truth lies between their centres and their
  # estimates, and their allowances for few rows add up too. In a difference both cancel.
  gap <- sum(weight * each("centre")) - estimate
  doubt <- gap * (1 - sum(weight^2)) / 2
  x$centre <- estimate + gap - doubt
  hidden <- vapply(parts, function(part) part$units[[1]]$hidden %||% 0, 0)
  allowed <- pmax.int(each("corrected") - each("variance") - hidden, 0, na.rm = TRUE)
  x$corrected <- x$corrected + doubt^2 + sum(weight^2 * allowed)
  with_hidden(x, sum(weight^2 * hidden))
}

# `measure(tally)` for each of a list of curves. They have no rows by which to pair them, so only
# groups that share no clusters are known to be independent.
estimate_curves <- function(curves, measure, check = check_sampled) {
  parts <- lapply(curves, function(curve) measure(check(curve$tally)))
  curve <- rep(seq_along(parts), lengths(lapply(parts, `[[`, "estimate")))
  x <- bind_estimates(parts)
  keys <- take(curve_keys(curves), curve)
  own <- seq_along(keys) %in% match(c("score", "group"), names(keys))
  x$keys <- c(keys[own], x$keys)
  if (!all(own)) x$by <- keys[!own]
  if (!is.null(keys[["group"]]) && all(x$frame > 0)) x$sample <- match(keys$group, keys$group)
  x$single <- attr(curves, "single")
  x
}

# The units of a list of estimates, each with its `code` among the `count` of them all.
numbered_units <- function(units) {
  ids <- lapply(units, `[[`, "id")
  if (identical(ids, rep(ids[1], length(ids)))) {
    return(list(units = units, count = max(lengths(lapply(units, `[[`, "share"))), same = TRUE))
  }
  all <- group_codes(stack_values(ids), "cluster")
  codes <- split(all$code, rep(seq_along(ids), lengths(ids)))
  list(units = Map(function(own, code) c(own, list(code = code)), units, codes),
       count = length(all$values), same = FALSE)
}

unit_products <- function(numbered, part) {
  `dim<-`(.Call(C_unit_products, c(numbered, part = part)), rep(length(numbered$units), 2))
}

# NA for two estimates from one sample whose rows were not kept.
covariance_of <- function(x) {
  if (!is.null(x$covariance)) return(x$covariance)
  count <- length(x$estimate)
  covariance <- matrix(0, count, count)
  for (kept in alike(x$sample)) {
    covariance[kept, kept] <- if (is.null(x$replicates)) NA else replicate_covariance(x, kept)
    known <- if (is.null(x$replicates)) kept[lengths(x$units[kept]) > 0]
    for (own in alike(x$frame[known])) {
      own <- known[own]
      covariance[own, own] <- unit_products(numbered_units(x$units[own]), "usual")
    }
  }
  covariance[seq.int(1, by = count + 1, length.out = count)] <- x$variance
  if (anyNA(x$variance)) covariance[is.na(outer(x$variance, x$variance))] <- NA
  covariance
}

# The places of each value that occurs more than `least` times.
alike <- function(values, least = 1) {
  if (length(values) <= least) return(list())
  if (all(values == values[1])) return(list(seq_along(values)))
  sets <- unname(split(seq_along(values), match(values, values)))
  sets[lengths(sets) > least]
}

warn_unmeasured <- function(x, noun = "class") {
  if (!anyNA(x$variance)) return()
  places <- function(faulty) {
    keys <- take(x$keys, which(faulty))
    group <- if (!is.null(keys[["group"]])) paste("the group", quoted(as.character(keys$group)))
    listed(unique(group %||% backticked(keys[["score"]] %||% "score")))
  }
  absent <- is.na(x$estimate)
  if (any(absent)) {
    warn(if (noun == "pair") "No two rows can be ordered in " else "There is one class only in ",
         places(absent), ", so the estimate there is NA.")
  }
  if (any(is.na(x$variance) & !absent)) {
    unit <- if (isTRUE(x$clusters > 0)) "cluster" else "row"
    warn(if (noun == "pair") "One " else "A class has one ", unit,
         if (noun == "pair") " is in every comparable pair of " else " only in ",
         places(is.na(x$variance) & !absent), ", so the interval is NA. At least two are needed.")
  }
}
