#include "tally/tally.h"

#include <math.h>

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

double tally_ks(const struct tally *t) {
  double positives = 0, negatives = 0, greatest = 0;
  for (size_t k = 0; k < t->size; k++) {
    positives += t->positive[k];
    negatives += t->negative[k];
    const double gap = fabs(positives * t->total_negative - negatives * t->total_positive);
    greatest = gap > greatest ? gap : greatest;
  }
  return fmin(1, greatest / (t->total_positive * t->total_negative));
}

double average_precision(const struct tally *t) {
  double found = 0, alarms = 0, sum = 0;
  for (size_t k = 0; k < t->size; k++) {
    found += t->positive[k];
    alarms += t->negative[k];
    if (found > 0)
      sum += t->positive[k] * (found / (found + alarms));
  }
  return sum / found;
}
