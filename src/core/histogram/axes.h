/* The axes of a histogram rule: where the quantile grid cuts them, and the bins of values. */
#ifndef ROCRANK_HISTOGRAM_AXES_H
#define ROCRANK_HISTOGRAM_AXES_H

#include "learn/bins.h"

enum { MOST_LEVELS = 16 };

/* Ascending cuts, and the level that first makes each. An axis of categories has only a count. */
struct axis_cuts {
  size_t count;
  double *at;
  int *depth;
};

/* Halves each number at its median, each half at its own median, and so on. Equal values stay
 * together, so a cut falls in whichever gap leaves the most even halves. `weights` may be NULL. */
struct axis_cuts *halve_columns(struct job *job, const struct table *table, const double *weights,
                                int levels);

/* An unseen category has the last bin. */
void grid_bins(struct job *job, const struct table *table, const struct axis_cuts *cuts,
               int *const *bins);

#endif
