/* With residual R and curvature H, a leaf of value v lowers the loss by R v - (H + ridge) v^2 / 2.
 * A split's gain is twice what its two leaves add to that. Sums stay in their whole units here. */
#include "boost/split.h"

static inline double ridged(const struct boost_search *search, moments sum) {
  return curvature_of(sum) + LEAF_RIDGE / search->unit;
}

double leaf_value(const struct boost_search *search, const struct leaf *leaf, moments sum) {
  const double value = residual_of(sum) / ridged(search, sum);
  return value < leaf->least ? leaf->least : value > leaf->most ? leaf->most : value;
}

static double merit_at(const struct boost_search *search, moments sum, double value) {
  return value * (2.0 * residual_of(sum) - value * ridged(search, sum));
}

static double free_merit(const struct boost_search *search, moments sum) {
  return merit_at(search, sum, residual_of(sum) / ridged(search, sum));
}

/* The best split so far. */
struct contest {
  const struct boost_search *search;
  struct leaf *leaf;
  double ridge, merit, unsplit;
  uint32_t least_curvature;
};

static double monotone_merit(const struct contest *c, size_t column, moments low, moments high) {
  const double low_value = leaf_value(c->search, c->leaf, low);
  const double high_value = leaf_value(c->search, c->leaf, high);
  if (c->search->learner.monotone[column] * (high_value - low_value) < 0)
    return 0;
  return merit_at(c->search, low, low_value) + merit_at(c->search, high, high_value);
}

static inline void try_split(struct contest *c, size_t column, size_t bin, bool moves_missing,
                             moments low) {
  const moments high = c->leaf->total - low;
  const double low_residual = residual_of(low), low_curvature = curvature_of(low) + c->ridge;
  const double high_residual = residual_of(high), high_curvature = curvature_of(high) + c->ridge;
  const double above =
      low_residual * low_residual * high_curvature + high_residual * high_residual * low_curvature;
  const double below = low_curvature * high_curvature;
  if (above <= c->merit * below || curvature_of(low) < c->least_curvature ||
      curvature_of(high) < c->least_curvature)
    return;
  /* Limits can only lower the merit, so the test above holds with them too. */
  const bool free = c->search->learner.monotone == NULL;
  const double merit = free ? above / below : monotone_merit(c, column, low, high);
  if (merit <= c->merit)
    return;
  c->merit = merit;
  c->leaf->staying = low;
  c->leaf->split = (struct boost_split){
      .feature = (uint32_t)column, .bin = (uint8_t)bin, .moves_missing = moves_missing};
}

/* The first bin whose running curvature reaches `wanted`, or else the last. */
static inline size_t first_reaching(const moments *running, size_t bins, uint32_t wanted) {
  size_t first = 0;
  while (bins > 1) {
    const size_t half = bins / 2;
    first += half & (0 - (size_t)(curvature_of(running[first + half - 1]) < wanted));
    bins -= half;
  }
  return first;
}

/* Twice a log-likelihood ratio that chance all but never reaches. */
static const double SPIKE_EVIDENCE = 12;

/* The first cut toward setting a spike apart gains next to nothing, so it is credited with half of
 * what both gain. */
static void try_spike(struct contest *c, size_t column, const moments *running, size_t bin,
                      size_t lowest, size_t highest) {
  if (bin == lowest || bin == highest) {
    const size_t cut = bin == lowest ? bin : bin - 1;
    try_split(c, column, cut, false, running[cut]);
    if (running[BIN_MISSING] != 0)
      try_split(c, column, cut, true, running[cut] - running[BIN_MISSING]);
    return;
  }
  const moments own = running[bin] - running[bin - 1], rest = c->leaf->total - own;
  const double gain = free_merit(c->search, own) + free_merit(c->search, rest) - c->unsplit;
  if (gain * c->search->unit < SPIKE_EVIDENCE || c->unsplit + gain / 2 <= c->merit)
    return;
  c->merit = c->unsplit + gain / 2;
  c->leaf->staying = running[bin];
  c->leaf->split = (struct boost_split){.feature = (uint32_t)column, .bin = (uint8_t)bin};
}

