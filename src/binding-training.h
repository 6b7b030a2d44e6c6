/* What the learners' bindings share. */
#ifndef ROCRANK_BINDING_TRAINING_H
#define ROCRANK_BINDING_TRAINING_H

#include "binding.h"
#include "learn/phi-grid.h"
#include "learn/training.h"

struct training field_training(struct job *job, SEXP list, const char *name); /* with_training() */
struct phi_grid field_phi_grid(struct job *job, SEXP list, const char *name);

/* Element k of a field that is a list. */
SEXP element_of_type(SEXP list, size_t k, const char *name, int type, size_t length);

/* Finite doubles. */
const double *field_finite(SEXP list, const char *name, size_t length);

/* A copy, for a result. */
SEXP doubles_of(const double *values, size_t length);

#endif
