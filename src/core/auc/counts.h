/* The AUC of unweighted rows, by counting pairs without a full sort. */
#ifndef ROCRANK_AUC_COUNTS_H
#define ROCRANK_AUC_COUNTS_H

#include "sort/pilot.h"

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

/* A walk up the scores: the pairs so far, and the negatives that it has passed. */
struct walk {
  struct pairs pairs;
  size_t below;
};

static inline void walk_past_tie(struct walk *walk, const size_t rows[2]) {
  walk->pairs.won += (pair_count)rows[1] * walk->below;
  walk->pairs.tied += (pair_count)rows[1] * rows[0];
  walk->below += rows[0];
}

/* Several columns of scores on the same rows, each by the way that pairs.c picks. */
void count_pairs(struct job *job, const struct scores *columns, size_t width,
                 const uint64_t *positive, struct pairs *pairs);

/* The way of buckets.c, which suits any rows, however many. */
struct pairs pairs_by_buckets(struct job *job, const struct classed_scores *input,
                              const struct pilot *pilot);

#endif
