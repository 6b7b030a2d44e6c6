/* A unit with a share h of its class's weight pulls the class's mean toward itself, so its residual
 * is too small. If all units vary alike, its square has the expectation 1 - 2h + sum of h^2, in
 * units of their variance (Bell and McCaffrey 2002). */
#ifndef ROCRANK_INFER_LEVERAGE_H
#define ROCRANK_INFER_LEVERAGE_H

#include <stddef.h>

#include "base/rounding.h"

/* One class, in cells of units: the sums of their weights, of the squares, and of 1. */
struct weighted_cells {
  size_t size;
  const double *weight, *squares, *units;
};

/* Writes the factor that makes each cell's squared residuals unbiased. Returns Satterthwaite's
 * degrees of freedom for their sum, which depend on the weights alone. With n equal weights these
 * are n / (n - 1) and n - 1. */
double leverage_factors(const struct weighted_cells *cells, double *factor);

#endif
