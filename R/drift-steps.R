# Whether a column has stepped further from its last periods than it usually does.
#
# A sketch is what a monitor keeps of one column in one period: some `values` at evenly spaced
# ranks; the effective number of `rows`; the share `missing`; the share of `novel` values; the
# `link`, which is the column's correlation with what the other columns predict; and an empty
# vector `like` its numbers, which tells dates from others.

sketch_points <- 500

# `known` is the reference's text values, or the decimals that its numbers have.
column_sketch <- function(column, weights, known, link) {
  there <- !is.na(column)
  x <- if (is_text(column)) as.character(column[there]) else as.double(column[there])
  # Storage in single precision changes a number in its eighth digit, and keeps six.
  novel <- if (is.character(x)) !x %in% known else has_more_decimals(x, known, 1e-7)
  if (is.double(x)) x <- ifelse(abs(x) < 1e6, signif(x, 6), round(x))
  list(values = spaced_values(x, weights[there]), rows = independent_rows(weights), link = link,
       like = if (is.double(x)) column[0], missing = weighted.mean(!there, weights),
       novel = sum(proportions(weights[there])[novel]))
}

spaced_values <- function(x, weights) {
  order <- order(x, method = "radix")
  x[order][even_places(weights[order], if (length(x) > 0) sketch_points else 0)]
}

has_more_decimals <- function(x, digits, tolerance) {
  is.finite(x) & abs(x - round(x, digits)) > tolerance * abs(x)
}

known_values <- function(column) {
  if (all(is.na(column))) return(Inf)
  if (is_text(column)) return(setdiff(as.character(unique(column)), rare_label))
  x <- as.double(column[!is.na(column)])
  Find(function(digits) sum(has_more_decimals(x, digits, 1e-13)) <= length(x) / 20, 0:10) %||% Inf
}

# The sketches of some `records` as one, or NULL if there are none.
pooled_sketch <- function(records) {
  if (length(records) == 0) return(NULL)
  sketches <- lapply(records, `[[`, "sketch")
  part <- function(name) unlist(lapply(sketches, `[[`, name), use.names = FALSE)
  rows <- part("rows")
  weights <- rep(rows * (1 - part("missing")), lengths(lapply(sketches, `[[`, "values")))
  means <- lapply(setNames(nm = c("link", "missing", "novel")), function(name) {
    weighted.mean(part(name), rows)
  })
  c(means, list(values = spaced_values(part("values"), weights), rows = sum(rows)))
}

# Those of `values` that stand at these shares of the way through them.
ranked_at <- function(values, shares) values[ceiling(shares * length(values))]

# The kinds of step. None counts under its `least`. One of its `gross` size is a change that no
# population makes, so it needs no history. Those that can `wander` add up over the periods.
step_kinds <- data.frame(
  row.names = c("missing", "constant", "code", "spike", "novel", "scale", "link", "heap", "shape"),
  least = c(0.05, 0.02, 0.05, 0.1, 0.1, 0.4, 0.2, 0.05, 0.05),
  gross = c(0.1, 0.25, 0.15, 0.2, 0.2, log(8), 0.5, Inf, Inf),
  wanders = rep(c(FALSE, TRUE), 5:4)
)

# A step in a share must be this many of its rows' standard errors.
sure_z <- 4

