/* Cholesky's factor of a small positive semi-definite matrix, stored by columns. */
#ifndef ROCRANK_TALLY_CHOLESKY_H
#define ROCRANK_TALLY_CHOLESKY_H

#include <math.h>

#include "base/job.h"

/* Replaces the lower triangle by its factor L, and returns the rank. A column that depends on
 * earlier ones, to within `tolerance` of its diagonal, becomes 0. */
static inline size_t cholesky(double *a, size_t size, double tolerance) {
  size_t rank = 0;
  for (size_t j = 0; j < size; j++) {
    double *column = a + j * size;
    const double diagonal = column[j];
    for (size_t k = 0; k < j; k++)
      for (size_t i = j; i < size; i++)
        column[i] -= a[k * size + i] * a[k * size + j];
    const double scale = column[j] > tolerance * diagonal ? 1 / sqrt(column[j]) : 0;
    for (size_t i = j; i < size; i++)
      column[i] *= scale;
    rank += scale > 0;
  }
  return rank;
}

/* Solves L x = b in place, or L' x = b if `transposed`. A column of zeros gives 0. */
static inline void solve_factor(const double *factor, size_t size, bool transposed, double *b) {
  for (size_t step = 0; step < size; step++) {
    const size_t j = transposed ? size - 1 - step : step;
    for (size_t k = transposed ? j + 1 : 0; k < (transposed ? size : j); k++)
      b[j] -= factor[transposed ? j * size + k : k * size + j] * b[k];
    b[j] = factor[j * size + j] > 0 ? b[j] / factor[j * size + j] : 0;
  }
}

#endif
