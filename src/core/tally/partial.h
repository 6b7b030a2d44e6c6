/* The area under a ROC curve between two false positive rates, and its confidence limits. */
#ifndef ROCRANK_TALLY_PARTIAL_H
#define ROCRANK_TALLY_PARTIAL_H

#include "base/job.h"
#include "tally/tally.h"

struct region {
  double from, to; /* from < to */
  bool staircase;  /* whether a tie is a step rather than a slope */
};

double partial_area(const struct tally *t, const struct region *region);

/* Writes what a row of each class in each block adds to the area's error, centred in its class. */
void partial_influence(struct job *job, const struct tally *t, const struct region *region,
                       double *positive, double *negative);

/* The limit that lies `z` standard errors from the area: below it if z < 0. */
double partial_limit(struct job *job, const struct tally *t, const struct region *region, double z);

#endif
