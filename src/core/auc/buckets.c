/* Pairs across buckets come from the buckets' sizes. Pairs inside a bucket are counted while it is
 * in cache. A bucket too full for that is split again, over at most half its range of keys, so no
 * input is quadratic. A score that many rows share is peeled off and only counted. */
#include "auc/buckets.h"

#include "auc/index.h"
#include "auc/scatter.h"
#include "base/parallel.h"

enum { ROWS_A_BUCKET = 32768, LEAST_BUCKETS = 8, MOST_BUCKETS = 1024, SAMPLE_A_BUCKET = 32 };
static const double SHARE_WORTH_PEELING = 0.05;

struct counter {
  _Alignas(64) struct pair_index index;
  struct pairs pairs;
};

struct counting {
  struct job *job;
  struct counter *counters;
  const struct bucket *buckets;
};

static size_t buckets_for(double rows) {
  return size_min(LEAST_BUCKETS + (size_t)(rows / ROWS_A_BUCKET), MOST_BUCKETS);
}

static bool is_overfull(const struct bucket *bucket) {
  return size_min(bucket->rows[0], bucket->rows[1]) > INDEX_CAPACITY;
}

static void prefetch_chunk(const struct chunk *chunk) {
  for (size_t at = 0; chunk != NULL && at < sizeof *chunk; at += 64)
    __builtin_prefetch((const char *)chunk + at, 0, 2);
}

static void count_bucket_task(void *context, size_t index, size_t worker) {
  const struct counting *counting = context;
  const struct bucket *bucket = &counting->buckets[index];
  struct counter *counter = &counting->counters[worker];
  if (bucket->rows[0] == 0 || bucket->rows[1] == 0 || is_overfull(bucket))
    return;

  const bool fewer = bucket->rows[1] < bucket->rows[0];
  uint64_t *keys = counter->index.keys;
  for (const struct chunk *chunk = bucket->chain[fewer]; chunk != NULL; chunk = chunk->next) {
    prefetch_chunk(chunk->next);
    memcpy(keys, chunk->keys, chunk->size * sizeof *keys);
    keys += chunk->size;
  }
  pair_index_build(&counter->index, bucket->rows[fewer]);
  struct pairs pairs = {0};
  for (const struct chunk *chunk = bucket->chain[!fewer]; chunk != NULL; chunk = chunk->next) {
    prefetch_chunk(chunk->next);
    pairs_add(&pairs, pair_index_probe(&counter->index, chunk->keys, chunk->size));
  }
  pairs_add(&counter->pairs, fewer ? pairs_reversed(pairs, bucket->rows) : pairs);
}

static struct pairs pairs_with_peeled(const struct peeled *peeled, const size_t rows[2]) {
  const size_t negatives_below = rows[0] - peeled->equal[0] - peeled->above[0];
  return (struct pairs){.won = (pair_count)peeled->equal[1] * negatives_below +
                               (pair_count)peeled->above[1] * peeled->equal[0],
                        .tied = (pair_count)peeled->equal[0] * peeled->equal[1]};
}

/* Samples a bucket, and finds its exact range. */
static struct pilot pilot_bucket(struct job *job, const struct bucket *bucket,
                                 struct key_range *range) {
  const size_t rows = bucket->rows[0] + bucket->rows[1];
  const size_t step = rows / (SAMPLE_A_BUCKET * buckets_for((double)rows));
  uint64_t *sample = job_alloc(job, 2 * divide_up(rows, step), sizeof *sample);
  size_t size = 0, at = 0;
  for (size_t side = 0; side < 2; side++)
    for (const struct chunk *chunk = bucket->chain[side]; chunk != NULL; chunk = chunk->next) {
      keys_cover(chunk->keys, chunk->size, range, job->avx2);
      for (; at < chunk->size; at += step)
        sample[size++] = chunk->keys[at];
      at -= chunk->size;
    }
  return pilot_of_sample(sample, size);
}

static struct pairs count_overfull(struct counting *counting, const struct bucket *bucket);

/* The source is `input` or `bucket`, as for scatter(). Pairs inside the new buckets go to the
 * counters, and the rest are returned. */
static struct pairs split_and_count(struct counting *counting, const struct classed_scores *input,
                                    const struct bucket *bucket, struct pilot *pilot,
                                    struct key_range range) {
  struct job *job = counting->job;
  const size_t *rows = input != NULL ? input->rows : bucket->rows;
  const bool peel = pilot->mode_share >= SHARE_WORTH_PEELING;
  const double stored = (double)(rows[0] + rows[1]) * (peel ? 1 - pilot->mode_share : 1);
  if (peel)
    pilot_drop_mode(pilot);
  const struct buckets plan = pilot_buckets(job, pilot, range, buckets_for(stored), input != NULL);
  struct scattered scattered = scatter(job, input, bucket, &plan, peel ? pilot->mode : 0);
  job_free(job, plan.of_cell);
  if (scattered.missing) {
    scattered_free(job, &scattered);
    return (struct pairs){.missing = true};
  }

  counting->buckets = scattered.buckets;
  parallel_for(job, scattered.count, 4 * stored, count_bucket_task, counting);
  struct sweep sweep = {.pairs = pairs_with_peeled(&scattered.peeled, rows)};
  for (const struct bucket *b = scattered.buckets; b < scattered.buckets + scattered.count; b++) {
    sweep_past(&sweep, b->rows[0], b->rows[1]);
    if (is_overfull(b))
      pairs_add(&sweep.pairs, count_overfull(counting, b));
  }
  scattered_free(job, &scattered);
  return sweep.pairs;
}

static struct pairs count_overfull(struct counting *counting, const struct bucket *bucket) {
  struct key_range range = EMPTY_RANGE;
  struct pilot pilot = pilot_bucket(counting->job, bucket, &range);
  const struct pairs pairs =
      range.low == range.high
          ? (struct pairs){.tied = (pair_count)bucket->rows[0] * bucket->rows[1]}
          : split_and_count(counting, NULL, bucket, &pilot, range);
  job_free(counting->job, pilot.keys);
  return pairs;
}

struct pairs pairs_by_buckets(struct job *job, const struct classed_scores *input,
                              struct pilot *pilot) {
  const size_t workers = size_min(job->threads, buckets_for((double)input->scores.size));
  struct counting counting = {job, job_zeros(job, workers, sizeof(struct counter)), NULL};
  for (size_t k = 0; k < workers; k++)
    counting.counters[k].index = pair_index_new(job, INDEX_CAPACITY, input->scores.type);
  struct pairs pairs = split_and_count(&counting, input, NULL, pilot, pilot_range(pilot));
  for (size_t k = 0; k < workers; k++) {
    pairs_add(&pairs, counting.counters[k].pairs);
    pair_index_free(job, &counting.counters[k].index);
  }
  job_free(job, counting.counters);
  return pairs;
}
