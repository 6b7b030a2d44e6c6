/* How much better a threshold looks on the rows that chose it. Each replicate chooses a cut on a
 * random half of the rows, and sees how far that half's rates stray there from those of all. */
#ifndef ROCRANK_INFER_OPTIMISM_H
#define ROCRANK_INFER_OPTIMISM_H

#include "base/job.h"
#include "tally/tally.h"

/* One class in parts, each of some `rows` in the block numbered `place`, from 1. `squares` is the
 * sum of their squared weights. Parts with the same `unit` fall in the same half. */
struct class_parts {
  size_t size;
  const int *place, *unit;
  const double *squares, *rows;
};

struct choice {
  const struct tally *tally;
  struct class_parts positive, negative;
  double reward, penalty; /* a cut maximises reward * tpr - penalty * fpr */
  size_t chosen;          /* the cut that all the rows chose, as a number of blocks from the top */
  size_t replicates;
};

struct optimism {
  double tpr, fpr;
};

/* The mean excess of a half's rates at its own cut. Writes each replicate's cut. */
struct optimism half_sample_optimism(struct job *job, const struct choice *choice, double *cuts);

#endif
