#include "tally/tabulate.h"

#include <float.h>

#include "base/bits.h"
#include "base/lanes.h"
#include "base/parallel.h"
#include "sort/order.h"

enum { AHEAD = 16, SHORT_COLUMN = 1024 };

struct tabulation {
  const struct labelled_scores *input;
  struct value_count *values; /* ascending, if they are few; else there is an ordering */
  enum cargo cargo;
  struct ordering ordering;
  size_t *firsts; /* each bucket's first place in the tally */
  size_t size;
  struct tally_columns out;
  int *row_places;
  bool avx2;
};

static struct tally_columns columns_from(struct tally_columns columns, size_t place,
                                         enum score_type type) {
  if (columns.score != NULL)
    columns.score = (char *)columns.score + place * score_bytes(type);
  for (size_t side = 0; side < 2; side++) {
    columns.weight[side] += place;
    if (columns.rows[side] != NULL) {
      columns.squares[side] += place;
      columns.rows[side] += place;
    }
  }
  return columns;
}

/* Keys rise, and a tally runs from the top of the ranking down, so they may have been inverted. */
static uint64_t inversion(const struct labelled_scores *input) {
  return input->lower ? 0 : UINT64_MAX;
}

static double count_of(const struct labelled_scores *input, uint64_t cargo) {
  return input->counts != NULL ? input->counts[cargo / 2] : 1;
}

static inline double weight_of_cargo(const struct tabulation *work, uint64_t cargo) {
  if (work->cargo == CARGO_ROW)
    return work->input->weights[cargo / 2];
  double weight;
  memcpy(&weight, &(uint64_t){cargo / 2}, sizeof weight);
  return weight;
}

/* The power of two at or under `x`. */
static double binade_of(double x) {
  return x < DBL_MIN ? DBL_MIN : double_of_key(key_of_double(x) & ~(BINADE - 1));
}

/* Each class's sum of the weights, or of their squares. The terms are added as whole numbers of a
 * unit far below the largest, so the order of the rows cannot change a bit. */
static inline void sum_weights(const struct tabulation *work, const struct keyed_row *tie,
                               size_t size, bool squared, double *const *sums, size_t place) {
  __extension__ __int128 units[2] = {0, 0};
  double largest[2] = {0, 0}, scale[2] = {0, 0};
  for (size_t pass = 0; pass < 2; pass++) {
    for (size_t i = 0; i < size; i++) {
      const size_t side = tie[i].row % 2;
      const double weight = weight_of_cargo(work, tie[i].row);
      const double term = count_of(work->input, tie[i].row) * (squared ? weight * weight : weight);
      if (pass == 0)
        largest[side] = term > largest[side] ? term : largest[side];
      else
        units[side] += (int64_t)(term * scale[side] * 0x1p62);
    }
    for (size_t side = 0; side < 2; side++)
      scale[side] = 1 / binade_of(largest[side]);
  }
  for (size_t side = 0; side < 2; side++)
    sums[side][place] = (double)units[side] * 0x1p-62 * binade_of(largest[side]);
}

static void store_tie(const struct tabulation *work, const struct tally_columns *out, size_t place,
                      const struct keyed_row *tie, size_t size) {
  double *const *rows = work->input->weights != NULL ? out->rows : out->weight;
  if (work->input->weights != NULL)
    sum_weights(work, tie, size, false, out->weight, place);
  if (out->squares[0] != NULL)
    sum_weights(work, tie, size, true, out->squares, place);
  if (rows[0] == NULL)
    return;
  double all = 0, positives = 0;
  for (size_t i = 0; i < size; i++) {
    const double count = count_of(work->input, tie[i].row);
    all += count;
    positives += count * (double)(int)(tie[i].row % 2);
  }
  rows[0][place] = all - positives;
  rows[1][place] = positives;
}

/* The same for a tie of one row, with no branch on its class. */
static inline void store_row(const struct tabulation *work, const struct tally_columns *out,
                             size_t place, uint64_t cargo) {
  const double count = count_of(work->input, cargo);
  const double weight = work->input->weights != NULL ? weight_of_cargo(work, cargo) : 1;
  const double positive = count * (double)(int)(cargo % 2),
               counts[2] = {count - positive, positive};
  out->weight[0][place] = counts[0] * weight;
  out->weight[1][place] = counts[1] * weight;
  for (size_t side = 0; out->rows[0] != NULL && side < 2; side++) {
    out->rows[side][place] = counts[side];
    out->squares[side][place] = counts[side] * (weight * weight);
  }
}

