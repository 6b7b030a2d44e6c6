#include "base/bits.h"
#include "binding.h"

/* Compares each row with row 1. Gives `other`, the first row unlike it (NA if none), and `bits`,
 * set for the rows like `other`. NULL if the label is empty or has a third value. */
SEXP bind_pack_label(struct job *job, SEXP request) {
  const struct label_words labels = field_labels(request, "label");
  if (labels.size == 0)
    return R_NilValue;
  const size_t other = labels_find_other(&labels), bytes = 8 * bit_words(labels.size);
  SEXP result = PROTECT(new_result((const char *[]){"other", "bits", ""}));
  *add_doubles(result, 0, 1) = other < labels.size ? (double)other + 1 : NA_REAL;
  uint64_t *bits = (uint64_t *)RAW(add_vector(result, 1, RAWSXP, bytes));
  bool two_valued = true;
  if (other < labels.size)
    two_valued = labels_pack(job, &labels, other, 0, bits);
  else
    memset(bits, 0, bytes);
  UNPROTECT(1);
  return two_valued ? result : R_NilValue;
}

SEXP bind_invert_bits(struct job *job, SEXP request) {
  (void)job;
  const size_t rows = field_size(request, "rows", R_XLEN_T_MAX), words = bit_words(rows);
  const uint64_t *bits = field_bits(request, "bits", rows);
  SEXP result = new_vector(RAWSXP, words * sizeof *bits);
  uint64_t *inverse = (uint64_t *)RAW(result);
  for (size_t k = 0; k < words; k++)
    inverse[k] = ~bits[k] & low_bits(rows - 64 * k);
  return result;
}

static SEXP unpack(const uint64_t *bits, size_t rows) {
  SEXP result = new_vector(LGLSXP, rows);
  int *flags = LOGICAL(result);
  for (size_t i = 0; i < rows; i++)
    flags[i] = bit_at(bits, i);
  return result;
}

SEXP bind_unpack_bits(struct job *job, SEXP request) {
  (void)job;
  const size_t rows = field_size(request, "rows", R_XLEN_T_MAX);
  return unpack(field_bits(request, "bits", rows), rows);
}

/* Whether each unit of a design is in the first group. Index 0 is the observed one. */
SEXP bind_permutation(struct job *job, SEXP request) {
  const struct design design = field_design(request, "design");
  uint64_t *first = job_alloc(job, bit_words(design.units), sizeof *first);
  design_permutation(&design, field_size(request, "index", INT_MAX), 0, first,
                     job_alloc(job, design.units, sizeof(uint32_t)));
  return unpack(first, design.units);
}
