#include <math.h>

#include "binding.h"
#include "infer/blocks.h"
#include "infer/bootstrap.h"
#include "infer/influence.h"
#include "infer/leverage.h"

enum { ESTIMATE, SQUARES, ROWS, CORRECTED, DF };

static struct influence influence_of_auc(struct job *job, const struct tally *tally, bool keep,
                                         SEXP result) {
  const double auc = *add_doubles(result, ESTIMATE, 1) = tally_auc(tally, 0.5);
  double *kept = keep ? job_alloc(job, 2 * tally->size, sizeof *kept) : NULL;
  placement_squares(tally, auc, kept, add_doubles(result, SQUARES, 2));
  return (struct influence){kept, keep ? kept + tally->size : NULL};
}

static struct influence influence_as_given(const struct tally *tally, SEXP given, SEXP result) {
  const struct influence influence = {field_doubles(given, "positive", tally->size),
                                      field_doubles(given, "negative", tally->size)};
  *add_doubles(result, ESTIMATE, 1) = field_number(given, "estimate");
  influence_squares(tally, &influence, add_doubles(result, SQUARES, 2));
  return influence;
}

/* Each block's squared weights, times their correction for leverage. */
static const double *corrected_squares(struct job *job, struct weighted_cells cells, double *df) {
  double *squares = job_alloc(job, cells.size, sizeof *squares);
  *df = leverage_factors(&cells, squares);
  for (size_t k = 0; k < cells.size; k++)
    squares[k] *= cells.squares[k];
  return squares;
}

static void add_corrected(struct job *job, struct tally t, const struct influence *influence,
                          SEXP result) {
  double *df = add_doubles(result, DF, 2);
  t.positive_squares = corrected_squares(
      job, (struct weighted_cells){t.size, t.positive, t.positive_squares, t.positive_rows}, df);
  t.negative_squares = corrected_squares(
      job, (struct weighted_cells){t.size, t.negative, t.negative_squares, t.negative_rows},
      df + 1);
  influence_squares(&t, influence, add_doubles(result, CORRECTED, 2));
}

/* Of the AUC, unless another `influence` is given. With `place`, each row's value too. */
SEXP bind_influence(struct job *job, SEXP request) {
  const struct tally tally = field_tally(request, "tally");
  const bool by_row = field(request, "place") != R_NilValue;
  SEXP given = field(request, "influence");
  SEXP result =
      PROTECT(new_result((const char *[]){"estimate", "squares", "rows", "corrected", "df", ""}));
  const struct influence influence =
      given == R_NilValue ? influence_of_auc(job, &tally, by_row || tally.weighted, result)
                          : influence_as_given(&tally, given, result);
  if (tally.weighted && !field_flag(request, "dependent"))
    add_corrected(job, tally, &influence, result);
  if (by_row) {
    const size_t rows = field_length(request, "place");
    const int *place =
        field_ints_within(request, "place", rows, 1, (int)size_min(tally.size, INT_MAX));
    row_influence(&influence, place, field_bits(request, "bits", rows), rows,
                  field_doubles(request, "factor", 2), add_doubles(result, ROWS, rows));
  }
  UNPROTECT(1);
  return result;
}

SEXP bind_sum_by_code(struct job *job, SEXP request) {
  (void)job;
  const size_t size = field_length(request, "code"), count = field_size(request, "count", INT_MAX);
  const int *code = field_ints_within(request, "code", size, 1, (int)count);
  const double *values = field_doubles(request, "values", size);
  SEXP result = new_zeros(count);
  double *sums = REAL(result);
  for (size_t i = 0; i < size; i++)
    sums[code[i] - 1] += values[i];
  return result;
}

SEXP bind_leverage(struct job *job, SEXP request) {
  (void)job;
  const size_t size = field_length(request, "weight");
  const struct weighted_cells cells = {size, field_doubles(request, "weight", size),
                                       field_doubles(request, "squares", size),
                                       field_doubles(request, "units", size)};
  SEXP result = PROTECT(new_result((const char *[]){"factor", "df", ""}));
  double *factor = add_doubles(result, 0, size), *df = add_doubles(result, 1, 1);
  *df = leverage_factors(&cells, factor);
  UNPROTECT(1);
  return result;
}

