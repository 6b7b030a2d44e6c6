/* The geometry of a ROC curve: the area between two false positive rates, and the convex hull. */
#ifndef ROCRANK_TALLY_CURVE_H
#define ROCRANK_TALLY_CURVE_H

#include "base/job.h"
#include "tally/tally.h"

/* NaN stays NaN. */
static inline double clamp(double x, double least, double most) {
  return x < least ? least : x > most ? most : x;
}

struct region {
  double from, to; /* from < to */
  bool staircase;  /* whether a tie is a step rather than a slope */
};

double partial_area(const struct tally *t, const struct region *region);

/* Writes the influence of a positive at each score, and then that of a negative. */
void partial_influence(const struct tally *t, const struct region *region, double *influence);

/* Pools neighbouring ties until each run has a lower share of positives than the run above. Writes
 * how many ties lie in or above each run, and returns the number of runs. */
size_t hull_runs(struct job *job, const struct tally *t, double *ends);

#endif
