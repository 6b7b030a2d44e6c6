/* Pruning for the AUC.
 *
 * Each node gets a rate of positives: its parent's, moved by the part of the observed difference
 * that is unlikely to be noise. Were the rates true, a ranking by them would have the AUC
 * 1/2 + E|rate - rate'| / (4p(1 - p)). So a leaf is worth its weight times its mean distance from
 * the rates of the whole tree's leaves. Worth adds over leaves, and the subtree of each size that
 * is worth most is found exactly, from the leaves up. */
#ifndef ROCRANK_TREE_PRUNE_H
#define ROCRANK_TREE_PRUNE_H

#include "tree/split.h"

/* The first five are as in struct grown_tree and struct tree_column, and the others are written. */
struct pruning {
  size_t size;
  const int *left;
  const struct sides *grown, *held;
  const double *trust;
  const int *declared; /* the node splits on special codes, which no search has picked out */
  double *rate, *worth;
  int *leaf; /* at or above each node, from 1, or 0 for a node that stays split */
};

/* Finds the best subtree of each of `sizes`, and its `auc` on the held-out rows, which is NaN if
 * they lack a class. `leaf` is left as it is for the last size.
 *
 * `shrink` is in rows: a split into a and b rows keeps h / (h + shrink) of its difference, where
 * h = 4p(1 - p) ab / (a + b). A declared split has a `shrink` of 1. */
void prune_tree(struct job *job, const struct pruning *pruning, double shrink, const int *sizes,
                size_t count, double *auc);

#endif
