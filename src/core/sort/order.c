#include "sort/order.h"

#include <stdatomic.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "base/vector.h"

enum {
  ROWS_A_BUCKET = 12288,
  LEAST_BUCKETS = 8,
  MOST_BUCKETS = 1024,
  ROWS_A_TASK = 512 * KEY_BLOCK
};

struct dealing {
  const struct order_plan *plan;
  struct buckets edges;
  size_t *places; /* a row of buckets a task: first counts, then where the next row goes */
  struct ordering ordering;
  uint64_t *items, *scratch;
  size_t width, fullest;
  bool avx2;
  atomic_bool missing;
};

/* The keys of a block, and their cells. A key's bucket is its cell's plus its top bit. */
static size_t load_block(struct dealing *work, size_t from, uint64_t *keys, uint32_t *cells) {
  const size_t count = size_min(KEY_BLOCK, work->plan->scores->size - from);
  if (!keys_load(work->plan->scores, from, count, keys, work->avx2))
    work->missing = true;
  key_map_cells(&work->edges.map, keys, count, cells, work->avx2);
  return count;
}

static void count_task(void *context, size_t index, size_t worker) {
  (void)worker;
  struct dealing *work = context;
  size_t *restrict counts = work->places + index * work->ordering.buckets;
  const uint16_t *of_cell = work->edges.of_cell;
  const size_t end = size_min(work->plan->scores->size, (index + 1) * ROWS_A_TASK);
  uint64_t keys[KEY_BLOCK];
  uint32_t cells[KEY_BLOCK];
  for (size_t from = index * ROWS_A_TASK; from < end; from += KEY_BLOCK) {
    const size_t count = load_block(work, from, keys, cells);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
      counts[of_cell[cells[i]] + (keys[i] >> 63)]++;
  }
}

ALWAYS_INLINE void deal_rows(struct dealing *work, size_t index, enum cargo cargo) {
  const struct order_plan plan = *work->plan;
  size_t *restrict places = work->places + index * work->ordering.buckets;
  uint64_t *restrict items = work->items;
  const uint16_t *of_cell = work->edges.of_cell;
  const uint64_t flip = plan.descending ? UINT64_MAX : 0;
  const size_t end = size_min(plan.scores->size, (index + 1) * ROWS_A_TASK);
  uint64_t keys[KEY_BLOCK];
  uint32_t cells[KEY_BLOCK];
  for (size_t from = index * ROWS_A_TASK; from < end; from += KEY_BLOCK) {
    const size_t count = load_block(work, from, keys, cells);
    for (size_t word = 0; word < count; word += 64) {
      uint64_t classes = plan.positive != NULL ? plan.positive[(from + word) / 64] : 0;
#pragma GCC unroll 2
      for (size_t i = word; i < size_min(count, word + 64); i++, classes >>= 1) {
        const size_t place = places[of_cell[cells[i]] + (keys[i] >> 63)]++;
        uint64_t *at = items + (cargo == CARGO_CLASS ? place : 2 * place), carried = from + i;
        if (cargo == CARGO_WEIGHT)
          memcpy(&carried, plan.weights + from + i, sizeof carried);
        if (cargo == CARGO_CLASS) {
          at[0] = 2 * (keys[i] ^ flip) + (classes & 1);
        } else {
          at[0] = keys[i] ^ flip;
          at[1] = plan.positive != NULL ? 2 * carried + (classes & 1) : carried;
        }
        __builtin_prefetch(at + 8, 1);
      }
    }
  }
}

static void deal_task(void *context, size_t index, size_t worker) {
  (void)worker;
  struct dealing *work = context;
  if (work->plan->cargo == CARGO_CLASS)
    deal_rows(work, index, CARGO_CLASS);
  else if (work->plan->cargo == CARGO_ROW)
    deal_rows(work, index, CARGO_ROW);
  else
    deal_rows(work, index, CARGO_WEIGHT);
}

