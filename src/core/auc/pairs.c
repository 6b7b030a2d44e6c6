/* Picks the cheapest way to count a column's pairs: one walk if the rows are sorted; a hash table
 * if the distinct scores are few; one index if the smaller class fits in cache; else buckets. */
#include "auc/pairs.h"

#include "auc/index.h"
#include "base/bits.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "sort/few-values.h"

enum { SHORT_COLUMN = 4096, ROWS_A_TASK = 64 * KEY_BLOCK, CACHED_KEYS = 1 << 17 };

ALWAYS_INLINE size_t ones(uint64_t bits) {
  return (size_t)__builtin_popcountll(bits);
}

/* Walks through the rows `ahead` in one word, of which the `fresh` ones start a tie. `tie` has the
 * rows of the one that is still open. */
ALWAYS_INLINE void walk_word(struct walk *walk, size_t tie[2], uint64_t positive, uint64_t fresh,
                             uint64_t ahead) {
  if (fresh == UINT64_MAX) {
    /* With no ties, the places of the positives are summed one binary digit at a time. */
    const uint64_t passed = positive & ~SIGN_BIT;
    const size_t count = ones(passed);
    walk_past_tie(walk, tie);
    walk->pairs.won += (pair_count)count * walk->below - count * (count - 1) / 2;
#pragma GCC unroll 6
    for (size_t digit = 1; digit < 64; digit *= 2)
      walk->pairs.won += digit * ones(passed & ~(UINT64_MAX / (((uint64_t)1 << digit) + 1)));
    walk->below += 63 - count;
    tie[1] = positive >> 63;
    tie[0] = 1 - tie[1];
    return;
  }
  for (;; fresh &= fresh - 1) {
    const uint64_t rows = ahead & (fresh - 1) & ~fresh;
    tie[1] += ones(rows & positive);
    tie[0] += ones(rows & ~positive);
    if (fresh == 0)
      return;
    walk_past_tie(walk, tie);
    tie[0] = tie[1] = 0;
    ahead &= ~rows;
  }
}

/* Returns false at the first rows that are in neither rising nor falling order. */
ALWAYS_INLINE bool walk_sorted(struct job *job, const struct classed_scores *input,
                               struct pairs *pairs) {
  uint64_t keys[1 + KEY_BLOCK], rises = 0, falls = 0;
  struct walk walk = {0};
  size_t tie[2] = {0, 0};
  keys_load(&input->scores, 0, 1, keys, false);
  for (size_t from = 0; from < input->scores.size && !(rises && falls); from += KEY_BLOCK) {
    const size_t count = size_min(KEY_BLOCK, input->scores.size - from);
    walk.pairs.missing |= !keys_load(&input->scores, from, count, keys + 1, job->avx2);
    for (size_t at = 0; at < count; at += 64) {
      const size_t rows = size_min(64, count - at);
      const struct comparison step = keys_compare(keys + at + 1, keys + at, rows, job->avx2);
      const uint64_t fresh = ~step.equal & low_bits(rows);
      rises |= step.greater;
      falls |= fresh & ~step.greater;
      walk_word(&walk, tie, input->positive[(from + at) / 64], fresh, low_bits(rows));
    }
    keys[0] = keys[count];
    if (from % ROWS_A_TASK == 0)
      job_poll(job);
  }
  walk_past_tie(&walk, tie);
  *pairs = falls ? pairs_reversed(walk.pairs, input->rows) : walk.pairs;
  return !(rises && falls);
}

TARGET_AVX2 static bool walk_sorted_avx2(struct job *job, const struct classed_scores *input,
                                         struct pairs *pairs) {
  return walk_sorted(job, input, pairs);
}

static bool fewer_class(const struct classed_scores *input) {
  return input->rows[1] < input->rows[0];
}

/* The keys of one class among a block of rows. */
static size_t load_class(const struct classed_scores *input, size_t from, bool positive,
                         uint64_t *kept, bool avx2, bool *missing) {
  uint64_t keys[KEY_BLOCK];
  const size_t count = size_min(KEY_BLOCK, input->scores.size - from);
  *missing |= !keys_load(&input->scores, from, count, keys, avx2);
  return keys_select(keys, count, input->positive + from / 64, positive ? 0 : UINT64_MAX, kept,
                     avx2);
}

/* Returns false if a score is missing. */
static bool index_fewer_class(const struct classed_scores *input, struct pair_index *index) {
  bool missing = false;
  size_t size = 0;
  for (size_t from = 0; from < input->scores.size; from += KEY_BLOCK)
    size += load_class(input, from, fewer_class(input), index->keys + size, index->avx2, &missing);
  pair_index_build(index, size);
  return !missing;
}

