#include "histogram/axes.h"

#include <math.h>

#include "base/parallel.h"

enum { BLOCK = 1 << 14, LEAST_SAMPLE = 1 << 18, SAMPLE_A_CELL = 16 };

/* Cuts the values from `from` to before `to`, whose `weights` are now those of all lower values.
 * The slack keeps the scale of the weights from deciding between two equally even cuts. */
static void halve(struct column_ties ties, size_t from, size_t to, int depth, int levels,
                  struct axis_cuts *cuts) {
  if (to - from < 2 || depth > levels)
    return;
  const double *below = ties.weights, middle = (below[from] + below[to]) / 2;
  size_t upper = from + 1;
  for (size_t high = to - 1; upper < high;) {
    const size_t probe = upper + (high - upper) / 2;
    if (below[probe] < middle)
      upper = probe + 1;
    else
      high = probe;
  }
  const double slack = 1e-10 * below[to];
  upper -= upper > from + 1 && middle - below[upper - 1] <= below[upper] - middle + slack;
  halve(ties, from, upper, depth + 1, levels, cuts);
  cuts->at[cuts->count] = cut_below(ties, upper);
  cuts->depth[cuts->count++] = depth;
  halve(ties, upper, to, depth + 1, levels, cuts);
}

struct halving {
  int levels;
  struct axis_cuts *cuts;
};

static void halve_column(void *context, size_t j, struct column_ties ties) {
  const struct halving *h = context;
  double below = 0;
  for (size_t k = 0; k <= ties.count; k++) {
    const double own = k < ties.count ? ties.weights[k] : 0;
    ties.weights[k] = below;
    below += own;
  }
  halve(ties, 0, ties.count, 1, h->levels, &h->cuts[j]);
}

struct axis_cuts *halve_columns(struct job *job, const struct table *table, const double *weights,
                                int levels) {
  const size_t cells = size_min(table->rows, (size_t)1 << levels);
  struct halving h = {levels, job_alloc(job, table->width, sizeof *h.cuts)};
  for (size_t j = 0; j < table->width; j++)
    h.cuts[j] = (struct axis_cuts){0, job_alloc(job, cells, sizeof(double)),
                                   job_alloc(job, cells, sizeof(int))};
  each_column_ties(job, table, weights, size_max(LEAST_SAMPLE, SAMPLE_A_CELL * cells), halve_column,
                   &h);
  return h.cuts;
}

struct binning {
  const struct table *table;
  const struct axis_cuts *cuts;
  int *const *bins;
};

static inline int bin_of_number(const struct axis_cuts *cuts, double value) {
  size_t below = 0, left = cuts->count;
  for (; left > 1; left -= left / 2)
    below += cuts->at[below + left / 2 - 1] <= value ? left / 2 : 0;
  below += left == 1 && cuts->at[below] <= value;
  return isnan(value) ? 0 : (int)below + 1;
}

static inline int bin_of_code(size_t levels, int code) {
  if (code == CODE_MISSING)
    return 0;
  return code == CODE_UNSEEN || (size_t)code > levels ? (int)levels + 1 : code;
}

static void bin_block(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct binning *b = context;
  const size_t j = index % b->table->width, from = index / b->table->width * BLOCK;
  const struct column *column = &b->table->columns[j];
  for (size_t i = from; i < size_min(from + BLOCK, b->table->rows); i++)
    b->bins[j][i] = column->number != NULL ? bin_of_number(&b->cuts[j], column->number[i])
                                           : bin_of_code(b->cuts[j].count, column->code[i]);
}

void grid_bins(struct job *job, const struct table *table, const struct axis_cuts *cuts,
               int *const *bins) {
  struct binning b = {table, cuts, bins};
  parallel_for(job, table->width * divide_up(table->rows, BLOCK),
               10.0 * (double)(table->width * table->rows), bin_block, &b);
}
