/* From bins to the stored cells of a histogram rule. */
#ifndef ROCRANK_HISTOGRAM_LOOKUP_H
#define ROCRANK_HISTOGRAM_LOOKUP_H

#include "histogram/grid.h"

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