SEXP bind_block_pairs(struct job *job, SEXP request) {
  (void)job;
  const size_t rows = field_length(request, "order");
  const struct blocked_rows blocked = {
      .rows = rows,
      .order = field_ints_within(request, "order", rows, 1, (int)size_min(rows, INT_MAX)),
      .block = field_ints(request, "block", rows),
      .place = field_ints(request, "place", rows),
      .positive = field_bits(request, "bits", rows),
      .weight = field_doubles_or_null(request, "weight", rows)};
  SEXP result = PROTECT(new_result((const char *[]){"concordant", "rivals", ""}));
  double *concordant = add_doubles(result, 0, rows), *rivals = add_doubles(result, 1, rows);
  block_pairs(&blocked, field_number(request, "tie"), concordant, rivals);
  UNPROTECT(1);
  return result;
}

SEXP bind_tally_ks(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  return Rf_ScalarReal(tally_ks(&tally));
}

static struct measure field_measure(SEXP request) {
  SEXP measure = field(request, "measure");
  if (measure == R_NilValue)
    return (struct measure){.integral = NULL};
  if (field(measure, "range") != R_NilValue) {
    const double *range = field_doubles(measure, "range", 2);
    return (struct measure){.partial = true, .region = {range[0], range[1], false}};
  }
  const size_t steps = field_length(measure, "integral");
  const double share = field_number(measure, "share");
  if (steps < 2 || share < 0 || share > 1)
    fail_field("measure");
  return (struct measure){
      .integral = field_doubles(measure, "integral", steps), .cells = steps - 1, .share = share};
}

SEXP bind_measure_tally(struct job *job, SEXP request) {
  (void)job;
  const struct measure measure = field_measure(request);
  const struct tally tally = field_tally(request, "tally");
  return Rf_ScalarReal(measure_tally(&measure, &tally));
}

SEXP bind_bootstrap_tally(struct job *job, SEXP request) {
  const struct measure measure = field_measure(request);
  const struct tally tally = field_tally(request, "tally");
  const size_t count = field_size(request, "count", INT_MAX);
  SEXP replicates = PROTECT(new_vector(REALSXP, count));
  bootstrap_tally(job, &measure, &tally, field_key(request, "key"), count, REAL(replicates));
  UNPROTECT(1);
  return replicates;
}

static struct units field_units(SEXP request) {
  struct units units = {.count = size_min(field_length(request, "copies"), INT_MAX),
                        .strata = field_length(request, "stratum_end")};
  units.copies = field_doubles(request, "copies", units.count);
  units.stratum_end = field_ints_within(request, "stratum_end", units.strata, 1, (int)units.count);
  for (size_t u = 0; u < units.count; u++)
    if (!(units.copies[u] >= 1 && units.copies[u] <= 0x1p53) || fmod(units.copies[u], 1) != 0)
      fail_field("copies");
  for (size_t s = 1; s < units.strata; s++)
    if (units.stratum_end[s] <= units.stratum_end[s - 1])
      fail_field("stratum_end");
  if (units.strata == 0 || (size_t)units.stratum_end[units.strata - 1] != units.count)
    fail_field("stratum_end");
  return units;
}

static struct ranked_rows read_ranking(SEXP list, size_t units) {
  const size_t rows = field_length(list, "place"), places = field_size(list, "places", INT_MAX);
  return (struct ranked_rows){.rows = rows,
                              .places = places,
                              .unit = field_ints_within(list, "unit", rows, 1, (int)units),
                              .place = field_ints_within(list, "place", rows, 1, (int)places),
                              .positive = field_bits(list, "bits", rows),
                              .weight = field_doubles_or_null(list, "weight", rows)};
}

SEXP bind_bootstrap_units(struct job *job, SEXP request) {
  const struct measure measure = field_measure(request);
  const struct units units = field_units(request);
  const size_t count = field_size(request, "count", INT_MAX);
  SEXP list = field(request, "rankings");
  if (TYPEOF(list) != VECSXP)
    fail_field("rankings");
  const size_t width = (size_t)Rf_xlength(list);
  struct ranked_rows *rankings = job_alloc(job, width, sizeof *rankings);
  for (size_t j = 0; j < width; j++)
    rankings[j] = read_ranking(VECTOR_ELT(list, (R_xlen_t)j), units.count);
  SEXP replicates = PROTECT(new_vector(REALSXP, count * width));
  bootstrap_units(job, &measure, &units, rankings, width, field_key(request, "key"), count,
                  REAL(replicates));
  UNPROTECT(1);
  return replicates;
}
