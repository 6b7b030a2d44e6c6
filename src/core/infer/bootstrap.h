/* Bootstrap replicates of the AUC, a part of it, or W. Memory does not grow with their number. */
#ifndef ROCRANK_INFER_BOOTSTRAP_H
#define ROCRANK_INFER_BOOTSTRAP_H

#include "base/job.h"
#include "tally/partial.h"
#include "tally/tally.h"

/* The AUC if `integral` is NULL, or with `partial` that of the `region`. Otherwise W when positives
 * are `share` of the rows, with the integral of phi from 0 given at cells + 1 even steps. A table
 * serves every phi on any thread. */
struct measure {
  const double *integral;
  size_t cells;
  double share;
  bool partial;
  struct region region;
};

/* NaN if a class is empty. */
double measure_tally(const struct measure *measure, const struct tally *t);

void bootstrap_tally(struct job *job, const struct measure *measure, const struct tally *t,
                     uint64_t key, size_t count, double *replicates);

/* What is drawn with replacement: rows, or whole clusters. Each stratum is a run of units. */
struct drawn_units {
  size_t count, strata;
  const double *copies;   /* how many of each unit there are */
  const int *stratum_end; /* ascending, up to `count` */
};

/* The rows behind one estimate. Units, and places in the tally, are counted from 1. */
struct ranked_rows {
  size_t rows, places;
  const int *unit, *place;
  const uint64_t *positive;
  const double *weight; /* NULL if each row weighs 1 */
};

/* Measures all the rankings on the same draws. Writes `count` replicates of each in turn. */
void bootstrap_units(struct job *job, const struct measure *measure,
                     const struct drawn_units *units, const struct ranked_rows *rankings,
                     size_t ranking_count, uint64_t key, size_t count, double *replicates);

#endif
