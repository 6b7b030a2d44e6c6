/* What a test of homogeneity permutes. Rows belong to units, and units to strata; a labelling
 * chooses each stratum's positive units anew. Labelling 0 is the observed one, in which they are
 * the stratum's first units. */
#ifndef ROCRANK_HOMOGENEITY_RANK_SUMS_H
#define ROCRANK_HOMOGENEITY_RANK_SUMS_H

#include "base/bits.h"
#include "base/job.h"

struct design {
  const int *unit; /* of each row, from 1; or 0 for a row that takes no part */
  const int *sizes, *positives;
  size_t rows, units, strata, labellings;
  uint64_t key;
};

/* Writes bit_words(units) words. `scratch` is as long. */
void design_draw(const struct design *design, size_t index, uint64_t *labelling, uint64_t *scratch);

/* Each labelling's W, less its mean under the null. `cumulative[r]` is the sum of the centred
 * scores of the lowest r ranks. Every row has a unit.
 *
 * The rows are ranked by `scores`, a column a labelling. If that is NULL they are ranked by the
 * histogram rule on `cell`, from 1 to `cells`, which is learned from each labelling. */
void design_rank_sums(struct job *job, const struct design *design, const double *scores,
                      const int *cell, size_t cells, const double *cumulative, double *sums);

#endif