# The size of each kind of step from the sketch `base` to `now`, and the rows' sampling `noise`.
column_step <- function(base, now) {
  n <- pmax(c(base$rows * (1 - base$missing), now$rows * (1 - now$missing)), 1e-9)
  noise <- sqrt(sum(1 / n))
  rise <- function(p, q, n) (q - p) * (share_z(pmin(p, 1), pmin(q, 1), n[1], n[2]) > sure_z)
  rows <- c(base$rows, now$rows)
  step <- c(setNames(numeric(nrow(step_kinds)), rownames(step_kinds)), noise = min(noise, 1))
  step["missing"] <- rise(base$missing, now$missing, rows) +
    rise(now$missing, base$missing, rev(rows))
  if (length(base$values) == 0 || length(now$values) == 0) return(step)
  both <- aligned_shares(base, now)
  p <- both$p
  q <- both$q
  step["constant"] <- if (max(q) == 1) rise(p[which.max(q)], 1, n) else 0
  step["spike"] <- max(rise(p, q, n) * (q > 3 * p))
  step["novel"] <- rise(base$novel, now$novel, n) * (now$novel > 3 * base$novel)
  # A shuffled column loses nearly all of its link. Real changes only weaken it.
  is_lost <- isTRUE(base$link > max(0.3, 3 * now$link) && base$link - now$link > sure_z * noise)
  step["link"] <- if (is_lost) base$link - now$link else 0
  step["heap"] <- max(q - p)
  step["shape"] <- max(abs(if (is.double(both$values)) cumsum(q - p) else q - p))
  if (!is.double(both$values)) return(step)
  # A code such as 0 or -9999 is a new value at one end, which has nothing near it.
  ends <- range(which(q > 0))
  gaps <- c(diff(unique(now$values)), Inf)[c(1, max(sum(q > 0) - 1, 1))]
  apart <- q[ends] > 10 * p[ends] & (gaps >= diff(ranked_at(base$values, c(0.4, 0.6)))) %in% TRUE
  step["code"] <- max(rise(p[ends], q[ends], n) * apart)
  replace(step, "scale", scale_step(base, now, n))
}

aligned_shares <- function(base, now) {
  values <- sort(unique(c(base$values, now$values)), method = "radix")
  shares <- function(sketch) shares_of_classes(match(sketch$values, values), length(values))
  list(values = values, p = shares(base), q = shares(now))
}

# The log of how many times the spread has changed, or of how many spreads the median has moved.
# A value that most rows hold, such as an amount of 0, is left out.
scale_step <- function(base, now, n) {
  middle <- ranked_at(base$values, 0.5)
  usual <- middle[mean(base$values == middle) > 0.5]
  ends <- mapply(function(values, rows) {
    kept <- !values %in% usual
    if (mean(kept) * rows < 20) rep(NA, 3) else ranked_at(values[kept], c(0.1, 0.5, 0.9))
  }, list(base$values, now$values), n)
  spreads <- ends[3, ] - ends[1, ]
  steps <- c(abs(diff(log(spreads))), log1p(abs(diff(ends[2, ])) / spreads[1]))
  max(0, steps[is.finite(steps)])
}

# So many ordinary periods teach what is usual, and at most so many of the latest are used.
learning_periods <- 8
remembered_periods <- 104

# For each kind of step, the chance `p` of one this large, and whether it `is_unusual` at the
# `level`. This is Student's prediction limit on the square roots of the `earlier` steps, which have
# a row a period. There is no `p` while they are too few.
test_step <- function(step, earlier, level) {
  p <- NA * step
  if (nrow(earlier) >= learning_periods) {
    centre <- colMeans(sqrt(earlier))
    spread <- pmax(apply(sqrt(earlier), 2, sd), sqrt(step[["noise"]]) / 4)
    # A period of fewer rows than usual steps further by chance alone.
    excess <- sqrt(step) - centre - max(0, sqrt(step[["noise"]]) - centre[["noise"]])
    p <- pt(-excess / spread / sqrt(1 + 1 / nrow(earlier)), nrow(earlier) - 1)
  }
  largest <- apply(earlier, 2, max, 0)
  is_rare <- p <= level & step > largest
  list(p = head(p, -1), is_unusual = step >= c(step_kinds$least, Inf) &
         (is_rare %in% TRUE | step >= pmax(c(step_kinds$gross, Inf), 1.5 * largest)))
}

column_effect <- function(step) min(0.5, (step[["shape"]] + step[["missing"]]) / 2)

