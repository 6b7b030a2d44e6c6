/* The rows of each block in the order of time, each with the rank of its score in its block. */
#ifndef ROCRANK_CONCORDANCE_TIMELINE_H
#define ROCRANK_CONCORDANCE_TIMELINE_H

#include "sort/keys.h"

/* At least one row, and fewer than 2^31. Scores with no `values` all tie. */
struct timed_scores {
  struct scores scores, times;
  const uint64_t *events; /* a bit a row */
  const int *block;       /* from 1 to `blocks`, or NULL for one block */
  size_t blocks;
  bool lower; /* whether a lower score goes with an earlier event */
};

struct timed_row {
  uint32_t row;
  uint32_t rank; /* from 0; the higher, the earlier the event should be */
};

/* Events that share a time are one `step`, and come before the rows censored then. */
enum row_kind { CENSORED, FIRST_OF_STEP, TIED_EVENT };

/* Block b is from starts[b] up to starts[b + 1], and has ranks[b] distinct scores. */
struct timeline {
  struct timed_row *rows;
  uint8_t *kinds;
  uint32_t *starts, *ranks;
};

/* `rows` is NULL if a score or a time is missing. */
struct timeline timeline_of(struct job *job, const struct timed_scores *input);

#endif
