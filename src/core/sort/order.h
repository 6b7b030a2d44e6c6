/* Puts long columns in order, on several threads: the rows are dealt into buckets whose edges come
 * from a sample, and each bucket is sorted while it is in cache. */
#ifndef ROCRANK_SORT_ORDER_H
#define ROCRANK_SORT_ORDER_H

#include "sort/pilot.h"
#include "sort/sort.h"

/* Bucket b is rows[starts[b]] up to rows[starts[b + 1]]. Equal keys share a bucket, and are in no
 * fixed order. `row` is twice the row's number, plus 1 for a positive. */
struct ordering {
  struct keyed_row *rows;
  size_t *starts;
  size_t buckets;
};

/* `rows` is NULL if a score is missing. */
struct ordering order_rows(struct job *job, const struct scores *scores, const uint64_t *positive,
                           const struct pilot *pilot);

#endif
