/* Growing a binary tree, far past the size that pruning will leave. */
#ifndef ROCRANK_TREE_GROW_H
#define ROCRANK_TREE_GROW_H

#include "tree/rows.h"
#include "tree/tree.h"

/* Rare codes are set apart only near the root, so that many of them cannot use up the depth. */
enum { MOST_TREE_DEPTH = 24, MOST_CODE_DEPTH = 8 };

struct grower;

/* The rows' weights must be above 0 and add up exactly. No leaf weighs less than `least`. `codes`
 * flags the columns of special codes: see split_rare_code(). */
struct grower *grower_open(struct job *job, const struct tree_rows *data, double least,
                           const int *codes);

/* Holds out the rows whose `fold` is `held`. Writes each row's leaf, from 1: of those rows in
 * `held_leaf`, and of the others in `grown_leaf` unless that is NULL. The tree lasts until the next
 * call. */
struct tree grow_tree(struct grower *grower, const int *fold, int held, int *held_leaf,
                      int *grown_leaf);

#endif
