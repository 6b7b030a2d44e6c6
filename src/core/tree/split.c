#include "tree/split.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

enum { MOST_KNOWN_LOGS = 1 << 14, MOST_REORDERED = 32 };

struct split_rules new_split_rules(struct job *job, double least, double total) {
  const size_t known = (size_t)fmin(fabs(total) + 1, MOST_KNOWN_LOGS);
  double *x_log_x = job_zeros(job, known, sizeof *x_log_x);
  for (size_t x = 1; x < known; x++)
    x_log_x[x] = (double)x * log((double)x);
  return (struct split_rules){least, x_log_x, (double)known};
}

static inline double x_log_x(const struct split_rules *rules, double x) {
  if (!(x > 0))
    return 0;
  return x < rules->known && x == (int)x ? rules->x_log_x[(int)x] : x * log(x);
}

static inline double deviance(const struct split_rules *rules, struct sides s) {
  return 2 * (x_log_x(rules, weight_of(s)) - x_log_x(rules, s.of[0]) - x_log_x(rules, s.of[1]));
}

struct search {
  const struct split_rules *rules;
  struct sides total;
  double weight, deviance;
  double bar; /* see consider() */
  struct split best;
  size_t place; /* how many of the bins tried go left */
  bool missing_left;
};

ALWAYS_INLINE void weigh(struct search *s, struct sides left, size_t place, bool missing_left) {
  const struct sides right = sides_minus(s->total, left);
  if (weight_of(left) < s->rules->least || weight_of(right) < s->rules->least)
    return;
  const double gain = s->deviance - (deviance(s->rules, left) + deviance(s->rules, right));
  if (gain > s->best.gain) {
    s->best = (struct split){gain, left, false};
    s->place = place;
    s->missing_left = missing_left;
    const double bar = gain * s->total.of[0] * s->total.of[1] / (2 * s->weight);
    s->bar = bar > s->bar ? bar : s->bar;
  }
}

/* The gain in deviance is at most twice Pearson's chi-squared, which spares most logarithms. */
ALWAYS_INLINE void consider(struct search *s, struct sides left, size_t place, bool missing_left) {
  const double part = weight_of(left);
  const double area = left.of[1] * s->total.of[0] - left.of[0] * s->total.of[1];
  if (area * area > s->bar * part * (s->weight - part))
    weigh(s, left, place, missing_left);
}

/* A split on a rare code gains little, so it would come only after others had scattered the code's
 * rows. To set them apart first costs the rest of the tree at most this share of its rows. */
static const double RARE_SHARE = 0.02;
static const double CLEAR_GAIN = 10.83; /* chi-squared at the level 0.001 */

static struct search rare_code(struct search s, const struct sides *bins, size_t count) {
  for (size_t bin = 0; bin <= count; bin++)
    if (weight_of(bins[bin]) <= RARE_SHARE * s.weight)
      weigh(&s, bins[bin], bin, false);
  s.best.rare = s.best.gain >= CLEAR_GAIN;
  return s;
}

/* The best cut along some bins, with the missing values on either side. */
ALWAYS_INLINE struct search best_cut(struct search s, const struct sides *bins,
                                     const uint8_t *order, size_t count) {
  const struct sides missing = bins[BIN_MISSING];
  const bool has_missing = weight_of(missing) > 0;
  struct sides left = {{0, 0}};
  consider(&s, missing, 0, true);
  for (size_t k = 1; k < count; k++) {
    left = sides_plus(left, bins[order[k - 1]]);
    consider(&s, left, k, false);
    if (has_missing)
      consider(&s, sides_plus(left, missing), k, true);
  }
  if (!has_missing)
    s.missing_left = 2 * weight_of(s.best.left) > s.weight;
  return s;
}

static void sort_by_rate(const struct sides *bins, const uint8_t *order, size_t count,
                         uint8_t *sorted) {
  for (size_t k = 0, at; k < count; k++) {
    const struct sides own = bins[order[k]];
    for (at = k;
         at > 0 && bins[sorted[at - 1]].of[1] * own.of[0] > bins[sorted[at - 1]].of[0] * own.of[1];
         at--)
      sorted[at] = sorted[at - 1];
    sorted[at] = order[k];
  }
}

static void add_bin(struct bin_set *set, size_t bin, bool member) {
  set->bits[bin / 8] |= (uint8_t)(member << bin % 8);
}

/* The best of m splits of noise gains about log(m), and k categories have 2^(k - 1) splits. */
struct split best_split(const struct split_rules *rules, struct sides total,
                        const struct sides *bins, struct tree_column column, double to_beat,
                        struct bin_set *set) {
  const struct search none = {.rules = rules,
                              .total = total,
                              .weight = weight_of(total),
                              .deviance = deviance(rules, total)};
  struct search s = column.codes ? rare_code(none, bins, column.bins) : none;
  if (s.best.rare && set != NULL)
    add_bin(set, s.place, true);
  if (s.best.rare)
    return s.best;
  uint8_t order[BIN_SLOTS] = {0}, sorted[MOST_REORDERED];
  size_t count = 0;
  for (size_t bin = 1; bin <= column.bins; bin++) {
    order[count] = (uint8_t)bin;
    count += weight_of(bins[bin]) > 0;
  }
  const double cuts = fmax(1, (double)count - (weight_of(bins[BIN_MISSING]) == 0));
  const double chance = x_log_x(rules, cuts) / cuts;
  s = none;
  s.bar = fmax(0, to_beat + chance - 1e-6) * total.of[0] * total.of[1] / (2 * s.weight);
  s = best_cut(s, bins, order, count);
  s.best.gain = s.best.gain * column.trust * column.trust - chance;
  if (column.category && count > 2 && count <= MOST_REORDERED) {
    sort_by_rate(bins, order, count, sorted);
    struct search again = best_cut(none, bins, sorted, count);
    again.best.gain -= cuts * log(2);
    if (again.best.gain > s.best.gain) {
      s = again;
      memcpy(order, sorted, count);
    }
  }
  if (set == NULL)
    return s.best;

  const bool flipped = column.category && 2 * weight_of(s.best.left) > s.weight;
  add_bin(set, BIN_MISSING, s.missing_left != flipped);
  for (size_t k = 0; column.category && k < count; k++)
    add_bin(set, order[k], (k < s.place) != flipped);
  /* A number's cut goes in the middle of the bins that the node leaves empty. */
  for (size_t bin = 1;
       !column.category && s.place > 0 && 2 * bin < (size_t)order[s.place - 1] + order[s.place];
       bin++)
    add_bin(set, bin, true);
  return (struct split){s.best.gain, flipped ? sides_minus(total, s.best.left) : s.best.left,
                        false};
}
