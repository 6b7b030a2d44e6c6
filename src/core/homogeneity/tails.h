/* Smooth p-values of a statistic, from a law fitted to its values under the permutations. */
#ifndef ROCRANK_HOMOGENEITY_TAILS_H
#define ROCRANK_HOMOGENEITY_TAILS_H

#include "base/job.h"

/* Writes 1 / p for each of `size` values; the law is fitted to the first `fitted`, at least 2. A
 * sum of squares gets a gamma law, and any other statistic an exponential tail. `keys` has room for
 * twice `fitted`. */
void reciprocal_tails(const double *x, size_t size, size_t fitted, bool is_squares, uint64_t *keys,
                      double *out);

#endif
