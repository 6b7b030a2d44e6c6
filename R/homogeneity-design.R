# What is permuted: see src/core/infer/design.h.
#
# In large samples, random bundles of units from one sample are permuted whole. Under the null they
# are as exchangeable as units are, so the level stays exact; and the observed contrasts, which are
# sums, do not change. So the permutations cost no more as rows grow.

most_bundles <- 128L
most_lopsided_bundles <- 12288L
most_blocked_bundles <- 2048L
most_matches <- 24L
most_units <- 16384L

shuffled <- function(x) x[sample.int(length(x))]

# Codes from 1 for the pairs of two codes, in the order in which they occur.
code_pairs <- function(a, b) {
  pair <- (a - 1) * as.double(max(b)) + b
  match(pair, unique(pair))
}

# Each element's place, from 0, in a random order of those with its code.
random_places <- function(code) {
  mixed <- sample.int(length(code))
  replace(code, mixed[order(code[mixed])], sequence(tabulate(code)) - 1L)
}

# The unit `of_row`, and each unit's `group` and `block`. A cluster with rows in several samples is
# a block. Its sides are its units if they are equally large; else its rows are, since only those
# are exchangeable.
design_units <- function(group, subject, block) {
  block <- block %||% rep(1L, length(group))
  if (is.null(subject)) return(list(of_row = seq_along(group), group = group, block = block))
  side <- code_pairs(subject, group)
  sides <- tabulate(subject[!duplicated(side)])[subject]
  uneven <- subject %in% subject[tabulate(side)[side] * sides != tabulate(subject)[subject]]
  of_row <- code_pairs(side, ifelse(uneven, seq_along(side), 1))
  leads <- !duplicated(of_row)
  list(of_row = of_row, group = group[leads],
       block = code_pairs(block, ifelse(sides > 1, subject + 1, 1))[leads])
}

# Bundles are units too. `of_row` is then each old unit's bundle, or 0; `turn` is its place there.
bundle_samples <- function(units, groups) {
  sizes <- tabulate(units$group, groups)
  each <- max(1, ceiling(min(sizes) / min(most_bundles, most_lopsided_bundles %/% groups)))
  counts <- as.integer(pmin(sizes %/% each, most_lopsided_bundles %/% (groups - 1)))
  place <- random_places(units$group)
  count <- counts[units$group]
  turn <- place %/% count + 1L
  list(of_row = (c(0L, cumsum(counts))[units$group] + place %% count + 1L) * (turn <= each),
       turn = turn, group = rep(seq_len(groups), counts), block = rep(1L, sum(counts)))
}

# Each block is cut at random into small matched sets, and sets of one make-up are laid on top of
# each other, to be permuted alike.
bundle_blocks <- function(units, groups) {
  cell <- code_pairs(units$block, units$group)
  owner <- units$block[!duplicated(cell)]
  falling <- order(owner, -tabulate(cell))
  second <- falling[sequence(tabulate(owner)) == 2]
  sets <- replace(integer(max(owner)), owner[second], tabulate(cell)[second])[units$block]
  place <- random_places(cell)
  kept <- which(place < most_matches * sets)
  if (length(kept) == 0) return(list(of_row = 0L * cell, turn = cell, group = 1L, block = 1L))
  group <- units$group[kept]
  set <- code_pairs(units$block[kept], place[kept] %% sets[kept] + 1)
  counts <- lapply(seq_len(groups), function(g) tabulate(set[group == g], max(set)) + 1)
  make_up <- Reduce(code_pairs, counts)
  layer <- random_places(make_up)
  each <- ceiling(length(kept) / most_blocked_bundles)
  block <- code_pairs(make_up, layer %/% each + 1)[set]
  bundle <- code_pairs(block, (group - 1) * most_matches + place[kept] %/% sets[kept] + 1)
  leads <- !duplicated(bundle)
  list(of_row = replace(0L * cell, kept, bundle), group = group[leads], block = block[leads],
       turn = replace(cell, kept, layer[set] %% each + 1))
}

# The design of these rows; the others get the unit 0. With bundles it has each row's `turn`.
new_design <- function(pool, B, rows = TRUE, bundle = TRUE) {
  groups <- length(pool$samples)
  spread <- function(values) replace(integer(length(pool$group)), rows, values)
  units <- design_units(pool$group[rows], pool$subject[rows], pool$block[rows])
  turn <- NULL
  most <- if (max(units$block) == 1) 4 * most_bundles else most_blocked_bundles
  if (bundle && length(units$group) > most) {
    bundles <- (if (max(units$block) == 1) bundle_samples else bundle_blocks)(units, groups)
    turn <- spread(bundles$turn[units$of_row])
    units <- replace(bundles, "of_row", list(bundles$of_row[units$of_row]))
    if (length(units$group) > most_units) {
      abort("The blocks mix the samples in too many ways to be permuted. Compare fewer samples.")
    }
  }
  block <- match(units$block, unique(units$block))
  counts <- matrix(tabulate((block - 1) * groups + units$group, max(block) * groups), groups)
  rising <- order(block, units$group)
  # Features are centred and scaled on all rows, so a row with most of its sample's weight would
  # shape the model that it is held out from. Only the learning takes these winsorised weights.
  winsorised <- function(w) pmin.int(w, 20 * median(w)) / mean(pmin.int(w, 20 * median(w)))
  list(unit = spread(c(0L, order(rising))[units$of_row + 1]), turn = turn,
       group = units$group[rising], sizes = tabulate(block), positives = c(counts[-groups, ]),
       permutations = B + 1, key = draw_key(),
       weights = if (!is.null(pool$weights)) ave(pool$weights, pool$group, FUN = winsorised))
}

# The observed permutation comes first. Single precision lies behind most statistics, so ties are
# judged loosely.
observed_rank_p <- function(statistic) {
  scale <- 1e5 * abs(statistic[1]) + min(max(abs(statistic)), 1e6)
  monte_carlo_p(statistic[1], statistic[-1], scale)
}
