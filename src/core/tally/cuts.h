/* The chain through points of a ROC curve that has the greatest area under it. */
#ifndef ROCRANK_TALLY_CUTS_H
#define ROCRANK_TALLY_CUTS_H

#include "base/job.h"
#include "base/rounding.h"

/* The first point is the origin. A link may come to point b from any of the first reach[b]. */
struct chain_points {
  const double *x, *y;
  const int *reach;
  size_t size;
};

/* Writes the points of the best chain from the origin to the last point, and gives the number of
 * its links, which is at most `most`. Of equal chains it takes that with the fewest. */
size_t best_chain(struct job *job, const struct chain_points *points, size_t most, size_t *chain);

#endif
