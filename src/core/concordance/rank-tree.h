/* The weight of the rows added so far that rank below a given rank, with ties at one half.
 *
 * It does a Fenwick tree's job with nodes of one cache line: 8 weights, or if rows are only
 * `counted`, 16 counts of half rows. An entry holds the weight of its earlier siblings, so a query
 * reads one number a level, and adding a row changes one node a level. Neither branches on the
 * rank. Callers pass `counted` as a constant, and get code for that case alone. */
#ifndef ROCRANK_CONCORDANCE_RANK_TREE_H
#define ROCRANK_CONCORDANCE_RANK_TREE_H

#include <string.h>

#include "base/job.h"
#include "base/lanes.h"

enum { MOST_TREE_LEVELS = 11 };

typedef double doubles4 __attribute__((vector_size(32), aligned(8), may_alias));

union rank_node {
  double weights[8];
  uint32_t halves[16];
};

/* Level 0 has an entry a rank. */
struct rank_tree {
  union rank_node *level[MOST_TREE_LEVELS];
  size_t levels;
  double total;
};

ALWAYS_INLINE size_t branches_of(bool counted) {
  return counted ? 16 : 8;
}

/* The nodes that a tree over so many ranks may need. */
static inline size_t rank_tree_nodes(size_t ranks, bool counted) {
  return ranks / (branches_of(counted) - 1) + (size_t)2 * MOST_TREE_LEVELS;
}

static inline struct rank_tree rank_tree_empty(union rank_node *nodes, size_t ranks, bool counted) {
  struct rank_tree tree = {.levels = 0};
  union rank_node *next = nodes;
  do {
    tree.level[tree.levels++] = next;
    ranks = divide_up(ranks, branches_of(counted));
    next += ranks;
  } while (ranks > 1);
  memset(nodes, 0, (size_t)(next - nodes) * sizeof *nodes);
  return tree;
}

/* Read from b places before its middle, a row has the share of branch b in each entry of a node.
 * The first row is for level 0, where a rank ties with itself. */
static const double WEIGHT_SHARES[2][16] = {{[8] = 0.5, 1, 1, 1, 1, 1, 1, 1},
                                            {[9] = 1, 1, 1, 1, 1, 1, 1}};
static const uint32_t COUNT_SHARES[2][32] = {
    {[16] = 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2},
    {[17] = 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}};

/* A counted row weighs 1, and is there only if it is `present`. */
ALWAYS_INLINE void rank_tree_add(struct rank_tree *tree, size_t rank, bool present, double weight,
                                 bool counted) {
  const size_t branches = branches_of(counted);
  weight = counted ? present : present * weight;
  tree->total += weight;
  const uint32_t kept = 0 - (uint32_t)present;
  UNROLLED for (size_t l = 0; l < MOST_TREE_LEVELS; l++, rank /= branches) {
    union rank_node *node = tree->level[l] + rank / branches;
    const size_t from = branches - rank % branches;
    if (counted) {
      const words8 *shares = (const words8 *)(COUNT_SHARES[l > 0] + from);
      ((words8 *)node)[0] += shares[0] & kept;
      ((words8 *)node)[1] += shares[1] & kept;
    } else {
      const doubles4 *shares = (const doubles4 *)(WEIGHT_SHARES[l > 0] + from);
      ((doubles4 *)node)[0] += shares[0] * weight;
      ((doubles4 *)node)[1] += shares[1] * weight;
    }
    if (l + 1 == tree->levels)
      break;
  }
}

ALWAYS_INLINE double rank_tree_below(const struct rank_tree *tree, size_t rank, bool counted) {
  double weight = 0;
  uint32_t halves = 0;
  UNROLLED for (size_t l = 0; l < MOST_TREE_LEVELS; l++, rank /= branches_of(counted)) {
    if (counted)
      halves += ((const uint32_t *)tree->level[l])[rank];
    else
      weight += ((const double *)tree->level[l])[rank];
    if (l + 1 == tree->levels)
      break;
  }
  return counted ? 0.5 * halves : weight;
}

ALWAYS_INLINE void rank_tree_prefetch(const struct rank_tree *tree, size_t rank, bool counted) {
  const size_t node = rank / branches_of(counted);
  __builtin_prefetch(tree->level[0] + node, 1);
  if (tree->levels > 1)
    __builtin_prefetch(tree->level[1] + node / branches_of(counted), 1);
}

#endif
