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
  double rate;
};

/* Scratch space, which any fold model with as many rows and columns can use. */
struct grower {
  struct job *job; /* NULL inside a task, where shards run in turn */
  size_t workers, words, shards;
  bool avx2;
  uint8_t *leaf_of_row; /* in the last tree grown */
  uint64_t *sides[2];
  struct parting *partings;
  size_t *first_slot;
  uint32_t *columns;
  moments *sums, *histograms;
  struct leaf *leaves;
};

/* `shared` growers use the job's threads, and must be called from the main one. */
struct grower new_grower(struct job *job, const struct binned *models, size_t count, size_t leaves,
                         bool shared);

/* Runs a task for each shard. `cost` is in nanoseconds, as for parallel_for(). */
void each_shard(const struct grower *grower, double cost, task_function *task, void *context);

struct sapling {
  const struct base_learner *learner;
  const struct binned *binned;
  struct gradient gradient;
  double unit;         /* the weight that a 1 in `moments` stands for */
  const uint64_t *bag; /* the rows that it learns from; all rows are routed */
  struct stream *stream;
};

void grow_sapling(struct grower *grower, const struct sapling *sapling, struct boost_tree *tree);

#endif
