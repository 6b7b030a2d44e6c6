#include "sort/pilot.h"

#include "base/bits.h"
#include "base/random.h"
#include "sort/sort.h"

enum { LEAST_SAMPLE = 256, MOST_SAMPLE = 16384, ROWS_A_SAMPLED = 256, SPIKE_ONE_IN = 20 };

/* One row at random from each stretch, so that no period in the data can hide from the sample. */
struct pilot pilot_of_scores(struct job *job, const struct scores *scores) {
  const size_t wanted = size_max(LEAST_SAMPLE, scores->size / ROWS_A_SAMPLED);
  const size_t size = size_min(size_min(wanted, MOST_SAMPLE), scores->size);
  const size_t stretch = scores->size / size;
  uint64_t *keys = job_alloc(job, 2 * size, sizeof *keys);
  struct stream stream = stream_for(0, 0);
  for (size_t i = 0; i < size; i++)
    if (!keys_load(scores, i * stretch + stream_below(&stream, stretch), 1, keys + i, false))
      keys[i] = i > 0 ? keys[i - 1] : SIGN_BIT;
  sort_keys(keys, keys + size, size);

  struct pilot pilot = {.keys = keys, .size = size};
  double seen = 0, once = 0, twice = 0;
  size_t longest = size / SPIKE_ONE_IN, first = 0;
  for (size_t start = 0, end = 0; start < size; start = end) {
    while (end < size && keys[end] == keys[start])
      end++;
    seen++;
    once += end - start == 1;
    twice += end - start == 2;
    if (end - start > longest) {
      longest = end - start;
      first = start;
      pilot.spike = keys[start];
    }
  }
  pilot.distinct = seen + once * (once - 1) / (2 * (twice + 1)); /* Chao's estimate */
  if (pilot.spike != 0) {
    memmove(keys + first + 1, keys + first + longest, (size - first - longest) * sizeof *keys);
    pilot.size -= longest - 1;
  }
  return pilot;
}

/* A magnitude that only a bucket's worth of the nonzero keys fall under. */
static uint64_t gap_of(const struct pilot *pilot, size_t buckets) {
  const uint64_t *keys = pilot->keys;
  size_t below = 0;
  while (below < pilot->size && keys[below] < SIGN_BIT)
    below++;
  size_t above = below;
  while (above < pilot->size && keys[above] == SIGN_BIT)
    above++;
  uint64_t gap = 0;
  for (size_t k = 0; k <= pilot->size / buckets / 2 && (below > 0 || above < pilot->size); k++) {
    const uint64_t down = below > 0 ? key_magnitude(keys[below - 1]) : UINT64_MAX;
    const uint64_t up = above < pilot->size ? key_magnitude(keys[above]) : UINT64_MAX;
    gap = down < up ? key_magnitude(keys[--below]) : key_magnitude(keys[above++]);
  }
  return gap > BINADE ? gap - BINADE : 0;
}

struct buckets pilot_buckets(struct job *job, const struct pilot *pilot, size_t count) {
  const struct key_range range = {pilot->keys[0], pilot->keys[pilot->size - 1]};
  struct buckets buckets = {.map = key_map_over(range, gap_of(pilot, count), bit_length(count) + 5),
                            .count = count};
  const size_t cells = buckets.map.cells;
  buckets.of_cell = job_alloc(job, cells, sizeof *buckets.of_cell);
  uint32_t *sampled = job_alloc(job, pilot->size, sizeof *sampled);
  key_map_cells(&buckets.map, pilot->keys, pilot->size, sampled, job->avx2);

  /* Four buckets' worth is spread evenly over the cells, whatever the sample says. */
  const double by_sample = (double)(count - 4) / (double)pilot->size, by_cell = 4 / (double)cells;
  for (size_t cell = 0, passed = 0; cell < cells; cell++) {
    while (passed < pilot->size && sampled[passed] < cell)
      passed++;
    buckets.of_cell[cell] = (uint16_t)((double)passed * by_sample + (double)cell * by_cell);
  }
  job_free(job, sampled);
  return buckets;
}
