/* The quantile grid: an axis is halved at its median, each half at its own median, and so on. Equal
 * values stay together, so a cut falls in whichever gap leaves the most even halves. */
#ifndef ROCRANK_HISTOGRAM_HALVING_H
#define ROCRANK_HISTOGRAM_HALVING_H

#include "base/table.h"

#include "base/job.h"

enum { MOST_LEVELS = 16 };

/* The gaps to cut in, ascending. `depth` is the level that first cuts there. */
struct gaps {
  size_t count;
  double *low, *high;
  int *depth;
};

/* The gaps of each column; a category column has none. `weights` may be NULL. */
struct gaps *halve_columns(struct job *job, const struct table *table, const double *weights,
                           int levels);

#endif
