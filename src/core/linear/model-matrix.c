/* Loops run over fixed groups of lanes, which compilers turn into vectors, and each sum has a fixed
 * order, so every path gives the same bits. */
#include "linear/model-matrix.h"

#include <string.h>

#include "base/parallel.h"
#include "base/vector.h"

enum { LANES = 16, BLOCK_ROWS = 2048, LEVEL_COPIES = 4, FEW_LEVELS = 64 };

/* A far outlier's powers must stay within a float. */
static const double LARGEST_TERM = 1e30;

struct product {
  const struct model_matrix *matrix;
  const double *in;
  double *out;
};

struct filling {
  const struct model_matrix *matrix;
  float *values;
};

static void fill_term(void *context, size_t term, size_t worker) {
  (void)worker;
  const struct filling *f = context;
  const size_t rows = f->matrix->terms->table->rows;
  float *stored = f->values + term * f->matrix->padded;
  double values[TERM_ROWS];
  for (size_t from = 0; from < rows; from += TERM_ROWS) {
    const size_t count = size_min(TERM_ROWS, rows - from);
    term_values(f->matrix->terms, term, from, count, values);
    for (size_t i = 0; i < count; i++) {
      const double raised = values[i] > -LARGEST_TERM ? values[i] : -LARGEST_TERM;
      stored[from + i] = (float)(raised < LARGEST_TERM ? raised : LARGEST_TERM);
    }
  }
  memset(stored + rows, 0, (f->matrix->padded - rows) * sizeof *stored);
}

static double product_cost(const struct model_matrix *matrix) {
  const struct terms *terms = matrix->terms;
  return 0.25 * (double)matrix->padded * (double)(terms->count + terms->table->width);
}

struct model_matrix model_matrix_of(struct job *job, const struct terms *terms) {
  const size_t padded = divide_up(terms->table->rows, LANES) * LANES;
  size_t *first_level = job_alloc(job, terms->table->width, sizeof *first_level);
  for (size_t j = 0, at = terms->count; j < terms->table->width; at += (size_t)terms->levels[j++])
    first_level[j] = at;
  float *values = job_alloc(job, terms->count * padded, sizeof *values);
  const struct model_matrix matrix = {job, terms, padded, values, first_level};
  parallel_for(job, terms->count, 8 * product_cost(&matrix), fill_term,
               &(struct filling){&matrix, values});
  return matrix;
}

ALWAYS_INLINE void add_term(double *restrict scores, double times, const float *restrict values,
                            size_t count) {
  for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 16
    for (size_t k = 0; k < LANES; k++)
      scores[i + k] += times * values[i + k];
}

TARGET_AVX2 static void add_term_avx2(double *restrict scores, double times,
                                      const float *restrict values, size_t count) {
  add_term(scores, times, values, count);
}

static void score_block(void *context, size_t block, size_t worker) {
  (void)worker;
  const struct product *p = context;
  const struct model_matrix *d = p->matrix;
  const size_t from = block * BLOCK_ROWS, count = size_min(BLOCK_ROWS, d->padded - from);
  double *scores = memset(p->out + from, 0, count * sizeof *scores);
  for (size_t t = 0; t < d->terms->count; t++)
    if (d->job->avx2)
      add_term_avx2(scores, p->in[t], d->values + t * d->padded + from, count);
    else
      add_term(scores, p->in[t], d->values + t * d->padded + from, count);
  add_level_effects(d->terms, p->in, from, size_min(count, d->terms->table->rows - from), scores);
}

void matrix_times(const struct model_matrix *matrix, const double *coefficients, double *scores) {
  struct product p = {.matrix = matrix, .in = coefficients};
  p.out = scores;
  parallel_for(matrix->job, divide_up(matrix->padded, BLOCK_ROWS), product_cost(matrix),
               score_block, &p);
}

ALWAYS_INLINE double sum_term(const double *pulls, const float *values, size_t count) {
  double lanes[LANES] = {0}, sum = 0;
  for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 16
    for (size_t k = 0; k < LANES; k++)
      lanes[k] += pulls[i + k] * values[i + k];
  for (size_t k = 0; k < LANES; k++)
    sum += lanes[k];
  return sum;
}

TARGET_AVX2 static double sum_term_avx2(const double *pulls, const float *values, size_t count) {
  return sum_term(pulls, values, count);
}

/* With few levels, neighbouring rows would wait for each other's sum, so they take turns at copies.
 */
static void sum_levels(const double *pulls, const int *code, size_t rows, size_t levels,
                       double *sums) {
  memset(sums, 0, levels * sizeof *sums);
  if (levels > FEW_LEVELS) {
    for (size_t i = 0; i < rows; i++)
      sums[level_index(code[i])] += pulls[i];
    return;
  }
  double copies[FEW_LEVELS][LEVEL_COPIES] = {{0}};
  for (size_t i = 0; i < rows; i++)
    copies[level_index(code[i])][i % LEVEL_COPIES] += pulls[i];
  for (size_t level = 0; level < levels; level++)
    for (size_t k = 0; k < LEVEL_COPIES; k++)
      sums[level] += copies[level][k];
}

/* The terms come first, then the columns. */
static void sum_part(void *context, size_t part, size_t worker) {
  (void)worker;
  const struct product *p = context;
  const struct model_matrix *d = p->matrix;
  if (part < d->terms->count) {
    const float *values = d->values + part * d->padded;
    p->out[part] =
        d->job->avx2 ? sum_term_avx2(p->in, values, d->padded) : sum_term(p->in, values, d->padded);
    return;
  }
  const size_t j = part - d->terms->count;
  const struct table *table = d->terms->table;
  if (table->columns[j].code != NULL)
    sum_levels(p->in, table->columns[j].code, table->rows, (size_t)d->terms->levels[j],
               p->out + d->first_level[j]);
}

void matrix_transposed_times(const struct model_matrix *matrix, const double *pulls, double *sums) {
  struct product p = {.matrix = matrix, .in = pulls};
  p.out = sums;
  parallel_for(matrix->job, matrix->terms->count + matrix->terms->table->width,
               product_cost(matrix), sum_part, &p);
}

/* An outlier has no pull on W, so it must not count for much here. */
static double capped_square(double x) {
  return x * x < 100 ? x * x : 100;
}

void matrix_mean_squares(const struct model_matrix *matrix, const struct training *data,
                         double *squares) {
  const size_t rows = data->table.rows;
  double *shares = job_zeros(matrix->job, matrix->padded, sizeof *shares), total = 0;
  for (size_t i = 0; i < rows; i++)
    total += row_weight(data, i);
  for (size_t i = 0; i < rows; i++)
    shares[i] = row_weight(data, i) / total;
  matrix_transposed_times(matrix, shares, squares);
  for (size_t t = 0; t < matrix->terms->count; t++) {
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
      sum += shares[i] * capped_square(matrix->values[t * matrix->padded + i]);
    squares[t] = sum;
    job_poll(matrix->job);
  }
  job_free(matrix->job, shares);
}
