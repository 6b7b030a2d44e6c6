/* Limited-memory BFGS for a smooth loss plus a ridge penalty, ridge * |x|^2 / 2. */
#ifndef ROCRANK_LEARN_LBFGS_H
#define ROCRANK_LEARN_LBFGS_H

#include "base/job.h"

struct ridge_problem {
  size_t size;
  double ridge;
  const double *stiffness; /* roughly proportional to the diagonal of the loss's Hessian */
  double tolerance;        /* stops after two steps that each gain less */
  double (*loss)(void *context, const double *x);
  void (*gradient)(void *context, double *gradient); /* at the last x given to loss() */
  void *context;
};

/* What has been learned of the curvature. It carries over from one problem to a similar one. */
struct descent;

/* `firmness` is a guess at the factor from `stiffness` to the diagonal. */
struct descent *new_descent(struct job *job, size_t size, double firmness);

void descent_forget(struct descent *descent, double firmness);

/* Moves x to a local minimum. */
void lbfgs_minimise(struct descent *descent, const struct ridge_problem *problem, double *x);

#endif
