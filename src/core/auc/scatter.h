/* Scatters keys into buckets, class by class, in one pass and with about 8 bytes a row.
 *
 * No pass counts the buckets first: each grows as a chain of chunks. When an overfull bucket is
 * scattered again, its chunks are reused as they are read. */
#ifndef ROCRANK_AUC_SCATTER_H
#define ROCRANK_AUC_SCATTER_H

#include "auc/counts.h"
#include "sort/key-block.h"
#include "sort/pilot.h"

enum { CHUNK_KEYS = BLOCK - 2 };

struct chunk {
  struct chunk *next;
  size_t size;
  uint64_t keys[CHUNK_KEYS];
};

/* Index 0 is the negatives and 1 the positives. */
struct bucket {
  struct chunk *chain[2];
  size_t rows[2];
};

/* Rows that have the peeled key are counted, with those below and above it, and not stored. */
struct peeled {
  size_t equal[2], above[2];
};

struct scattered {
  struct bucket *buckets;
  size_t count;
  struct peeled peeled;
  bool missing;
  void *memory;
};

/* The source is `input`, or if that is NULL, `bucket`, which is used up. `peel` is 0 for none. */
struct scattered scatter(struct job *job, const struct classed_scores *input,
                         const struct bucket *bucket, const struct buckets *buckets, uint64_t peel);

void scattered_free(struct job *job, struct scattered *scattered);

#endif
