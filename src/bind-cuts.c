#include "binding.h"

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
