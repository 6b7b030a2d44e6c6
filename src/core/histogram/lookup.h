/* From values to bins, and from bins to the stored cells of a histogram rule. */
#ifndef ROCRANK_HISTOGRAM_LOOKUP_H
#define ROCRANK_HISTOGRAM_LOOKUP_H

#include "base/table.h"
#include "histogram/grid.h"

/* An axis of categories has no cut values, and gives an unseen category its last bin. */
struct axis_cuts {
  const double *at;
  size_t count;
};

void grid_bins(struct job *job, const struct table *table, const struct axis_cuts *cuts,
               int *const *bins);

/* Cells in the order of struct grid, with the whole space first. Indices count from 1, as stored.
 * A cell is the set of rows that agree with its example on its first `steps` steps. */
struct stored_cells {
  size_t count;
  const int *parent, *steps, *example;
  const struct axis *examples; /* the axes, with the bins of the examples */
  const struct step *chain;
  size_t chain_length;
};

/* For each row, the finest cell that holds it, from 1. */
void grid_lookup(struct job *job, const struct stored_cells *cells, const struct axis *axes,
                 size_t rows, int *found);

#endif
