#include "tally/logistic.h"

#include <string.h>

#include "base/vector.h"
#include "tally/cholesky.h"

enum { MOST_PASSES = 300 };

static inline double predictor(const struct regression *d, const double *coefficients, size_t i) {
  double sum = coefficients[0];
  for (size_t j = 1; j < d->width; j++)
    sum += coefficients[j] * d->x[(j - 1) * d->rows + i];
  return sum;
}

/* The gradient of the log-likelihood, and the lower triangle of the information. */
ALWAYS_INLINE void derivatives(const struct regression *d, size_t width, const double *coefficients,
                               double *restrict gradient, double *restrict information,
                               double *restrict fitted) {
  memset(information, 0, width * width * sizeof *information);
  for (size_t j = 0; j < width; j++) {
    information[j * width + j] = d->ridge ? d->ridge[j] : 0;
    gradient[j] = -information[j * width + j] * coefficients[j];
  }
  for (size_t i = 0; i < d->rows; i++) {
    const double logit = predictor(d, coefficients, i) + (d->offset ? d->offset[i] : 0);
    const double odds = exp(-fabs(logit)), larger = 1 / (1 + odds), smaller = odds * larger;
    const double both[] = {smaller, larger}, p = both[logit > 0], q = both[logit <= 0];
    const double residual = d->positive[i] * q - d->negative[i] * p;
    const double weight = (d->positive[i] + d->negative[i]) * p * q;
    fitted[i] = p;
#pragma GCC unroll 4
    for (size_t j = 0; j < width; j++) {
      const double x = j == 0 ? 1 : d->x[(j - 1) * d->rows + i];
      gradient[j] += residual * x;
      information[j] += weight * x;
#pragma GCC unroll 4
      for (size_t k = 1; k <= j; k++)
        information[k * width + j] += weight * x * d->x[(k - 1) * d->rows + i];
    }
  }
}

/* A step is sure to raise the likelihood if it moves no logit by more than 1 (Bach 2010), or if the
 * likelihood is still rising at its end. Any other is halved. So no logarithm is needed. */
bool fit_logistic(struct job *job, const struct regression *d, double *coefficients, double *factor,
                  double *fitted) {
  double *step = job_zeros(job, 2 * d->width, sizeof *step), *gradient = step + d->width;
  double reach = 0, longest = 30;
  for (size_t pass = 0; pass < MOST_PASSES; pass++) {
    job_poll(job);
    /* A width that the compiler knows keeps the sums in registers. */
    if (d->width == 4)
      derivatives(d, 4, coefficients, gradient, factor, fitted);
    else
      derivatives(d, d->width, coefficients, gradient, factor, fitted);
    double rise = 0;
    for (size_t j = 0; j < d->width; j++)
      rise += gradient[j] * step[j];
    if (reach > 1 && !(rise >= 0)) {
      reach /= 2;
      for (size_t j = 0; j < d->width; j++)
        coefficients[j] -= step[j] /= 2;
      continue;
    }
    if (cholesky(factor, d->width, 1e-12) < d->width)
      return false;
    memcpy(step, gradient, d->width * sizeof *step);
    solve_factor(factor, d->width, false, step);
    solve_factor(factor, d->width, true, step);
    reach = 0;
    for (size_t i = 0; i < d->rows; i++) {
      const double move = predictor(d, step, i);
      reach = fabs(move) <= reach ? reach : fabs(move);
      fitted[i] += move * fitted[i] * (1 - fitted[i]);
    }
    /* Far from the maximum the information may all but vanish, and the step have no meaning. The
     * bound doubles when it binds, since the logit of an outlier may have millions to go. */
    const double share = reach > longest ? longest / reach : 1;
    longest *= share < 1 ? 2 : 1;
    reach *= share;
    for (size_t j = 0; j < d->width; j++)
      coefficients[j] += step[j] *= share;
    /* What is left after the last step is of the order of its square. */
    if (reach < 1e-4)
      return true;
  }
  return false;
}
