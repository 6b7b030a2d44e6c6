/* Rows by their content. */
#include <float.h>
#include <math.h>

#include "base/random.h"
#include "binding-training.h"

/* All missing values are one value, and so are the two zeros. */
static uint64_t number_bits(double x, bool rounded) {
  uint64_t bits = UINT64_MAX;
  x += 0.0;
  if (isnan(x))
    return bits;
  if (rounded && fabs(x) < FLT_MAX)
    x = (float)x;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static uint64_t text_bits(SEXP text) {
  uint64_t bits = 1;
  for (const char *at = CHAR(text); *at != '\0'; at++)
    bits = mix_bits(bits + (unsigned char)*at);
  return bits;
}

/* A whole number below 2^53 for each row of `columns`, which hold doubles or text. */
SEXP bind_row_hashes(struct job *job, SEXP request) {
  SEXP columns = field_of_type(request, "columns", VECSXP, ANY_LENGTH);
  const size_t rows = field_size(request, "rows", R_XLEN_T_MAX);
  const bool rounded = field_flag(request, "rounded");
  uint64_t *hashes = job_zeros(job, rows, sizeof *hashes);
  for (R_xlen_t j = 0; j < Rf_xlength(columns); j++) {
    SEXP column = VECTOR_ELT(columns, j);
    if ((!Rf_isReal(column) && !Rf_isString(column)) || (size_t)Rf_xlength(column) != rows)
      fail_field("columns");
    const double *numbers = Rf_isReal(column) ? REAL_RO(column) : NULL;
    for (size_t i = 0; i < rows; i++) {
      const uint64_t bits = numbers != NULL ? number_bits(numbers[i], rounded)
                                            : text_bits(STRING_ELT(column, (R_xlen_t)i));
      hashes[i] = mix_bits(mix_bits(hashes[i] + 0x9e3779b97f4a7c15U) ^ bits);
    }
  }
  SEXP result = new_vector(REALSXP, rows);
  double *values = REAL(result);
  for (size_t i = 0; i < rows; i++)
    values[i] = (double)(hashes[i] >> 11);
  return result;
}

/* Unlike field_table(), this reads no rows. */
static const void *column_values(SEXP columns, size_t j, size_t rows, bool *coded) {
  *coded = TYPEOF(VECTOR_ELT(columns, (R_xlen_t)j)) == INTSXP;
  SEXP column = element_of_type(columns, j, "x", *coded ? INTSXP : REALSXP, rows);
  return *coded ? (const void *)INTEGER_RO(column) : REAL_RO(column);
}

static inline uint64_t value_bits(const void *values, bool coded, size_t row) {
  return coded ? (uint64_t)((const int *)values)[row]
               : number_bits(((const double *)values)[row], false);
}

/* For each column, how many of the rows `a` have the value of their row in `b`. */
SEXP bind_agreements(struct job *job, SEXP request) {
  (void)job;
  const size_t rows = field_size(request, "rows", INT_MAX), pairs = field_length(request, "a");
  const int *a = field_ints_within(request, "a", pairs, 1, (int)rows);
  const int *b = field_ints_within(request, "b", pairs, 1, (int)rows);
  SEXP columns = field_of_type(request, "x", VECSXP, ANY_LENGTH);
  SEXP result = PROTECT(new_vector(INTSXP, field_length(request, "x")));
  for (size_t j = 0; j < field_length(request, "x"); j++) {
    bool coded;
    const void *column = column_values(columns, j, rows, &coded);
    int same = 0;
    for (size_t k = 0; k < pairs; k++)
      same += value_bits(column, coded, (size_t)a[k] - 1) ==
              value_bits(column, coded, (size_t)b[k] - 1);
    INTEGER(result)[j] = same;
  }
  UNPROTECT(1);
  return result;
}

/* The rows of a column that have the value of one of the rows `like`, and a few others:
 * those that pass a Bloom filter. */
SEXP bind_rows_like(struct job *job, SEXP request) {
  const size_t rows = field_size(request, "rows", INT_MAX);
  bool coded;
  const void *column = column_values(field_of_type(request, "x", VECSXP, 1), 0, rows, &coded);
  const int *like = field_ints_within(request, "like", ANY_LENGTH, 1, (int)rows);
  bool *filter = job_zeros(job, 1 << 16, sizeof *filter);
  for (size_t k = 0, count = field_length(request, "like"); k < count; k++)
    filter[mix_bits(value_bits(column, coded, (size_t)like[k] - 1)) >> 48] = true;
  double *found = job_alloc(job, rows, sizeof *found);
  size_t count = 0;
  for (size_t i = 0; i < rows; i++)
    if (filter[mix_bits(value_bits(column, coded, i)) >> 48])
      found[count++] = (double)i + 1;
  return doubles_of(found, count);
}
