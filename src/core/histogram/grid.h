/* The cells of a histogram rule, as a chain of ever finer partitions.
 *
 * An axis sorts rows into bins: 0 for a missing value, then 1 plus the cuts at or below the value.
 * Each cut has a depth, the level from which it counts. A step takes one axis to one level, and so
 * splits every cell by the intervals of that level. Only occupied cells exist, and a cell that a
 * step leaves whole stays the same cell, so there are fewer cells than twice the rows.
 *
 * A cell's share of positives is pulled toward its parent's, as if it had `shrink` more rows at the
 * parent's share. Leaving a row out changes only the shares on its own path, so the leave-one-out
 * squared error comes from the cells' totals, with no refitting. */
#ifndef ROCRANK_HISTOGRAM_GRID_H
#define ROCRANK_HISTOGRAM_GRID_H

#include "base/job.h"

struct axis {
  const int *bin; /* of each unit, from 0 to cuts + 1 */
  const int *depth;
  size_t cuts;
};

struct step {
  size_t axis;
  int level;
};

/* For the negatives, then the positives: the weights of the rows, and their squares. */
struct weight_sums {
  double sum[2], squares[2];
};

/* A unit is a row, or many rows that share all their bins. */
struct grid_units {
  size_t count, width;
  const struct axis *axes;
  const struct weight_sums *weights;
};

/* The share of positives from all rows, and without one negative or one positive. */
struct shares {
  double all, without[2];
};

struct cell {
  struct weight_sums weights;
  struct shares shares;
  size_t parent;
  size_t steps;      /* how many of the chain's steps define it */
  size_t from, size; /* its units, in the grid's order */
};

/* Where one worker sums a cell's units by interval. */
struct grid_scratch {
  int *interval; /* of each bin */
  struct weight_sums *weights;
  size_t *size;
  uint64_t *occupied, *spare;
};

struct grid {
  struct job *job;
  struct grid_units units;
  double shrink;
  size_t steps, cell_count, leaf_count;
  struct cell *cells;            /* parents first; siblings together, by interval */
  size_t *leaves, *spare_leaves; /* the finest cells, in the order of their intervals */
  uint32_t *order, *spare_order;
  struct weight_sums *weights, *spare_weights; /* of the units, in that order */
  struct grid_scratch *scratch;
};

/* Writes the interval of each bin at that level, from 0 for a missing value. */
void axis_intervals(const struct axis *axis, int level, int *interval);

struct grid grid_open(struct job *job, struct grid_units units, double shrink);

/* Back to one cell. */
void grid_restart(struct grid *grid);

void grid_take(struct grid *grid, struct step step);

/* How far a step would lower the leave-one-out squared error, by what it tells and not merely by
 * splitting. A task may call it. */
double grid_gain(const struct grid *grid, struct step step, size_t worker);

/* Works out every cell's shares again. */
void grid_set_shrink(struct grid *grid, double shrink);

/* The leave-one-out squared error, summed over the rows. */
double grid_error(const struct grid *grid);

#endif
