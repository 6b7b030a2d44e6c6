#include <math.h>

#include "binding-training.h"
#include "infer/group-sums.h"
#include "infer/shift.h"
#include "infer/sums.h"

static struct pool read_pool(SEXP list) {
  struct pool pool = {.size = field_length(list, "score")};
  pool.score = field_doubles(list, "score", pool.size);
  pool.rows = field_doubles(list, "rows", pool.size);
  for (size_t k = 0; k < pool.size; k++) {
    if (!isfinite(pool.score[k]) || (k > 0 && pool.score[k] < pool.score[k - 1]))
      fail_field("score");
    pool.total += pool.rows[k];
    if (!(pool.rows[k] >= 1 && pool.total <= 0x1p53) || pool.rows[k] != floor(pool.rows[k]))
      fail_field("rows");
  }
  return pool;
}

SEXP bind_permuted_sums(struct job *job, SEXP request) {
  const struct pool pool = read_pool(field(request, "pool"));
  const size_t count = field_size(request, "count", INT_MAX);
  const bool by_tie = field_flag(request, "by_tie");
  if (pool.size == 0 || (!by_tie && pool.total > INT_MAX))
    fail_field("rows");
  SEXP sums = PROTECT(new_vector(REALSXP, count));
  permuted_sums(job, &pool, (double)field_size(request, "drawn", (size_t)pool.total), by_tie,
                field_key(request, "key"), count, REAL(sums));
  UNPROTECT(1);
  return sums;
}

static struct part field_part(SEXP request, const char *name) {
  const struct part part = {read_pool(field(request, name)),
                            field_number(field(request, name), "step")};
  const struct pool *pool = &part.pool;
  if (part.step > 0 && pool->size > 0 &&
      !((pool->score[pool->size - 1] - pool->score[0]) / part.step * pool->total < 0x1p40))
    fail_field("step");
  return part;
}

SEXP bind_exact_tails(struct job *job, SEXP request) {
  const struct part parts[2] = {field_part(request, "first"), field_part(request, "second")};
  const size_t drawn =
      field_size(request, "drawn", (size_t)(parts[0].pool.total + parts[1].pool.total));
  return Rf_ScalarReal(exact_tails(job, parts, drawn, field_doubles(request, "split", drawn + 1),
                                   field_number(request, "low"), field_number(request, "high")));
}

static const int *field_ends(SEXP request, size_t blocks, size_t size) {
  const int *ends = field_ints_within(request, "ends", blocks, 1, (int)size_min(size, INT_MAX));
  for (size_t b = 1; b < blocks; b++)
    if (ends[b] <= ends[b - 1])
      fail_field("ends");
  if (blocks == 0 || (size_t)ends[blocks - 1] != size)
    fail_field("ends");
  return ends;
}

/* The tally's positives are the rows of each tie, block after block. */
SEXP bind_scores_in_blocks(struct job *job, SEXP request) {
  const struct tally all = field_tally(request, "tally");
  const struct phi phi = field_phi(request, "phi");
  const size_t blocks = field_length(request, "ends");
  const int *ends = field_ends(request, blocks, all.size);
  SEXP scores = PROTECT(new_vector(REALSXP, all.size));
  for (size_t b = 0, from = 0; b < blocks; from = (size_t)ends[b++]) {
    struct tally block = {.size = (size_t)ends[b] - from};
    block.positive = block.positive_rows = all.positive + from;
    block.negative = block.negative_rows = all.negative + from;
    for (size_t k = 0; k < block.size; k++)
      block.total_positive += block.positive[k];
    phi_block_scores(job, &block, &phi, TIES_AVERAGE, REAL(scores) + from);
  }
  UNPROTECT(1);
  return scores;
}

SEXP bind_permuted_group_sums(struct job *job, SEXP request) {
  const struct design design = field_design(request, "design");
  const size_t count = field_size(request, "count", INT_MAX);
  SEXP sums = PROTECT(new_vector(REALSXP, count * (design.groups - 1)));
  permuted_group_sums(job, &design, field_finite(request, "score", design.units), count,
                      REAL(sums));
  UNPROTECT(1);
  return sums;
}

/* NULL if it would take too long. */
SEXP bind_exact_group_sums(struct job *job, SEXP request) {
  const struct design design = field_design(request, "design");
  const bool linear = field(request, "contrast") != R_NilValue;
  const struct outcomes law =
      exact_group_sums(job, &design, field_finite(request, "score", design.units),
                       linear ? field_finite(request, "contrast", design.groups - 1) : NULL,
                       field_number(request, "most_steps"));
  if (law.size == 0)
    return R_NilValue;
  SEXP result = PROTECT(new_result((const char *[]){"chance", "sums", ""}));
  SET_VECTOR_ELT(result, 0, doubles_of(law.chance, law.size));
  SET_VECTOR_ELT(result, 1, doubles_of(law.sums, law.size * law.width));
  UNPROTECT(1);
  return result;
}

SEXP bind_difference_quantiles(struct job *job, SEXP request) {
  struct paired_samples s = {.size = field_length(request, "value"),
                             .blocks = field_length(request, "ends")};
  s.value = field_doubles(request, "value", s.size);
  s.first = field_doubles(request, "first", s.size);
  s.second = field_doubles(request, "second", s.size);
  s.ends = field_ends(request, s.blocks, s.size);
  s.weights = field_finite(request, "weights", s.blocks);
  const size_t count = field_length(request, "targets");
  SEXP quantiles = PROTECT(new_vector(REALSXP, count));
  difference_quantiles(job, &s, field_finite(request, "targets", count), count, REAL(quantiles));
  UNPROTECT(1);
  return quantiles;
}
