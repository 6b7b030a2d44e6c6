/* Pairs of a positive and a negative from the same block, such as a centre or a matched set. */
#ifndef ROCRANK_INFER_BLOCKS_H
#define ROCRANK_INFER_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

struct blocked_rows {
  size_t rows;
  const int *order; /* the rows, counted from 1, by block and then by place */
  const int *block, *place;
  const uint64_t *positive;
  const double *weight; /* NULL if each row weighs 1 */
};

/* Writes for each row the weight of the other class in its block, its `rivals`, and the part of
 * that with which it is `concordant`. A tied pair counts `tie`. */
void block_pairs(const struct blocked_rows *r, double tie, double *concordant, double *rivals);

#endif
