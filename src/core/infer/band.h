/* A confidence band for a ROC curve, as the union of a likelihood-ratio region about each point. */
#ifndef ROCRANK_INFER_BAND_H
#define ROCRANK_INFER_BAND_H

#include "base/job.h"

/* One class at each knot: its rate, which never falls; the effective size behind that rate; and how
 * far the rate moves between the two corners around the knot. */
struct knot_rates {
  const double *rate, *size, *step;
};

struct band {
  size_t knots;
  struct knot_rates negative, positive;
  bool staircase;
  double critical;

  size_t points;
  const double *fpr;
  double *low, *high; /* come in as the curve's height at each `fpr`, and are moved outward */
};

void band_widen(struct job *job, const struct band *band);

#endif
