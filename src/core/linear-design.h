/* The terms of the training rows as a matrix, and its two products. */
#ifndef ROCRANK_LINEAR_DESIGN_H
#define ROCRANK_LINEAR_DESIGN_H

#include "linear-terms.h"

/* The products are bound by memory, and the terms are standardised, so they are kept as floats; all
 * arithmetic is in doubles. Vectors with a number a row are padded with zeros to `padded` rows. */
struct design {
  struct job *job;
  const struct terms *terms;
  size_t padded;
  const float *values;       /* term t starts at t * padded */
  const size_t *first_level; /* each column's first coefficient */
};

struct design design_of(struct job *job, const struct terms *terms);

/* scores = design * coefficients */
void design_times(const struct design *design, const double *coefficients, double *scores);

/* sums = transpose(design) * pulls */
void design_transposed_times(const struct design *design, const double *pulls, double *sums);

/* The mean square of each of the design's columns. */
void design_mean_squares(const struct design *design, const struct training *data, double *squares);

#endif
