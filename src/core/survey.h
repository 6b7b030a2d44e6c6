/* What a sample of the keys says about all of them. It steers the work, and never the result. */
#ifndef ROCRANK_SURVEY_H
#define ROCRANK_SURVEY_H

#include "key-map.h"

struct survey {
  uint64_t *keys; /* the sample, ascending */
  size_t size;
  double distinct; /* an estimate for all the rows */
  uint64_t mode;
  double mode_share;
};

/* Buckets of about equal numbers of keys, in rising order. */
struct buckets {
  struct key_map map;
  uint16_t *of_cell;
  size_t count;
};

/* Takes over a sample that has as much room again behind it. */
struct survey survey_of_sample(uint64_t *keys, size_t size);

/* Samples the scores. A missing one gives an arbitrary key. */
struct survey survey_of_scores(struct job *job, const struct scores *scores);

/* Leaves the mode out of the sample. */
void survey_drop_mode(struct survey *survey);

/* From 8 to 32,768 buckets over the range. None spans more than half of the map's cells. With
 * `squeeze`, the map shuts the gap around zero that the sample shows. */
struct buckets survey_buckets(struct job *job, const struct survey *survey, struct key_range range,
                              size_t count, bool squeeze);

static inline struct key_range survey_range(const struct survey *survey) {
  return (struct key_range){survey->keys[0], survey->keys[survey->size - 1]};
}

#endif