static inline void prefetch_row(const struct tabulation *work, size_t row) {
  if (work->input->weights != NULL)
    __builtin_prefetch(work->input->weights + row);
  if (work->input->counts != NULL)
    __builtin_prefetch(work->input->counts + row);
  if (work->row_places != NULL)
    __builtin_prefetch(work->row_places + row, 1);
}

/* These two leave the bucket's distinct keys at its front. */
static void store_rows(const struct tabulation *work, const struct tally_columns *out,
                       struct keyed_row *rows, size_t size, size_t first) {
  const uint64_t flip = inversion(work->input);
  for (size_t start = 0, i = 0, place = 0; start < size; start = i, place++) {
    const uint64_t key = rows[start].key;
    do {
      if (work->cargo == CARGO_ROW)
        prefetch_row(work, rows[size_min(i + AHEAD, size - 1)].row / 2);
      if (work->row_places != NULL)
        work->row_places[rows[i].row / 2] = (int)(first + place) + 1;
    } while (++i < size && rows[i].key == key);
    if (i == start + 1)
      store_row(work, out, place, rows[start].row);
    else
      store_tie(work, out, place, rows + start, i - start);
    ((uint64_t *)rows)[place] = key ^ flip;
  }
}

/* The same where no two rows tie, and only their weights are wanted. */
static void store_weights(const struct tally_columns *out, const struct keyed_row *rows,
                          size_t size) {
  double *restrict negatives = out->weight[0], *restrict positives = out->weight[1];
  for (size_t i = 0; i < size; i++) {
    const uint64_t weight = rows[i].row / 2, positive = weight & (0 - rows[i].row % 2);
    memcpy(positives + i, &positive, sizeof positive);
    memcpy(negatives + i, &(uint64_t){weight ^ positive}, sizeof weight);
  }
}

/* Rows that all weigh 1 need no branch on where a tie ends: each writes its tie's counts so far. */
ALWAYS_INLINE void store_tags(const struct tally_columns *out, uint64_t *tags, size_t size,
                              bool tied, uint64_t restore) {
  double *restrict negative = out->weight[0], *restrict positive = out->weight[1];
  const longs4 one = (longs4)(doubles4){1, 1, 1, 1};
  size_t i = 0;
  for (; !tied && i + 4 <= size; i += 4) {
    const longs4 four = *(longs4 *)(tags + i), is_positive = -(four & 1);
    *(longs4 *)(positive + i) = one & is_positive;
    *(longs4 *)(negative + i) = one & ~is_positive;
    *(longs4 *)(tags + i) = four >> 1 ^ restore;
  }
  int64_t rows = 0, positives = 0;
  for (uint64_t last = UINT64_MAX, place = i - 1; i < size; i++) {
    const uint64_t tag = tags[i], fresh = tag / 2 != last;
    place += fresh;
    rows = (rows & ((int64_t)fresh - 1)) + 1;
    positives = (positives & ((int64_t)fresh - 1)) + (int64_t)(tag % 2);
    positive[place] = (double)positives;
    negative[place] = (double)(rows - positives);
    last = tag / 2;
    tags[place] = last ^ restore;
  }
}

TARGET_AVX2 static void store_tags_avx2(const struct tally_columns *out, uint64_t *tags,
                                        size_t size, bool tied, uint64_t restore) {
  store_tags(out, tags, size, tied, restore);
}

static void store_bucket(const struct tabulation *work, size_t bucket,
                         const struct tally_columns *out) {
  const struct ordering *o = &work->ordering;
  const size_t start = o->starts[bucket], size = o->starts[bucket + 1] - start;
  uint64_t *keys = o->tags != NULL ? o->tags + start : (uint64_t *)(o->rows + start);
  const uint64_t restore = (bucket >= o->upper ? SIGN_BIT : 0) ^ inversion(work->input);
  if (work->cargo == CARGO_WEIGHT && out->score == NULL && o->distinct[bucket] == size)
    store_weights(out, o->rows + start, size);
  else if (o->tags == NULL)
    store_rows(work, out, o->rows + start, size, work->firsts[bucket]);
  else if (work->avx2)
    store_tags_avx2(out, keys, size, o->distinct[bucket] < size, restore);
  else
    store_tags(out, keys, size, o->distinct[bucket] < size, restore);
  if (out->score != NULL)
    keys_store(keys, o->distinct[bucket], work->input->scores.type, out->score);
}

static void store_bucket_task(void *context, size_t bucket, size_t worker) {
  (void)worker;
  const struct tabulation *work = context;
  const struct tally_columns out =
      columns_from(work->out, work->firsts[bucket], work->input->scores.type);
  store_bucket(work, bucket, &out);
}

