#include "binomial.h"
#include "parallel.h"
#include "permutation.h"
#include "sums.h"

struct run {
  const struct pool *pool;
  struct permutations plan;
  const double *row_score;
  double drawn;
  void **scratch;
  double *sums;
};

static void sum_by_row(void *context, size_t index, size_t worker) {
  const struct run *run = context;
  uint64_t *labelling = run->scratch[worker];
  permutation_draw(&run->plan, index, labelling);
  double sum = 0;
  for (size_t k = 0; k < bit_words(run->plan.units); k++) {
    const double *score = run->row_score + 64 * k;
    double part = 0;
    for (uint64_t word = labelling[k]; word != 0; word &= word - 1)
      part += score[__builtin_ctzll(word)];
    sum += part;
  }
  run->sums[index] = sum;
}

static void sum_by_block(void *context, size_t index, size_t worker) {
  const struct run *run = context;
  const struct pool *pool = run->pool;
  double *taken = run->scratch[worker], sum = 0;
  struct stream stream = stream_for(run->plan.key, index);
  draw_hypergeometric(&stream, pool->rows, pool->size, run->drawn, taken, taken + pool->size);
  for (size_t k = 0; k < pool->size; k++)
    sum += taken[k] * pool->score[k];
  run->sums[index] = sum;
}

static double *score_each_row(struct job *job, const struct pool *pool) {
  double *score = job_alloc(job, (size_t)pool->total, sizeof *score), *next = score;
  for (size_t k = 0; k < pool->size; k++)
    for (size_t i = 0; i < (size_t)pool->rows[k]; i++)
      *next++ = pool->score[k];
  return score;
}

void permuted_sums(struct job *job, const struct pool *pool, double drawn, bool by_block,
                   uint64_t key, size_t count, double *sums) {
  struct run run = {.pool = pool,
                    .plan = {key, (size_t)pool->total, (size_t)drawn},
                    .row_score = by_block ? NULL : score_each_row(job, pool),
                    .drawn = drawn,
                    .scratch = job_alloc(job, job->threads, sizeof(void *)),
                    .sums = sums};
  for (size_t worker = 0; worker < job->threads; worker++)
    run.scratch[worker] = by_block ? job_alloc(job, 3 * pool->size, sizeof(double))
                                   : job_alloc(job, bit_words(run.plan.units), sizeof(uint64_t));
  const double cost = (double)count * (by_block ? 500 * (double)pool->size : pool->total);
  parallel_for(job, count, cost, by_block ? sum_by_block : sum_by_row, &run);
}
