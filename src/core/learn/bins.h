/* Numbers as one-byte bins between quantile cuts.
 *
 * Bin 0 holds the missing values. Any other value x is in bin 1 + (the number of cuts <= x). So for
 * b from 1 to the number of cuts, "in bins 1 to b" is exactly "x < cut[b - 1]", and a stored model
 * needs the cut only. A cut is a short decimal near the middle of the gap between two neighbouring
 * values. It is +Inf where it parts +Inf from the finite values, and is finite otherwise. */
#ifndef ROCRANK_LEARN_BINS_H
#define ROCRANK_LEARN_BINS_H

#include "base/job.h"
#include "base/table.h"

enum { BIN_MISSING = 0, BIN_SLOTS = 256, MOST_CUTS = BIN_SLOTS - 2, BINS_A_SPIKE = 8 };

struct cuts {
  size_t count;
  double at[BIN_SLOTS]; /* ascending, then NaN */
  size_t spike_count;
  uint8_t spikes[BIN_SLOTS / BINS_A_SPIKE]; /* the bins of values that may be codes */
};

/* A category column has no cuts, and its codes are left for the learner to fill. */
struct bins {
  size_t width, rows;
  struct cuts *cuts; /* of each column */
  uint8_t *codes;    /* column j starts at j * rows */
};

/* At most `most` cuts (up to MOST_CUTS) a column. With few enough distinct values each has its own
 * bin; otherwise bins hold about equal weight, and a heavy value or a spike stands alone. `weights`
 * may be NULL. Long columns are cut on a fixed sample of their rows. */
struct cuts *cuts_of_table(struct job *job, const struct table *table, const double *weights,
                           size_t most);

/* The cuts as above, and every row's bins. */
struct bins bins_of_table(struct job *job, const struct table *table, const double *weights,
                          size_t most);

/* Serial, so a task may call it. */
void bins_assign(const struct cuts *cuts, const double *values, size_t count, uint8_t *codes);

/* A cut with low < cut <= high. */
double cut_between(double low, double high);

#endif
