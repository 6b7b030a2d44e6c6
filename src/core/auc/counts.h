/* Counts of pairs, which every way of finding the AUC adds up. */
#ifndef ROCRANK_AUC_COUNTS_H
#define ROCRANK_AUC_COUNTS_H

#include "sort/keys.h"

__extension__ typedef unsigned __int128 pair_count;

/* Of all pairs of a positive and a negative, those in which the positive is higher, or equal. */
struct pairs {
  pair_count won, tied;
  bool missing; /* a score was, so the counts mean nothing */
};

struct classed_scores {
  struct scores scores;
  const uint64_t *positive; /* a bit a row */
  size_t rows[2];           /* of the negatives and of the positives */
};

static inline void pairs_add(struct pairs *sum, struct pairs more) {
  sum->won += more.won;
  sum->tied += more.tied;
  sum->missing |= more.missing;
}

/* The same pairs with the classes, or the direction, swapped. */
static inline struct pairs pairs_reversed(struct pairs pairs, const size_t rows[2]) {
  pairs.won = (pair_count)rows[0] * rows[1] - pairs.won - pairs.tied;
  return pairs;
}

/* Pairs counted while sweeping up through groups of rows that do not overlap. */
struct sweep {
  struct pairs pairs;
  size_t negatives_below;
};

/* Counts the pairs between a group and those below it, and not those inside it. */
static inline void sweep_past(struct sweep *sweep, size_t negatives, size_t positives) {
  sweep->pairs.won += (pair_count)positives * sweep->negatives_below;
  sweep->negatives_below += negatives;
}

static inline void sweep_past_tie(struct sweep *sweep, size_t negatives, size_t positives) {
  sweep->pairs.tied += (pair_count)positives * negatives;
  sweep_past(sweep, negatives, positives);
}

#endif
