#include "binding.h"
#include "infer/band.h"
#include "tally/hull.h"
#include "tally/partial.h"

static struct region region_of(SEXP request) {
  const double *range = field_doubles(request, "range", 2);
  return (struct region){range[0], range[1], field_flag(request, "staircase")};
}

SEXP bind_partial_area(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  const struct region region = region_of(request);
  return Rf_ScalarReal(partial_area(&tally, &region));
}

SEXP bind_partial_influence(struct job *job, SEXP request) {
  const struct tally tally = field_tally(request, "tally");
  const struct region region = region_of(request);
  (void)job;
  SEXP result = new_vector(REALSXP, 2 * tally.size);
  partial_influence(&tally, &region, REAL(result));
  return result;
}

SEXP bind_average_precision(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  return Rf_ScalarReal(average_precision(&tally));
}

SEXP bind_hull_ends(struct job *job, SEXP request) {
  const struct tally tally = field_tally(request, "tally");
  size_t *ends = job_alloc(job, tally.size, sizeof *ends);
  const size_t runs = hull_runs(job, &tally, ends);
  SEXP result = new_vector(REALSXP, runs);
  for (size_t k = 0; k < runs; k++)
    REAL(result)[k] = (double)ends[k];
  return result;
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
