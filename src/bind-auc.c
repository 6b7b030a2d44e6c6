#include "auc/counts.h"
#include "base/bits.h"
#include "binding.h"

static SEXP areas(struct job *job, const struct scores *columns, size_t width,
                  const uint64_t *positive, double tie, bool lower) {
  struct pairs *counted = job_alloc(job, width, sizeof *counted);
  count_pairs(job, columns, width, positive, counted);

  const size_t positives = bit_count(positive, bit_words(columns->size));
  const size_t rows[2] = {columns->size - positives, positives};
  SEXP result = new_vector(REALSXP, width);
  double *auc = REAL(result);
  for (size_t j = 0; j < width; j++) {
    const struct pairs pairs = lower ? pairs_reversed(counted[j], rows) : counted[j];
    const double credit = (double)((long double)pairs.won + tie * (long double)pairs.tied);
    auc[j] = pairs.missing ? NA_REAL : credit / (double)((pair_count)rows[0] * rows[1]);
  }
  return result;
}

/* The AUC of each column, NA where a score is missing. */
SEXP bind_auc(struct job *job, SEXP request) {
  const size_t rows = field_size(request, "rows", R_XLEN_T_MAX);
  size_t width;
  const struct scores *columns = field_columns(job, request, "scores", rows, &width);
  return areas(job, columns, width, field_bits(request, "bits", rows), field_number(request, "tie"),
               field_flag(request, "lower"));
}

static bool is_plain_vector(SEXP x) {
  const bool numeric = TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
  return numeric && !Rf_isObject(x) && !Rf_isArray(x);
}

static double number_at(SEXP x, size_t row) {
  if (TYPEOF(x) == REALSXP)
    return REAL_RO(x)[row];
  return INTEGER_RO(x)[row] == NA_INTEGER ? NA_REAL : INTEGER_RO(x)[row];
}

/* The commonest call, two plain vectors, without the cost of the checks in R. It gives NA for any
 * other input, and for any fault, which those checks then name. */
SEXP bind_plain_auc(struct job *job, SEXP request) {
  SEXP score = field(request, "score"), label = field(request, "label");
  if (!is_plain_vector(score) || !is_plain_vector(label) || Rf_xlength(score) != Rf_xlength(label))
    return Rf_ScalarReal(NA_REAL);
  const struct label_words labels = field_labels(request, "label");
  const size_t other = labels_find_other(&labels);
  const double rise = other < labels.size ? number_at(label, other) - number_at(label, 0) : 0;
  uint64_t *positive = job_alloc(job, bit_words(labels.size), sizeof *positive);
  if (!(rise > 0 || rise < 0) ||
      !labels_pack(job, &labels, rise > 0 ? other : 0, rise > 0 ? 0 : other, positive))
    return Rf_ScalarReal(NA_REAL);
  const struct scores scores = scores_of(score, "score");
  return areas(job, &scores, 1, positive, field_number(request, "tie"), false);
}
