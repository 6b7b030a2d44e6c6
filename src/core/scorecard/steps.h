/* A column's bins: the few steps that follow its cells best, by dynamic programming (Fisher 1958).
 */
#ifndef ROCRANK_SCORECARD_STEPS_H
#define ROCRANK_SCORECARD_STEPS_H

#include "base/job.h"
#include "scorecard/cells.h"

enum { MOST_BINS = 64 };

/* The prices are in log-likelihood: what one more bin, and a column at all, must add. */
struct step_limits {
  size_t most;
  double min_share, bin_price, column_price;
};

struct step_space;
struct step_space *step_space_for(struct job *job, size_t cells, size_t most);

/* Writes a value for each cell, equal within a bin. All are equal if the column is not worth its
 * price. `cells` are overwritten. */
void fit_steps(const struct card_column *column, enum trend trend, const struct step_limits *limits,
               struct parabola *cells, struct step_space *space, double *steps);

/* Moves the peaks of `cells` to the nearest that follow a trend, by pooling adjacent violators.
 * Gives the log-likelihood that this loses. */
double impose_trend(struct parabola *cells, size_t count, enum trend trend,
                    struct step_space *space);

#endif
