/* How well each column alone tells two samples apart, from the weight that each has on its codes.
 * Nothing here is random. */
#ifndef ROCRANK_HOMOGENEITY_EFFECTS_H
#define ROCRANK_HOMOGENEITY_EFFECTS_H

#include "homogeneity/codes.h"

/* Writes CODES sums of the rows' weights for each column. */
void code_weights(struct job *job, const struct coded_table *table, const double *weights,
                  double *sums);

/* The first two are on the rows that have a number; the last takes missing values for a cell. */
struct column_aucs {
  double value;
  double distance; /* from the median, in ranks */
  double cells;    /* ordered by their share of the first sample, leaving each pair of rows out */
};

/* `first` and `second` are CODES by width, in rows. */
void column_aucs(struct job *job, const struct coded_table *table, const int *is_category,
                 const double *first, const double *second, struct column_aucs *aucs);

#endif
