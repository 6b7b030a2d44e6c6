/* Scores and Shapley values from stored boosted trees. */
#ifndef ROCRANK_BOOST_PREDICT_H
#define ROCRANK_BOOST_PREDICT_H

#include "boost/features.h"
#include "boost/route.h"

/* The trees lie end to end. One of `size` splits has size + 1 values. */
struct forest {
  size_t feature_count, tree_count, split_count;
  const struct feature *features;
  const int *sizes;
  const struct boost_split *splits;
  const double *values;
};

/* Adds each tree's value to each row's score, tree by tree. */
void forest_add_scores(struct job *job, const struct forest *forest, const struct table *table,
                       double *scores);

/* Adds each row's weight to its leaf of each tree. `covers` is laid out as the values are. */
void forest_add_covers(struct job *job, const struct forest *forest, const struct table *table,
                       const double *weights, double *covers);

/* Adds to a matrix, with a column a predictor, the change in each score when that predictor alone
 * takes its values from the second table. `predictors` has each column's, from 1. */
void forest_add_changes(struct job *job, const struct forest *forest, const int *predictors,
                        const struct table tables[2], double *changes);

/* Adds the Shapley values to a matrix with a column for each of the table's. `covers` are above 0.
 */
void forest_add_terms(struct job *job, const struct forest *forest, const int *covers,
                      const struct table *table, double *terms);

#endif
