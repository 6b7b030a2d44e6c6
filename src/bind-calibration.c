#include <limits.h>
#include <math.h>

#include "binding-training.h"
#include "sort/sort.h"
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
  double *coefficients = REAL(
      SET_VECTOR_ELT(result, 0, doubles_of(field_doubles(request, "start", d.width), d.width)));
  double *factor = add_doubles(result, 1, d.width * d.width);
  const bool converged =
      fit_logistic(job, &d, coefficients, factor, add_doubles(result, 2, d.rows));
  SET_VECTOR_ELT(result, 3, Rf_ScalarLogical(converged));
  UNPROTECT(1);
  return result;
}

/* The restricted cubic spline of Stone and Koo (1985), with the knots' range as its unit. */
SEXP bind_spline_basis(struct job *job, SEXP request) {
  (void)job;
  const size_t rows = field_length(request, "x"), count = field_length(request, "knots");
  const double *x = field_doubles(request, "x", rows),
               *knots = field_doubles(request, "knots", count);
  if (count < 2 || rows > INT_MAX)
    return R_NilValue;
  const double last = knots[count - 1], inner = knots[count - 2], unit = 1 / (last - knots[0]);
  SEXP basis = Rf_allocMatrix(REALSXP, (int)rows, (int)count - 1);
  double *out = REAL(basis);
  for (size_t i = 0; i < rows; i++)
    out[i] = (x[i] - knots[0]) * unit;
  for (size_t j = 0; j + 2 < count; j++) {
    const double part = (last - knots[j]) / (last - inner);
    for (size_t i = 0; i < rows; i++) {
      const double a = x[i] > knots[j] ? x[i] - knots[j] : 0, b = x[i] > inner ? x[i] - inner : 0;
      const double c = x[i] > last ? x[i] - last : 0;
      out[(j + 1) * rows + i] =
          (a * a * a - part * b * b * b + (part - 1) * c * c * c) * unit * unit * unit;
    }
  }
  return basis;
}

/* Quantiles of type 7, with the weights scaled to add up to the rows. */
SEXP bind_tally_quantiles(struct job *job, SEXP request) {
  const struct tally t = field_tally(request, "tally");
  const double *values = field_doubles(request, "values", t.size);
  struct keyed_row *sorted = job_alloc(job, 2 * t.size, sizeof *sorted);
  size_t size = 0;
  double rows = 0, total = 0;
  bool falling = true;
  for (size_t k = t.size; k-- > 0;) {
    if (!isfinite(values[k]))
      continue;
    sorted[size] = (struct keyed_row){key_of_double(values[k]), k};
    falling &= size == 0 || sorted[size - 1].key <= sorted[size].key;
    size++;
    rows += t.positive_rows[k] + t.negative_rows[k];
    total += t.positive[k] + t.negative[k];
  }
  if (!falling)
    sort_words((uint64_t *)sorted, (uint64_t *)(sorted + size), size, 2, job->avx2);
  const size_t count = size > 0 ? field_length(request, "at") : 0;
  SEXP quantiles = new_zeros(count);
  for (size_t j = 0; j < count; j++) {
    const double rank = (rows - 1) * field_doubles(request, "at", count)[j], below = floor(rank);
    double ends[2], passed = 0;
    for (size_t i = 0, end = 0; end < 2; ends[end++] = values[sorted[i].row])
      for (; i + 1 < size; i++) {
        const double weight = t.positive[sorted[i].row] + t.negative[sorted[i].row];
        if (passed + weight > (below + (double)end + 0.5) / rows * total)
          break;
        passed += weight;
      }
    REAL(quantiles)[j] = ends[0] + (rank - below) * (ends[1] - ends[0]);
  }
  return quantiles;
}
