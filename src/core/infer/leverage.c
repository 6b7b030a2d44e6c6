#include "infer/leverage.h"

#include <math.h>

/* The weight of the units behind a cell's squares: sum of w^3 over sum of w^2. It is exact for
 * equal weights. Others are taken to be gamma, up to the greatest that Samuelson's bound allows. */
static double typical_weight(double weight, double squares, double units) {
  const double mean = weight / units, variance = squares / units - mean * mean;
  if (!(units > 1 && variance > 0))
    return mean;
  return mean + fmin(2 * variance / mean, sqrt((units - 1) * variance));
}

/* Residuals u and v have the covariance k_u + k_v, where k = sum of h^2 / 2 - h, and 1 more if
 * u = v. So the sum of squares of all covariances, weighted by g, takes three running sums. */
double leverage_factors(const struct weighted_cells *cells, double *factor) {
  double total = 0, squares = 0;
  for (size_t i = 0; i < cells->size; i++) {
    total += cells->weight[i];
    squares += cells->squares[i];
  }
  squares = squares / total / total;
  double diagonal = 0, moments[3] = {0, 0, 0}, greatest = 0;
  for (size_t i = 0; i < cells->size; i++) {
    factor[i] = 0;
    if (!(cells->weight[i] > 0))
      continue;
    const double h = typical_weight(cells->weight[i], cells->squares[i], cells->units[i]) / total;
    const double expected = fmax(1 - 2 * h + squares, 1e-12), k = squares / 2 - h;
    factor[i] = 1 / expected;
    const double g = cells->squares[i] / total / total * factor[i];
    diagonal += g * h * h * factor[i] * (2 * expected - 1);
    moments[0] += g;
    moments[1] += g * k;
    moments[2] += g * k * k;
    greatest = fmax(greatest, h);
  }
  /* One unit is then all that there is, and the sums cancel to rounding error. */
  if (greatest > 0.99)
    return 1;
  const double spread = diagonal + 2 * (moments[0] * moments[2] + moments[1] * moments[1]);
  return fmax(squares * squares / spread, 1);
}
