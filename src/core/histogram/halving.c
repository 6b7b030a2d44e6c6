#include "histogram/halving.h"

#include "sort/order.h"

/* Distinct values in order; below[k] is the weight of those before value k. */
struct values {
  const struct keyed_row *sorted;
  const double *below;
};

struct halving {
  const struct table *table;
  const double *weights;
  int levels;
  double *below;
  struct gaps *gaps;
};

/* The first value of the upper half of the values from `from` to before `to`. The tolerance keeps
 * the scale of the weights from deciding between two equally even cuts. */
static size_t median_place(const double *below, size_t from, size_t to) {
  const double middle = (below[from] + below[to]) / 2;
  size_t low = from + 1, high = to - 1;
  while (low < high) {
    const size_t probe = low + (high - low) / 2;
    if (below[probe] < middle)
      low = probe + 1;
    else
      high = probe;
  }
  const double slack = 1e-10 * below[to];
  return low > from + 1 && middle - below[low - 1] <= below[low] - middle + slack ? low - 1 : low;
}

static void halve(const struct values *values, size_t from, size_t to, int depth, int levels,
                  struct gaps *gaps) {
  if (to - from < 2 || depth > levels)
    return;
  const size_t place = median_place(values->below, from, to);
  halve(values, from, place, depth + 1, levels, gaps);
  gaps->low[gaps->count] = double_of_key(values->sorted[place - 1].key);
  gaps->high[gaps->count] = double_of_key(values->sorted[place].key);
  gaps->depth[gaps->count++] = depth;
  halve(values, place, to, depth + 1, levels, gaps);
}

static void halve_column(void *context, size_t j, struct keyed_row *sorted, size_t present,
                         size_t worker) {
  const struct halving *h = context;
  if (sorted == NULL)
    return;
  double *below = h->below + (h->table->rows + 1) * worker;
  size_t distinct = 0;

  double total = 0;
  for (size_t i = 0; i < present; i++) {
    const struct keyed_row item = sorted[i];
    if (distinct == 0 || item.key != sorted[distinct - 1].key) {
      below[distinct] = total;
      sorted[distinct++] = item;
    }
    total += h->weights != NULL ? h->weights[item.row] : 1;
  }
  below[distinct] = total;
  halve(&(struct values){sorted, below}, 0, distinct, 1, h->levels, &h->gaps[j]);
}

struct gaps *halve_columns(struct job *job, const struct table *table, const double *weights,
                           int levels) {
  const size_t rows = table->rows, most = size_min(rows, (size_t)1 << levels);
  const size_t workers = size_min(job->threads, table->width);
  struct halving h = {.table = table,
                      .weights = weights,
                      .levels = levels,
                      .below = job_alloc(job, (rows + 1) * workers, sizeof *h.below),
                      .gaps = job_alloc(job, table->width, sizeof *h.gaps)};
  for (size_t j = 0; j < table->width; j++)
    h.gaps[j] = (struct gaps){.low = job_alloc(job, most, sizeof(double)),
                              .high = job_alloc(job, most, sizeof(double)),
                              .depth = job_alloc(job, most, sizeof(int))};
  each_sorted_column(job, table, halve_column, &h);
  job_free(job, h.below);
  return h.gaps;
}
