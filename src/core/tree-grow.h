/* Growing a binary tree, far past the size that pruning will leave. */
#ifndef ROCRANK_TREE_GROW_H
#define ROCRANK_TREE_GROW_H

#include "tree.h"

enum { MOST_TREE_DEPTH = 24 };

struct grower;

/* `weights` may be NULL, and sums of them must be exact. No leaf weighs less than `least`. */
struct grower *grower_open(struct job *job, const struct table *table, const uint64_t *positive,
                           const double *weights, double least);

/* Holds out the rows whose `fold` is `held`. Writes the leaf, from 1, of each row that is held out;
 * or if `fold` is NULL, of every row. The tree lasts until the next call. */
struct tree grow_tree(struct grower *grower, const int *fold, int held, int *leaf);

#endif
