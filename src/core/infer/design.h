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
#include "base/random.h"

struct design {
  size_t units, blocks, groups;
  const int *sizes;  /* of each block */
  const int *counts; /* for each block, the units of every group but the last */
  uint64_t key;

  /* For tests whose units hold several rows: each row's unit, from 1, or 0 if it takes no part. */
  const int *unit;
  size_t rows, permutations;
};

/* Sets the bits of `wanted` of the units, chosen at random. */
void choose_units(struct stream stream, size_t units, size_t wanted, uint64_t *chosen);

/* Where a group's units start in a block. Groups count from 0. */
size_t group_start(const struct design *design, size_t block, size_t group);

/* Sets the bits of the units in `group`, which of two groups must be the first. Index 0 stands for
 * the groups as observed. `order` is scratch, a number a unit. */
void design_permutation(const struct design *design, size_t index, size_t group, uint64_t *bits,
                        uint32_t *order);

#endif
