#include "tally/tabulate.h"

#include "base/parallel.h"
#include "sort/exact-sum.h"
#include "sort/few-values.h"
#include "sort/order.h"

enum { AHEAD = 16 };

struct tabulation {
  const struct labelled_scores *input;
  struct ordering ordering;
  size_t *firsts; /* the distinct scores in each bucket; then in all buckets before it */
  size_t size;
  struct tally_columns out;
  int *block;
};

/* Keys rise, and a tally runs from the top of the ranking down. */
static size_t place_of(const struct tabulation *work, size_t rank) {
  return work->input->lower ? rank : work->size - 1 - rank;
}

/* Stores rising keys from that rank on, and may reverse them where they are. */
static void store_scores(const struct tabulation *work, size_t rank, uint64_t *keys, size_t count) {
  for (size_t i = 0; !work->input->lower && i < count / 2; i++) {
    const uint64_t key = keys[i];
    keys[i] = keys[count - 1 - i];
    keys[count - 1 - i] = key;
  }
  const enum score_type type = work->input->scores.type;
  const size_t place = size_min(place_of(work, rank), place_of(work, rank + count - 1));
  keys_store(keys, count, type, (char *)work->out.score + place * score_bytes(type));
}

static void count_distinct_task(void *context, size_t bucket, size_t worker) {
  (void)worker;
  const struct tabulation *work = context;
  const struct keyed_row *rows = work->ordering.rows;
  const size_t start = work->ordering.starts[bucket], end = work->ordering.starts[bucket + 1];
  size_t distinct = end > start;
  for (size_t i = start + 1; i < end; i++)
    distinct += rows[i].key != rows[i - 1].key;
  work->firsts[bucket] = distinct;
}

static double count_of(const struct labelled_scores *input, uint64_t row) {
  return input->counts != NULL ? input->counts[row / 2] : 1;
}

/* Over one class of a tie, the sum of the weights or of their squares. */
static double sum_weights(const struct labelled_scores *input, const struct keyed_row *tie,
                          size_t size, size_t side, bool squared) {
  struct exact_sum sum = {0};
  double largest = 0;
  for (size_t pass = 0; pass < 2; pass++) {
    size_t terms = 0;
    for (size_t i = 0; i < size; i++) {
      if (tie[i].row % 2 != side)
        continue;
      const double weight = input->weights[tie[i].row / 2];
      const double term = count_of(input, tie[i].row) * (squared ? weight * weight : weight);
      largest = term > largest ? term : largest;
      terms++;
      if (pass == 1)
        exact_sum_add(&sum, term);
    }
    if (terms <= 1)
      return largest;
    if (pass == 0)
      sum = exact_sum_for(largest, terms);
  }
  return exact_sum_total(&sum);
}

static void store_tie(const struct tabulation *work, size_t place, const struct keyed_row *tie,
                      size_t size) {
  const struct labelled_scores *input = work->input;
  double all = 0, positives = 0;
  for (size_t i = 0; i < size; i++) {
    const double count = count_of(input, tie[i].row);
    all += count;
    positives += count * (double)(int)(tie[i].row % 2);
    if (work->block != NULL)
      work->block[tie[i].row / 2] = (int)place + 1;
  }
  double *const *rows = input->weights != NULL ? work->out.rows : work->out.weight;
  rows[0][place] = all - positives;
  rows[1][place] = positives;
  for (size_t side = 0; input->weights != NULL && side < 2; side++) {
    work->out.weight[side][place] = sum_weights(input, tie, size, side, false);
    work->out.squares[side][place] = sum_weights(input, tie, size, side, true);
  }
}

static void prefetch_row(const struct tabulation *work, size_t row) {
  if (work->input->weights != NULL)
    __builtin_prefetch(work->input->weights + row);
  if (work->input->counts != NULL)
    __builtin_prefetch(work->input->counts + row);
  if (work->block != NULL)
    __builtin_prefetch(work->block + row, 1);
}

