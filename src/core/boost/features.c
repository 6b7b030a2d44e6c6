#include "boost/features.h"

#include <string.h>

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
  double *level_values = job_alloc(job, levels, sizeof *level_values);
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
  job_free_since(job, sums);
  return level_values;
}

static void *copy_of(struct job *job, const void *items, size_t count, size_t size) {
  return memcpy(job_alloc(job, count, size), items, count * size);
}

struct features *fold_features(struct job *job, const struct training *data, size_t models,
                               size_t most_cuts) {
  const size_t rows = data->table.rows, width = data->table.width;
  struct features *all = job_alloc(job, models, sizeof *all);
  struct bins bins = bins_of_table(job, &data->table, data->weights, most_cuts);
  for (size_t m = 0; m < models; m++) {
    const double **level_values = job_zeros(job, width, sizeof *level_values);
    for (size_t j = 0; j < width; j++) {
      if (data->table.columns[j].code == NULL)
        continue;
      if (bins.by_row != NULL) {
        bins.cuts = copy_of(job, bins.cuts, width, sizeof *bins.cuts);
        bins.by_column = copy_of(job, bins.by_column, width, sizeof *bins.by_column);
        bins.by_row = NULL;
      }
      double *values = job_alloc(job, rows, sizeof *values);
      level_values[j] = value_levels(job, data, m, &data->table.columns[j], values);
      const struct table one = {&(struct column){.number = values}, 1, rows};
      const struct bins own = bins_of_table(job, &one, data->weights, most_cuts);
      bins.cuts[j] = own.cuts[0];
      bins.by_column[j] = own.by_column[0];
      job_free(job, values);
    }
    if (bins.by_row == NULL)
      bins_transpose(job, &bins);
    all[m] = (struct features){bins, level_values};
  }
  return all;
}
