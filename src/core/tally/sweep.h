/* Measures that need no whole tally, and so take it a stretch at a time while that is in cache. */
#ifndef ROCRANK_TALLY_SWEEP_H
#define ROCRANK_TALLY_SWEEP_H

#include "tally/tabulate.h"

/* As tally_auc(), to the bit. NaN if a score is missing. */
double swept_auc(struct job *job, const struct labelled_scores *input, double tie);

/* A tally in which each run of one class alone is one row. No row's placement changes, and so
 * neither do the AUC, its variance and Kolmogorov and Smirnov's distance. Precision would. */
struct merged_tally {
  size_t size;
  double *positive, *negative; /* size + 1 running sums, from 0 */
  double average_precision;
};

/* For rows without sampling weights. `size` is 0 if a score is missing. */
struct merged_tally merge_tally(struct job *job, const struct labelled_scores *input,
                                bool precision);

#endif
