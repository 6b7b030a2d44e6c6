#include "tabulate.h"

#include "few_values.h"
#include "order.h"
#include "parallel.h"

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

static void store_score(const struct tabulation *work, size_t place, uint64_t key) {
  const enum score_type type = work->input->scores.type;
  keys_store(&key, 1, type, (char *)work->out.score + place * score_bytes(type));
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

/* A sum that does not depend on the order of its terms. Each term is cut into three slices on a
 * grid that the greatest possible sum fixes, and slices of one size add up with no rounding. */
struct exact_sum {
  double grid[3], sum[3];
};

static struct exact_sum exact_sum_for(double largest, size_t terms) {
  const double room = 4 * (double)terms, grid = largest * room, finer = room * 0x1p-52;
  struct exact_sum sum = {.grid = {grid, grid * finer, grid * finer * finer}};
  for (size_t k = 0; k < 3; k++) /* down to 1.5 times a power of two */
    sum.grid[k] = 1.5 * double_of_key(key_of_double(sum.grid[k]) & ~(BINADE - 1));
  return sum;
}

static void exact_sum_add(struct exact_sum *sum, double term) {
  for (size_t k = 0; k < 3; k++) {
    const double slice = (sum->grid[k] + term) - sum->grid[k];
    sum->sum[k] += slice;
    term -= slice;
  }
}

static double exact_sum_total(const struct exact_sum *sum) {
  return sum->sum[0] + (sum->sum[1] + sum->sum[2]);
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
  store_score(work, place, tie->key);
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
    store_tie(work, place_of(work, rank++), rows + start, i - start);
  }
}

static void store_values(const struct tabulation *work, const struct value_count *values) {
  for (size_t rank = 0; rank < work->size; rank++) {
    const size_t place = place_of(work, rank);
    store_score(work, place, values[rank].key);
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
  const struct survey survey = survey_of_scores(job, scores);
  const bool plain = input->weights == NULL && input->counts == NULL && block == NULL;
  const struct value_count *values =
      plain ? count_few_values(job, scores, input->positive, &survey, &work.size) : NULL;
  if (values != NULL) {
    work.out = allocate(context, work.size);
    store_values(&work, values);
    return true;
  }

  work.ordering = order_rows(job, scores, input->positive, &survey);
  if (work.ordering.rows == NULL)
    return false;
  count_distinct(job, &work);
  work.out = allocate(context, work.size);
  parallel_for(job, work.ordering.buckets, 8 * (double)scores->size, store_bucket_task, &work);
  job_free(job, work.ordering.rows);
  return true;
}
