/* The joint law of the groups' sums of scores, when each block's rows are dealt to the groups at
 * random: the null law of rank tests in blocks, and of those on three groups or more. */
#ifndef ROCRANK_INFER_GROUP_SUMS_H
#define ROCRANK_INFER_GROUP_SUMS_H

#include "infer/design.h"

/* Both routines leave out the last group's sum, which follows from the others. */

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

#endif