static void store_bucket_task(void *context, size_t bucket, size_t worker) {
  (void)worker;
  const struct tabulation *work = context;
  const struct keyed_row *rows = work->ordering.rows;
  const size_t end = work->ordering.starts[bucket + 1];
  size_t rank = work->firsts[bucket];
  for (size_t start = work->ordering.starts[bucket], i = start; start < end; start = i) {
    for (; i < end && rows[i].key == rows[start].key; i++)
      prefetch_row(work, rows[size_min(i + AHEAD, end - 1)].row / 2);
    store_tie(work, place_of(work, rank), rows + start, i - start);
    store_scores(work, rank++, &(uint64_t){rows[start].key}, 1);
  }
}

/* Rows that all weigh 1 need no branch on where a tie ends: each writes its tie's counts so far. */
static void store_plain_bucket_task(void *context, size_t bucket, size_t worker) {
  (void)worker;
  const struct tabulation *work = context;
  struct keyed_row *rows = work->ordering.rows;
  const size_t start = work->ordering.starts[bucket], end = work->ordering.starts[bucket + 1];
  if (start == end)
    return;
  double *restrict negative = work->out.weight[0], *restrict positive = work->out.weight[1];
  const size_t step = work->input->lower ? 1 : SIZE_MAX,
               first = place_of(work, work->firsts[bucket]);
  uint64_t *keys = (uint64_t *)(rows + start), key = rows[start].key;
  size_t place = first, distinct = 0;
  int64_t tied = 0, positives = 0;
  for (size_t i = start; i < end; i++) {
    const struct keyed_row row = rows[i];
    const size_t fresh = row.key != key;
    prefetch_row(work, rows[size_min(i + AHEAD, end - 1)].row / 2);
    place += step * fresh;
    distinct += fresh;
    tied = (tied & ((int64_t)fresh - 1)) + 1;
    positives = (positives & ((int64_t)fresh - 1)) + (int64_t)(row.row % 2);
    positive[place] = (double)positives;
    negative[place] = (double)(tied - positives);
    keys[distinct] = key = row.key;
    if (work->block != NULL)
      work->block[row.row / 2] = (int)place + 1;
  }
  store_scores(work, work->firsts[bucket], keys, distinct + 1);
}

static void store_values(const struct tabulation *work, const struct value_count *values) {
  for (size_t rank = 0; rank < work->size; rank++) {
    const size_t place = place_of(work, rank);
    store_scores(work, rank, &(uint64_t){values[rank].key}, 1);
    work->out.weight[0][place] = (double)values[rank].rows[0];
    work->out.weight[1][place] = (double)values[rank].rows[1];
  }
}

static void count_distinct(struct job *job, struct tabulation *work) {
  const size_t buckets = work->ordering.buckets;
  work->firsts = job_alloc(job, buckets, sizeof *work->firsts);
  parallel_for(job, buckets, (double)work->input->scores.size, count_distinct_task, work);
  for (size_t bucket = 0; bucket < buckets; bucket++) {
    work->size += work->firsts[bucket];
    work->firsts[bucket] = work->size - work->firsts[bucket];
  }
}

bool tabulate(struct job *job, const struct labelled_scores *input, tally_allocator *allocate,
              void *context, int *block) {
  const struct scores *scores = &input->scores;
  if (scores->size == 0) {
    allocate(context, 0);
    return true;
  }
  struct tabulation work = {.input = input};
  work.block = block;
  const struct pilot pilot = pilot_of_scores(job, scores);
  const bool plain = input->weights == NULL && input->counts == NULL;
  const struct value_count *values =
      plain && block == NULL ? count_few_values(job, scores, input->positive, &pilot, &work.size)
                             : NULL;
  if (values != NULL) {
    work.out = allocate(context, work.size);
    store_values(&work, values);
    return true;
  }

  work.ordering = order_rows(job, scores, input->positive, &pilot);
  if (work.ordering.rows == NULL)
    return false;
  count_distinct(job, &work);
  work.out = allocate(context, work.size);
  parallel_for(job, work.ordering.buckets, 8 * (double)scores->size,
               plain ? store_plain_bucket_task : store_bucket_task, &work);
  job_free(job, work.ordering.rows);
  return true;
}
