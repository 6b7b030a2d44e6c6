/* A stored ranking tree: see R/ranker-tree.R for its layout. Nodes and columns count from 1. */
#ifndef ROCRANK_TREE_H
#define ROCRANK_TREE_H

#include "base/job.h"
#include "base/table.h"

struct tree {
  size_t size;
  const int *left, *column, *missing_left, *set_start, *set_size, *sets;
  const double *cut, *share, *score;
};

/* Writes each row's score. */
void tree_scores(struct job *job, const struct tree *tree, const struct table *table,
                 double *scores);

/* Adds the Shapley values to a matrix with a column for each of the table's. */
void tree_add_terms(struct job *job, const struct tree *tree, const struct table *table,
                    double *terms);

#endif
