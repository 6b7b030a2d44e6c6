/* A tally: the distinct scores from the top of the ranking down, with each class's weight. */
#ifndef ROCRANK_TALLY_H
#define ROCRANK_TALLY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/rounding.h"

struct tally {
  size_t size;
  const double *positive, *negative;
  double total_positive, total_negative;

  /* Sums of squared weights and numbers of rows. Without sampling weights every row weighs 1, and
   * these point at `positive` and `negative`. */
  bool weighted;
  const double *positive_squares, *negative_squares;
  const double *positive_rows, *negative_rows;
};

/* `tie` is what a tied pair counts: 0.5 for the broken line, 0 for the staircase. */
double tally_auc(const struct tally *t, double tie);

/* Writes size + 1 rates of each class, from 0 to exactly 1. The AUC comes with them for free. */
double tally_rates(const struct tally *t, double *fpr, double *tpr, double tie);

/* The greatest gap between the two classes' distribution functions. */
double tally_ks(const struct tally *t);

/* The mean over the positives of the share of positives at or above their score. */
double average_precision(const struct tally *t);

/* The sums behind those, for a tally that comes in stretches. They start at 0. */
struct auc_sums {
  double positives, negatives, won, tied, lost;
};

struct precision_sums {
  double found, alarms, sum;
};

void add_to_auc(struct auc_sums *sums, const struct tally *t);
double auc_of_sums(const struct auc_sums *sums, double tie);
void add_to_precision(struct precision_sums *sums, const struct tally *t);

#endif
