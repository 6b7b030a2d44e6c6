#include <math.h>

#include "binding.h"
#include "infer/blocks.h"
#include "infer/bootstrap.h"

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

static struct drawn_units field_units(SEXP request) {
  struct drawn_units units = {.count = size_min(field_length(request, "copies"), INT_MAX),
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
  const struct drawn_units units = field_units(request);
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
