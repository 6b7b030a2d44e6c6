#include <math.h>

#include "binding.h"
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