# What a period keeps of a column: its `sketch`; its `step` from the last three ordinary periods;
# how `far` it is from the `anchor`, which is the reference or the accepted normal; the step's `p`;
# and for an unusual one, its `fault` and the `text` that describes it. `past` has the column's
# records so far. One with a fault is ordinary only if it has been made `normal`, and the base then
# starts again there.
judge_column <- function(sketch, past, anchor, level) {
  is_sound <- vapply(past, function(record) is.null(record$fault), NA)
  is_normal <- is_sound | vapply(past, `[[`, NA, "normal")
  restart <- max(0, which(is_normal & !is_sound))
  recent <- tail(which(is_normal & seq_along(past) >= restart), 3)
  anchor <- anchor %||% sketch
  base <- pooled_sketch(past[recent]) %||% anchor
  record <- list(sketch = sketch, step = column_step(base, sketch),
                 far = column_step(anchor, sketch))
  if (is.null(level)) return(record)
  sound <- tail(past[is_sound], remembered_periods)
  usual <- function(part) t(vapply(sound, `[[`, record$step, part))
  earlier <- usual("step")
  # A column whose commonest value comes and goes may well be constant for a period.
  earlier[, "constant"] <- earlier[, "heap"]
  # Since the last ordinary period, a column that wanders has had time to go further.
  reach <- clamped(colSums(usual("far")) / pmax(colSums(earlier), 1e-9), 1,
                   sqrt(length(past) + 1 - max(0, recent)))
  step <- record$step / ifelse(c(step_kinds$wanders, FALSE), reach, 1)
  test <- test_step(step, earlier, level / nrow(step_kinds))
  record$p <- min(1, nrow(step_kinds) * min(test$p))
  kind <- names(which(test$is_unusual))[1]
  if (is.na(kind)) return(record)
  # A step back to the anchor is no fault.
  is_back <- !any(test_step(record$far, earlier, level / nrow(step_kinds))$is_unusual) &&
    (step_kinds[kind, "wanders"] || sum(record$far) < sum(step) / 2)
  if (is_back) record else c(record, fault = kind, text = format_step(kind, base, sketch))
}

# A column's record with whether its fault is `costly`, by its replay's `cost`, or else by its size.
priced <- function(record, cost, settings) {
  if (NROW(cost) == 0) return(c(record, costly = column_effect(record$step) >= settings$min_effect))
  # A feed that is plainly broken gets no benefit of the doubt.
  possible <- cost$impact + if (step_kinds[record$fault, "wanders"]) cost$se else 2 * cost$batch_se
  record$text <- paste0(
    record$text, ", which costs about ", format_auc(max(cost$impact, 0)), " of AUC",
    if (cost$moves >= 0.05) sprintf(" and moves %.0f%% of rows past a cut-off", 100 * cost$moves)
  )
  c(record, impact = cost$impact,
    costly = cost$moves >= settings$min_shift || possible >= max(settings$min_impact, 1e-9))
}

format_step <- function(kind, base, now) {
  from_to <- function(...) paste("from", paste(c(...), collapse = " to "))
  shares <- function(...) paste(from_to(format_share(c(...))), "of the rows")
  if (kind == "missing") return(paste("missing values went", shares(base$missing, now$missing)))
  both <- aligned_shares(base, now)
  numbers <- is.double(both$values)
  if (kind == "novel" && !numbers) return(paste("new values went", shares(base$novel, now$novel)))
  if (kind == "link") {
    return(paste("its correlation with the other columns went",
                 from_to(sprintf("%.2f", c(base$link, now$link)))))
  }
  middle <- function(sketch) {
    paste(format_values(ranked_at(sketch$values, c(0.1, 0.9)), now$like), collapse = " to ")
  }
  if (numbers && switch(kind, novel = TRUE, scale = , shape = middle(base) != middle(now), FALSE)) {
    return(paste0("most values were ", middle(base), " and are now ", middle(now),
                  if (kind == "novel") ", with more decimals than before"))
  }
  k <- which.max(switch(kind, constant = both$q, shape = abs(both$q - both$p), both$q - both$p))
  value <- both$values[k]
  value <- if (numbers) format_values(value, now$like) else quoted(shortened(value))
  paste("the value", value, "went", shares(both$p[k], both$q[k]))
}
