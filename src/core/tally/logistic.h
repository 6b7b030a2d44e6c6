/* Logistic regression by Newton's method: the package's one fitter. */
#ifndef ROCRANK_TALLY_LOGISTIC_H
#define ROCRANK_TALLY_LOGISTIC_H

#include "base/job.h"

struct regression {
  size_t rows, width;                /* `width` counts the intercept */
  const double *x;                   /* the other columns, one after another */
  const double *positive, *negative; /* each row's weight in each class */
  const double *offset, *ridge;      /* a number a row; a prior precision a coefficient; or NULL */
};

/* Starts from `coefficients`, and returns whether the likelihood has a maximum. Also writes the
 * Cholesky `factor` of the information, and each row's `fitted` probability. */
bool fit_logistic(struct job *job, const struct regression *data, double *coefficients,
                  double *factor, double *fitted);

#endif
