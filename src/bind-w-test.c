#include <limits.h>
#include <math.h>

#include "binding-training.h"
#include "infer/group-sums.h"
#include "infer/ranks.h"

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

static struct grouped_scores field_grouped_scores(SEXP request) {
  const size_t rows = field_length(request, "group");
  struct grouped_scores in = {.scores.size = rows,
                              .groups = field_size(request, "groups", 10000),
                              .blocks = field_size(request, "blocks", rows),
                              .counts = field_doubles_or_null(request, "counts", rows),
                              .lower = field_flag(request, "lower")};
  if (rows >= INT_MAX || in.blocks == 0)
    fail_field("group");
  in.group = field_ints_within(request, "group", rows, 1, (int)in.groups);
  if (in.blocks > 1)
    in.block = field_ints_within(request, "block", rows, 1, (int)in.blocks);
  return in;
}

enum { TEST_SIZE = sizeof(struct rank_test) / sizeof(double), PAIR_SIZE = TEST_SIZE + 4 };

/* For each column: the test of all groups; each group's sum and its mean by chance; and for each
 * pair its test, its AUC, and its shift in the scores' units, with the limits. */
SEXP bind_rank_tests(struct job *job, SEXP request) {
  struct grouped_scores in = field_grouped_scores(request);
  const struct phi phi = field_phi(request, "phi");
  size_t columns;
  const struct scores *scores = field_columns(job, request, "scores", in.scores.size, &columns);
  const size_t k = in.groups;
  const bool trend = field_flag(request, "trend");
  const size_t pairs = field_length(request, "pairs") / 2;
  const int *pair = field_ints_within(request, "pairs", 2 * pairs, 1, (int)k);
  const double *outside = field_doubles_or_null(request, "outside", 2 * pairs);
  SEXP result = PROTECT(new_result((const char *[]){"tests", "sums", "pairs", ""}));
  double *tests = add_doubles(result, 0, columns * TEST_SIZE);
  double *totals = add_doubles(result, 1, columns * 2 * k);
  double *out = add_doubles(result, 2, columns * pairs * PAIR_SIZE);
  for (size_t j = 0; j < columns; j++) {
    in.scores = scores[j];
    const struct rank_sums sums = new_rank_sums(job, in.scores.size, k);
    const struct ranking ranking = rank_in_blocks(job, &in);
    /* Two groups are their own pair, and need no test beside that one. */
    struct rank_test test =
        k > 2 ? test_groups(job, &ranking, &phi, trend, &sums) : (struct rank_test){0};
    memcpy(tests + j * TEST_SIZE, &test, sizeof test);
    const struct rank_sums own = k > 2 ? new_rank_sums(job, in.scores.size, 2) : sums;
    for (size_t p = 0; p < 2 * pairs; p += 2, out += PAIR_SIZE) {
      const size_t first = (size_t)pair[p] - 1, second = (size_t)pair[p + 1] - 1;
      double *auc = out + TEST_SIZE, *shift = auc + 1;
      test = compare_groups(job, &ranking, first, second, &phi, &own, auc);
      test.statistic = 0 - test.statistic;
      memcpy(out, &test, sizeof test);
      shift[0] = shift[1] = shift[2] = NA_REAL;
      /* Values are negated scores unless low ones rank first, so the groups change places. */
      if (outside && !isnan(*auc))
        shift_limits(job, &ranking, in.lower ? first : second, in.lower ? second : first,
                     (double[]){outside[p + in.lower], outside[p + !in.lower]}, shift);
    }
    memcpy(totals + j * 2 * k, sums.sum, 2 * k * sizeof(double));
    job_free_since(job, sums.score);
    job_poll(job);
  }
  UNPROTECT(1);
  return result;
}

/* What permutations need: the ties of one column with their scores, and the groups' sums. */
SEXP bind_rank_scores(struct job *job, SEXP request) {
  struct grouped_scores in = field_grouped_scores(request);
  const struct phi phi = field_phi(request, "phi");
  size_t columns;
  in.scores = *field_columns(job, request, "scores", in.scores.size, &columns);
  const struct ranking ranking = rank_in_blocks(job, &in);
  const struct ties *t = &ranking.ties;
  const struct rank_sums sums = new_rank_sums(job, t->size, t->groups);
  test_groups(job, &ranking, &phi, false, &sums);
  SEXP result = PROTECT(
      new_result((const char *[]){"score", "rows", "sum", "chance", "covariance", "ends", ""}));
  SET_VECTOR_ELT(result, 0, doubles_of(sums.score, t->size));
  SET_VECTOR_ELT(result, 1, doubles_of(t->rows, t->size));
  SET_VECTOR_ELT(result, 2, doubles_of(sums.sum, t->groups));
  SET_VECTOR_ELT(result, 3, doubles_of(sums.chance, t->groups));
  SET_VECTOR_ELT(result, 4, doubles_of(sums.covariance, t->groups * t->groups));
  memcpy(add_ints(result, 5, t->blocks), t->ends, t->blocks * sizeof(int));
  UNPROTECT(1);
  return result;
}

/* Column j of a matrix, named by its rows. That of a list is its one element. */
static SEXP column_of(SEXP matrix, R_xlen_t j) {
  if (TYPEOF(matrix) == VECSXP)
    return VECTOR_ELT(matrix, j);
  if (TYPEOF(matrix) == STRSXP)
    return Rf_ScalarString(STRING_ELT(matrix, j));
  const struct scores all = scores_of(matrix, "fields");
  const size_t rows = (size_t)Rf_nrows(matrix), bytes = rows * score_bytes(all.type);
  SEXP column = PROTECT(new_vector((SEXPTYPE)TYPEOF(matrix), rows));
  memcpy(all.type == SCORE_INT32 ? (void *)INTEGER(column) : (void *)REAL(column),
         (const char *)all.values + (size_t)j * bytes, bytes);
  Rf_setAttrib(column, R_NamesSymbol, Rf_GetRowNames(Rf_getAttrib(matrix, R_DimNamesSymbol)));
  UNPROTECT(1);
  return column;
}

/* `count` copies of the list `fields`, each with one column of those that are matrices. To make a
 * screen's results in R would take longer than its tests. */
SEXP bind_split_fields(struct job *job, SEXP request) {
  (void)job;
  SEXP fields = field_of_type(request, "fields", VECSXP, ANY_LENGTH);
  const R_xlen_t count = (R_xlen_t)field_size(request, "count", INT_MAX);
  SEXP results = PROTECT(new_vector(VECSXP, (size_t)count));
  for (R_xlen_t j = 0; j < count; j++)
    SET_VECTOR_ELT(results, j, Rf_shallow_duplicate(fields));
  for (R_xlen_t k = 0; k < Rf_xlength(fields); k++) {
    SEXP matrix = VECTOR_ELT(fields, k);
    if (!Rf_isMatrix(matrix))
      continue;
    if (Rf_ncols(matrix) != count || Rf_nrows(matrix) == 0)
      fail_field("fields");
    for (R_xlen_t j = 0; j < count; j++)
      SET_VECTOR_ELT(VECTOR_ELT(results, j), k, column_of(matrix, j));
  }
  UNPROTECT(1);
  return results;
}
