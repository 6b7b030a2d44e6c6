#include "tree/rows.h"

#include "base/bits.h"
#include "base/parallel.h"

enum {
  BLOCK_ROWS = 512,
  BATCH_ROWS = 1 << 20, /* between polls */
  CACHED_COLUMNS = 64,  /* whose sums fit in the second-level cache */
  AHEAD = 24
};

static inline double weight_at(const struct tree_rows *data, size_t row) {
  return data->weights != NULL ? data->weights[row] : 1;
}

static inline size_t category_slot(int code) {
  return code == CODE_MISSING ? 0 : (size_t)code;
}

static void transpose_block(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct tree_rows *data = context;
  const size_t rows = data->table->rows, numbers = data->numbers, from = index * BLOCK_ROWS;
  const size_t count = size_min(BLOCK_ROWS, rows - from);
  for (size_t j = 0; j < data->table->width; j++) {
    if (data->table->columns[j].number == NULL)
      continue;
    const uint8_t *column = data->bins.codes + j * rows + from;
    uint8_t *by_row = data->by_row + from * numbers + data->number_place[j];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
      by_row[i * numbers] = column[i];
  }
}

struct tree_rows tree_rows_open(struct job *job, const struct table *table,
                                const uint64_t *positive, const double *weights) {
  struct tree_rows data = {.table = table,
                           .positive = positive,
                           .weights = weights,
                           .bins = bins_of_table(job, table, weights, MOST_CUTS),
                           .number_place = job_alloc(job, table->width, sizeof(size_t)),
                           .spare = job_alloc(job, table->rows, sizeof(uint32_t))};
  for (size_t j = 0; j < table->width; j++) {
    data.number_place[j] = data.numbers;
    data.numbers += table->columns[j].number != NULL;
  }
  data.by_row = job_alloc(job, table->rows, data.numbers);
  parallel_for(job, divide_up(table->rows, BLOCK_ROWS), (double)(table->rows * data.numbers),
               transpose_block, &data);
  return data;
}

struct sides sum_span(const struct tree_rows *data, struct span span) {
  struct sides sum = {{0, 0}};
  for (size_t i = 0; i < span.count; i++) {
    const double weight = weight_at(data, span.rows[i]);
    const double positive = weight * bit_at(data->positive, span.rows[i]);
    sum = sides_plus(sum, (struct sides){{weight - positive, positive}});
  }
  return sum;
}

struct summing {
  const struct tree_rows *data;
  struct span span;
  struct sides *sums;
  size_t groups;
};

static void sum_number_group(void *context, size_t group, size_t worker) {
  (void)worker;
  const struct summing *s = context;
  const struct span span = s->span;
  const size_t numbers = s->data->numbers, from = group * numbers / s->groups;
  const size_t count = (group + 1) * numbers / s->groups - from;
  const uint8_t *by_row = s->data->by_row + from;
  struct sides *sums = s->sums + from * BIN_SLOTS;
  for (size_t i = 0; i < span.count; i++) {
    const size_t row = span.rows[i], y = bit_at(s->data->positive, row);
    const uint8_t *bins = by_row + row * numbers;
    const uint8_t *soon = by_row + span.rows[size_min(i + AHEAD, span.count - 1)] * numbers;
    const double weight = weight_at(s->data, row);
    __builtin_prefetch(soon);
    __builtin_prefetch(soon + count - 1);
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++)
      sums[k * BIN_SLOTS + bins[k]].of[y] += weight;
  }
}

void sum_numbers(struct job *job, const struct tree_rows *data, struct span span,
                 struct sides *sums) {
  const size_t numbers = data->numbers;
  memset(sums, 0, numbers * BIN_SLOTS * sizeof *sums);
  struct summing s = {
      data, span, sums,
      size_min(numbers, size_max(job->threads, divide_up(numbers, CACHED_COLUMNS)))};
  for (size_t from = 0; from < span.count; from += BATCH_ROWS) {
    s.span = (struct span){span.rows + from, size_min(BATCH_ROWS, span.count - from)};
    parallel_for(job, s.groups, (double)(s.span.count * numbers), sum_number_group, &s);
  }
}

size_t sum_categories(const struct tree_rows *data, struct span span, size_t column,
                      struct sides *sums, struct keyed_row *present) {
  const int *code = data->table->columns[column].code;
  size_t count = 0;
  for (size_t i = 0; i < span.count; i++) {
    const size_t row = span.rows[i], slot = category_slot(code[row]);
    __builtin_prefetch(code + span.rows[size_min(i + AHEAD, span.count - 1)]);
    if (sums[slot].of[0] == 0 && sums[slot].of[1] == 0)
      present[count++].row = slot;
    sums[slot].of[bit_at(data->positive, row)] += weight_at(data, row);
  }
  return count;
}

size_t part_span(const struct tree_rows *data, struct span span, size_t column,
                 const bool *goes_left) {
  const int *code = data->table->columns[column].code;
  const uint8_t *bins = data->bins.codes + column * data->table->rows;
  uint32_t *spare = data->spare;
  size_t left = 0;
  for (size_t i = 0; i < span.count; i++) {
    const uint32_t row = span.rows[i];
    span.rows[left] = spare[i - left] = row;
    left += goes_left[code != NULL ? category_slot(code[row]) : bins[row]];
  }
  memcpy(span.rows + left, spare, (span.count - left) * sizeof *spare);
  return left;
}
