# Rows that two snapshots have in common.

# Both tables' values of one column, as codes that are equal where the values are.
pooled_codes <- function(old, new) {
  values <- c(old, new)
  values <- if (is.character(values)) values else replace(as.double(values), is.na(values), NA)
  match(values, values)
}

# For the rows of both tables in turn, a number that equal rows share.
row_groups <- function(tables) {
  group <- pooled_codes(tables[[1]][[1]], tables[[2]][[1]])
  for (k in seq_along(tables[[1]])[-1]) {
    if (!anyDuplicated(group)) break
    code <- pooled_codes(tables[[1]][[k]], tables[[2]][[k]])
    sorted <- order(group, code, method = "radix")
    group[sorted] <- cumsum(c(TRUE, diff(group[sorted]) != 0 | diff(code[sorted]) != 0))
  }
  group
}

# About how many rows the tables share beyond chance, with a warning if any. `identifiers` has each
# table's columns of row numbers and the like.
unkeyed_overlap <- function(tables, identifiers = list(list(), list())) {
  if (length(tables[[1]]) == 0) return(0)
  sizes <- as.double(row_counts(tables))
  group <- row_groups(tables)
  groups <- list(old = head(group, sizes[1]), new = tail(group, sizes[2]))
  counts <- lapply(groups, tabulate, max(group))
  # Independent samples can hold equal rows too. But of the rows that occur exactly twice, a known
  # share then has one copy in each table.
  twice <- counts$old + counts$new == 2
  by_values <- excess_over_chance(counts$old[twice] == 1, prod(sizes) / choose(sum(sizes), 2))
  # Where most rows have equals, an identifier can still show that they are the same ones.
  chance <- sum(counts$old / sizes[1] * counts$new / sizes[2])
  by_name <- Map(function(old, new) {
    partner <- match(new, old, incomparables = NA)
    excess_over_chance(na.omit(groups$old[partner] == groups$new), chance)
  }, identifiers[[1]], identifiers[[2]])
  excess <- max(by_values, unlist(by_name))
  if (excess < 0.02 * min(sizes)) return(0)
  warn("The tables overlap: at least ", counted(excess, "row"), " of one are also in the other, ",
       "which hides drift. Compare the changed rows with `key`; give a monitor only new rows.")
  excess
}

# How many of the `hits` were certain, if the rest had that `chance`; 0 unless chance is ruled out.
excess_over_chance <- function(hits, chance) {
  if (pbinom(sum(hits) - 1, length(hits), min(chance, 1), lower.tail = FALSE) > 1e-4) return(0)
  round((sum(hits) - chance * length(hits)) / (1 - chance))
}

# Both tables without the rows that have the same key and values in each.
changed_rows <- function(tables, keys) {
  partner <- key_partners(keys)
  if (length(tables[[1]]) == 0) return(tables)
  same <- which(!is.na(partner))
  for (k in seq_along(tables[[1]])) {
    code <- pooled_codes(tables$reference[[k]][partner[same]], tables$current[[k]][same])
    same <- same[code[seq_along(same)] == code[length(same) + seq_along(same)]]
  }
  if (length(same) == 0) return(tables)
  changed <- row_counts(tables) - length(same)
  # A table that has only grown has no changed rows to set against the new ones.
  few <- 2 * changed < max(changed)
  tables[!few] <- Map(take, tables, list(-partner[same], -same))[!few]
  tables
}

# For each current row, the reference row with its key.
key_partners <- function(keys) {
  pairs <- Map(function(old, new, name) {
    pair <- column_pair(old, new, name)
    if (anyNA(pair, recursive = TRUE)) {
      abort("The key `", name, "` has missing values. Every row needs a key.")
    }
    if (column_kind(pair[[1]]) == column_kind(pair[[2]])) pair else lapply(pair, category_text)
  }, keys$reference, keys$current, names(keys$reference))
  group <- row_groups(lapply(1:2, function(k) lapply(pairs, `[[`, k)))
  old <- seq_len(row_count(keys$reference))
  groups <- list(reference = group[old], current = group[-old])
  for (table in names(groups)) {
    again <- anyDuplicated(groups[[table]])
    if (again > 0) {
      abort("Rows ", match(groups[[table]][again], groups[[table]]), " and ", again, " of the ",
            table, " table have the same ", listed(backticked(names(pairs))), ". A key must name ",
            "one row: add a column to it, or drop the repeats.")
    }
  }
  match(groups$current, groups$reference)
}
