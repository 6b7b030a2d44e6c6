/* Checked reading of named lists, and the making of results. */
#include <math.h>

#include "binding.h"

SEXP field(SEXP list, const char *name) {
  if (TYPEOF(list) != VECSXP)
    fail_field(name);
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  const R_xlen_t count = Rf_xlength(names);
  for (R_xlen_t k = 0; k < count; k++)
    if (strcmp(CHAR(STRING_ELT(names, k)), name) == 0)
      return VECTOR_ELT(list, k);
  return R_NilValue;
}

size_t field_length(SEXP list, const char *name) {
  return (size_t)Rf_xlength(field(list, name));
}

static bool has_length(SEXP value, size_t length) {
  return length == ANY_LENGTH || (size_t)Rf_xlength(value) == length;
}

SEXP field_of_type(SEXP list, const char *name, int type, size_t length) {
  SEXP value = field(list, name);
  if (TYPEOF(value) != type || !has_length(value, length))
    fail_field(name);
  return value;
}

const double *field_doubles(SEXP list, const char *name, size_t length) {
  return REAL_RO(field_of_type(list, name, REALSXP, length));
}

const double *field_doubles_or_null(SEXP list, const char *name, size_t length) {
  return field(list, name) == R_NilValue ? NULL : field_doubles(list, name, length);
}

const int *field_ints(SEXP list, const char *name, size_t length) {
  SEXP value = field(list, name);
  if ((TYPEOF(value) != INTSXP && TYPEOF(value) != LGLSXP) || !has_length(value, length))
    fail_field(name);
  return TYPEOF(value) == INTSXP ? INTEGER_RO(value) : LOGICAL_RO(value);
}

const int *field_ints_within(SEXP list, const char *name, size_t length, int least, int most) {
  const int *values = field_ints(list, name, length);
  const size_t count = field_length(list, name);
  for (size_t i = 0; i < count; i++)
    if (values[i] < least || values[i] > most)
      fail_field(name);
  return values;
}

double field_number(SEXP list, const char *name) {
  SEXP value = field(list, name);
  const bool numeric = TYPEOF(value) == REALSXP || TYPEOF(value) == INTSXP;
  if (!numeric || !has_length(value, 1) || isnan(Rf_asReal(value)))
    fail_field(name);
  return Rf_asReal(value);
}

size_t field_size(SEXP list, const char *name, size_t most) {
  const double value = field_number(list, name);
  if (value < 0 || value > (double)most || value > 0x1p53 || value != floor(value))
    fail_field(name);
  return (size_t)value;
}

bool field_flag(SEXP list, const char *name) {
  return field(list, name) != R_NilValue && *field_ints_within(list, name, 1, 0, 1);
}

size_t field_choice(SEXP list, const char *name, const char *const *choices) {
  SEXP value = field(list, name);
  if (Rf_isString(value) && has_length(value, 1))
    for (size_t k = 0; choices[k] != NULL; k++)
      if (strcmp(CHAR(STRING_ELT(value, 0)), choices[k]) == 0)
        return k;
  fail_field(name);
}

SEXP new_result(const char **names) {
  return Rf_mkNamed(VECSXP, names);
}

struct vector_order {
  SEXPTYPE type;
  size_t length;
};

static SEXP allocate(void *data) {
  const struct vector_order *order = data;
  return Rf_allocVector(order->type, (R_xlen_t)order->length);
}

static SEXP give_null(SEXP condition, void *data) {
  (void)condition;
  (void)data;
  return R_NilValue;
}

/* Catching R's own error is slow, and so is kept for vectors long enough to meet it. */
SEXP new_vector(SEXPTYPE type, size_t length) {
  struct vector_order order = {type, length};
  SEXP vector =
      length < 1000000 ? allocate(&order) : R_tryCatchError(allocate, &order, give_null, NULL);
  if (vector == R_NilValue)
    fail_memory((double)length * (type == REALSXP ? 8 : type == RAWSXP ? 1 : 4));
  if (type == REALSXP)
    ask_for_huge_pages(REAL(vector), length * sizeof(double));
  else if (type == INTSXP)
    ask_for_huge_pages(INTEGER(vector), length * sizeof(int));
  return vector;
}

SEXP new_zeros(size_t length) {
  SEXP vector = new_vector(REALSXP, length);
  for (double *at = REAL(vector), *end = at + length; at < end; at++)
    *at = 0;
  return vector;
}

SEXP add_vector(SEXP result, size_t index, SEXPTYPE type, size_t length) {
  SEXP vector = new_vector(type, length);
  SET_VECTOR_ELT(result, (R_xlen_t)index, vector);
  return vector;
}

double *add_doubles(SEXP result, size_t index, size_t length) {
  return REAL(add_vector(result, index, REALSXP, length));
}

int *add_ints(SEXP result, size_t index, size_t length) {
  return INTEGER(add_vector(result, index, INTSXP, length));
}
