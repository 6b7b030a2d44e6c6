/* Linear rank statistics of two groups or more. Rows are ranked inside their block, and the groups'
 * centred sums of scores are added over the blocks. */
#ifndef ROCRANK_INFER_RANKS_H
#define ROCRANK_INFER_RANKS_H

#include "sort/keys.h"
#include "tally/phi.h"

/* The ties of each block from the top down, block after block. */
struct ties {
  size_t size, blocks, groups;
  double *rows;
  int *ends;     /* of each block */
  double *sizes; /* the rows of each group in each block, block after block */
};

/* A group's rows in one tie. */
struct tie_share {
  int tie;
  double rows;
};

struct ranking {
  struct ties ties;
  struct tie_share **shares; /* of each group, in order, up to the tie INT_MAX */
  size_t *lengths;
  double *value; /* of each tie, ascending: its score, negated unless low ones rank first */
};

struct grouped_scores {
  struct scores scores;
  size_t groups, blocks;
  const int *group, *block; /* counted from 1; `block` may be NULL */
  const double *counts;     /* or NULL */
  bool lower;
};

/* No score may be missing. */
struct ranking rank_in_blocks(struct job *job, const struct grouped_scores *input);

/* `statistic` is the normal deviate of a trend over the groups, or else a chi-squared on `df`
 * degrees of freedom. `df` is 0 if no permutation changes it. `fewest` is the size of the least
 * group, in the blocks that tell anything. */
struct rank_test {
  double statistic, df, skewness, fewest, ties;
};

/* Each tie has a `score`, and each group a `sum` of them and its mean by
 * `chance`. `covariance` is that of the sums under permutation. */
struct rank_sums {
  double *score, *sum, *chance, *covariance;
};

struct rank_sums new_rank_sums(struct job *job, size_t ties, size_t groups);

struct rank_test test_groups(struct job *job, const struct ranking *ranking, const struct phi *phi,
                             bool trend, const struct rank_sums *sums);

/* Two groups ranked afresh, with their `sums`. The deviate is positive if the second ranks higher.
 * The `auc` is the first's, and weighs the blocks as van Elteren's test does. */
struct rank_test compare_groups(struct job *job, const struct ranking *ranking, size_t first,
                                size_t second, const struct phi *phi, const struct rank_sums *sums,
                                double *auc);

/* Writes the median of the differences in `value`, first less second, and then the two limits that
 * leave out the weights `outside`. A weight below 0 gives an infinite limit. Only pairs inside a
 * block count, each with the weight 1 / (the block's rows of both groups + 1), and some block must
 * have one. Equal infinities differ by 0. */
void shift_limits(struct job *job, const struct ranking *ranking, size_t first, size_t second,
                  const double *outside, double *shift);

#endif
