#include <math.h>

#include "binding-training.h"
#include "infer/band.h"
#include "infer/bootstrap.h"

SEXP bind_average_precision(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  return Rf_ScalarReal(average_precision(&tally));
}

SEXP bind_hull_ends(struct job *job, SEXP request) {
  const struct tally tally = field_tally(request, "tally");
  double *ends = job_alloc(job, tally.size, sizeof *ends);
  return doubles_of(ends, hull_runs(job, &tally, ends));
}

SEXP bind_run_sums(struct job *job, SEXP request) {
  (void)job;
  const size_t size = field_length(request, "values"), count = field_length(request, "ends");
  const double *values = field_doubles(request, "values", size);
  const double *ends = field_doubles(request, "ends", count);
  SEXP sums = new_vector(REALSXP, count);
  for (size_t j = 0, k = 0; j < count; j++) {
    if (!(ends[j] >= (double)k && ends[j] <= (double)size))
      fail_field("ends");
    long double sum = 0;
    for (const size_t end = (size_t)ends[j]; k < end; k++)
      sum += values[k];
    REAL(sums)[j] = (double)sum;
  }
  return sums;
}

static struct knot_rates knot_rates_of(SEXP list, size_t knots) {
  return (struct knot_rates){field_doubles(list, "rate", knots), field_doubles(list, "size", knots),
                             field_doubles(list, "step", knots)};
}

SEXP bind_band_limits(struct job *job, SEXP request) {
  const size_t knots = field_length(field(request, "negative"), "rate");
  const size_t points = field_length(request, "fpr");
  const double *tpr = field_doubles(request, "tpr", points);
  SEXP result = PROTECT(new_result((const char *[]){"conf.low", "conf.high", ""}));
  const struct band band = {.knots = knots,
                            .negative = knot_rates_of(field(request, "negative"), knots),
                            .positive = knot_rates_of(field(request, "positive"), knots),
                            .staircase = field_flag(request, "staircase"),
                            .critical = field_number(request, "critical"),
                            .points = points,
                            .fpr = field_doubles(request, "fpr", points),
                            .low = add_doubles(result, 0, points),
                            .high = add_doubles(result, 1, points)};
  for (size_t i = 0; i < points; i++)
    band.low[i] = band.high[i] = tpr[i];
  band_widen(job, &band);
  UNPROTECT(1);
  return result;
}

static struct measure field_measure(SEXP request) {
  SEXP given = field(request, "measure");
  if (given == R_NilValue)
    return (struct measure){.kind = AREA};
  if (field(given, "range") != R_NilValue) {
    const double *range = field_doubles(given, "range", 2);
    return (struct measure){PARTIAL_AREA,
                            .region = {range[0], range[1], field_flag(given, "staircase")}};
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

SEXP bind_partial_influence(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  const struct measure measure = field_measure(request);
  SEXP result = new_vector(REALSXP, 2 * tally.size);
  partial_influence(&tally, &measure.region, REAL(result));
  return result;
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
