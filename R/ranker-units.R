# A unit is a set of rows that must be held out together, since each gives the others' labels away:
# a cluster, or else the rows that their content shows to be copies or to have one subject.

# Encoded rows in an order that depends only on their content, with their units. A learner that
# starts from these cannot depend on the order in which they came.
training_rows <- function(input) {
  cluster <- input$extra[["cluster"]]
  cluster <- if (!is.null(cluster)) group_codes(cluster, "cluster", sorted = TRUE)$code
  keys <- list(is_positive(input), input$counts, input$weights, cluster, input$extra[["unit"]])
  sorted <- do.call(order, c(unname(input$x[order(names(input$x), method = "radix")]),
                             Filter(length, keys), method = "radix"))
  with_units(keep_rows(input, sorted))
}

# Adds extra$unit, which is NA for a row that stands alone; the `design_effect`; and either
# `subjects`, the columns by which subjects were recognised, or `copies`, the share of such rows.
with_units <- function(input) {
  if (!is.null(input$design_effect)) return(input)
  unit <- if (!is.null(input$extra[["cluster"]])) {
    group_codes(input$extra$cluster, "cluster")$code
  } else {
    input$extra[["unit"]] %||% if (is.null(input$encoder)) subject_codes(input$x)
  }
  if (is.null(unit)) {
    unit <- with_fixed_seed(content_units(input))
    input$subjects <- attr(unit, "columns")
    if (is.null(input$subjects)) input$copies <- mean(duplicated(unit, incomparables = NA))
  }
  input$extra$unit <- match(unit, unit, incomparables = NA)
  replace(input, "design_effect", label_design_effect(input))
}

# A code from 1 for each row's unit.
fold_units <- function(input) {
  unit <- with_units(input)$extra$unit
  if (all(is.na(unit))) return(seq_along(unit))
  unit[is.na(unit)] <- -seq_len(sum(is.na(unit)))
  match(unit, unique(unit))
}

# The `correlation` of the labels of two rows of one unit, and the mean number of such `mates` that
# a row has.
label_agreement <- function(input, unit) {
  joined <- !is.na(unit)
  positive <- is_positive(input)
  counts <- input$counts %||% rep(1, input$rows)
  rate <- weighted.mean(positive, counts)
  residuals <- (positive - rate) / sqrt(rate * (1 - rate))
  sums <- rowsum(cbind(counts, counts * residuals, counts * residuals^2)[joined, , drop = FALSE],
                 unit[joined], reorder = FALSE)
  mates <- sum(sums[, 1] * (sums[, 1] - 1))
  correlation <- sum(sums[, 2]^2 - sums[, 3]) / sum(sums[, 3] * (sums[, 1] - 1))
  list(correlation = max(0, correlation, na.rm = TRUE), mates = mates / sum(counts))
}

# How many rows say as much as one independent row (Kish 1965). A learner that took twelve copies
# for twelve witnesses would shrink too little. The correlation is squared, since the predictors
# explain part of a weak one. A slight effect is mostly noise.
label_design_effect <- function(input) {
  if (all(is.na(input$extra$unit))) return(1)
  agreement <- label_agreement(input, input$extra$unit)
  effect <- 1 + agreement$mates * agreement$correlation^2
  if (effect > 1.25) signif(effect, 3) else 1
}

# The fewest independent rows of a class: as many folds can each have both classes.
rarer_rows <- function(input) {
  unit <- input$extra[["unit"]]
  if (all(is.na(unit))) return(min(class_totals(input, input$counts)))
  first <- !duplicated(2 * unit + is_positive(input))
  min(class_totals(input, ifelse(is.na(unit), input$counts %||% 1, as.double(first))))
}

pilot_rows <- 4000
most_search_steps <- 30

# Subjects flatter a model by about the share of the rows that repeat one, times the correlation of
# their labels beyond that of neighbours. Below this, rows that agree are left apart.
least_flattery <- 0.2

# A unit for each row, or NA. As in record linkage (Fellegi and Sunter 1969), rows are linked if
# they agree on values that would seldom meet by chance. The common cells of a few coarse columns
# are no units: new rows will fall in them too, so a model may rightly learn them by heart.
content_units <- function(input) {
  x <- input$x
  if (is.null(input$encoder)) x <- lapply(x[is.na(identifier_reasons(x))], value_keys)
  if (length(x) == 0) return(rep(NA_integer_, input$rows))
  pilot <- sample.int(input$rows, min(input$rows, pilot_rows))
  # A user offers a category to be learned, so even a rare one is weak evidence of a subject.
  types <- input$encoder$types %||% vapply(input$x[names(x)], function(x) paste(column_type(x)), "")
  least <- ifelse(types %in% "category", 0.1, 0.1 / length(pilot))
  sample <- lapply(x, `[`, pilot)
  ties <- lapply(sample, function(column) tabulate(match(column, column)))
  # The share of the pairs of rows that agree in each column.
  agreeing <- vapply(ties, function(ties) sum(ties * (ties - 1)), 0) /
    max(length(pilot) * (length(pilot) - 1), 1)
  delayedAssign("tables", Map(pilot_shares, sample, ties, least, list(input$counts[pilot])))
  linked <- function(columns) {
    hashes <- row_hashes(x[columns])
    if (!anyDuplicated(hashes) && is.null(input$counts)) return(rep(NA_integer_, input$rows))
    group <- match(hashes, hashes)
    size <- weighted_counts(group, input$rows, input$counts)
    first <- which(size > 1)
    chance <- Reduce(`*`, Map(chance_of, take(x[columns], first), tables[columns]))
    match(group, first[is_linked(size[first], chance, total_rows(input))])
  }
  copies <- linked(seq_along(x))
  positive <- is_positive(input)
  fixed <- fixed_columns(x, positive == (mean(positive) < 0.5), pilot, tables, agreeing)
  if (is.null(fixed)) return(copies)
  subjects <- linked(fixed)
  joined <- function(unit) mean(duplicated(unit, incomparables = NA))
  needed <- least_flattery / max(joined(subjects) - joined(copies), 0)
  spare <- label_agreement(input, subjects)$correlation - needed
  if (spare < 0 || spare < neighbours_agreement(input, x[fixed], subjects)) return(copies)
  structure(ifelse(is.na(subjects), -copies, subjects), columns = names(x)[sort(fixed)])
}

