#include "binding.h"
#include "core/bits.h"
#include "core/pairs.h"

/* The columns of a vector, a matrix or a list. */
static struct scores *field_columns(struct job *job, SEXP list, const char *name, size_t rows,
                                    size_t *width) {
  SEXP value = field(list, name);
  const bool listed = TYPEOF(value) == VECSXP;
  const size_t length = (size_t)Rf_xlength(value);
  if (rows == 0 || length == 0 || (!listed && length % rows != 0))
    fail_field(name);
  *width = listed ? length : length / rows;
  struct scores *columns = job_alloc(job, *width, sizeof *columns);
  for (size_t j = 0; j < *width; j++) {
    columns[j] = scores_of(listed ? VECTOR_ELT(value, (R_xlen_t)j) : value, name);
    if (!listed) {
      columns[j].values = (const char *)columns[j].values + j * rows * score_bytes(columns[j].type);
      columns[j].size = rows;
    }
    if (columns[j].size != rows)
      fail_field(name);
  }
  return columns;
}

/* The AUC of each column, NA where a score is missing. */
SEXP bind_auc(struct job *job, SEXP request) {
  const size_t size = field_size(request, "rows", R_XLEN_T_MAX);
  const uint64_t *positive = field_bits(request, "bits", size);
  const double tie = field_number(request, "tie");
  const bool lower = field_flag(request, "lower");
  size_t width;
  const struct scores *columns = field_columns(job, request, "scores", size, &width);
  struct pairs *counted = job_alloc(job, width, sizeof *counted);
  count_pairs(job, columns, width, positive, counted);

  const size_t positives = bit_count(positive, bit_words(size));
  const size_t rows[2] = {size - positives, positives};
  SEXP result = Rf_allocVector(REALSXP, (R_xlen_t)width);
  double *auc = REAL(result);
  for (size_t j = 0; j < width; j++) {
    const struct pairs pairs = lower ? pairs_reversed(counted[j], rows) : counted[j];
    const double credit = (double)((long double)pairs.won + tie * (long double)pairs.tied);
    auc[j] = pairs.missing ? NA_REAL : credit / (double)((pair_count)rows[0] * rows[1]);
  }
  return result;
}
