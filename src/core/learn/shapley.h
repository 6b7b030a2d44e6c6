/* Exact Shapley values of a tree, where an absent column sends a row down both sides of a split in
 * the training rows' shares: the path-dependent TreeSHAP of Lundberg and others (2020).
 *
 * Let z be the product of those shares over a path's splits on a column, and o be 1 if the row
 * meets them all, else 0. A leaf of value v gives that column the integral from 0 to 1 of
 * v (o - z) times the other columns' z (1 - t) + o t. That is a polynomial, so Gauss-Legendre's
 * rule is exact, and as in Linear TreeSHAP (Yu and others 2022) one walk down and up serves all
 * leaves. */
#ifndef ROCRANK_LEARN_SHAPLEY_H
#define ROCRANK_LEARN_SHAPLEY_H

#include "base/job.h"

enum { SHAPLEY_ROWS = 128 };

/* The root is node 0, and split s parts an earlier node into the nodes 2 s + 1 and 2 s + 2. */
struct shapley_split {
  size_t node, column;
  double second_share; /* of the node's training rows */
};

struct shapley_work;

/* One tree and a block of rows. The caller fills in the first four. */
struct shapley {
  size_t size;
  struct shapley_split *splits;
  double *factors; /* of each node: a leaf's value, and 1 for any other */
  uint8_t *second; /* whether row i takes the second side of split s, at s * SHAPLEY_ROWS + i */
  struct shapley_work *work;
};

/* One for each of the job's threads, for trees of at most `size` splits. */
struct shapley *new_shapleys(struct job *job, size_t size);

/* Adds the value of column j for row i, below `rows`, to terms[j * pitch + i]. */
void shapley_add(const struct shapley *tree, size_t rows, double *terms, size_t pitch);

#endif
