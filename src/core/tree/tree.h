/* A binary tree on encoded predictors. */
#ifndef ROCRANK_TREE_H
#define ROCRANK_TREE_H

#include "tree/split.h"

/* The root is node 0. A node's children come after it, side by side. */
struct node {
  struct sides grown, held; /* its rows: those that grew the tree, and those held out */
  size_t left;              /* 0 for a leaf */
  size_t column;
  double cut; /* x < cut goes left */
  bool missing_left;
  size_t set_start, set_size; /* the categories that go left, ascending */
  double trust;               /* as in struct split */
  bool declared;              /* it splits on special codes, which no search has picked out */
  bool apart;                 /* its rows are of a rare code that was set apart */
};

struct tree {
  size_t size, set_count;
  struct node *nodes;
  int *sets;
};

/* Writes each row's leaf, from 1. */
void tree_leaves(struct job *job, const struct tree *tree, const struct table *table, int *leaf);

/* Adds the Shapley values to a matrix with a column for each of the table's. `shares` and `scores`
 * have a number a node, and the children of the splits are nodes 1 and 2, 3 and 4, and so on. */
void tree_add_terms(struct job *job, const struct tree *tree, const double *shares,
                    const double *scores, const struct table *table, double *terms);

#endif
