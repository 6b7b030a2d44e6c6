/* The AUC of unweighted rows, by counting pairs without a full sort. */
#ifndef ROCRANK_PAIRS_H
#define ROCRANK_PAIRS_H

#include "keys.h"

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

/* Several columns of scores on the same rows. */
void count_pairs(struct job *job, const struct scores *columns, size_t width,
                 const uint64_t *positive, struct pairs *pairs);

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

/* Pairs counted while climbing through groups of rows that do not overlap. */
struct climb {
  struct pairs pairs;
  size_t negatives_below;
};

/* Counts the pairs between a group and those below it, and not those inside it. */
static inline void climb_past(struct climb *climb, size_t negatives, size_t positives) {
  climb->pairs.won += (pair_count)positives * climb->negatives_below;
  climb->negatives_below += negatives;
}

static inline void climb_past_tie(struct climb *climb, size_t negatives, size_t positives) {
  climb->pairs.tied += (pair_count)positives * negatives;
  climb_past(climb, negatives, positives);
}

#endif
