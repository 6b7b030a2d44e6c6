#include "binding-training.h"
#include "tally/logistic.h"

SEXP bind_logistic(struct job *job, SEXP request) {
  struct regression d = {.rows = field_length(request, "positives"),
                         .width = field_length(request, "ridge")};
  if (d.width == 0 || d.width > 10000)
    fail_field("ridge");
  d.x = field_doubles(request, "x", d.rows * (d.width - 1));
  d.positive = field_doubles(request, "positives", d.rows);
  d.negative = field_doubles(request, "negatives", d.rows);
  d.offset = field_doubles_or_null(request, "offset", d.rows);
  d.ridge = field_doubles(request, "ridge", d.width);
  SEXP result =
      PROTECT(new_result((const char *[]){"coefficients", "factor", "fitted", "converged", ""}));
  double *coefficients = REAL(SET_VECTOR_ELT(result, 0, new_zeros(d.width)));
  double *factor = add_doubles(result, 1, d.width * d.width);
  const bool converged =
      fit_logistic(job, &d, coefficients, factor, add_doubles(result, 2, d.rows));
  SET_VECTOR_ELT(result, 3, Rf_ScalarLogical(converged));
  UNPROTECT(1);
  return result;
}
