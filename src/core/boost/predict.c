#include "boost/predict.h"

#include <string.h>

#include "base/parallel.h"

/* A block's bins, leaves and scores should fit in the first cache. */
enum { BLOCK_ROWS = 512 };

struct prediction {
  const struct forest *forest;
  const struct table *table;
  uint8_t *bins; /* a block of each feature, for each worker */
  double *scores;
  bool avx2;
};

static void bin_feature(const struct feature *feature, const struct table *table, size_t from,
                        size_t count, uint8_t *bins) {
  const struct column *column = &table->columns[feature->column];
  if (feature->level_values == NULL) {
    bins_assign(feature->cuts, column->number + from, count, bins);
    return;
  }
  double values[BLOCK_ROWS];
  for (size_t i = 0; i < count; i++)
    values[i] = feature->level_values[level_index(column->code[from + i])];
  bins_assign(feature->cuts, values, count, bins);
}

static void score_block(void *context, size_t block, size_t worker) {
  const struct prediction *p = context;
  const struct forest *forest = p->forest;
  const size_t from = block * BLOCK_ROWS, count = size_min(BLOCK_ROWS, p->table->rows - from);
  uint8_t *bins = p->bins + worker * forest->feature_count * BLOCK_ROWS;
  for (size_t f = 0; f < forest->feature_count; f++)
    bin_feature(&forest->features[f], p->table, from, count, bins + f * BLOCK_ROWS);

  const struct boost_split *split = forest->splits;
  const double *values = forest->values;
  double *restrict scores = p->scores + from;
  _Alignas(64) uint8_t leaves[BLOCK_ROWS];
  for (size_t t = 0; t < forest->tree_count; t++) {
    const size_t size = (size_t)forest->sizes[t];
    memset(leaves, 0, sizeof leaves);
    for (size_t k = 1; k <= size; k++, split++)
      route_rows(*split, (uint8_t)k, bins + (size_t)split->feature * BLOCK_ROWS, leaves,
                 bit_words(count), p->avx2);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
      scores[i] += values[leaves[i]];
    values += size + 1;
  }
}

void forest_add_scores(struct job *job, const struct forest *forest, const struct table *table,
                       double *scores) {
  const size_t blocks = divide_up(table->rows, BLOCK_ROWS);
  struct prediction p = {.forest = forest, .table = table, .avx2 = job->avx2};
  p.scores = scores;
  p.bins = job_zeros(job, size_min(job->threads, blocks) * forest->feature_count, BLOCK_ROWS);
  const double row_cost = 4.0 * (double)forest->feature_count + (double)forest->split_count / 20;
  parallel_for(job, blocks, row_cost * (double)table->rows, score_block, &p);
}
