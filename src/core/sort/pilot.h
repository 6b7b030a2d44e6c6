/* What a sample of the keys says about all of them. It steers the work, and never the result. */
#ifndef ROCRANK_SORT_PILOT_H
#define ROCRANK_SORT_PILOT_H

#include "sort/key-map.h"

struct pilot {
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
struct pilot pilot_of_sample(uint64_t *keys, size_t size);

/* Samples the scores. A missing one gives an arbitrary key. */
struct pilot pilot_of_scores(struct job *job, const struct scores *scores);

/* Leaves the mode out of the sample. */
void pilot_drop_mode(struct pilot *pilot);

/* From 8 to 32,768 buckets over the range. None spans more than half of the map's cells. With
 * `squeeze`, the map shuts the gap around zero that the sample shows. */
struct buckets pilot_buckets(struct job *job, const struct pilot *pilot, struct key_range range,
                             size_t count, bool squeeze);

static inline struct key_range pilot_range(const struct pilot *pilot) {
  return (struct key_range){pilot->keys[0], pilot->keys[pilot->size - 1]};
}

#endif
