#include "survey.h"

#include "bits.h"
#include "random.h"
#include "sort.h"

enum { LEAST_SAMPLE = 256, MOST_SAMPLE = 16384, ROWS_A_SAMPLED = 256 };

struct survey survey_of_sample(uint64_t *keys, size_t size) {
  sort_keys(keys, keys + size, size);
  struct survey survey = {.keys = keys, .size = size};
  double seen = 0, once = 0, twice = 0;
  size_t longest = 0;
  for (size_t start = 0, end = 0; start < size; start = end) {
    while (end < size && keys[end] == keys[start])
      end++;
    seen++;
    once += end - start == 1;
    twice += end - start == 2;
    if (end - start > longest) {
      longest = end - start;
      survey.mode = keys[start];
    }
  }
  survey.distinct = seen + once * (once - 1) / (2 * (twice + 1)); /* Chao's estimate */
  survey.mode_share = (double)longest / (double)size;
  return survey;
}

/* One row at random from each stretch, so that no period in the data can hide from the sample. */
struct survey survey_of_scores(struct job *job, const struct scores *scores) {
  const size_t wanted = size_max(LEAST_SAMPLE, scores->size / ROWS_A_SAMPLED);
  const size_t size = size_min(size_min(wanted, MOST_SAMPLE), scores->size);
  const size_t stretch = scores->size / size;
  uint64_t *keys = job_alloc(job, 2 * size, sizeof *keys);
  struct stream stream = stream_for(0, 0);
  for (size_t i = 0; i < size; i++)
    keys_load(scores, i * stretch + stream_below(&stream, stretch), 1, keys + i, false);
  return survey_of_sample(keys, size);
}

void survey_drop_mode(struct survey *survey) {
  size_t kept = 0;
  for (size_t i = 0; i < survey->size; i++)
    if (survey->keys[i] != survey->mode)
      survey->keys[kept++] = survey->keys[i];
  survey->size = size_max(kept, 1);
}

/* A magnitude that only a bucket's worth of the nonzero keys fall under. */
static uint64_t gap_of(const struct survey *survey, size_t buckets) {
  const uint64_t *keys = survey->keys;
  size_t below = 0;
  while (below < survey->size && keys[below] < SIGN_BIT)
    below++;
  size_t above = below;
  while (above < survey->size && keys[above] == SIGN_BIT)
    above++;
  uint64_t gap = 0;
  for (size_t k = 0; k <= survey->size / buckets / 2 && (below > 0 || above < survey->size); k++) {
    const uint64_t down = below > 0 ? key_magnitude(keys[below - 1]) : UINT64_MAX;
    const uint64_t up = above < survey->size ? key_magnitude(keys[above]) : UINT64_MAX;
    gap = down < up ? key_magnitude(keys[--below]) : key_magnitude(keys[above++]);
  }
  return gap > BINADE ? gap - BINADE : 0;
}

struct buckets survey_buckets(struct job *job, const struct survey *survey, struct key_range range,
                              size_t count, bool squeeze) {
  const uint64_t gap = squeeze ? gap_of(survey, count) : 0;
  struct buckets buckets = {.map = key_map_over(range, gap, bit_length(count) + 5), .count = count};
  const size_t cells = buckets.map.cells;
  buckets.of_cell = job_alloc(job, cells, sizeof *buckets.of_cell);
  uint32_t *sampled = job_alloc(job, survey->size, sizeof *sampled);
  key_map_cells(&buckets.map, survey->keys, survey->size, sampled, job->avx2);

  /* Four buckets' worth is spread evenly over the cells, whatever the sample says. */
  const double by_sample = (double)(count - 4) / (double)survey->size, by_cell = 4 / (double)cells;
  for (size_t cell = 0, passed = 0; cell < cells; cell++) {
    while (passed < survey->size && sampled[passed] < cell)
      passed++;
    buckets.of_cell[cell] = (uint16_t)((double)passed * by_sample + (double)cell * by_cell);
  }
  job_free(job, sampled);
  return buckets;
}
