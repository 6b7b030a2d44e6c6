/* Counts pairs against a set of keys that fits in cache. The set is dealt into cells of about one
 * key each. Another key is then above all keys of earlier cells, and needs comparing only with
 * those of its own. */
#ifndef ROCRANK_AUC_INDEX_H
#define ROCRANK_AUC_INDEX_H

#include "auc/counts.h"

struct pair_index {
  uint64_t *keys; /* the caller puts the set here, and the build uses that part as scratch */
  uint64_t *dealt;
  uint32_t *cells, *starts;
  struct key_map map;
  bool avx2;
};

struct pair_index pair_index_new(struct job *job, size_t capacity, enum score_type type);
void pair_index_build(struct pair_index *index, size_t size);

/* The pairs in which one of these keys, at most KEY_BLOCK, is above or equal to one of the set.
 * Meanwhile as many keys are fetched from `soon` into the cache. */
struct pairs pair_index_probe(const struct pair_index *index, const uint64_t *keys, size_t count,
                              const uint64_t *soon);

#endif
