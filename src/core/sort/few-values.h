/* Counts rows by score in a hash table, when the distinct scores are few. */
#ifndef ROCRANK_SORT_FEW_VALUES_H
#define ROCRANK_SORT_FEW_VALUES_H

#include "sort/pilot.h"

struct value_count {
  uint64_t key;
  size_t rows[2]; /* of the negatives and of the positives */
};

/* The distinct keys, ascending, or NULL if they prove to be many or a score is missing. */
struct value_count *count_few_values(struct job *job, const struct scores *scores,
                                     const uint64_t *positive, const struct pilot *pilot,
                                     size_t *size);

#endif
