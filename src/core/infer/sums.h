/* The law of a sum of scores drawn without replacement: the null law of every W-statistic. */
#ifndef ROCRANK_INFER_SUMS_H
#define ROCRANK_INFER_SUMS_H

#include "base/job.h"

/* Distinct scores in ascending order, each with its whole number of rows. */
struct pool {
  size_t size;
  const double *score, *rows;
  double total;
};

/* Part of a pool. If `step` is above 0, its scores lie whole steps apart. */
struct part {
  struct pool pool;
  double step;
};

/* The exact chance that the sum of `drawn` rows is at most `low` or at least `high`. `split[j]` is
 * the chance that j of them come from the first part, for j from 0 to `drawn`. */
double exact_tails(struct job *job, const struct part parts[2], size_t drawn, const double *split,
                   double low, double high);

#endif
