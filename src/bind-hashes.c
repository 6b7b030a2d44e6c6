#include <float.h>
#include <math.h>

#include "base/random.h"
#include "binding.h"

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
