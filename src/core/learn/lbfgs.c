#include "learn/lbfgs.h"

#include <math.h>
#include <string.h>

enum { MEMORY = 32, MOST_STEPS = 200, MOST_SHORTENINGS = 12, SHORTENING = 3 };
static const double SUFFICIENT = 1e-4, FIRST_FIRMNESS = 0.05;

struct descent {
  const struct ridge_problem *problem;
  double ridge, firmness; /* the latter turns `stiffness` into the diagonal of the Hessian */
  size_t stored;
  double *moves, *changes; /* of x and of the gradient: the last MEMORY, in a ring */
  double overlaps[MEMORY];
  double *gradient, *direction, *trial;
};

static double dot(const double *a, const double *b, size_t size) {
  double sum = 0;
  for (size_t k = 0; k < size; k++)
    sum += a[k] * b[k];
  return sum;
}

static void add_multiple(double *x, double times, const double *y, size_t size) {
  for (size_t k = 0; k < size; k++)
    x[k] += times * y[k];
}

static double value_at(const struct descent *d, const double *x) {
  return d->problem->loss(d->problem->context, x) + d->ridge * dot(x, x, d->problem->size) / 2;
}

static void gradient_at(const struct descent *d, const double *x, double *gradient) {
  d->problem->gradient(d->problem->context, gradient);
  add_multiple(gradient, d->ridge, x, d->problem->size);
}

/* The two-loop recursion, around a diagonal guess at the Hessian. */
static void choose_direction(struct descent *d) {
  const size_t size = d->problem->size, oldest = d->stored - size_min(d->stored, MEMORY);
  double shares[MEMORY];
  for (size_t k = 0; k < size; k++)
    d->direction[k] = -d->gradient[k];
  for (size_t age = d->stored; age-- > oldest;) {
    const size_t at = age % MEMORY;
    shares[at] = dot(d->moves + at * size, d->direction, size) / d->overlaps[at];
    add_multiple(d->direction, -shares[at], d->changes + at * size, size);
  }
  for (size_t k = 0; k < size; k++)
    d->direction[k] /= d->ridge + d->firmness * d->problem->stiffness[k];
  for (size_t age = oldest; age < d->stored; age++) {
    const size_t at = age % MEMORY;
    const double back = dot(d->changes + at * size, d->direction, size) / d->overlaps[at];
    add_multiple(d->direction, shares[at] - back, d->moves + at * size, size);
  }
}

/* Leaves a better point in `trial` and returns its value, or else returns `value`. */
static double search_line(const struct descent *d, const double *x, double value) {
  const size_t size = d->problem->size;
  const double slope = dot(d->gradient, d->direction, size);
  double length = 1;
  for (size_t k = 0; slope < 0 && k < MOST_SHORTENINGS; k++, length /= SHORTENING) {
    memcpy(d->trial, x, size * sizeof *x);
    add_multiple(d->trial, length, d->direction, size);
    const double tried = value_at(d, d->trial);
    if (tried <= value + SUFFICIENT * length * slope)
      return tried;
  }
  return value;
}

/* The loss need not be convex. A step along which it bends the wrong way is not remembered. */
static void take_step(struct descent *d, double *x) {
  const struct ridge_problem *p = d->problem;
  double *fresh = d->direction, overlap = 0, plain = 0, stiff = 0;
  gradient_at(d, d->trial, fresh);
  for (size_t k = 0; k < p->size; k++) {
    const double move = d->trial[k] - x[k];
    overlap += move * (fresh[k] - d->gradient[k]);
    plain += move * move;
    stiff += move * move * p->stiffness[k];
  }
  if (overlap > 0) {
    const size_t at = d->stored++ % MEMORY;
    for (size_t k = 0; k < p->size; k++) {
      d->moves[at * p->size + k] = d->trial[k] - x[k];
      d->changes[at * p->size + k] = fresh[k] - d->gradient[k];
    }
    d->overlaps[at] = overlap;
  }
  const double bend = overlap - d->ridge * plain;
  d->firmness = bend > 0 && stiff > 0 ? bend / stiff : d->firmness / 2;
  memcpy(x, d->trial, p->size * sizeof *x);
  memcpy(d->gradient, fresh, p->size * sizeof *fresh);
}

struct descent *new_descent(struct job *job, const struct ridge_problem *problem) {
  const size_t size = problem->size;
  double *memory = job_alloc(job, (2 * MEMORY + 3) * size, sizeof *memory);
  struct descent *d = job_alloc(job, 1, sizeof *d);
  *d = (struct descent){.problem = problem,
                        .firmness = FIRST_FIRMNESS,
                        .gradient = memory,
                        .direction = memory + size,
                        .trial = memory + 2 * size,
                        .moves = memory + 3 * size,
                        .changes = memory + (3 + MEMORY) * size};
  return d;
}

void lbfgs_minimise(struct descent *d, double ridge, double *x) {
  d->ridge = ridge;
  double value = value_at(d, x);
  gradient_at(d, x, d->gradient);
  for (size_t step = 0, slow = 0; step < MOST_STEPS && slow < 2; step++) {
    choose_direction(d);
    const double next = search_line(d, x, value);
    if (!(next < value))
      break;
    take_step(d, x);
    slow = value - next < d->problem->tolerance ? slow + 1 : 0;
    value = next;
  }
}
