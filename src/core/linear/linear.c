#include "linear/linear.h"

#include <math.h>
#include <string.h>

#include "learn/lbfgs.h"
#include "linear/model-matrix.h"
#include "linear/smooth.h"
#include "sort/sort.h"

enum { PATIENCE = 2 };

struct maximisation {
  struct job *job;
  const struct linear_plan *plan;
  struct model_matrix matrix;
  struct smoother smoother;
  /* Of each fold model, and then of the one on all rows. The curvature that one has learned would
   * tell another about its held-out labels. */
  struct descent **descents;
  double *weights, *scores, *pulls, *stiffness, *stretched;
};

/* Coefficients are sought in the units that the ridge penalises. `out` may be `in`. */
static double *stretch(const struct linear_plan *plan, const double *in, double *out) {
  for (size_t k = 0; k < plan->terms.coefficient_count; k++)
    out[k] = in[k] * plan->stretch[k];
  return out;
}

static double loss_at(void *context, const double *x) {
  struct maximisation *c = context;
  matrix_times(&c->matrix, stretch(c->plan, x, c->stretched), c->scores);
  return -smooth_w(&c->smoother, c->scores, c->weights);
}

static void loss_gradient(void *context, double *gradient) {
  struct maximisation *c = context;
  smooth_w_slopes(&c->smoother, c->scores, c->weights, c->pulls);
  matrix_transposed_times(&c->matrix, c->pulls, gradient);
  for (size_t k = 0; k < c->plan->terms.coefficient_count; k++)
    gradient[k] *= -c->plan->stretch[k];
}

/* A fold model past the held folds sees every row. */
static void solve(struct maximisation *c, size_t model, double ridge, double *x) {
  const struct training *data = &c->plan->data;
  for (size_t i = 0; i < data->table.rows; i++)
    c->weights[i] = is_held_out(data, model, i) ? 0 : row_weight(data, i);
  lbfgs_minimise(c->descents[model], ridge, x);
}

/* The unsmoothed W of a fold model's held-out rows, whose scores it writes. */
static double held_w(struct maximisation *c, size_t model, const double *x, double *held_out) {
  const struct training *data = &c->plan->data;
  matrix_times(&c->matrix, stretch(c->plan, x, c->stretched), c->scores);
  size_t count = 0, distinct = 0;
  for (size_t i = 0; i < data->table.rows; i++)
    count += is_held_out(data, model, i);
  struct keyed_row *rows = job_alloc(c->job, 2 * count, sizeof *rows);
  for (size_t i = 0, k = 0; i < data->table.rows; i++)
    if (is_held_out(data, model, i)) {
      rows[k++] = (struct keyed_row){key_of_double(c->scores[i]), i};
      held_out[i] = c->scores[i];
    }
  sort_rows(rows, rows + count, count);
  struct phi_cell *cells = job_zeros(c->job, count, sizeof *cells);
  for (size_t k = 0; k < count; k++) {
    distinct += k == 0 || rows[k].key != rows[k - 1].key;
    cells[distinct - 1].of[bit_at(data->positive, rows[k].row)] += row_weight(data, rows[k].row);
  }
  const double w = cells_w(&c->plan->phi, cells, distinct);
  job_free_since(c->job, rows);
  return w;
}

static void choose_ridge(struct maximisation *c, struct linear_fit *fit) {
  const struct linear_plan *plan = c->plan;
  const size_t size = plan->terms.coefficient_count, models = plan->data.held_folds;
  const size_t rows = plan->data.table.rows;
  double *x = job_zeros(c->job, models * size, sizeof *x);
  double *held_out = job_alloc(c->job, rows, sizeof *held_out);
  for (size_t i = 0; i < rows; i++)
    held_out[i] = NAN;
  for (size_t r = 0, best = 0; r < plan->ridge_count && r <= best + PATIENCE; r++) {
    /* Blurring costs W about 1 / scale^2, so the best scale goes as the ridge to the power -1/4. */
    for (size_t k = 0; r > 0 && k < models * size; k++)
      x[k] *= sqrt(sqrt(plan->ridges[r - 1] / plan->ridges[r]));
    fit->held_w[r] = 0;
    for (size_t m = 0; m < models; m++) {
      const double done = (double)(r * models + m) / (double)((plan->ridge_count + 1) * models);
      job_stage(c->job, done, done);
      solve(c, m, plan->ridges[r], x + m * size);
      fit->held_w[r] += held_w(c, m, x + m * size, held_out) / (double)models;
    }
    fit->ridges_tried = r + 1;
    if (fit->held_w[r] > fit->held_w[best] + plan->worthwhile)
      best = r;
    if (r == 0 || (r == best && fit->held_w[r] > plan->convincing)) {
      fit->best = r;
      memcpy(fit->models, x, models * size * sizeof *x);
      memcpy(fit->held_out, held_out, rows * sizeof *held_out);
    }
  }
}

void fit_linear(struct job *job, const struct linear_plan *plan, struct linear_fit *fit) {
  const size_t size = plan->terms.coefficient_count, models = plan->data.held_folds;
  job_stage(job, 0, 0);
  struct maximisation c = {.job = job, .plan = plan, .matrix = model_matrix_of(job, &plan->terms)};
  c.smoother = new_smoother(job, &plan->phi, &plan->data);
  c.weights = job_alloc(job, c.matrix.padded, sizeof *c.weights);
  c.scores = job_alloc(job, c.matrix.padded, sizeof *c.scores);
  c.pulls = job_zeros(job, c.matrix.padded, sizeof *c.pulls);
  c.stiffness = job_alloc(job, size, sizeof *c.stiffness);
  c.stretched = job_alloc(job, size, sizeof *c.stretched);
  c.descents = job_alloc(job, models + 1, sizeof(struct descent *));
  const struct ridge_problem problem = {size,    c.stiffness,   plan->tolerance,
                                        loss_at, loss_gradient, &c};
  for (size_t m = 0; m <= models; m++)
    c.descents[m] = new_descent(job, &problem);
  matrix_mean_squares(&c.matrix, &plan->data, fit->squares);
  stretch(plan, stretch(plan, fit->squares, c.stiffness), c.stiffness);

  fit->best = models > 0 ? 0 : plan->ridge_count - 1;
  if (models > 0)
    choose_ridge(&c, fit);
  for (size_t k = 0; k < size; k++) {
    fit->coefficients[k] = 0;
    for (size_t m = 0; m < models; m++)
      fit->coefficients[k] += fit->models[m * size + k] / (double)models;
  }
  for (size_t r = models > 0 ? fit->best : 0; plan->refit && r <= fit->best; r++)
    solve(&c, models, plan->ridges[r], fit->coefficients);
  stretch(plan, fit->coefficients, fit->coefficients);
  for (size_t m = 0; m < models; m++)
    stretch(plan, fit->models + m * size, fit->models + m * size);
}
