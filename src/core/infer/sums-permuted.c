#include "base/binomial.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "infer/design.h"
#include "infer/sums.h"

typedef double adder(const double *score, const uint64_t *chosen, size_t words);

static double add_sparse(const double *score, const uint64_t *chosen, size_t words) {
  double sum = 0;
  for (size_t k = 0; k < words; k++)
    for (uint64_t word = chosen[k]; word != 0; word &= word - 1)
      sum += score[64 * k + (size_t)__builtin_ctzll(word)];
  return sum;
}

/* Four rows at a time, masked by their four bits. */
typedef double doubles4 __attribute__((vector_size(32)));
typedef int64_t masks4 __attribute__((vector_size(32), may_alias));

#define MASK(n)                                                                                    \
  { -((n)&1), -((n) >> 1 & 1), -((n) >> 2 & 1), -((n) >> 3) }
static const masks4 MASKS[16] = {MASK(0),  MASK(1),  MASK(2),  MASK(3), MASK(4),  MASK(5),
                                 MASK(6),  MASK(7),  MASK(8),  MASK(9), MASK(10), MASK(11),
                                 MASK(12), MASK(13), MASK(14), MASK(15)};

ALWAYS_INLINE double add_dense(const double *score, const uint64_t *chosen, size_t words) {
  const masks4 *rows = (const masks4 *)score;
  doubles4 a = {0}, b = {0}, c = {0}, d = {0};
  for (size_t k = 0; k < words; k++) {
    uint64_t word = chosen[k];
    for (size_t quarter = 0; quarter < 4; quarter++, rows += 4, word >>= 16) {
      a += (doubles4)(rows[0] & MASKS[word & 15]);
      b += (doubles4)(rows[1] & MASKS[word >> 4 & 15]);
      c += (doubles4)(rows[2] & MASKS[word >> 8 & 15]);
      d += (doubles4)(rows[3] & MASKS[word >> 12 & 15]);
    }
  }
  const doubles4 sum = (a + b) + (c + d);
  return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

static double add_dense_portable(const double *score, const uint64_t *chosen, size_t words) {
  return add_dense(score, chosen, words);
}

TARGET_AVX2 static double add_dense_avx2(const double *score, const uint64_t *chosen,
                                         size_t words) {
  return add_dense(score, chosen, words);
}

struct run {
  adder *add_up;
  const struct pool *pool;
  struct design design;
  const double *row_score;
  double drawn;
  void **scratch;
  double *sums;
};

static void sum_by_row(void *context, size_t index, size_t worker) {
  const struct run *run = context;
  uint64_t *chosen = run->scratch[worker];
  design_draw(&run->design, index, chosen, NULL);
  run->sums[index] = run->add_up(run->row_score, chosen, bit_words(run->design.units));
}

static void sum_by_tie(void *context, size_t index, size_t worker) {
  const struct run *run = context;
  const struct pool *pool = run->pool;
  double *taken = run->scratch[worker], sum = 0;
  struct stream stream = stream_for(run->design.key, index);
  draw_hypergeometric(&stream, pool->rows, pool->size, run->drawn, taken, taken + pool->size);
  for (size_t k = 0; k < pool->size; k++)
    sum += taken[k] * pool->score[k];
  run->sums[index] = sum;
}

/* Padded to whole words. */
static double *score_each_row(struct job *job, const struct pool *pool) {
  double *score = job_zeros(job, 64 * bit_words((size_t)pool->total), sizeof *score), *next = score;
  for (size_t k = 0; k < pool->size; k++)
    for (size_t i = 0; i < (size_t)pool->rows[k]; i++)
      *next++ = pool->score[k];
  return score;
}

void permuted_sums(struct job *job, const struct pool *pool, double drawn, bool by_tie,
                   uint64_t key, size_t count, double *sums) {
  const int size = by_tie ? 0 : (int)pool->total, count_drawn = by_tie ? 0 : (int)drawn;
  adder *dense = job->avx2 ? add_dense_avx2 : add_dense_portable;
  struct run run = {.add_up = 16 * drawn < pool->total ? add_sparse : dense,
                    .pool = pool,
                    .design = {.units = (size_t)size,
                               .blocks = 1,
                               .groups = 2,
                               .sizes = &size,
                               .counts = &count_drawn,
                               .key = key},
                    .row_score = by_tie ? NULL : score_each_row(job, pool),
                    .drawn = drawn,
                    .scratch = job_alloc(job, job->threads, sizeof(void *))};
  run.sums = sums;
  for (size_t worker = 0; worker < job->threads; worker++)
    run.scratch[worker] = by_tie ? job_alloc(job, 3 * pool->size, sizeof(double))
                                 : job_alloc(job, bit_words(run.design.units), sizeof(uint64_t));
  const double cost = (double)count * (by_tie ? 500 * (double)pool->size : pool->total);
  parallel_for(job, count, cost, by_tie ? sum_by_tie : sum_by_row, &run);
}
