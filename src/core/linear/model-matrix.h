/* The terms of the training rows as a matrix, and its two products. */
#ifndef ROCRANK_LINEAR_MODEL_MATRIX_H
#define ROCRANK_LINEAR_MODEL_MATRIX_H

#include "linear/terms.h"

/* The products are bound by memory, and the terms are standardised, so they are kept as floats; all
 * arithmetic is in doubles. Vectors with a number a row are padded with zeros to `padded` rows. */
struct model_matrix {
  struct job *job;
  const struct terms *terms;
  size_t padded;
  const float *values;       /* term t starts at t * padded */
  const size_t *first_level; /* each column's first coefficient */
};

struct model_matrix model_matrix_of(struct job *job, const struct terms *terms);

/* scores = matrix * coefficients */
void matrix_times(const struct model_matrix *matrix, const double *coefficients, double *scores);

/* sums = transpose(matrix) * pulls */
void matrix_transposed_times(const struct model_matrix *matrix, const double *pulls, double *sums);

/* The mean square of each of the matrix's columns. */
void matrix_mean_squares(const struct model_matrix *matrix, const struct training *data,
                         double *squares);

#endif
