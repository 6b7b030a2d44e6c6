/* The best cuts of a tally into strata. */
#ifndef ROCRANK_TALLY_CUTS_H
#define ROCRANK_TALLY_CUTS_H

#include "base/job.h"
#include "tally/tally.h"

struct runs {
  const size_t *ends; /* the rows of the tally up to the end of each run */
  size_t runs;
  double shortfall; /* 0, or if the search was cut short, the most AUC that it may have missed */
};

/* Cuts the tally into at most `most` runs, each with at least `min_share` of its weight, so that
 * the AUC of the runs is greatest. The tally has a row or more, `most` is at least 1 and
 * `min_share` at most 1. */
struct runs best_cuts(struct job *job, const struct tally *t, size_t most, double min_share);

#endif
