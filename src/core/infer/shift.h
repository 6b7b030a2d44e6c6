/* Hodges and Lehmann's shift: the median difference between a row of one group and a row of
 * another. The pairs are never listed: a walk along both groups counts those up to a difference. */
#ifndef ROCRANK_INFER_SHIFT_H
#define ROCRANK_INFER_SHIFT_H

#include "infer/ranks.h"

/* Writes the median of the differences in `value`, first less second, and then the two limits that
 * leave out the weights `outside`. A weight below 0 gives an infinite limit. Only pairs inside a
 * block count, each with the weight 1 / (the block's rows of both groups + 1), and some block must
 * have one. Equal infinities differ by 0. */
void shift_limits(struct job *job, const struct ranking *ranking, size_t first, size_t second,
                  const double *outside, double *shift);

#endif
