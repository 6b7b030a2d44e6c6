/* Growing a binary tree, far past the size that pruning will leave. */
#ifndef ROCRANK_TREE_GROW_H
#define ROCRANK_TREE_GROW_H

#include "tree/rows.h"
#include "tree/tree.h"

enum { MOST_TREE_DEPTH = 24 };

struct grower;

/* The rows' weights must be above 0 and add up exactly. No leaf weighs less than `least`. */
struct grower *grower_open(struct job *job, const struct tree_rows *data, double least);

/* Holds out the rows whose `fold` is `held`. Writes each row's leaf, from 1: of those rows in
 * `held_leaf`, and of the others in `grown_leaf` unless that is NULL. The tree lasts until the next
 * call. */
struct tree grow_tree(struct grower *grower, const int *fold, int held, int *held_leaf,
                      int *grown_leaf);

#endif
