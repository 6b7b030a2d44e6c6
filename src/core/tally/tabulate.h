/* From rows to a tally. */
#ifndef ROCRANK_TALLY_TABULATE_H
#define ROCRANK_TALLY_TABULATE_H

#include "sort/keys.h"
#include "tally/tally.h"

struct labelled_scores {
  struct scores scores;
  const uint64_t *positive; /* a bit a row */
  const double *weights;    /* sampling weights above 0, or NULL */
  const double *counts;     /* whole numbers above 0, or NULL */
  bool lower;               /* whether low scores are the top of the ranking */
};

/* Where the tally goes. Index 1 is the positives and 0 the negatives. `squares` and `rows` are
 * needed with sampling weights only. */
struct tally_columns {
  void *score;
  double *weight[2], *squares[2], *rows[2];
};

/* Asked once, when the number of distinct scores is known. */
typedef struct tally_columns tally_allocator(void *context, size_t size);

/* Returns false, with nothing allocated, if a score is missing. `row_places` is NULL, or receives
 * each row's place in the tally, counted from 1. */
bool tabulate(struct job *job, const struct labelled_scores *input, tally_allocator *allocate,
              void *context, int *row_places);

/* `stretch` has only its `size`, `positive` and `negative`. */
typedef void stretch_reader(void *context, const struct tally *stretch);

/* Hands over the tally in stretches, from the top down. Returns false, before any, if a score is
 * missing. */
bool sweep_tally(struct job *job, const struct labelled_scores *input, stretch_reader *read,
                 void *context);

#endif
