#include "binding-training.h"

#include <math.h>

enum { MOST_FOLDS = 100 };

SEXP element_of_type(SEXP list, size_t k, const char *name, int type, size_t length) {
  SEXP value = VECTOR_ELT(list, (R_xlen_t)k);
  if (TYPEOF(value) != type || (length != ANY_LENGTH && (size_t)Rf_xlength(value) != length))
    fail_field(name);
  return value;
}

const double *field_finite(SEXP list, const char *name, size_t length) {
  const double *values = field_doubles(list, name, length);
  bool finite = true;
  for (size_t k = 0, count = field_length(list, name); k < count; k++)
    finite &= isfinite(values[k]) != 0;
  if (!finite)
    fail_field(name);
  return values;
}

struct training field_training(struct job *job, SEXP list, const char *name) {
  SEXP value = field(list, name);
  struct training data = {.table = field_table(job, value, "x")};
  const size_t rows = data.table.rows;
  if (rows == 0 || rows > 1 << 28)
    fail_field(name);
  data.positive = field_bits(value, "bits", rows);
  if (field(value, "weights") != R_NilValue)
    data.weights = field_finite(value, "weights", rows);
  data.folds = field_size(value, "folds", MOST_FOLDS);
  data.held_folds = field_size(value, "held_folds", data.folds);
  bool needs_folds = data.held_folds > 0;
  for (size_t j = 0; j < data.table.width; j++)
    needs_folds |= data.table.columns[j].code != NULL;
  if (needs_folds)
    data.fold = field_ints_within(value, "fold", rows, 1, (int)data.folds);
  return data;
}

struct phi_grid field_phi_grid(struct job *job, SEXP list, const char *name) {
  const size_t points = field_length(list, name);
  if (points < 2)
    fail_field(name);
  return phi_grid_of(job, field_finite(list, name, points), points - 1);
}

SEXP doubles_of(const double *values, size_t length) {
  SEXP vector = new_vector(REALSXP, length);
  if (length > 0)
    memcpy(REAL(vector), values, length * sizeof *values);
  return vector;
}
