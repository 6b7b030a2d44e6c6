# The cost of replaying each changed column, and all of them together.

# `raw` has some rows of both tables as the model takes them, and `paired` as they are compared.
# `rows` are the reference's numbers for them, and `units` each table's independent units.
replay_changes <- function(baseline, raw, paired, rows, units, changed, shuffled, threads) {
  copies <- min(10, max(1, min(most_replayed_rows / 2, replayed_values / 4 / length(changed)) %/%
                          length(rows)))
  profile <- if (length(changed) > 0) row_profiles(paired)
  table <- take(raw$reference, rep(seq_along(rows), copies))
  effects <- vapply(setNames(nm = changed), function(name) {
    column_design_effect(paired$reference[[name]], paired$current[[name]], units)
  }, 0)
  unit <- rep(units[[1]], copies)
  replays <- lapply(setNames(nm = changed), function(name) {
    replay <- replay_column(paired$reference[[name]], paired$current[[name]],
                            other_features(profile, name), copies, effects[[name]])
    if (name %in% shuffled && all(is.na(replay$donors))) {
      replay$donors[replay$shuffled] <- sample.int(row_count(paired$current),
                                                   length(replay$shuffled), replace = TRUE)
      replay$cause <- "feed"
    }
    replay
  })
  before <- rep(baseline$score[rows], copies)
  positive <- rep(baseline$positive[rows], copies)
  scores_after <- function(names) {
    donors <- lapply(replays[intersect(names, baseline$used)], `[[`, "donors")
    moved <- which(Reduce(function(moved, one) moved | !is.na(one), donors, FALSE))
    if (length(moved) == 0) return(before)
    table[names(donors)] <- Map(with_donors, table[names(donors)], raw$current[names(donors)],
                                donors)
    replace(before, moved, watched_scores(baseline$model, take(table, moved), threads))
  }
  unchanged <- soft_auc(before, positive)
  cost_of <- function(after) {
    found <- soft_auc(after, positive)
    influence <- rowsum(unchanged$influence - found$influence, unit)
    c(impact = unchanged$auc - found$auc, se = sqrt(sum(influence^2)),
      shift = mean(predicted_rates(baseline, after) - predicted_rates(baseline, before)))
  }
  alone <- lapply(changed, scores_after)
  costs <- vapply(alone, cost_of, c(impact = 0, se = 0, shift = 0))
  after <- if (length(changed) == 1) alone[[1]] else scores_after(changed)
  joint <- cost_of(after)
  # A cost is as uncertain, in proportion, as the size of the change that it comes from.
  evidence <- as.double(Map(change_chi_square, paired$reference[changed], paired$current[changed]))
  like <- measured_auc(after, positive, list(cluster = if (anyDuplicated(unit)) match(unit, unit)))
  if (identical(after, before)) like <- baseline$auc
  list(auc = auc_near(baseline$auc[["estimate"]] - joint[["impact"]], like,
                      sum(costs["impact", ]^2 / pmax(evidence / effects, telling_z^2))),
       possible = max(joint[["impact"]] + joint[["se"]], costs["impact", ] + costs["se", ]),
       columns = data.frame(column = changed, impact = unname(costs["impact", ]),
                            shift = shared_out(unname(costs["shift", ]), joint[["shift"]]),
                            cause = vapply(replays, `[[`, "", "cause", USE.NAMES = FALSE)))
}

# How many times as noisy the difference between the tables is as with independent rows (Kish).
column_design_effect <- function(old, new, units) {
  if (!any(vapply(units, anyDuplicated, 0) > 0)) return(1)
  effects <- mapply(function(features, unit) {
    features <- centred(features)
    max(1, colSums(rowsum(features, unit)^2) / colSums(features^2), na.rm = TRUE)
  }, column_features(old, new), units)
  weighted.mean(effects, 1 / lengths(units))
}

change_chi_square <- function(old, new) {
  bins <- column_bins(old, new)
  sum(share_z(bin_shares(bins, "reference"), bin_shares(bins, "current"), length(old),
              length(new))^2)
}

# What the parts leave of the total goes to each in proportion to its size.
shared_out <- function(parts, total) {
  if (all(parts == 0)) parts else parts + (total - sum(parts)) * abs(parts) / sum(abs(parts))
}
