#include "influence.h"

#include "bits.h"

struct influence auc_influence(struct job *job, const struct tally *t, double auc) {
  double *positive = job_alloc(job, t->size, sizeof *positive);
  double *negative = job_alloc(job, t->size, sizeof *negative);
  double positives_above = 0, negatives_above = 0;
  for (size_t k = 0; k < t->size; k++) {
    positive[k] = 1 - (negatives_above + t->negative[k] / 2) / t->total_negative - auc;
    negative[k] = (positives_above + t->positive[k] / 2) / t->total_positive - auc;
    positives_above += t->positive[k];
    negatives_above += t->negative[k];
  }
  return (struct influence){positive, negative};
}

void influence_squares(const struct tally *t, const struct influence *influence, double sums[2]) {
  double positive = 0, negative = 0;
  for (size_t k = 0; k < t->size; k++) {
    positive += t->positive_squares[k] * influence->positive[k] * influence->positive[k];
    negative += t->negative_squares[k] * influence->negative[k] * influence->negative[k];
  }
  sums[0] = positive / t->total_positive / t->total_positive;
  sums[1] = negative / t->total_negative / t->total_negative;
}

void row_influence(const struct influence *influence, const int *block, const uint64_t *positive,
                   size_t rows, const double factor[2], double *terms) {
  const double *const values[2] = {influence->positive, influence->negative};
  for (size_t i = 0; i < rows; i++) {
    const size_t side = !bit_at(positive, i);
    terms[i] = values[side][block[i] - 1] * factor[side];
  }
}
