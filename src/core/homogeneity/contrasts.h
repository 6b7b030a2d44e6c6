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
#include "infer/design.h"

/* More units than this could overflow 16 bits by their rounding alone. */
enum { MOST_UNITS = 1 << 14 };

struct permutations {
  const struct design *design;
  size_t words, padded; /* `padded` is their number, rounded up to whole vectors */
  uint8_t *picks; /* word 0 of every permutation, then word 1, ...; a byte for 4 units: see below */
  float *unit_rows;
  float rows, positive_share;
};

/* A pick is 4 bits of a permutation, times 8: the offset of a table's entry, in 8-byte steps. */
enum { WORD_PICKS = 16, PICK_SHIFT = 3 };

static inline bool unit_is_positive(const struct permutations *l, size_t permutation, size_t unit) {
  const uint8_t *picks = l->picks + (unit / 64 * l->padded + permutation) * WORD_PICKS;
  return (picks[unit % 64 / 4] >> (PICK_SHIFT + unit % 4)) & 1;
}

struct whole_features {
  shorts16 half[2];
};

/* One worker's space, and its results for the last panel. */
struct contrasts {
  const struct permutations *permutations;
  union features *sums; /* of each unit, after one for the rows in none */
  struct whole_features *units, *totals;
  uint32_t *turned;     /* the totals, a pair of lanes at a time */
  union features mean;  /* over the rows */
  union features scale; /* from a centred feature to its contrast; 0 if it cannot vary */
  float *z;             /* `padded` values a lane */
};

struct permutations permutations_draw(struct job *job, const struct design *design);
struct contrasts *contrasts_alloc(struct job *job, const struct permutations *permutations,
                                  size_t count);
void contrasts_compute(struct contrasts *contrasts, const struct panel *panel, bool avx2);

#endif
