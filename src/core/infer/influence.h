/* To first order, the error of an AUC or a W is the mean over the positives of one value for each
 * block, plus the mean over the negatives of another. Variances are sums of their squares. */
#ifndef ROCRANK_INFER_INFLUENCE_H
#define ROCRANK_INFER_INFLUENCE_H

#include <stdint.h>

#include "tally/tally.h"

/* A value for each block, with mean 0 in each class. */
struct influence {
  const double *positive, *negative;
};

/* The sum of w^2 influence^2 / (sum of w)^2, over the positives and then over the negatives. */
void influence_squares(const struct tally *t, const struct influence *influence, double sums[2]);

/* The same for DeLong's placements less the AUC. If `kept` is not NULL it receives them, the
 * positives' and then the negatives'. */
void placement_squares(const struct tally *t, double auc, double *kept, double sums[2]);

/* Writes each row's influence, times `factor`: the positives' and then the negatives'. Places are
 * counted from 1. */
void row_influence(const struct influence *influence, const int *place, const uint64_t *positive,
                   size_t rows, const double factor[2], double *out);

#endif