static void try_column(struct contest *c, size_t column) {
  const size_t *slots = c->search->first_slot + column, bins = slots[1] - slots[0];
  const moments *running = c->leaf->histogram + slots[0], missing = running[BIN_MISSING];
  if (missing != 0)
    try_split(c, column, BIN_MISSING, false, missing);
  const size_t lowest = first_reaching(running, bins, curvature_of(missing) + 1);
  const size_t highest = first_reaching(running, bins, curvature_of(c->leaf->total));
  if (highest <= lowest)
    return;

  const struct cuts *cuts = &c->search->binned->cuts[column];
  const int *monotone = c->search->learner.monotone;
  for (size_t k = 0; k < cuts->spike_count && (monotone == NULL || monotone[column] == 0); k++)
    if (lowest <= cuts->spikes[k] && cuts->spikes[k] <= highest)
      try_spike(c, column, running, cuts->spikes[k], lowest, highest);

  /* Evenly spaced from a random start, in fixed point. */
  const uint32_t span = (uint32_t)(highest - lowest) << 16;
  const uint32_t tries = (uint32_t)size_min(c->search->learner.cuts_tried, highest - lowest);
  const uint32_t step = (span + tries - 1) / tries;
  for (uint32_t at = (uint32_t)stream_below(c->search->stream, step); at < span; at += step) {
    const size_t bin = lowest + (at >> 16);
    try_split(c, column, bin, false, running[bin]);
    if (missing != 0)
      try_split(c, column, bin, true, running[bin] - missing);
  }
}

/* Choices that the leaf's rows leave open. The cut falls anywhere in the gap between them, so that
 * many trees make a ramp of it, and missing values that they lack go with the greater part. */
static void settle_split(const struct boost_search *search, struct leaf *leaf) {
  const moments *running = leaf->histogram + search->first_slot[leaf->split.feature];
  if (leaf->split.bin == BIN_MISSING)
    return;
  size_t first = leaf->split.bin, last = first;
  while (running[first - 1] == running[first])
    first--;
  while (running[last + 1] == running[last])
    last++;
  leaf->split.bin = (uint8_t)(first + stream_below(search->stream, last - first + 1));
  if (running[BIN_MISSING] == 0)
    leaf->split.moves_missing = curvature_of(leaf->staying) < curvature_of(leaf->total) / 2;
}

void find_split(const struct boost_search *search, struct leaf *leaf) {
  const struct base_learner *learner = &search->learner;
  const double own = learner->monotone == NULL
                         ? residual_of(leaf->total) / ridged(search, leaf->total)
                         : leaf_value(search, leaf, leaf->total);
  const double unsplit = merit_at(search, leaf->total, own), least = LEAST_CURVATURE / search->unit;
  struct contest c = {.search = search,
                      .leaf = leaf,
                      .ridge = LEAF_RIDGE / search->unit,
                      .merit = unsplit > 0 ? unsplit : 0,
                      .least_curvature = least < INT32_MAX ? (uint32_t)least + 1 : INT32_MAX};
  const double to_beat = c.unsplit = c.merit;
  const size_t width =
      curvature_of(leaf->total) / 2 < c.least_curvature ? 0 : search->binned->width;
  for (size_t k = 0; k < width && (k < learner->columns_tried || c.merit == to_beat); k++) {
    const size_t drawn = k + stream_below(search->stream, width - k);
    const uint32_t column = search->columns[drawn];
    search->columns[drawn] = search->columns[k];
    search->columns[k] = column;
    try_column(&c, column);
  }
  leaf->gain = (c.merit - to_beat) * search->unit;
  if (leaf->gain > 0)
    settle_split(search, leaf);
}
