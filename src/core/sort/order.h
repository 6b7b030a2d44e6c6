/* Puts long columns in order, on several threads: the rows are dealt into buckets whose edges come
 * from a sample, and each bucket is sorted while it is in cache. */
#ifndef ROCRANK_SORT_ORDER_H
#define ROCRANK_SORT_ORDER_H

#include "sort/pilot.h"
#include "sort/sort.h"

/* What travels with each key. The lowest bit of it is 1 for a positive. */
enum cargo {
  CARGO_CLASS,  /* that bit alone, shifted into the key, whose top bit the bucket tells */
  CARGO_ROW,    /* twice the row's number; or with no classes, just the number */
  CARGO_WEIGHT, /* twice the bits of the row's weight */
};

struct order_plan {
  const struct scores *scores;
  const uint64_t *positive; /* a bit a row, or NULL */
  const double *weights;
  enum cargo cargo;
  bool descending;   /* if so, the keys are inverted */
  bool keep_missing; /* NaN then lies beyond the infinities, on either side */
};

/* Bucket b is items starts[b] up to starts[b + 1]. Equal keys share a bucket. */
struct ordering {
  uint64_t *tags;         /* for CARGO_CLASS */
  struct keyed_row *rows; /* for the others */
  size_t *starts, *distinct;
  size_t buckets; /* 0 if a score is missing */
  size_t upper;   /* the first bucket whose keys have their top bit set */
};

struct ordering order_scores(struct job *job, const struct order_plan *plan,
                             const struct pilot *pilot);

/* Ascending, with CARGO_ROW. `rows` is NULL if a score is missing. */
struct ordering order_rows(struct job *job, const struct scores *scores, const uint64_t *positive,
                           const struct pilot *pilot);

#endif
