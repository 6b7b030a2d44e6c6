/* A boosted tree is a list of splits. Every row starts in leaf 0, and split k moves some rows of
 * one leaf to the new leaf k + 1. Leaves and bins are bytes, so a split handles 32 rows an
 * instruction, with no branch. Training and prediction both route rows this way. */
#ifndef ROCRANK_BOOST_ROUTE_H
#define ROCRANK_BOOST_ROUTE_H

#include "base/job.h"

enum { MOST_LEAVES = 256, WORD_ROWS = 64 };

/* Moves the rows of `leaf` whose bin is above `bin`, and perhaps those whose value is missing. */
struct boost_split {
  uint32_t feature;
  uint8_t leaf, bin;
  bool moves_missing;
};

/* To move missing values, subtract 1 from every bin: theirs wraps from 0 to the top. */
static inline uint8_t least_moved(struct boost_split split) {
  return (uint8_t)(split.bin + !split.moves_missing);
}

/* The rows of a split's leaf that are in the set `among`: sides[0] stayed and sides[1] moved. */
struct parting {
  const uint64_t *among;
  uint64_t *sides[2];
  size_t counts[2];
};

/* Updates the leaves of `words` * 64 rows, given their bins of the split's feature. Adds them to
 * the parting, unless that is NULL. */
void route_rows(struct boost_split split, uint8_t new_leaf, const uint8_t *bins, uint8_t *leaves,
                size_t words, bool avx2, struct parting *parting);

#endif
