#include "binding.h"
#include "core/cuts.h"

SEXP bind_run_sums(struct job *job, SEXP request) {
  (void)job;
  const size_t size = field_length(request, "values"), runs = field_length(request, "ends");
  const double *values = field_doubles(request, "values", size);
  const int *ends = field_ints_within(request, "ends", runs, 0, (int)size_min(size, INT_MAX));
  SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)runs));
  for (size_t run = 0, i = 0; run < runs; run++) {
    double sum = 0;
    for (; i < (size_t)ends[run]; i++)
      sum += values[i];
    REAL(result)[run] = sum;
  }
  UNPROTECT(1);
  return result;
}

SEXP bind_best_cuts(struct job *job, SEXP request) {
  const struct tally tally = field_tally(request, "tally");
  const size_t most = size_min(field_size(request, "k", INT_MAX), tally.size);
  const double min_share = field_number(request, "min_share");
  if (most == 0 || tally.size > INT_MAX || min_share > 1)
    fail_field("k");
  const struct cuts cuts = best_cuts(job, &tally, most, min_share);
  SEXP result = PROTECT(new_result((const char *[]){"ends", "shortfall", ""}));
  int *ends = add_ints(result, 0, cuts.runs);
  for (size_t run = 0; run < cuts.runs; run++)
    ends[run] = (int)cuts.ends[run];
  *add_doubles(result, 1, 1) = cuts.shortfall;
  UNPROTECT(1);
  return result;
}
