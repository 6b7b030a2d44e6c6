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
#include "sort/sort.h"

enum { BIN_MISSING = 0, BIN_SLOTS = 256, MOST_CUTS = BIN_SLOTS - 2, BINS_A_SPIKE = 8 };
enum { COLUMN_GROUP = 4 };

struct cuts {
  size_t count;
  double at[BIN_SLOTS]; /* ascending, then NaN */
  size_t spike_count;
  uint8_t spikes[BIN_SLOTS / BINS_A_SPIKE]; /* the bins of values that may be codes */
};

/* Each row's bins, twice over: parting the rows reads a column, and summing them reads a row. */
struct bins {
  size_t rows, width;
  size_t pitch;              /* the width rounded up to whole groups */
  struct cuts *cuts;         /* of each column */
  const uint8_t **by_column; /* each padded to whole words of 64 rows */
  uint8_t *by_row;           /* row i starts at i * pitch */
};

/* At most `most` cuts (up to MOST_CUTS) a column. With few enough distinct values each has its own
 * bin; otherwise bins hold about equal weight, and a heavy value or a spike stands alone. `weights`
 * may be NULL. The learner gives the categories their bins, and then calls bins_transpose(). */
struct bins bins_of_table(struct job *job, const struct table *table, const double *weights,
                          size_t most);

/* Fills `by_row`, which it allocates if that is NULL. */
void bins_transpose(struct job *job, struct bins *bins);

/* Serial, so a task may call it. */
void bins_assign(const struct cuts *cuts, const double *values, size_t count, uint8_t *codes);

/* The distinct numbers of a column in order, with the weight of each and room for one more. */
struct column_ties {
  size_t count, rows;
  const struct keyed_row *values;
  double *weights;
};

/* Visits the ties of each column of numbers, in a fixed sample of at most `sample` rows. */
typedef void ties_visitor(void *context, size_t column, struct column_ties ties);
void each_column_ties(struct job *job, const struct table *table, const double *weights,
                      size_t sample, ties_visitor *visit, void *context);

/* A cut above value k - 1 and at most value k. */
double cut_below(struct column_ties ties, size_t k);

#endif
