/* The area under a ROC curve between two false positive rates. */
#ifndef ROCRANK_TALLY_PARTIAL_H
#define ROCRANK_TALLY_PARTIAL_H

#include "tally/tally.h"

struct region {
  double from, to; /* from < to */
  bool staircase;  /* whether a tie is a step rather than a slope */
};

double partial_area(const struct tally *t, const struct region *region);

/* Writes the influence of a positive at each score, and then that of a negative. */
void partial_influence(const struct tally *t, const struct region *region, double *influence);

#endif
