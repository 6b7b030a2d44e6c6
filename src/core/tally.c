#include "tally.h"

/* Rows run from the top down, so a row's negatives are beaten by every positive seen so far and
 * tie with its own. Dividing by the pairs of all three kinds keeps the result inside [0, 1], and
 * whole counts are exact up to 2^53 pairs. */
double tally_auc(const struct tally *t, double tie) {
  double above = 0, negatives_above = 0;
  long double won = 0, tied = 0, lost = 0;
  for (size_t k = 0; k < t->size; k++) {
    won += t->negative[k] * above;
    tied += t->negative[k] * t->positive[k];
    lost += t->positive[k] * negatives_above;
    above += t->positive[k];
    negatives_above += t->negative[k];
  }
  return (double)(won + tie * tied) / (double)(won + tied + lost);
}

void running_shares(const double *weight, size_t size, double *shares) {
  double total = 0, sum = 0;
  for (size_t k = 0; k < size; k++)
    total += weight[k];
  shares[0] = 0;
  for (size_t k = 0; k < size; k++) {
    sum += weight[k];
    shares[k + 1] = sum / total;
  }
}
