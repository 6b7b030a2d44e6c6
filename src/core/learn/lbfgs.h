/* Limited-memory BFGS for a smooth loss plus a ridge penalty, ridge * |x|^2 / 2. */
#ifndef ROCRANK_LEARN_LBFGS_H
#define ROCRANK_LEARN_LBFGS_H

#include "base/job.h"

struct ridge_problem {
  size_t size;
  const double *stiffness; /* roughly proportional to the diagonal of the loss's Hessian */
  double tolerance;        /* stops after two steps that each gain less */
  double (*loss)(void *context, const double *x);
  void (*gradient)(void *context, double *gradient); /* at the last x given to loss() */
  void *context;
};

/* What has been learned of the curvature. It carries over from one ridge to the next. */
struct descent *new_descent(struct job *job, const struct ridge_problem *problem);

/* Moves x to a local minimum. */
void lbfgs_minimise(struct descent *descent, double ridge, double *x);

#endif