/* Keys differ if more than `ignored` sets them apart. */
ALWAYS_INLINE size_t count_distinct(const uint64_t *items, size_t size, size_t width,
                                    uint64_t ignored) {
  size_t distinct = size > 0;
#pragma GCC unroll 4
  for (size_t i = 1; i < size; i++)
    distinct += (items[i * width] ^ items[(i - 1) * width]) > ignored;
  return distinct;
}

static void sort_task(void *context, size_t bucket, size_t worker) {
  const struct dealing *work = context;
  const size_t *starts = work->ordering.starts + bucket, size = starts[1] - starts[0];
  uint64_t *items = work->items + starts[0] * work->width;
  sort_words(items, work->scratch + worker * work->fullest * work->width, size, work->width,
             work->avx2);
  work->ordering.distinct[bucket] =
      work->width == 1 ? count_distinct(items, size, 1, 1) : count_distinct(items, size, 2, 0);
}

static void counts_to_places(struct dealing *work, size_t tasks) {
  const size_t buckets = work->ordering.buckets;
  size_t *starts = work->ordering.starts, place = 0;
  for (size_t bucket = 0; bucket < buckets; bucket++) {
    const size_t counted = work->plan->descending ? buckets - 1 - bucket : bucket;
    for (size_t task = 0; task < tasks; task++) {
      size_t *count = &work->places[task * buckets + counted];
      place += *count;
      *count = place - *count;
    }
    starts[bucket + 1] = place;
    work->fullest = size_max(work->fullest, place - starts[bucket]);
  }
}

static size_t first_upper(const struct dealing *work) {
  uint32_t cell;
  key_map_cells(&work->edges.map, &(uint64_t){SIGN_BIT}, 1, &cell, false);
  const size_t lower = (size_t)work->edges.of_cell[cell] + 1;
  return work->plan->descending ? work->ordering.buckets - lower : lower;
}

/* A bucket that holds much of the column would need that much scratch on every thread. */
static void sort_buckets(struct job *job, struct dealing *work) {
  const size_t threads = job->threads, size = work->plan->scores->size;
  job->threads = size_min(threads, size_max(1, size / work->fullest));
  work->scratch = job_alloc(job, job->threads * work->fullest, work->width * sizeof(uint64_t));
  parallel_for(job, work->ordering.buckets, 10 * (double)size, sort_task, work);
  job->threads = threads;
  job_free(job, work->scratch);
}

struct ordering order_scores(struct job *job, const struct order_plan *plan,
                             const struct pilot *pilot) {
  const size_t size = plan->scores->size, tasks = divide_up(size, ROWS_A_TASK);
  const size_t buckets = size_min(LEAST_BUCKETS + size / ROWS_A_BUCKET, MOST_BUCKETS) + 1;
  struct dealing work = {.plan = plan,
                         .edges = pilot_buckets(job, pilot, buckets - 1),
                         .places = job_zeros(job, tasks * buckets, sizeof(size_t)),
                         .ordering.buckets = buckets,
                         .width = plan->cargo == CARGO_CLASS ? 1 : 2,
                         .avx2 = job->avx2};
  atomic_init(&work.missing, false);
  parallel_for(job, tasks, 2 * (double)size, count_task, &work);
  if (work.missing && !plan->keep_missing)
    return (struct ordering){0};

  work.items = job_alloc(job, size + 8, work.width * sizeof(uint64_t));
  work.ordering = (struct ordering){.tags = work.width == 1 ? work.items : NULL,
                                    .rows = work.width == 2 ? (void *)work.items : NULL,
                                    .starts = job_zeros(job, buckets + 1, sizeof(size_t)),
                                    .distinct = job_alloc(job, buckets, sizeof(size_t)),
                                    .buckets = buckets,
                                    .upper = first_upper(&work)};
  counts_to_places(&work, tasks);
  parallel_for(job, tasks, 5 * (double)size, deal_task, &work);
  sort_buckets(job, &work);
  job_free(job, work.places);
  job_free(job, work.edges.of_cell);
  return work.ordering;
}

struct ordering order_rows(struct job *job, const struct scores *scores, const uint64_t *positive,
                           const struct pilot *pilot) {
  return order_scores(
      job, &(struct order_plan){.scores = scores, .positive = positive, .cargo = CARGO_ROW}, pilot);
}
