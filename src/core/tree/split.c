#include "tree/split.h"

#include <math.h>

#include "base/vector.h"

enum { MOST_KNOWN_LOGS = 1 << 14 };

struct split_rules new_split_rules(struct job *job, double least, double total) {
  const size_t known = (size_t)fmin(total + 1, MOST_KNOWN_LOGS);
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
};

static struct search new_search(const struct split_rules *rules, struct sides total) {
  return (struct search){.rules = rules,
                         .total = total,
                         .weight = weight_of(total),
                         .deviance = deviance(rules, total)};
}

static void weigh(struct search *s, struct sides left, size_t place, bool missing_left) {
  const struct sides right = sides_minus(s->total, left);
  if (weight_of(left) < s->rules->least || weight_of(right) < s->rules->least)
    return;
  const double gain = s->deviance - (deviance(s->rules, left) + deviance(s->rules, right));
  if (gain > s->best.gain) {
    s->best = (struct split){gain, 1, left, missing_left, place, 0, false};
    s->bar = gain * s->total.of[0] * s->total.of[1] / (2 * s->weight);
  }
}

/* The gain in deviance is at most twice Pearson's chi-squared, which spares most logarithms. */
ALWAYS_INLINE void consider(struct search *s, struct sides left, size_t place, bool missing_left) {
  const double part = weight_of(left);
  const double area = left.of[1] * s->total.of[0] - left.of[0] * s->total.of[1];
  if (area * area > s->bar * part * (s->weight - part))
    weigh(s, left, place, missing_left);
}

/* The best of k cuts along noise gains about log(k). */
static double chance_gain_of_cuts(size_t cuts) {
  return log((double)size_max(cuts, 1));
}

struct split split_number(const struct split_rules *rules, struct sides total,
                          const struct sides *bins, size_t cuts) {
  const struct sides missing = bins[BIN_MISSING];
  const bool has_missing = weight_of(missing) > 0;
  struct search s = new_search(rules, total);
  struct sides left = {{0, 0}};
  size_t tried = has_missing;
  consider(&s, missing, BIN_MISSING, true);
  for (size_t bin = 1; bin <= cuts; bin++) {
    if (weight_of(bins[bin]) == 0)
      continue;
    tried++;
    left = sides_plus(left, bins[bin]);
    consider(&s, left, bin, false);
    if (has_missing)
      consider(&s, sides_plus(left, missing), bin, true);
  }
  struct split best = s.best;
  if (!has_missing)
    best.missing_left = 2 * weight_of(best.left) > s.weight;
  /* The cut goes in the middle of the bins that the node leaves empty. */
  size_t next = best.place + 1;
  while (best.place != BIN_MISSING && next <= cuts && weight_of(bins[next]) == 0)
    next++;
  best.place += (next - best.place - 1) / 2;
  best.gain -= chance_gain_of_cuts(tried);
  return best;
}

/* Ordering many categories by their own rates fits noise. Chance adds about 1 to Pearson's
 * chi-squared for each category past the two that any split has; the rest is real. */
static double trust_in_categories(struct sides total, const struct sides *sums,
                                  const struct keyed_row *present, size_t count) {
  const double share = total.of[1] / weight_of(total);
  double spread = 0;
  for (size_t k = 0; k < count; k++) {
    const struct sides own = sums[present[k].row];
    const double excess = own.of[1] - share * weight_of(own);
    spread += excess * excess / (weight_of(own) * share * (1 - share));
  }
  return count >= 2 && spread > 0 ? 1 - ((double)count - 2) / spread : 0;
}

/* By rates pulled toward the node's, so that a rare category lies near the middle. */
static void order_categories(struct sides total, const struct sides *sums, double prior,
                             struct keyed_row *present, size_t count, struct keyed_row *spare) {
  const double share = total.of[1] / weight_of(total);
  for (size_t k = 0; k < count; k++) {
    const struct sides own = sums[present[k].row];
    present[k].key = key_of_double((own.of[1] + prior * share) / (weight_of(own) + prior));
  }
  sort_rows(present, spare, count);
}

static void reverse(struct keyed_row *items, size_t count) {
  for (size_t k = 0; k < count / 2; k++) {
    const struct keyed_row item = items[k];
    items[k] = items[count - 1 - k];
    items[count - 1 - k] = item;
  }
}

/* Deep in a tree there are too few rows to tell how much categories differ, and splits on the
 * column itself have hidden it. The root's prior still holds there. */
struct split split_categories(const struct split_rules *rules, struct sides total,
                              const struct sides *sums, struct keyed_row *present, size_t count,
                              struct keyed_row *spare, double prior) {
  const double each = weight_of(total) / (double)count;
  const double trust =
      fmax(trust_in_categories(total, sums, present, count), each / (each + prior));
  if (!(trust > 0))
    return (struct split){0};
  prior = each * (1 - trust) / trust;
  order_categories(total, sums, prior, present, count, spare);
  struct search s = new_search(rules, total);
  struct sides left = {{0, 0}};
  for (size_t k = 0; k + 1 < count; k++) {
    left = sides_plus(left, sums[present[k].row]);
    if (present[k].key != present[k + 1].key)
      consider(&s, left, k + 1, false);
  }
  struct split best = s.best;
  if (2 * weight_of(best.left) > s.weight) {
    reverse(present, count);
    best.place = count - best.place;
    best.left = sides_minus(total, best.left);
  }
  best.gain = best.gain * trust * trust - chance_gain_of_cuts(count - 1);
  best.trust *= trust;
  best.prior = prior;
  return best;
}

/* A split on a rare code gains little, so it would come only after others had scattered the code's
 * rows. To set them apart first costs the rest of the tree at most this share of its rows. */
static const double RARE_SHARE = 0.02;
static const double CLEAR_GAIN = 10.83; /* chi-squared at the level 0.001 */

struct split split_rare_code(const struct split_rules *rules, struct sides total,
                             const struct sides *sums, struct keyed_row *present, size_t count) {
  struct search s = new_search(rules, total);
  for (size_t k = 0; k < count; k++)
    if (weight_of(sums[present[k].row]) <= RARE_SHARE * s.weight)
      weigh(&s, sums[present[k].row], k, false);
  if (s.best.gain < CLEAR_GAIN)
    return (struct split){0};
  reverse(present, s.best.place + 1);
  s.best.place = 1;
  s.best.rare = true;
  return s.best;
}
