#include "learn/bins.h"

#include <float.h>
#include <math.h>

#include "base/parallel.h"
#include "base/random.h"
#include "sort/sort.h"

enum { SAMPLE_ROWS = 1 << 16, TASK_ROWS = 1 << 16, LANES = 8, EXACT_POWERS = 22 };

/* Powers of ten up to 10^22 are exact, so the result is the double nearest to the decimal. */
static double round_to_power(double x, int exponent) {
  const double power = pow(10, fabs((double)exponent));
  return exponent < 0 ? round(x * power) / power : round(x / power) * power;
}

double cut_between(double low, double high) {
  if (isinf(low) || isinf(high))
    return isinf(low) && isinf(high) ? 0 : high;
  const double middle = low / 2 + high / 2, reach = high / 4 - low / 4;
  const int coarsest = reach > 0 ? (int)ceil(log10(reach)) + 1 : -EXACT_POWERS;
  for (int e = coarsest; e > coarsest - 3 && e > -EXACT_POWERS && e < EXACT_POWERS; e--) {
    const double cut = round_to_power(middle, e) + 0.0;
    if (fabs(cut - middle) <= reach && low < cut && cut <= high)
      return cut;
  }
  return low < middle && middle <= high ? middle : high;
}

struct cutting {
  const struct table *table;
  const double *weights;
  size_t most, sample;
  struct keyed_row *rows; /* 2 * sample a worker */
  double *tie_weights;    /* sample a worker */
  struct cuts *cuts;
};

/* One row from each of `sample` equal stretches, so that no period in the rows can bias it. */
static size_t sample_column(const struct cutting *c, const double *values, struct keyed_row *rows) {
  const size_t all = c->table->rows;
  size_t size = 0;
  for (size_t k = 0; k < c->sample; k++) {
    size_t row = k;
    if (c->sample < all) {
      const size_t from = k * all / c->sample, to = (k + 1) * all / c->sample;
      row = from + mix_bits(k) % (to - from);
    }
    if (!isnan(values[row]) && (c->weights == NULL || c->weights[row] > 0))
      rows[size++] = (struct keyed_row){key_of_double(values[row]), row};
  }
  return size;
}

/* Leaves the distinct keys at the front of the sorted `rows`, and their weights in `tie_weights`.
 */
static size_t merge_ties(struct keyed_row *rows, size_t size, const double *weights,
                         double *tie_weights) {
  size_t distinct = 0;
  for (size_t i = 0; i < size; i++) {
    const double weight = weights == NULL ? 1 : weights[rows[i].row];
    if (distinct == 0 || rows[i].key != rows[distinct - 1].key) {
      tie_weights[distinct] = 0;
      rows[distinct++].key = rows[i].key;
    }
    tie_weights[distinct - 1] += weight;
  }
  return distinct;
}

/* A code such as -1 or 9999 shows as a spike: a value that many rows share, at either end of the
 * column or far more often than is usual in it. */
enum { SPIKE_ROWS = 10, SPIKE_RATIO = 8, END_VALUES = 3 };

struct spikes {
  double at_ends, inside; /* the least weight of one */
  size_t distinct;
};

static bool is_spike(struct spikes spikes, const double *tie_weights, size_t k) {
  const bool at_end = k < END_VALUES || k + END_VALUES >= spikes.distinct;
  return tie_weights[k] >= (at_end ? spikes.at_ends : spikes.inside);
}

/* Keeps at most `most` spikes, by raising the bar, and makes them outweigh any bin. */
static size_t raise_spikes(double *tie_weights, size_t distinct, size_t rows, size_t most) {
  double total = 0;
  for (size_t k = 0; k < distinct; k++)
    total += tie_weights[k];
  const double least = SPIKE_ROWS * total / (double)rows;
  struct spikes spikes = {least, fmax(least, SPIKE_RATIO * total / (double)distinct), distinct};
  size_t count;
  for (;; spikes.inside *= 2, spikes.at_ends *= spikes.inside > total ? 2 : 1) {
    count = 0;
    for (size_t k = 0; k < distinct; k++)
      count += is_spike(spikes, tie_weights, k);
    if (count <= most)
      break;
  }
  for (size_t k = 0; k < distinct; k++)
    if (is_spike(spikes, tie_weights, k))
      tie_weights[k] = INFINITY;
  return count;
}

/* The weight of a bin, when each value that outweighs a bin counts as just one. */
static double bin_weight(const double *tie_weights, size_t distinct, size_t bins) {
  double cap = DBL_MAX;
  for (size_t before = SIZE_MAX;;) {
    double light = 0;
    size_t heavy = 0;
    for (size_t k = 0; k < distinct; k++) {
      heavy += tie_weights[k] > cap;
      light += tie_weights[k] > cap ? 0 : tie_weights[k];
    }
    if (heavy >= bins || (before != SIZE_MAX && heavy <= before))
      return cap;
    before = heavy;
    cap = light / (double)(bins - heavy);
  }
}

