/* From influence values to a variance. To first order, an estimate's error is the sum over the
 * classes of the weighted mean of their rows' influence values. A unit is what is sampled whole: a
 * cluster, or else a row. Each unit's influence is summed before it is squared. */
#ifndef ROCRANK_INFER_UNITS_H
#define ROCRANK_INFER_UNITS_H

#include "base/job.h"

/* Codes count from 1. Each array may be NULL: one class, no clusters, weights and counts of 1. A
 * row that stands for rows of unequal weights has their mean weight and their mean `square`. */
struct sampled_rows {
  size_t size, classes, clusters;
  const int *class, *cluster;
  const double *weight, *count, *square;
};

/* `effective` is Kish's number of units, and `df` is Bell and McCaffrey's. `reach` is how far the
 * class can move the estimate, as a share of its range: 1 for both classes of an AUC. */
struct class_size {
  double rows, units, weight, effective, df, reach;
};

/* A cell is the rows of one class in one unit. A unit has `width` cells, side by side. */
struct units {
  struct sampled_rows rows, cells;
  size_t size, width;
  struct class_size *classes;
  double *enlargement; /* of each cell's residual, for its leverage; NULL if all weigh the same */
  double shared_df;    /* infinite, unless some cluster holds several classes */
  bool bessel;         /* without it, the usual variance is the infinitesimal jackknife's */
};

/* `variance` is DeLong's or Obuchowski's, and `corrected` allows for the leverage of heavy units.
 * `design_df` depends on the weights alone, and `df` is Welch's where that is less. `size` is the
 * effective number of units in the class that limits the estimate. */
struct spread {
  double variance, corrected, df, design_df, size, rows;
};

/* For one copy of each unit: its `influence`, and `usual`, whose cross-products are covariances.
 * That has usual_width() numbers a unit. */
struct unit_values {
  double *influence, *usual;
};

struct units units_of(struct job *job, const struct sampled_rows *rows, const double *reach,
                      bool bessel);

size_t usual_width(const struct units *units);

/* Each unit's part, adding up to 1, in a shift of the estimate. */
void unit_shares(struct job *job, const struct units *units, double *share);

/* Row i has `values[place[i] - 1]`, or without `place` its own. `added` is NULL, or influence that
 * a copy of each row has whatever its weight, as through a curve of censoring. `out` may be NULL.
 */
struct spread sum_by_unit(struct job *job, const struct units *units, const double *values,
                          const int *place, const double *added, const struct unit_values *out);

/* The rest of a spread, from each class's `parts` of the corrected variance. */
void settle_spread(struct spread *spread, const struct class_size *classes, size_t count,
                   const double *parts, double shared_df);

#endif
