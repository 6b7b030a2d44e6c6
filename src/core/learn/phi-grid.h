/* W for the learners, which need it thousands of times, on any thread, and need its slopes.
 *
 * Phi is a broken line through equally spaced points. Scores are grouped in ascending cells, and a
 * cell is a tie block: its positives get the mean of phi over the ranks that it covers. */
#ifndef ROCRANK_LEARN_PHI_GRID_H
#define ROCRANK_LEARN_PHI_GRID_H

#include "base/job.h"

struct phi_grid {
  size_t steps;
  const double *value; /* at 0, 1 / steps, ..., 1 */
  const double *area;  /* the integral from 0 to each of those */
};

/* What a cell holds of each class, indexed by the label. */
struct phi_cell {
  double of[2];
};

struct phi_grid phi_grid_of(struct job *job, const double *value, size_t steps);

/* The mean of phi between two ranks in [0, 1]. */
double phi_grid_mean(const struct phi_grid *phi, double from, double to);

/* The mean score of the positives, or the mean of phi if a class is absent. */
double cells_w(const struct phi_grid *phi, const struct phi_cell *cells, size_t count);

/* Writes the change in W for each unit of weight that moves into a cell, up to a constant a class.
 * Both classes must be present. */
void cells_w_slopes(const struct phi_grid *phi, const struct phi_cell *cells, size_t count,
                    struct phi_cell *slopes);

#endif
