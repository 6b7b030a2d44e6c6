#include <math.h>

#include "binding.h"
#include "infer/bootstrap.h"

static struct measure field_measure(SEXP request) {
  SEXP given = field(request, "measure");
  if (given == R_NilValue)
    return (struct measure){.kind = AREA};
  if (field(given, "range") != R_NilValue) {
    const double *range = field_doubles(given, "range", 2);
    return (struct measure){PARTIAL_AREA, .region = {range[0], range[1], false}};
  }
  if (field(given, "slope") != R_NilValue)
    return (struct measure){BEST_CUT, .slope = field_number(given, "slope"),
                            .cut = field_size(given, "cut", INT_MAX)};
  const size_t steps = field_length(given, "integral");
  const double share = field_number(given, "share");
  if (steps < 2 || share < 0 || share > 1)
    fail_field("measure");
  return (struct measure){W_STATISTIC, .integral = field_doubles(given, "integral", steps),
                          .cells = steps - 1, .share = share};
}

SEXP bind_measure_tally(struct job *job, SEXP request) {
  (void)job;
  const struct measure measure = field_measure(request);
  const struct tally tally = field_tally(request, "tally");
  SEXP values = new_vector(REALSXP, measure_width(&measure));
  measure_tally(&measure, &tally, REAL(values));
  return values;
}

static struct ranked_rows read_ranking(SEXP list, size_t units) {
  const size_t rows = field_length(list, "cell"), ties = field_size(list, "ties", INT_MAX / 2);
  return (struct ranked_rows){rows, ties, field_ints_within(list, "unit", rows, 1, (int)units),
                              field_ints_within(list, "cell", rows, 1, 2 * (int)ties),
                              field_doubles_or_null(list, "weight", rows)};
}

SEXP bind_bootstrap(struct job *job, SEXP request) {
  struct bootstrap plan = {.measure = field_measure(request),
                           .count = field_size(request, "count", INT_MAX),
                           .units = size_min(field_length(request, "copies"), INT_MAX),
                           .strata = field_length(request, "stratum_end"),
                           .width = field_length(request, "rankings"),
                           .key = field_key(request, "key")};
  plan.copies = field_doubles(request, "copies", plan.units);
  plan.stratum_end = field_ints_within(request, "stratum_end", plan.strata, 1, (int)plan.units);
  for (size_t u = 0; u < plan.units; u++)
    if (!(plan.copies[u] >= 1 && plan.copies[u] <= 0x1p53) || fmod(plan.copies[u], 1) != 0)
      fail_field("copies");
  for (size_t s = 1; s < plan.strata; s++)
    if (plan.stratum_end[s] <= plan.stratum_end[s - 1])
      fail_field("stratum_end");
  if (plan.strata == 0 || (size_t)plan.stratum_end[plan.strata - 1] != plan.units)
    fail_field("stratum_end");
  SEXP list = field_of_type(request, "rankings", VECSXP, plan.width);
  struct ranked_rows *rankings = job_alloc(job, plan.width, sizeof *rankings);
  for (size_t j = 0; j < plan.width; j++)
    rankings[j] = read_ranking(VECTOR_ELT(list, (R_xlen_t)j), plan.units);
  plan.rankings = rankings;
  SEXP replicates =
      PROTECT(new_vector(REALSXP, plan.count * plan.width * measure_width(&plan.measure)));
  bootstrap(job, &plan, REAL(replicates));
  UNPROTECT(1);
  return replicates;
}
