#include "sort/order.h"

#include <stdatomic.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "sort/key-block.h"

enum { ROWS_A_BUCKET = 1024, LEAST_BUCKETS = 8, MOST_BUCKETS = 1024, ROWS_A_TASK = 512 * BLOCK };

struct dealing {
  const struct scores *scores;
  const uint64_t *positive;
  struct buckets plan;
  size_t *places; /* a row of buckets a task: first counts, then where the next row goes */
  struct ordering ordering;
  struct keyed_row *scratch;
  size_t fullest;
  bool avx2;
  atomic_bool missing;
};

/* Counts the task's rows by bucket, or once there is room for them, moves them. */
static void deal_task(void *context, size_t index, size_t worker) {
  (void)worker;
  struct dealing *work = context;
  size_t *restrict places = work->places + index * work->plan.count;
  struct keyed_row *restrict rows = work->ordering.rows;
  const uint16_t *of_cell = work->plan.of_cell;
  const size_t end = size_min(work->scores->size, (index + 1) * ROWS_A_TASK);
  uint64_t keys[BLOCK];
  uint32_t cells[BLOCK];
  for (size_t from = index * ROWS_A_TASK; from < end; from += BLOCK) {
    const size_t count = size_min(BLOCK, end - from);
    if (!keys_load(work->scores, from, count, keys, work->avx2))
      work->missing = true;
    key_map_cells(&work->plan.map, keys, count, cells, work->avx2);
    for (size_t i = 0; rows == NULL && i < count; i++)
      places[of_cell[cells[i]]]++;
    for (size_t i = 0; rows != NULL && i < count; i++) {
      struct keyed_row *at = rows + places[of_cell[cells[i]]]++;
      *at = (struct keyed_row){keys[i], 2 * (from + i) + bit_at(work->positive, from + i)};
      __builtin_prefetch(at + 4, 1);
    }
  }
}

static void sort_task(void *context, size_t index, size_t worker) {
  const struct dealing *work = context;
  const size_t *starts = work->ordering.starts + index;
  sort_rows(work->ordering.rows + starts[0], work->scratch + worker * work->fullest,
            starts[1] - starts[0]);
}

static void counts_to_places(struct dealing *work, size_t tasks) {
  size_t *starts = work->ordering.starts, place = 0;
  for (size_t bucket = 0; bucket < work->plan.count; bucket++) {
    for (size_t task = 0; task < tasks; task++) {
      size_t *count = &work->places[task * work->plan.count + bucket];
      place += *count;
      *count = place - *count;
    }
    starts[bucket + 1] = place;
    work->fullest = size_max(work->fullest, place - starts[bucket]);
  }
}

struct ordering order_rows(struct job *job, const struct scores *scores, const uint64_t *positive,
                           const struct pilot *pilot) {
  const size_t size = scores->size, tasks = divide_up(size, ROWS_A_TASK);
  const size_t buckets = size_min(LEAST_BUCKETS + size / ROWS_A_BUCKET, MOST_BUCKETS);
  struct dealing work = {.scores = scores, .positive = positive, .avx2 = job->avx2};
  atomic_init(&work.missing, false);
  work.plan = pilot_buckets(job, pilot, pilot_range(pilot), buckets, true);
  work.places = job_zeros(job, tasks * buckets, sizeof *work.places);
  parallel_for(job, tasks, 2 * (double)size, deal_task, &work);
  if (work.missing)
    return work.ordering;

  work.ordering = (struct ordering){job_alloc(job, size + 4, sizeof(struct keyed_row)),
                                    job_zeros(job, buckets + 1, sizeof(size_t)), buckets};
  counts_to_places(&work, tasks);
  parallel_for(job, tasks, 6 * (double)size, deal_task, &work);

  /* A bucket that holds much of the column would need that much scratch on every thread. */
  const size_t threads = job->threads;
  job->threads = size_min(threads, size_max(1, size / work.fullest));
  work.scratch = job_alloc(job, job->threads * work.fullest, sizeof *work.scratch);
  parallel_for(job, buckets, 15 * (double)size, sort_task, &work);
  job->threads = threads;
  job_free(job, work.scratch);
  job_free(job, work.places);
  job_free(job, work.plan.of_cell);
  return work.ordering;
}