# The correlation of labels between units that are next to each other in one of the columns. Houses
# of one size are alike in price, but so are those of the next size, and a model may learn that.
neighbours_agreement <- function(input, x, unit) {
  first <- which(!duplicated(unit) & !is.na(unit))
  input$counts <- NULL
  max(vapply(x, function(column) {
    ranked <- first[order(column[first], sample.int(length(first)))]
    pair <- replace(rep(NA, input$rows), ranked, (seq_along(ranked) + 1) %/% 2)
    label_agreement(input, pair)$correlation
  }, 0))
}

# The distinct `values` of a pilot sample with their `shares`, which are at `least` so much. `ties`
# has the number of rows with a value at its first row, and 0 at its others.
pilot_shares <- function(column, ties, least, counts) {
  shares <- if (is.null(counts)) ties else sum_by_code(counts, match(column, column))
  values <- column[which(ties > 0)]
  # Two measurements seldom agree in six digits, however often this one is repeated.
  precise <- which(ties[ties > 0] > 1 & abs(values / signif(values, 5) - 1) > 1e-9)
  shares <- shares[ties > 0] / sum(shares)
  list(values = values, least = least, shares = replace(shares, precise, shares[precise] / 20))
}

chance_of <- function(column, table) {
  pmax.int(table$shares[match(column, table$values)], table$least, na.rm = TRUE)
}

# Whether `size` of `rows` that agree are linked, where `chance` is the share that would agree if
# the columns were independent. There must be more subjects than each has rows.
is_linked <- function(size, chance, rows) size - 1 >= 10 * rows * chance & size^2 <= rows

# The columns that seem fixed within a subject, or NULL. The search starts from each column whose
# values repeat, the most varied first, until its `steps` are spent.
fixed_columns <- function(x, rarer, pilot, tables, agreeing) {
  rows <- length(x[[1]])
  starts <- which(agreeing * rows >= 0.25 & agreeing < 0.25)
  if (length(starts) == 0) return(NULL)
  best <- list(share = least_flattery, steps = 0)
  for (start in starts[order(agreeing[starts], method = "radix")]) {
    if (best$steps >= most_search_steps) break
    best <- grown_columns(x, rarer, start, pilot, tables, agreeing, best)
  }
  best$columns
}

# Rows that agree on a fixed column are often one subject's, and so agree on another fixed column
# more often than any two rows do. This adds the column with the highest such kappa, while there is
# one, and gives the set that links most rows if that beats the `best` so far.
grown_columns <- function(x, rarer, start, pilot, tables, agreeing, best) {
  all <- length(x[[1]])
  # The rows of whole groups: about ten of them, or more if they are small.
  wanted <- clamped(10 * agreeing[start] * all, 600, pilot_rows)
  like <- pilot[seq_len(min(all, wanted, 2 + 2 * wanted / (1 + agreeing[start] * all)))]
  rows <- as.integer(.Call(C_rows_like, list(x = x[start], rows = all, like = like)))
  group <- match(x[[start]][rows], x[[start]][like])
  chosen <- order(group, na.last = NA, method = "radix")
  sampled <- min(length(chosen), wanted)
  chosen <- chosen[sample.int(sampled)]
  rows <- rows[chosen]
  group <- group[chosen]
  chance <- chance_of(x[[start]][rows], tables[[start]])
  columns <- start
  repeat {
    counts <- tabulate(group)
    sizes <- counts[group]
    joined <- sum(1 - 1 / sizes[is_linked(sizes, chance, all)]) / sampled
    if (joined > best$share && length(columns) > 1) {
      best[c("columns", "share")] <- list(columns, joined)
    }
    within_reach <- (length(group) - sum(counts > 0)) / sampled
    if (within_reach <= 1.02 * best$share || length(columns) == 12) return(best)
    # A row that is alone stays so, and can be dropped.
    kept <- order(group, rarer[rows], method = "radix")
    kept <- kept[sizes[kept] > 1]
    rows <- rows[kept]
    group <- group[kept]
    pairs <- which(group[-1] == group[-length(group)])
    # Two rows of the rarer class are the likeliest to be one subject's.
    telling <- pairs[rarer[rows[pairs]]]
    if (length(telling) >= 200) pairs <- telling
    pairs <- pairs[seq_len(min(length(pairs), 1000))]
    best$steps <- best$steps + 1
    same <- .Call(C_agreements, list(x = x, rows = all, a = rows[pairs], b = rows[pairs + 1]))
    excess <- same / length(pairs) - agreeing
    clear <- excess > 4 * sqrt((agreeing * (1 - agreeing) + 1 / length(pairs)) / length(pairs))
    clear[columns] <- FALSE
    if (!any(clear)) return(best)
    j <- which.max(ifelse(clear, excess / (1 - agreeing), 0))
    columns <- c(columns, j)
    # The search from an earlier start has gone on from this set already.
    set <- toString(sort(columns))
    if (set %in% best$tried) return(best)
    best$tried <- c(best$tried, set)
    values <- x[[j]][rows]
    chance <- chance[kept] * chance_of(values, tables[[j]])
    group <- group * pilot_rows + match(values, values)
    group <- match(group, group)
  }
}
