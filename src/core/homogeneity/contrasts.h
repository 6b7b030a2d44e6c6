/* The contrast of a feature is its sum over the positive units, standardised by its mean and
 * variance across permutations. All that a built-in ranker learns from a permutation is its
 * contrasts.
 *
 * The units' sums are rounded to 16-bit integers, so a contrast is exact, and equal permutations
 * tie. For each 4 units the 16 possible sums are tabulated, 32 features abreast; a permutation then
 * adds one entry for every 4 of its bits. */
#ifndef ROCRANK_HOMOGENEITY_CONTRASTS_H
#define ROCRANK_HOMOGENEITY_CONTRASTS_H

#include "homogeneity/features.h"
#include "homogeneity/subsets.h"

/* More units than this could overflow 16 bits by their rounding alone. */
enum { MOST_UNITS = 1 << 14 };

struct whole_features {
  shorts16 half[2];
};

/* One worker's space, and its results for the last panel. */
struct contrasts {
  const struct subsets *subsets;
  union features *sums; /* of each unit, after one for the rows in none */
  struct whole_features *units, *totals;
  union features mean;  /* over the rows */
  union features scale; /* from a centred feature to its contrast; 0 if it cannot vary */
  float *z;             /* `padded` values a lane */
};

struct contrasts *contrasts_alloc(struct job *job, const struct subsets *subsets, size_t count);
void contrasts_compute(struct contrasts *contrasts, const struct panel *panel, bool avx2);

#endif
