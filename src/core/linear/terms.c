#include "linear/terms.h"

#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"

static void multiply_by(const struct terms *terms, int factor, size_t from, size_t count,
                        double *restrict values) {
  const size_t j = (size_t)abs(factor) - 1;
  const double *x = terms->table->columns[j].number + from;
  const double lower = terms->lower[j], upper = terms->upper[j];
  const double centre = terms->centre[j], scale = terms->scale[j];
  for (size_t i = 0; factor < 0 && i < count; i++)
    values[i] *= isnan(x[i]) ? 1 : 0;
  for (size_t i = 0; factor > 0 && i < count; i++) {
    const double raised = x[i] > lower ? x[i] : lower, held = raised < upper ? raised : upper;
    values[i] *= isnan(x[i]) ? 0 : (held - centre) / scale;
  }
}

void term_values(const struct terms *terms, size_t term, size_t from, size_t count,
                 double *values) {
  const int *factors = terms->factors + term * terms->degree;
  for (size_t i = 0; i < count; i++)
    values[i] = 1;
  for (size_t k = 0; k < terms->degree; k++)
    if (factors[k] != 0)
      multiply_by(terms, factors[k], from, count, values);
}

void add_level_effects(const struct terms *terms, const double *coefficients, size_t from,
                       size_t count, double *scores) {
  const double *effects = coefficients + terms->count;
  for (size_t j = 0; j < terms->table->width; effects += terms->levels[j++]) {
    const int *code = terms->table->columns[j].code;
    for (size_t i = 0; code != NULL && i < count; i++)
      scores[i] += effects[level_index(code[from + i])];
  }
}

struct scoring {
  const struct terms *terms;
  const double *coefficients;
  double *scores;
};

static void score_block(void *context, size_t block, size_t worker) {
  (void)worker;
  const struct scoring *s = context;
  const size_t from = block * TERM_ROWS, count = size_min(TERM_ROWS, s->terms->table->rows - from);
  double values[TERM_ROWS], *scores = s->scores + from;
  for (size_t t = 0; t < s->terms->count; t++) {
    const double coefficient = s->coefficients[t];
    term_values(s->terms, t, from, count, values);
    for (size_t i = 0; i < count; i++)
      scores[i] += coefficient * values[i];
  }
  add_level_effects(s->terms, s->coefficients, from, count, scores);
}

void linear_add_scores(struct job *job, const struct terms *terms, const double *coefficients,
                       double *scores) {
  const size_t rows = terms->table->rows;
  struct scoring s = {.terms = terms, .coefficients = coefficients};
  s.scores = scores;
  parallel_for(job, divide_up(rows, TERM_ROWS),
               2.0 * (double)(rows * (terms->count + terms->table->width)), score_block, &s);
}