/* The pairs that the larger class wins among these rows. */
static struct pairs probe_rows(const struct classed_scores *input, const struct pair_index *index,
                               size_t from, size_t end) {
  struct pairs pairs = {0};
  uint64_t keys[KEY_BLOCK + KEY_SLACK];
  for (; from < end; from += KEY_BLOCK) {
    const size_t count =
        load_class(input, from, !fewer_class(input), keys, index->avx2, &pairs.missing);
    pairs_add(&pairs, pair_index_probe(index, keys, count, keys));
  }
  return pairs;
}

static struct pairs for_positives(struct pairs of_larger_class,
                                  const struct classed_scores *input) {
  return fewer_class(input) ? pairs_reversed(of_larger_class, input->rows) : of_larger_class;
}

struct probing {
  const struct classed_scores *input;
  struct pair_index index;
  struct pairs *sums;
};

static void probe_task(void *context, size_t index, size_t worker) {
  const struct probing *probing = context;
  const size_t end = size_min(probing->input->scores.size, (index + 1) * ROWS_A_TASK);
  pairs_add(&probing->sums[worker],
            probe_rows(probing->input, &probing->index, index * ROWS_A_TASK, end));
}

static struct pairs pairs_by_index(struct job *job, const struct classed_scores *input) {
  const size_t size = input->scores.size;
  struct probing probing = {
      input, pair_index_new(job, input->rows[fewer_class(input)], input->scores.type),
      job_zeros(job, job->threads, sizeof(struct pairs))};
  struct pairs pairs = {.missing = !index_fewer_class(input, &probing.index)};
  if (!pairs.missing)
    parallel_for(job, divide_up(size, ROWS_A_TASK), 3 * (double)size, probe_task, &probing);
  for (size_t k = 0; k < job->threads; k++)
    pairs_add(&pairs, probing.sums[k]);
  return for_positives(pairs, input);
}

static struct pairs count_long_column(struct job *job, const struct classed_scores *input) {
  struct pairs pairs;
  if (job->avx2 ? walk_sorted_avx2(job, input, &pairs) : walk_sorted(job, input, &pairs))
    return pairs;
  const struct pilot pilot = pilot_of_scores(job, &input->scores);
  size_t size;
  const struct value_count *values =
      count_few_values(job, &input->scores, input->positive, &pilot, &size);
  struct walk walk = {0};
  for (size_t k = 0; values != NULL && k < size; k++)
    walk_past_tie(&walk, values[k].rows);
  if (values != NULL)
    pairs = walk.pairs;
  else if (input->rows[fewer_class(input)] <= CACHED_KEYS && pilot.spike == 0)
    pairs = pairs_by_index(job, input);
  else
    pairs = pairs_by_buckets(job, input, &pilot);
  job_free_since(job, pilot.keys);
  return pairs;
}

struct short_columns {
  struct classed_scores classes;
  const struct scores *columns;
  size_t width, columns_a_task;
  struct pair_index *indexes;
  struct pairs *pairs;
};

static void short_columns_task(void *context, size_t task, size_t worker) {
  const struct short_columns *work = context;
  struct classed_scores input = work->classes;
  const size_t end = size_min(work->width, (task + 1) * work->columns_a_task);
  for (size_t j = task * work->columns_a_task; j < end; j++) {
    input.scores = work->columns[j];
    struct pair_index index = work->indexes[worker];
    index.avx2 &= input.scores.type != SCORE_INT64;
    work->pairs[j].missing = !index_fewer_class(&input, &index);
    if (!work->pairs[j].missing)
      work->pairs[j] = for_positives(probe_rows(&input, &index, 0, input.scores.size), &input);
  }
}

/* Threads take whole columns. */
static void count_short_columns(struct job *job, struct short_columns *work) {
  const size_t rows = work->columns[0].size;
  work->columns_a_task = ROWS_A_TASK / rows;
  const size_t tasks = divide_up(work->width, work->columns_a_task);
  const size_t workers = size_min(job->threads, tasks);
  work->indexes = job_alloc(job, workers, sizeof *work->indexes);
  for (size_t k = 0; k < workers; k++)
    work->indexes[k] = pair_index_new(job, rows / 2, SCORE_DOUBLE);
  parallel_for(job, tasks, 6 * (double)rows * (double)work->width, short_columns_task, work);
}

void count_pairs(struct job *job, const struct scores *columns, size_t width,
                 const uint64_t *positive, struct pairs *pairs) {
  const size_t rows = columns[0].size, positives = bit_count(positive, bit_words(rows));
  struct classed_scores input = {.positive = positive, .rows = {rows - positives, positives}};
  memset(pairs, 0, width * sizeof *pairs);
  if (positives == 0 || positives == rows)
    return;
  if (rows <= SHORT_COLUMN) {
    count_short_columns(job, &(struct short_columns){input, columns, width, .pairs = pairs});
    return;
  }
  for (size_t j = 0; j < width; j++) {
    input.scores = columns[j];
    pairs[j] = count_long_column(job, &input);
  }
}
