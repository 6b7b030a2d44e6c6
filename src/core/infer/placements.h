/* DeLong's placements: the share of the other class against which a row is ranked rightly. */
#ifndef ROCRANK_INFER_PLACEMENTS_H
#define ROCRANK_INFER_PLACEMENTS_H

#include "infer/units.h"
#include "tally/tabulate.h"

/* Writes the placements less the AUC, which are its influence values: the positives' at each score,
 * and then the negatives'. */
void placements(const struct tally *t, double auc, double *influence);

/* Where most of a class is tied, as with a marker that is mostly 0, its variance rests on the few
 * other rows, and a sample may have none. This is the variance of three more such rows, by the
 * rule of three for a count of 0. It fades as the ties lessen or the class grows. */
double hidden_variance(const struct tally *t, double auc);

/* Writes those of each row, which weighs its count. Returns the AUC, or NaN if a score is missing.
 */
double row_placements(struct job *job, const struct labelled_scores *input, double *influence,
                      double *hidden);

/* The measures of a ranking whose rows are independent and weigh the same. They need no value to be
 * kept for each row, and so take far less memory and time than sum_by_unit(). */
struct ranking_summary {
  double auc, ks, average_precision, positives, negatives;
  struct spread spread;
};

/* `ks` and `average_precision` are found only with `more`. */
struct ranking_summary summarise_tally(const struct tally *t, bool more);

/* Up to SHORT_RANKING rows, those that lack a score are left out. Beyond, none may lack it. */
enum { SHORT_RANKING = 4096 };
struct ranking_summary summarise_rows(struct job *job, const struct labelled_scores *input,
                                      bool more);

/* Rows of several classes, counted from 1, with a score for each class. Matrices go by column. */
struct classed_rows {
  const struct scores *scores;
  const int *class;
  const double *weight, *totals; /* of each row, or NULL; and of each class */
  size_t classes;
};

/* `auc` has that of the row's class, by its own score, against the column's. `rest` has each row's
 * placement when the column's class is set against all the others. `pairs` has the mean of its two
 * placements when its own class is set against the column's. All three come in as zeros. */
void class_placements(struct job *job, const struct classed_rows *rows, double *auc, double *rest,
                      double *pairs);

#endif
