/* Picks the cheapest way to count a column's pairs: one walk if the rows are sorted; a hash table
 * if the distinct scores are few; else buckets. A short column is one bucket. */
#include "auc/counts.h"

#include "auc/index.h"
#include "base/bits.h"
#include "base/parallel.h"
#include "base/vector.h"

enum { SHORT_COLUMN = 4096, ROWS_A_TASK = 64 * KEY_BLOCK };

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
    size_t places = 0;
#pragma GCC unroll 6
    for (size_t digit = 1; digit < 64; digit *= 2)
      places += digit * ones(passed & ~(UINT64_MAX / (((uint64_t)1 << digit) + 1)));
    walk->pairs.won += (pair_count)count * walk->below + (places - count * (count - 1) / 2);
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
  pairs = values != NULL ? walk.pairs : pairs_by_buckets(job, input, &pilot);
  job_free_since(job, pilot.keys);
  return pairs;
}

/* The smaller class is indexed. `order` has its rows, and then those of the other. */
struct short_columns {
  const struct scores *columns;
  const size_t *rows;
  size_t width, columns_a_task;
  uint16_t *order;
  struct pair_index *indexes;
  struct pairs *pairs;
};

static void count_short_columns(void *context, size_t task, size_t worker) {
  const struct short_columns *work = context;
  const size_t size = work->columns->size, indexed = size_min(work->rows[0], work->rows[1]);
  const size_t end = size_min(work->width, (task + 1) * work->columns_a_task);
  uint64_t keys[SHORT_COLUMN];
  for (size_t j = task * work->columns_a_task; j < end; j++) {
    struct pair_index index = work->indexes[worker];
    index.avx2 &= work->columns[j].type != SCORE_INT64;
    struct pairs pairs = {.missing = !keys_load(&work->columns[j], 0, size, keys, index.avx2)};
    for (size_t i = 0; i < size; i++)
      index.keys[i] = keys[work->order[i]];
    pair_index_build(&index, indexed);
    for (size_t from = indexed; from < size && !pairs.missing; from += KEY_BLOCK)
      pairs_add(&pairs, pair_index_probe(&index, index.keys + from,
                                         size_min(KEY_BLOCK, size - from), keys));
    work->pairs[j] = work->rows[1] < work->rows[0] ? pairs_reversed(pairs, work->rows) : pairs;
  }
}

void count_pairs(struct job *job, const struct scores *columns, size_t width,
                 const uint64_t *positive, struct pairs *pairs) {
  const size_t rows = columns[0].size, positives = bit_count(positive, bit_words(rows));
  struct classed_scores input = {.positive = positive, .rows = {rows - positives, positives}};
  memset(pairs, 0, width * sizeof *pairs);
  if (positives == 0 || positives == rows)
    return;
  if (rows > SHORT_COLUMN) {
    for (size_t j = 0; j < width; j++) {
      input.scores = columns[j];
      pairs[j] = count_long_column(job, &input);
    }
    return;
  }
  struct short_columns work = {columns,
                               input.rows,
                               width,
                               ROWS_A_TASK / rows,
                               job_alloc(job, rows, sizeof(uint16_t)),
                               job_alloc(job, job->threads, sizeof(struct pair_index)),
                               pairs};
  const bool fewer = positives < rows - positives;
  /* A row is written at both ends, and a later one overwrites the wrong copy. */
  for (size_t i = 0, own = 0; i < rows; own += bit_at(positive, i++) == fewer)
    work.order[own] = work.order[rows - 1 - (i - own)] = (uint16_t)i;
  const size_t tasks = divide_up(width, work.columns_a_task);
  for (size_t k = 0; k < size_min(job->threads, tasks); k++)
    work.indexes[k] = pair_index_new(job, rows, SCORE_DOUBLE);
  parallel_for(job, tasks, 6 * (double)rows * (double)width, count_short_columns, &work);
}
