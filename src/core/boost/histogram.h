/* Sums of moments by column and bin: where training spends most of its time. */
#ifndef ROCRANK_BOOST_HISTOGRAM_H
#define ROCRANK_BOOST_HISTOGRAM_H

#include "boost/split.h"

/* A column's place in the bare sums. It is no power of 2, or columns would share cache sets. */
enum { COLUMN_SLOTS = BIN_SLOTS + 8 };

/* The residual and curvature of a row of weight 1, in the units of `moments`. */
struct derivatives {
  double residual, curvature;
};

/* A row's derivatives depend only on its state: its label and its rounded score. */
struct gradient {
  const uint16_t *state;
  const double *weights; /* or NULL */
  const struct derivatives *of_state;
  const moments *rounded; /* the same, for use without weights */
};

/* Rounds to nearest, but leaves no row without curvature, which is how the search sees rows. */
static inline moments round_moments(struct derivatives d, double weight) {
  const double residual = d.residual * weight;
  const uint32_t curvature = (uint32_t)(d.curvature * weight + 0.5);
  return moments_of((int32_t)(residual + __builtin_copysign(0.5, residual)),
                    curvature + (curvature == 0));
}

/* Adds the rows of a set, from word `from` to before word `to`, to binned->pitch * COLUMN_SLOTS
 * bare sums. */
void add_to_sums(const struct bins *binned, const struct gradient *gradient, const uint64_t *set,
                 size_t from, size_t to, bool avx2, moments *sums);

/* Empties the bare sums of some workers, which lie end to end, into a leaf's histogram, and takes
 * that out of its parent's unless that is NULL. */
void collect_sums(const struct bins *binned, const size_t *first_slot, moments *sums,
                  size_t workers, moments *restrict histogram, moments *restrict parent);

#endif
