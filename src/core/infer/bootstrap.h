/* The bootstrap of a ranking. Units are drawn again over one tally, which is never sorted again. */
#ifndef ROCRANK_INFER_BOOTSTRAP_H
#define ROCRANK_INFER_BOOTSTRAP_H

#include "base/job.h"
#include "tally/curve.h"

/* W is that when positives are `share` of the rows, with the `integral` of phi from 0 given at
 * cells + 1 even steps: a table serves every phi on any thread. The best cut maximises
 * tpr - slope * fpr, and has three values: how far it, its tpr and its fpr lie beyond `cut`'s. */
struct measure {
  enum measure_kind { AREA, PARTIAL_AREA, W_STATISTIC, BEST_CUT } kind;
  struct region region;
  const double *integral;
  size_t cells, cut;
  double share, slope;
};

static inline size_t measure_width(const struct measure *measure) {
  return measure->kind == BEST_CUT ? 3 : 1;
}

/* The values are NaN if a class is empty. */
void measure_tally(const struct measure *measure, const struct tally *t, double *values);

/* The rows behind one estimate. A row's `cell` is its place among the tally's ties, counted from 1
 * through the positives and then through the negatives. A NULL `weight` is 1 for each row. */
struct ranked_rows {
  size_t rows, ties;
  const int *unit, *cell;
  const double *weight;
};

/* A unit is a row or a whole cluster, of which there are so many `copies`. Each stratum is a run of
 * units, and is drawn from itself. All the `width` rankings are measured on the same draws. */
struct bootstrap {
  struct measure measure;
  size_t count, units, strata, width;
  const double *copies;
  const int *stratum_end;
  const struct ranked_rows *rankings;
  uint64_t key;
};

/* Writes all the values of each of the `count` replicates in turn. */
void bootstrap(struct job *job, const struct bootstrap *plan, double *replicates);

#endif
