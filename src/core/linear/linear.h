/* Linear rules that maximise the smoothed W less a ridge penalty.
 *
 * The blur has a fixed width, so a lower ridge also lets the scores spread and sharpens W. The
 * problem is concave under a high ridge, and each lower one starts from the last one's solution. */
#ifndef ROCRANK_LINEAR_H
#define ROCRANK_LINEAR_H

#include "learn/phi-grid.h"
#include "linear/terms.h"

struct linear_plan {
  struct training data;
  struct terms terms;
  struct phi_grid phi;
  const double *stretch; /* the ridge penalises each coefficient over this */
  const double *ridges;  /* falling */
  size_t ridge_count;
  double tolerance;  /* of the objective */
  double worthwhile; /* the least rise in held-out W for which a lower ridge is taken */
  double convincing; /* and the least held-out W */
  bool refit;
};

/* The caller gives the memory. */
struct linear_fit {
  double *held_w; /* for each ridge tried */
  size_t ridges_tried, best;
  double *models;       /* the coefficients without each held fold, end to end */
  double *held_out;     /* each row's score from the fold model that did not see it, or NaN */
  double *coefficients; /* from all rows if the plan says `refit`, else the fold models' mean */
  double *squares;      /* the mean square of what each coefficient multiplies */
};

/* With no held folds the last ridge is taken. */
void fit_linear(struct job *job, const struct linear_plan *plan, struct linear_fit *fit);

#endif
