/* Growing a binary tree, far past the size that pruning will leave. */
#ifndef ROCRANK_TREE_GROW_H
#define ROCRANK_TREE_GROW_H

#include "learn/training.h"
#include "tree/split.h"

/* An element a node. Nodes and columns count from 1, as in R. The root is first, and a node's
 * children come after it, side by side. */
struct grown_tree {
  size_t size;
  int *left, *column;         /* 0 for a leaf */
  int *apart;                 /* its rows are of a rare code that was set apart */
  struct bin_set *sets;       /* the bins that go left */
  struct sides *grown, *held; /* its rows: those that grew the tree, and those held out */
  int *leaf;                  /* of each row */
};

struct tree_plan {
  struct training data; /* its weights must add up exactly */
  struct bins bins;
  const struct tree_column *columns;
  double least; /* weight of a leaf */
  size_t room;  /* for nodes, whose arrays start at 0 */
};

/* Grows on the rows that this fold model sees, and sends the others down the tree too. */
void grow_tree(struct job *job, const struct tree_plan *plan, size_t model,
               struct grown_tree *tree);

#endif
