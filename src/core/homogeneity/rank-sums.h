/* The W-statistic of a ranking, under every permutation. */
#ifndef ROCRANK_HOMOGENEITY_RANK_SUMS_H
#define ROCRANK_HOMOGENEITY_RANK_SUMS_H

#include "infer/design.h"

/* Each permutation's W, less its mean under the null. `cumulative[r]` is the sum of the centred
 * scores of the lowest r ranks. Every row has a unit.
 *
 * The rows are ranked by `scores`, a column a permutation. If that is NULL they are ranked by the
 * histogram rule on `cell`, from 1 to `cells`, which is learned from each permutation. */
void design_rank_sums(struct job *job, const struct design *design, const double *scores,
                      const int *cell, size_t cells, const double *cumulative, double *sums);

#endif
