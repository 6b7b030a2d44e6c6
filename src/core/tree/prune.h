/* Pruning for the AUC.
 *
 * Each node gets a rate of positives: its parent's, moved by the part of the observed difference
 * that is unlikely to be noise. Were the rates true, a ranking by them would have the AUC
 * 1/2 + E|rate - rate'| / (4p(1 - p)). So a leaf is worth its weight times its mean distance from
 * the rates of the whole tree's leaves. Worth adds over leaves, and the subtree of each size that
 * is worth most is found exactly, from the leaves up. */
#ifndef ROCRANK_TREE_PRUNE_H
#define ROCRANK_TREE_PRUNE_H

#include "tree/tree.h"

struct pruning {
  const struct tree *tree;
  double *rate, *worth;      /* of each node */
  struct keyed_row *by_rate; /* the nodes, ascending */
  size_t **left_share;       /* [node][m]: of m + 1 leaves under the node, those on its left */
  size_t *quota;             /* scratch */
};

/* `shrink` is in rows: a split into a and b rows keeps h / (h + shrink) of its difference, where
 * h = 4p(1 - p) ab / (a + b). A declared split has a `shrink` of 1. Subtrees are planned up to
 * `most` leaves. */
struct pruning plan_pruning(struct job *job, const struct tree *tree, double shrink, size_t most);

/* Writes the leaf at or above each node, from 1, or 0 for a node that stays split. `size` is at
 * most the `most` planned, or at least the whole tree's leaves. */
void prune_to(const struct pruning *pruning, size_t size, int *leaf);

/* The AUC of those leaves on the held-out rows; NaN if they lack a class. */
double held_out_auc(const struct pruning *pruning, const int *leaf);

#endif
