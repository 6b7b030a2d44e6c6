/* DeLong's placements: the share of the other class against which a row is ranked rightly. */
#ifndef ROCRANK_INFER_PLACEMENTS_H
#define ROCRANK_INFER_PLACEMENTS_H

#include "infer/units.h"
#include "tally/tabulate.h"

/* The `spread` is that of rows which are independent and weigh the same. It needs no value to be
 * kept for each row, and so takes far less memory and time than sum_by_unit().
 *
 * Where most of a class is tied, as with a marker that is mostly 0, its variance rests on the few
 * other rows, and a sample may have none. `hidden` is the variance of three more such rows, by the
 * rule of three for a count of 0. It fades as the ties lessen or the class grows. */
struct ranking_summary {
  double auc, ks, average_precision, positives, negatives, hidden;
  struct spread spread;
};

/* `ks` and `average_precision` are found only with `more`. `influence` is NULL, or receives the
 * placements less the AUC: the positives' at each score, and then the negatives'. */
struct ranking_summary summarise_tally(const struct tally *t, bool more, double *influence);

/* Here `influence` has a value a row, and only with it may the rows have sampling weights. Without
 * it, up to SHORT_RANKING rows may lack a score, and are then left out. */
enum { SHORT_RANKING = 4096 };
struct ranking_summary summarise_rows(struct job *job, const struct labelled_scores *input,
                                      bool more, double *influence);

#endif
