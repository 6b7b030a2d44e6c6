#include "infer/influence.h"

#include <math.h>

#include "base/bits.h"

void influence_squares(const struct tally *t, const struct influence *influence, double sums[2]) {
  double positive = 0, negative = 0;
  for (size_t k = 0; k < t->size; k++) {
    positive += t->positive_squares[k] * influence->positive[k] * influence->positive[k];
    negative += t->negative_squares[k] * influence->negative[k] * influence->negative[k];
  }
  sums[0] = positive / t->total_positive / t->total_positive;
  sums[1] = negative / t->total_negative / t->total_negative;
}

void placement_squares(const struct tally *t, double auc, double *kept, double sums[2]) {
  const double per_positive = 1 / t->total_positive, per_negative = 1 / t->total_negative;
  double positives_above = 0, negatives_above = 0, positive = 0, negative = 0;
  for (size_t k = 0; k < t->size; k++) {
    const double beats = 1 - (negatives_above + t->negative[k] / 2) * per_negative - auc;
    const double beaten = (positives_above + t->positive[k] / 2) * per_positive - auc;
    positive += t->positive_squares[k] * beats * beats;
    negative += t->negative_squares[k] * beaten * beaten;
    positives_above += t->positive[k];
    negatives_above += t->negative[k];
    if (kept != NULL) {
      kept[k] = beats;
      kept[t->size + k] = beaten;
    }
  }
  sums[0] = positive * per_positive * per_positive;
  sums[1] = negative * per_negative * per_negative;
}

void row_influence(const struct influence *influence, const int *place, const uint64_t *positive,
                   size_t rows, const double factor[2], double *out) {
  const double *const values[2] = {influence->positive, influence->negative};
  for (size_t i = 0; i < rows; i++) {
    const size_t side = !bit_at(positive, i);
    out[i] = values[side][place[i] - 1] * factor[side];
  }
}
