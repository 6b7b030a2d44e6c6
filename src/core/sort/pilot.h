/* What a sample of the keys says about all of them. It steers the work, and never the result. */
#ifndef ROCRANK_SORT_PILOT_H
#define ROCRANK_SORT_PILOT_H

#include "sort/key-map.h"

struct pilot {
  uint64_t *keys; /* the sample, ascending, with the spike once */
  size_t size;
  double distinct; /* an estimate for all the rows */
  uint64_t spike;  /* the commonest key if a twentieth of the rows have it, or else 0 */
};

/* Buckets of about equal numbers of keys, in rising order. */
struct buckets {
  struct key_map map;
  uint16_t *of_cell;
  size_t count;
};

/* Samples the scores, and passes over missing ones. */
struct pilot pilot_of_scores(struct job *job, const struct scores *scores);

/* Leaves the mode out of the sample. */
void pilot_drop_mode(struct pilot *pilot);

/* From 8 to 32,768 buckets. Keys beyond the sample's go to the end ones. */
struct buckets pilot_buckets(struct job *job, const struct pilot *pilot, size_t count);

struct value_count {
  uint64_t key;
  size_t rows[2]; /* of the negatives and of the positives */
};

/* Where the sample shows few distinct keys, few-values.c counts the rows of each in a hash table.
 * They come ascending, or are NULL if they prove to be many or a score is missing. */
struct value_count *count_few_values(struct job *job, const struct scores *scores,
                                     const uint64_t *positive, const struct pilot *pilot,
                                     size_t *size);

#endif
