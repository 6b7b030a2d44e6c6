/* Linear rules: see R/ranker-linear.R for their layout. */
#include <stdlib.h>

#include "binding-training.h"
#include "linear/linear.h"

static void check_factors(const struct terms *terms) {
  for (size_t k = 0; k < terms->degree * terms->count; k++) {
    const int factor = terms->factors[k];
    if (factor != 0 && terms->table->columns[abs(factor) - 1].number == NULL)
      fail_field("factors");
  }
}

static struct terms field_terms(SEXP request, const struct table *table) {
  SEXP rule = field(request, "rule");
  const size_t width = table->width;
  struct terms terms = {.table = table,
                        .lower = field_finite(rule, "lower", width),
                        .upper = field_finite(rule, "upper", width),
                        .centre = field_finite(rule, "centre", width),
                        .scale = field_finite(rule, "scale", width),
                        .levels = field_ints_within(request, "levels", width, 0, INT_MAX),
                        .factors =
                            field_ints_within(rule, "factors", ANY_LENGTH, -(int)width, (int)width),
                        .degree = size_max(1, field_size(request, "degree", INT_MAX))};
  terms.coefficient_count = terms.count = field_length(rule, "factors") / terms.degree;
  check_factors(&terms);
  for (size_t j = 0; j < width; j++) {
    const struct column *column = &table->columns[j];
    const size_t levels = (size_t)terms.levels[j];
    if (column->code == NULL ? levels != 0 : levels < column->levels + EXTRA_LEVELS)
      fail_field("effects");
    terms.coefficient_count += levels;
  }
  return terms;
}

SEXP bind_linear_scores(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "x");
  const struct terms terms = field_terms(request, &table);
  const double *coefficients = field_finite(request, "coefficients", terms.coefficient_count);
  const double intercept = field_number(field(request, "rule"), "intercept");
  SEXP result = PROTECT(new_vector(REALSXP, table.rows));
  double *scores = REAL(result);
  for (size_t i = 0; i < table.rows; i++)
    scores[i] = intercept;
  linear_add_scores(job, &terms, coefficients, scores);
  UNPROTECT(1);
  return result;
}

SEXP bind_linear_fit(struct job *job, SEXP request) {
  struct linear_plan plan = {.data = field_training(job, request, "data"),
                             .phi = field_phi_grid(job, request, "phi"),
                             .ridges = field_finite(request, "ridges", ANY_LENGTH),
                             .ridge_count = field_length(request, "ridges"),
                             .tolerance = field_number(request, "tolerance"),
                             .worthwhile = field_number(request, "worthwhile"),
                             .convincing = field_number(request, "convincing"),
                             .refit = field_flag(request, "refit")};
  plan.terms = field_terms(request, &plan.data.table);
  if (plan.ridge_count == 0)
    fail_field("ridges");
  const size_t size = plan.terms.coefficient_count;
  plan.stretch = field_finite(request, "stretch", size);
  SEXP result = PROTECT(new_result(
      (const char *[]){"coefficients", "models", "squares", "held_out", "held_w", "best", ""}));
  struct linear_fit fit = {.coefficients = add_doubles(result, 0, size),
                           .models = add_doubles(result, 1, size * plan.data.held_folds),
                           .squares = add_doubles(result, 2, size),
                           .held_w = job_alloc(job, plan.ridge_count, sizeof *fit.held_w)};
  if (plan.data.held_folds > 0)
    fit.held_out = add_doubles(result, 3, plan.data.table.rows);
  fit_linear(job, &plan, &fit);
  SET_VECTOR_ELT(result, 4, doubles_of(fit.held_w, fit.ridges_tried));
  *add_ints(result, 5, 1) = (int)fit.best + 1;
  UNPROTECT(1);
  return result;
}
