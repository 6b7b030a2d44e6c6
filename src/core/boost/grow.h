/* Grows one tree, always at the leaf whose split gains most. */
#ifndef ROCRANK_BOOST_GROW_H
#define ROCRANK_BOOST_GROW_H

#include "base/parallel.h"
#include "boost/histogram.h"

/* Rows are handed to threads in shards. */
enum { SHARD_WORDS = 256 };

struct boost_tree {
  size_t size; /* splits; it has one leaf more */
  struct boost_split *splits;
  double *gains, *values;
};

/* Any fold model may use it, by setting the first four. The rest is scratch space. */
struct grower {
  struct boost_search search;
  struct gradient gradient;
  const uint64_t *positive;
  uint64_t *bag; /* the rows that a tree learns from; all rows are routed */

  struct job *job; /* NULL inside a task, where shards run in turn */
  size_t workers, words, shards;
  bool avx2;
  uint8_t *leaf_of_row;     /* in the last tree grown */
  struct boost_split split; /* the one being made */
  uint8_t new_leaf;
  uint64_t *sides[2];
  const uint64_t *set; /* the rows being added up */
  struct parting *partings;
  moments *sums, *histograms;
  struct leaf *leaves;
};

/* `shared` growers use the job's threads, and must be called from the main one. */
struct grower new_grower(struct job *job, const struct bins *models, size_t count,
                         struct base_learner learner, bool shared);

/* Runs a task for each shard. `cost` is in nanoseconds, as for parallel_for(). */
void each_shard(const struct grower *grower, double cost, task_function *task, void *context);

void grow_boost_tree(struct grower *grower, struct boost_tree *tree);

#endif