static void store_values(const struct tabulation *work, struct tally_columns out) {
  const enum score_type type = work->input->scores.type;
  for (size_t place = 0; place < work->size; place++, out = columns_from(out, 1, type)) {
    const struct value_count *value =
        &work->values[work->input->lower ? place : work->size - 1 - place];
    if (out.score != NULL)
      keys_store(&value->key, 1, type, out.score);
    *out.weight[0] = (double)value->rows[0];
    *out.weight[1] = (double)value->rows[1];
  }
}

/* A short column is one bucket, which spares it the pilot sample. */
static bool sort_short(struct job *job, struct tabulation *work) {
  const size_t size = work->input->scores.size;
  const uint64_t flip = inversion(work->input);
  struct keyed_row *rows = job_alloc(job, 2 * size + 2, sizeof *rows);
  uint64_t *keys = (uint64_t *)(rows + size);
  size_t *starts = (size_t *)(rows + 2 * size);
  const bool complete = keys_load(&work->input->scores, 0, size, keys, work->avx2);
  for (size_t i = 0; i < size; i++)
    rows[i] = (struct keyed_row){keys[i] ^ flip, 2 * i + bit_at(work->input->positive, i)};
  sort_words((uint64_t *)rows, keys, size, 2, work->avx2);
  for (size_t i = 0; i < size; i++)
    work->size += i == 0 || rows[i].key != rows[i - 1].key;
  work->cargo = CARGO_ROW;
  starts[0] = 0;
  starts[1] = size;
  work->firsts = starts;
  work->ordering =
      (struct ordering){.rows = rows, .starts = starts, .distinct = &work->size, .buckets = 1};
  return complete;
}

/* Finds the few values, or else the ordering. Returns false if a score is missing. */
static bool arrange(struct job *job, struct tabulation *work) {
  const struct labelled_scores *input = work->input;
  if (input->scores.size <= SHORT_COLUMN)
    return sort_short(job, work);
  const bool by_row = input->counts != NULL || work->row_places != NULL;
  work->cargo = by_row ? CARGO_ROW : input->weights != NULL ? CARGO_WEIGHT : CARGO_CLASS;
  const struct pilot pilot = pilot_of_scores(job, &input->scores);
  if (work->cargo == CARGO_CLASS)
    work->values = count_few_values(job, &input->scores, input->positive, &pilot, &work->size);
  if (work->values != NULL)
    return true;

  const struct order_plan plan = {&input->scores, input->positive, input->weights,
                                  work->cargo,    !input->lower,   false};
  work->ordering = order_scores(job, &plan, &pilot);
  work->firsts = job_alloc(job, work->ordering.buckets, sizeof *work->firsts);
  for (size_t bucket = 0; bucket < work->ordering.buckets; bucket++) {
    work->firsts[bucket] = work->size;
    work->size += work->ordering.distinct[bucket];
  }
  return work->ordering.buckets > 0;
}

static void release(struct job *job, const struct tabulation *work) {
  job_free(job, work->ordering.rows);
  job_free(job, work->ordering.tags);
}

bool tabulate(struct job *job, const struct labelled_scores *input, tally_allocator *allocate,
              void *context, int *row_places) {
  struct tabulation work = {.input = input, .avx2 = job->avx2};
  work.row_places = row_places;
  if (!arrange(job, &work))
    return false;
  work.out = allocate(context, work.size);
  if (work.values != NULL)
    store_values(&work, work.out);
  parallel_for(job, work.ordering.buckets, 6 * (double)input->scores.size, store_bucket_task,
               &work);
  release(job, &work);
  return true;
}

bool sweep_tally(struct job *job, const struct labelled_scores *input, stretch_reader *read,
                 void *context) {
  struct tabulation work = {.input = input, .avx2 = job->avx2};
  if (!arrange(job, &work))
    return false;
  size_t most = work.values != NULL ? work.size : 0;
  for (size_t bucket = 0; bucket < work.ordering.buckets; bucket++)
    most = size_max(most, work.ordering.distinct[bucket]);
  const struct tally_columns out = {
      .weight = {job_alloc(job, most, sizeof(double)), job_alloc(job, most, sizeof(double))}};
  struct tally stretch = {.size = most, .positive = out.weight[1], .negative = out.weight[0]};
  if (work.values != NULL) {
    store_values(&work, out);
    read(context, &stretch);
  }
  for (size_t bucket = 0; bucket < work.ordering.buckets; bucket++) {
    store_bucket(&work, bucket, &out);
    stretch.size = work.ordering.distinct[bucket];
    read(context, &stretch);
    job_poll(job);
  }
  release(job, &work);
  return true;
}
