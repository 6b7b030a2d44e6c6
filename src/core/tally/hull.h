/* The least concave curve above a ROC curve. */
#ifndef ROCRANK_TALLY_HULL_H
#define ROCRANK_TALLY_HULL_H

#include "base/job.h"
#include "tally/tally.h"

/* Pools neighbouring blocks until each run has a lower share of positives than the run above.
 * Writes how many blocks lie in or above each run, and returns the number of runs. */
size_t hull_runs(struct job *job, const struct tally *t, size_t *ends);

#endif
