#include "learn/bins.h"

#include <float.h>
#include <math.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "base/random.h"

enum { SAMPLE_ROWS = 1 << 16, BLOCK_ROWS = 512, LANES = 8, EXACT_POWERS = 22 };

/* Powers of ten up to 10^22 are exact, so the result is the double nearest to the decimal. */
static double round_to_power(double x, int exponent) {
  const double power = __builtin_powi(10, exponent < 0 ? -exponent : exponent);
  return exponent < 0 ? round(x * power) / power : round(x / power) * power;
}

double cut_below(struct column_ties ties, size_t k) {
  const double low = double_of_key(ties.values[k - 1].key),
               high = double_of_key(ties.values[k].key);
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

struct tying {
  const struct table *table;
  const double *weights;
  size_t sample;
  struct keyed_row *rows; /* 2 * sample a worker */
  double *tie_weights;    /* sample + 1 a worker */
  ties_visitor *visit;
  void *context;
};

/* One row from each of `sample` equal stretches, so that no period in the rows can bias it. */
static void tie_column(void *context, size_t j, size_t worker) {
  const struct tying *t = context;
  const double *values = t->table->columns[j].number;
  if (values == NULL)
    return;
  struct keyed_row *rows = t->rows + 2 * t->sample * worker;
  struct column_ties ties = {.values = rows, .weights = t->tie_weights + (t->sample + 1) * worker};
  for (size_t k = 0, from = 0, all = t->table->rows; k < t->sample; k++) {
    const size_t to = t->sample < all ? (k + 1) * all / t->sample : k + 1;
    const size_t row = to - from > 1 ? from + mix_bits(k) % (to - from) : from;
    if (!isnan(values[row]) && (t->weights == NULL || t->weights[row] > 0))
      rows[ties.rows++] = (struct keyed_row){key_of_double(values[row]), row};
    from = to;
  }
  sort_rows(rows, rows + t->sample, ties.rows);
  for (size_t i = 0; i < ties.rows; i++) {
    if (ties.count == 0 || rows[i].key != rows[ties.count - 1].key) {
      ties.weights[ties.count] = 0;
      rows[ties.count++].key = rows[i].key;
    }
    ties.weights[ties.count - 1] += t->weights == NULL ? 1 : t->weights[rows[i].row];
  }
  t->visit(t->context, j, ties);
}

void each_column_ties(struct job *job, const struct table *table, const double *weights,
                      size_t sample, ties_visitor *visit, void *context) {
  struct tying t = {table, weights, size_min(table->rows, sample), NULL, NULL, visit, context};
  t.rows = job_alloc(job, 2 * t.sample * job->threads, sizeof *t.rows);
  t.tie_weights = job_alloc(job, (t.sample + 1) * job->threads, sizeof *t.tie_weights);
  parallel_for(job, table->width, 40.0 * (double)(t.sample * table->width), tie_column, &t);
  job_free_since(job, t.rows);
}

/* A code such as -1 or 9999 shows as a spike: a value that many rows share, at either end of the
 * column or far more often than is usual in it. */
enum { SPIKE_ROWS = 10, SPIKE_RATIO = 8, END_VALUES = 3 };

/* Keeps at most `most` spikes, by raising the bar, and makes them outweigh any bin. */
static size_t raise_spikes(struct column_ties ties, size_t most) {
  double total = 0;
  for (size_t k = 0; k < ties.count; k++)
    total += ties.weights[k];
  double at_ends = SPIKE_ROWS * total / (double)ties.rows; /* the least weight of a spike */
  double inside = fmax(at_ends, SPIKE_RATIO * total / (double)ties.count);
  size_t spikes[BIN_SLOTS], count;
  do {
    count = 0;
    for (size_t k = 0; k < ties.count && count <= most; k++)
      if (ties.weights[k] >= (k < END_VALUES || k + END_VALUES >= ties.count ? at_ends : inside))
        spikes[count++] = k;
    inside *= 2;
    at_ends *= inside > total ? 2 : 1;
  } while (count > most);
  for (size_t k = 0; k < count; k++)
    ties.weights[spikes[k]] = INFINITY;
  return count;
}

/* The weight of a bin, when each value that outweighs a bin counts as just one. */
static double bin_weight(struct column_ties ties, size_t bins) {
  double cap = DBL_MAX;
  for (size_t before = SIZE_MAX;;) {
    double light = 0;
    size_t heavy = 0;
    for (size_t k = 0; k < ties.count; k++) {
      heavy += ties.weights[k] > cap;
      light += ties.weights[k] > cap ? 0 : ties.weights[k];
    }
    if (heavy >= bins || (before != SIZE_MAX && heavy <= before))
      return cap;
    before = heavy;
    cap = light / (double)(bins - heavy);
  }
}

struct binning {
  const struct table *table;
  struct bins bins;
  size_t most, padded;
  uint8_t *codes;
};

/* A value goes to the bin that holds the middle of its weight. A spike parts a bin in two. */
static void bin_column(void *context, size_t j, struct column_ties ties) {
  const struct binning *b = context;
  struct cuts *cuts = &b->bins.cuts[j];
  const bool few = ties.count <= b->most + 1;
  const size_t spikes = few ? 0 : raise_spikes(ties, b->most / BINS_A_SPIKE);
  const double cap = few ? 0 : bin_weight(ties, b->most + 1 - spikes), *weights = ties.weights;
  double below = 0, previous = 0;
  for (size_t k = 0; k < ties.count && cuts->count < b->most; k++) {
    const double share = few ? 1 : fmin(weights[k] / cap, 1), bin = floor(below + share / 2);
    if (k > 0 && (bin > previous || isinf(weights[k]) || isinf(weights[k - 1])))
      cuts->at[cuts->count++] = cut_below(ties, k);
    if (isinf(weights[k]) && cuts->spike_count < spikes)
      cuts->spikes[cuts->spike_count++] = (uint8_t)(cuts->count + 1);
    previous = bin;
    below += share;
  }
  for (size_t k = cuts->count; k < BIN_SLOTS; k++)
    cuts->at[k] = NAN;
  bins_assign(cuts, b->table->columns[j].number, b->bins.rows, b->codes + j * b->padded);
}

struct bins bins_of_table(struct job *job, const struct table *table, const double *weights,
                          size_t most) {
  const size_t width = table->width, padded = 64 * bit_words(table->rows);
  struct bins bins = {table->rows,
                      width,
                      divide_up(width, COLUMN_GROUP) * COLUMN_GROUP,
                      job_zeros(job, width, sizeof *bins.cuts),
                      job_alloc(job, width, sizeof *bins.by_column),
                      NULL};
  struct binning b = {table, bins, size_min(most, MOST_CUTS), padded,
                      job_zeros(job, width, padded)};
  for (size_t j = 0; j < width; j++)
    bins.by_column[j] = b.codes + j * padded;
  each_column_ties(job, table, weights, SAMPLE_ROWS, bin_column, &b);
  return bins;
}

static void transpose_block(void *context, size_t block, size_t worker) {
  (void)worker;
  const struct bins *bins = context;
  const size_t from = block * BLOCK_ROWS, count = size_min(BLOCK_ROWS, bins->rows - from);
  const size_t pitch = bins->pitch;
  uint8_t *by_row = memset(bins->by_row + from * pitch, BIN_MISSING, count * pitch);
  for (size_t j = 0; j < bins->width; j++) {
    const uint8_t *column = bins->by_column[j] + from;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
      by_row[i * pitch + j] = column[i];
  }
}

void bins_transpose(struct job *job, struct bins *bins) {
  if (bins->by_row == NULL)
    bins->by_row = job_alloc(job, bins->rows, bins->pitch);
  parallel_for(job, divide_up(bins->rows, BLOCK_ROWS), (double)(bins->rows * bins->pitch),
               transpose_block, bins);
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
