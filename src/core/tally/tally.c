#include "tally/tally.h"

#include <math.h>

/* Ties run from the top down, so a tie's negatives are beaten by every positive seen so far. Whole
 * counts are exact up to 2^53 pairs. */
static inline void add_tie(struct auc_sums *s, double positive, double negative) {
  s->won += negative * s->positives;
  s->tied += negative * positive;
  s->lost += positive * s->negatives;
  s->positives += positive;
  s->negatives += negative;
}

void add_to_auc(struct auc_sums *sums, const struct tally *t) {
  struct auc_sums s = *sums;
  for (size_t k = 0; k < t->size; k++)
    add_tie(&s, t->positive[k], t->negative[k]);
  *sums = s;
}

/* Dividing by the pairs of all three kinds keeps the result inside [0, 1]. */
double auc_of_sums(const struct auc_sums *sums, double tie) {
  return (sums->won + tie * sums->tied) / (sums->won + sums->tied + sums->lost);
}

double tally_auc(const struct tally *t, double tie) {
  struct auc_sums sums = {0};
  add_to_auc(&sums, t);
  return auc_of_sums(&sums, tie);
}

/* One pass does, unless the totals were added up in another order and so differ by rounding. */
double tally_rates(const struct tally *t, double *fpr, double *tpr, double tie) {
  typedef double pair __attribute__((vector_size(16)));
  const pair totals = {t->total_negative, t->total_positive};
  struct auc_sums sums = {0};
  fpr[0] = tpr[0] = 0;
  for (size_t k = 0; k < t->size; k++) {
    add_tie(&sums, t->positive[k], t->negative[k]);
    const pair shares = (pair){sums.negatives, sums.positives} / totals;
    fpr[k + 1] = shares[0];
    tpr[k + 1] = shares[1];
  }
  if (sums.negatives == totals[0] && sums.positives == totals[1])
    return auc_of_sums(&sums, tie);
  const struct tally in_order = {t->size, t->positive, t->negative, sums.positives,
                                 .total_negative = sums.negatives};
  return tally_rates(&in_order, fpr, tpr, tie);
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

void add_to_precision(struct precision_sums *sums, const struct tally *t) {
  struct precision_sums s = *sums;
  for (size_t k = 0; k < t->size; k++) {
    s.found += t->positive[k];
    s.alarms += t->negative[k];
    if (s.found > 0)
      s.sum += t->positive[k] * (s.found / (s.found + s.alarms));
  }
  *sums = s;
}

double average_precision(const struct tally *t) {
  struct precision_sums sums = {0};
  add_to_precision(&sums, t);
  return sums.sum / sums.found;
}