/* A value goes to the bin that holds the middle of its weight. A spike parts a bin in two. */
static void place_cuts(const struct keyed_row *values, double *tie_weights, size_t distinct,
                       size_t rows, size_t most, struct cuts *cuts) {
  const bool few = distinct <= most + 1;
  const size_t spikes = few ? 0 : raise_spikes(tie_weights, distinct, rows, most / BINS_A_SPIKE);
  const double cap = few ? 0 : bin_weight(tie_weights, distinct, most + 1 - spikes);
  double below = 0, previous = 0;
  for (size_t k = 0; k < distinct && cuts->count < most; k++) {
    const double share = few ? 1 : fmin(tie_weights[k] / cap, 1), bin = floor(below + share / 2);
    if (k > 0 && (bin > previous || isinf(tie_weights[k]) || isinf(tie_weights[k - 1])))
      cuts->at[cuts->count++] =
          cut_between(double_of_key(values[k - 1].key), double_of_key(values[k].key));
    if (isinf(tie_weights[k]))
      cuts->spikes[cuts->spike_count++] = (uint8_t)(cuts->count + 1);
    previous = bin;
    below += share;
  }
}

static void cut_column(void *context, size_t j, size_t worker) {
  const struct cutting *c = context;
  struct cuts *cuts = &c->cuts[j];
  cuts->count = cuts->spike_count = 0;
  for (size_t k = 0; k < BIN_SLOTS; k++)
    cuts->at[k] = NAN;
  const double *values = c->table->columns[j].number;
  if (values == NULL)
    return;
  struct keyed_row *rows = c->rows + 2 * c->sample * worker;
  double *tie_weights = c->tie_weights + c->sample * worker;
  const size_t size = sample_column(c, values, rows);
  sort_rows(rows, rows + c->sample, size);
  place_cuts(rows, tie_weights, merge_ties(rows, size, c->weights, tie_weights), size, c->most,
             cuts);
}

struct cuts *cuts_of_table(struct job *job, const struct table *table, const double *weights,
                           size_t most) {
  struct cutting c = {.table = table,
                      .weights = weights,
                      .most = size_min(most, MOST_CUTS),
                      .sample = size_min(table->rows, SAMPLE_ROWS)};
  c.cuts = job_alloc(job, table->width, sizeof *c.cuts);
  c.rows = job_alloc(job, 2 * c.sample * job->threads, sizeof *c.rows);
  c.tie_weights = job_alloc(job, c.sample * job->threads, sizeof *c.tie_weights);
  parallel_for(job, table->width, 40.0 * (double)(c.sample * table->width), cut_column, &c);
  job_free(job, c.rows);
  job_free(job, c.tie_weights);
  return c.cuts;
}

/* Several binary searches in step, without branches, so that their loads overlap. No value reaches
 * the NaN past the last cut. */
static inline void search_lanes(const struct cuts *cuts, size_t first_step, const double *values,
                                size_t lanes, uint8_t *codes) {
  size_t below[LANES] = {0};
  for (size_t step = first_step; step > 0; step /= 2) {
#pragma GCC unroll 8
    for (size_t k = 0; k < lanes; k++)
      below[k] += step & (0 - (size_t)(values[k] >= cuts->at[below[k] + step - 1]));
  }
  for (size_t k = 0; k < lanes; k++)
    codes[k] = (uint8_t)(below[k] + !isnan(values[k]));
}

void bins_assign(const struct cuts *cuts, const double *values, size_t count, uint8_t *codes) {
  size_t first_step = 1, i = 0;
  while (2 * first_step <= cuts->count)
    first_step *= 2;
  for (; i + LANES <= count; i += LANES)
    search_lanes(cuts, first_step, values + i, LANES, codes + i);
  for (; i < count; i++)
    search_lanes(cuts, first_step, values + i, 1, codes + i);
}

struct assigning {
  const struct table *table;
  const struct bins *bins;
};

static void assign_block(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct assigning *a = context;
  const size_t rows = a->bins->rows, blocks = divide_up(rows, TASK_ROWS);
  const size_t j = index / blocks, from = index % blocks * TASK_ROWS;
  const double *values = a->table->columns[j].number;
  if (values != NULL)
    bins_assign(&a->bins->cuts[j], values + from, size_min(TASK_ROWS, rows - from),
                a->bins->codes + j * rows + from);
}

struct bins bins_of_table(struct job *job, const struct table *table, const double *weights,
                          size_t most) {
  struct bins bins = {.width = table->width, .rows = table->rows};
  bins.cuts = cuts_of_table(job, table, weights, most);
  bins.codes = job_alloc(job, table->width * table->rows, 1);
  struct assigning a = {table, &bins};
  parallel_for(job, table->width * divide_up(table->rows, TASK_ROWS),
               4.0 * (double)(table->width * table->rows), assign_block, &a);
  return bins;
}
