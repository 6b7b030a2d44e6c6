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

/* A number a row, over all its pairs. Its `share` is its comparable pairs over the total, and its
 * `influence` is its concordant pairs over that total, less the concordance times its share. */
struct row_pairs {
  double *influence, *share;
  double *leading_influence; /* the part from the pairs that it leads; may be NULL */
};

/* `out` may be NULL. So may `overall`, the sums of a larger set that these pairs are part of. */
struct pair_sums count_concordance(struct job *job, const struct timeline *line, size_t blocks,
                                   struct pair_weights weights, const struct pair_sums *overall,
                                   const struct row_pairs *out);

#endif
