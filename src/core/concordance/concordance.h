/* A pair is comparable if one row, which leads, has an event that the other, which trails, is known
 * to outlive. It is concordant if the leading row has the higher rank; a tie counts one half. One
 * sweep against time gives each row the pairs that it leads, and one along time those it trails. */
#ifndef ROCRANK_CONCORDANCE_H
#define ROCRANK_CONCORDANCE_H

#include "concordance/timeline.h"

struct pair_sums {
  double concordant, comparable;
};

/* A pair weighs the product of its rows' weights in their roles. NULL weighs each row 1. */
struct pair_weights {
  const double *leading, *trailing;
};

/* A number a row, over all its pairs. `excess` is concordant - centre * comparable: over the
 * comparable total, and with the concordance as the centre, that is the row's influence value. */
struct row_pairs {
  double *excess, *comparable;
  double *leading_excess; /* the part of `excess` from the pairs that it leads; may be NULL */
};

/* A `centre` that is NaN stands for the concordance. `out` may be NULL. */
struct pair_sums count_concordance(struct job *job, const struct timeline *line, size_t blocks,
                                   struct pair_weights weights, double centre,
                                   const struct row_pairs *out);

#endif
