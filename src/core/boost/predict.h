/* Scores and Shapley values from stored boosted trees. */
#ifndef ROCRANK_BOOST_PREDICT_H
#define ROCRANK_BOOST_PREDICT_H

#include "boost/route.h"
#include "learn/bins.h"
#include "learn/training.h"

struct feature {
  size_t column;
  const double *level_values; /* by level_index(), or NULL for a number */
  struct cuts cuts;
};

/* The trees lie end to end. One of `size` splits has size + 1 values. */
struct forest {
  size_t feature_count, tree_count, split_count;
  const struct feature *features;
  const int *sizes;
  const struct boost_split *splits;
  const double *values;
};

/* What a pass through the trees adds to `out`. */
enum forest_sum {
  FOREST_SCORES,  /* each tree's value for each row, tree by tree */
  FOREST_COVERS,  /* each row's weight to its leaves, which are laid out as the values are */
  FOREST_CHANGES, /* for each row and predictor, the change when that alone is its lender's */
  FOREST_TERMS    /* for each row and column, the Shapley value */
};

struct forest_pass {
  struct forest forest;
  struct table table;
  const double *weights; /* of the rows */
  const int *covers;     /* of the leaves, above 0 */
  const int *predictors; /* of each column, from 1 */
  const int *lenders;    /* for each row, another one, from 1 */
  double *out;
};

void forest_add(struct job *job, const struct forest_pass *pass, enum forest_sum sum);

#endif
