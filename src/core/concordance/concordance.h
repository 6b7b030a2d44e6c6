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

/* Each row's pairs. With NULL arrays they are not wanted. */
struct row_pairs {
  double *concordant, *comparable;
};

/* Fills `all` with the pairs that each row is in, and `led` with those that it leads. */
struct pair_sums count_concordance(struct job *job, const struct timeline *line, size_t blocks,
                                   struct pair_weights weights, struct row_pairs all,
                                   struct row_pairs led);

#endif
