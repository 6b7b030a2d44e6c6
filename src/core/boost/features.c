#include "boost/features.h"

#include <string.h>

#include "base/parallel.h"
#include "boost/route.h"

enum { BLOCK_ROWS = 512 };

/* A level's own rows tell a tree about their labels. That is harmless for a few large levels, so
 * only the others take their value from the rows of other folds. */
static const double LARGE_SHARE = 1.0 / 64, LARGE_ROWS = 10;

/* Shrinkage toward the mean, in units of the variance of the count of positives. */
static const double PRIOR_INFORMATION = 2;

struct level_sum {
  double weight, positives;
};

static void add_row(struct level_sum *sum, const struct training *data, size_t row) {
  sum->weight += row_weight(data, row);
  sum->positives += bit_at(data->positive, row) ? row_weight(data, row) : 0;
}

static double level_value(struct level_sum sum, double rate) {
  const double information = rate * (1 - rate) * sum.weight + PRIOR_INFORMATION;
  return (sum.positives - rate * sum.weight) / information;
}

/* Returns the value of each level, and writes the value that each row is trained or judged with. */
static const double *value_levels(struct job *job, const struct training *data, size_t model,
                                  const struct column *column, double *values) {
  const size_t levels = column->levels + EXTRA_LEVELS, rows = data->table.rows;
  struct level_sum *sums = job_zeros(job, levels, sizeof *sums), total = {0, 0};
  struct level_sum *in_fold = job_zeros(job, levels * data->folds, sizeof *in_fold);
  for (size_t i = 0; i < rows; i++) {
    if (is_held_out(data, model, i))
      continue;
    const size_t level = level_index(column->code[i]);
    add_row(&total, data, i);
    add_row(&sums[level], data, i);
    add_row(&in_fold[level * data->folds + (size_t)data->fold[i] - 1], data, i);
  }

  const double rate = total.weight > 0 ? total.positives / total.weight : 0;
  double *level_values = job_alloc(job, levels, sizeof *level_values);
  for (size_t level = 0; level < levels; level++)
    level_values[level] = level_value(sums[level], rate);
  for (size_t i = 0; i < rows; i++) {
    const size_t level = level_index(column->code[i]);
    const struct level_sum all = sums[level];
    const struct level_sum own = in_fold[level * data->folds + (size_t)data->fold[i] - 1];
    const struct level_sum others = {all.weight - own.weight, all.positives - own.positives};
    const bool large = all.weight >= LARGE_SHARE * total.weight && all.weight >= LARGE_ROWS;
    values[i] = large ? level_values[level] : level_value(others, rate);
  }
  job_free(job, sums);
  job_free(job, in_fold);
  return level_values;
}

static size_t padded(size_t rows) {
  return bit_words(rows) * WORD_ROWS;
}

static void fill_column(const struct cuts *cuts, const double *values, size_t rows, uint8_t *bins) {
  bins_assign(cuts, values, rows, bins);
  memset(bins + rows, BIN_MISSING, padded(rows) - rows);
}

static void bin_category(struct job *job, const struct training *data, size_t model, size_t j,
                         size_t most_cuts, struct binned *binned) {
  double *values = job_alloc(job, binned->rows, sizeof *values);
  struct feature *feature = &binned->features[j];
  feature->level_values = value_levels(job, data, model, &data->table.columns[j], values);
  const struct table one = {&(struct column){.number = values}, 1, binned->rows};
  feature->cuts = cuts_of_table(job, &one, data->weights, most_cuts);
  uint8_t *bins = job_alloc(job, padded(binned->rows), 1);
  fill_column(feature->cuts, values, binned->rows, bins);
  binned->by_column[j] = bins;
  job_free(job, values);
}

struct numbers {
  const struct table *table;
  const struct cuts *cuts;
  uint8_t *bins;
};

static void bin_number(void *context, size_t j, size_t worker) {
  (void)worker;
  const struct numbers *n = context;
  const size_t rows = n->table->rows;
  if (n->table->columns[j].number != NULL)
    fill_column(&n->cuts[j], n->table->columns[j].number, rows, n->bins + j * padded(rows));
}

struct turning {
  const struct binned *binned;
  uint8_t *by_row;
};

static void turn_block(void *context, size_t block, size_t worker) {
  (void)worker;
  const struct turning *t = context;
  const size_t from = block * BLOCK_ROWS, count = size_min(BLOCK_ROWS, t->binned->rows - from);
  const size_t pitch = t->binned->pitch;
  uint8_t *by_row = memset(t->by_row + from * pitch, BIN_MISSING, count * pitch);
  for (size_t j = 0; j < t->binned->width; j++) {
    const uint8_t *bins = t->binned->by_column[j] + from;
    for (size_t i = 0; i < count; i++)
      by_row[i * pitch + j] = bins[i];
  }
}

static const uint8_t *bins_by_row(struct job *job, const struct binned *binned) {
  const size_t cells = binned->rows * binned->pitch;
  struct turning turning = {binned, job_alloc(job, cells, 1)};
  parallel_for(job, divide_up(binned->rows, BLOCK_ROWS), (double)cells, turn_block, &turning);
  return turning.by_row;
}

struct binned *bin_fold_models(struct job *job, const struct training *data, size_t models,
                               size_t most_cuts) {
  const size_t rows = data->table.rows, width = data->table.width;
  struct numbers numbers = {&data->table,
                            cuts_of_table(job, &data->table, data->weights, most_cuts),
                            job_alloc(job, width, padded(rows))};
  parallel_for(job, width, 4.0 * (double)(rows * width), bin_number, &numbers);

  struct binned *all = job_alloc(job, models, sizeof *all);
  for (size_t m = 0; m < models; m++) {
    struct binned *binned = &all[m];
    *binned = (struct binned){.rows = rows,
                              .width = width,
                              .pitch = divide_up(width, COLUMN_GROUP) * COLUMN_GROUP,
                              .features = job_alloc(job, width, sizeof *binned->features),
                              .by_column = job_alloc(job, width, sizeof *binned->by_column)};
    bool as_first = m > 0;
    for (size_t j = 0; j < width; j++) {
      binned->features[j] = (struct feature){j, NULL, &numbers.cuts[j]};
      binned->by_column[j] = numbers.bins + j * padded(rows);
      if (data->table.columns[j].code != NULL) {
        bin_category(job, data, m, j, most_cuts, binned);
        as_first = false;
      }
    }
    binned->by_row = as_first ? all[0].by_row : bins_by_row(job, binned);
  }
  return all;
}
