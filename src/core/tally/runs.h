/* Sums of a tally's column on either side of some cuts. */
#ifndef ROCRANK_TALLY_RUNS_H
#define ROCRANK_TALLY_RUNS_H

#include <stddef.h>

#include "base/rounding.h"

/* For each cut: the sum above it, below it, and between it and the cut before. None is found by
 * subtraction, so a light run beside heavy ones keeps its precision. */
struct run_sums {
  double *above, *below, *between;
};

/* `cuts` are numbers of values from the top. They never fall, and are at most `size`. */
void split_sums(const double *values, size_t size, const size_t *cuts, size_t count,
                const struct run_sums *sums);

#endif
