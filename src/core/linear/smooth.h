/* The smoothed W of some scores: the W that they have once each is blurred by noise of unit
 * variance. It is smooth even where phi jumps, and costs a pass over the rows and no sort. */
#ifndef ROCRANK_LINEAR_SMOOTH_H
#define ROCRANK_LINEAR_SMOOTH_H

#include "learn/phi-grid.h"
#include "learn/training.h"

enum { BLUR_REACH = 8 };

struct smoother {
  const struct phi_grid *phi;
  const uint64_t *positive;
  size_t rows, first, last; /* the cells in use */
  double blur[2 * BLUR_REACH + 1];
  struct phi_cell *sharp, *blurred, *slopes;
};

struct smoother new_smoother(struct job *job, const struct phi_grid *phi,
                             const struct training *data);

/* Rows of weight 0 do not count. Both classes must have some weight. */
double smooth_w(struct smoother *smoother, const double *scores, const double *weights);

/* The derivative of the last smooth_w() by each score. */
void smooth_w_slopes(struct smoother *smoother, const double *scores, const double *weights,
                     double *slopes);

#endif
