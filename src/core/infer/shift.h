/* Quantiles of the differences between two samples, for Hodges and Lehmann's shift. The pairs are
 * never listed: a walk along both samples counts those up to a given difference. */
#ifndef ROCRANK_INFER_SHIFT_H
#define ROCRANK_INFER_SHIFT_H

#include "base/job.h"

/* Values ascend inside each block. Equal infinities differ by 0. */
struct paired_samples {
  size_t size, blocks;
  const double *value, *first, *second; /* each value's rows in the two samples */
  const int *ends;                      /* of each block */
  const double *weights;                /* of each block's pairs */
};

/* For each target, the least difference, first less second, such that the pairs up to it weigh at
 * least the target. Some block must hold both samples. */
void difference_quantiles(struct job *job, const struct paired_samples *samples,
                          const double *targets, size_t count, double *quantiles);

#endif
