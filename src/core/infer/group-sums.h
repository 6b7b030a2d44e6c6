/* The joint law of the groups' sums of scores, when each block's rows are dealt to the groups at
 * random: the null law of every rank test. */
#ifndef ROCRANK_INFER_GROUP_SUMS_H
#define ROCRANK_INFER_GROUP_SUMS_H

#include "infer/design.h"

/* The first two routines leave out the last group's sum, which follows from the others. */

/* Writes groups - 1 sums for each of `count` permutations. `score` has a number a unit. */
void permuted_group_sums(struct job *job, const struct design *design, const double *score,
                         size_t count, double *sums);

/* Outcome i has a chance, and `width` numbers from `sums[i * width]`. */
struct outcomes {
  size_t size, width;
  double *chance, *sums;
};

/* All outcomes, with equal ones merged. With `contrast`, a number for each group but the last, an
 * outcome is the one weighted sum. There are none if listing them would pass `most_steps`, which is
 * judged from the input alone. */
struct outcomes exact_group_sums(struct job *job, const struct design *design, const double *score,
                                 const double *contrast, double most_steps);

/* Two groups in one block reach further. Their pool has distinct scores in ascending order, each
 * with its whole number of rows. */
struct pool {
  size_t size;
  const double *score, *rows;
  double total;
};

/* Part of a pool. If `step` is above 0, its scores lie whole steps apart. */
struct part {
  struct pool pool;
  double step;
};

/* The exact chance that the sum of `drawn` rows is at most `low` or at least `high`. `split[j]` is
 * the chance that j of them come from the first part, for j from 0 to `drawn`. */
double exact_tails(struct job *job, const struct part parts[2], size_t drawn, const double *split,
                   double low, double high);

#endif
