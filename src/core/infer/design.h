/* What a permutation test may rearrange. A unit is a row or a whole cluster. Units lie block after
 * block, and a permutation deals each block's units to the groups anew, as many to each as before.
 * As observed, a block's units come group after group.
 *
 * A permutation depends on the key and its index alone, so it may be drawn again at will, on any
 * thread. Each is equally likely. */
#ifndef ROCRANK_INFER_DESIGN_H
#define ROCRANK_INFER_DESIGN_H

#include "base/bits.h"
#include "base/job.h"

struct design {
  size_t units, blocks, groups;
  const int *sizes;  /* of each block */
  const int *counts; /* for each block, the units of every group but the last */
  uint64_t key;

  /* For tests whose units hold several rows: each row's unit, from 1, or 0 if it takes no part. */
  const int *unit;
  size_t rows, permutations;
};

/* For two groups: a bit a unit, set for the first group. `scratch` is as long as `first`. */
void design_observed(const struct design *design, uint64_t *first);
void design_draw(const struct design *design, size_t index, uint64_t *first, uint64_t *scratch);

/* The same, but index 0 stands for the groups as observed. */
static inline void design_permutation(const struct design *design, size_t index, uint64_t *first,
                                      uint64_t *scratch) {
  if (index == 0)
    design_observed(design, first);
  else
    design_draw(design, index, first, scratch);
}

/* For any number of groups, and faster where blocks are small: writes the units in an order in
 * which each block's come group after group. */
void design_shuffle(const struct design *design, size_t index, uint32_t *order);

#endif
