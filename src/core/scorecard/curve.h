/* A column's curve: the posterior mean of its cells' log-odds.
 *
 * Along ranges the prior is a line plus a random walk; categories are independent normals. The
 * scale of each part is unknown, and is averaged over a grid that includes 0, by its marginal
 * likelihood. The grid's prior weights are learned from all the columns, as in adaptive shrinkage
 * (Stephens 2017). */
#ifndef ROCRANK_SCORECARD_CURVE_H
#define ROCRANK_SCORECARD_CURVE_H

#include "scorecard/cells.h"

enum { SCALES = 8, CURVE_SCRATCH = 3 * SCALES };

struct scale_weights {
  double effect[SCALES]; /* of a line's slope, or of categories */
  double walk[SCALES];
};

/* Writes `curve`, and adds the posterior weights of the scales to `votes`. `previous` is the last
 * curve. `scratch` has CURVE_SCRATCH numbers a cell. */
void fit_curve(const struct card_column *column, const struct parabola *cells,
               const double *previous, const struct scale_weights *prior,
               struct scale_weights *votes, double *scratch, double *curve);

/* The prior weights that these votes give. */
struct scale_weights prior_from_votes(const struct scale_weights *votes);

#endif
