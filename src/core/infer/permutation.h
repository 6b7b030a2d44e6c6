/* The one permutation engine: every permutation test takes its labellings from here. */
#ifndef ROCRANK_INFER_PERMUTATION_H
#define ROCRANK_INFER_PERMUTATION_H

#include "base/bits.h"

/* A unit is a row, or a whole subject. */
struct permutations {
  uint64_t key;
  size_t units, positives;
};

/* Writes labelling number `index`, bit_words(units) words: each way to choose the positives is
 * equally likely. It depends on the key and the index alone, so it may be drawn again at will, on
 * any thread. */
void permutation_draw(const struct permutations *plan, size_t index, uint64_t *labelling);

#endif
