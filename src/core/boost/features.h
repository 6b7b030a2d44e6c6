/* What boosted trees split on. A number is a feature as it stands. A category becomes a number, by
 * how far its rate of positives lies from the mean; each fold model works that out from its own
 * rows.
 */
#ifndef ROCRANK_BOOST_FEATURES_H
#define ROCRANK_BOOST_FEATURES_H

#include "learn/bins.h"
#include "learn/training.h"

enum { COLUMN_GROUP = 4 };

struct feature {
  size_t column;
  const double *level_values; /* by level_index(), or NULL for a number */
  const struct cuts *cuts;
};

/* A fold model's features, one a column, and each row's bins of them, twice over: routing reads a
 * column and a histogram reads a row. */
struct binned {
  size_t rows, width;
  size_t pitch; /* the width rounded up to whole groups */
  struct feature *features;
  const uint8_t **by_column; /* each padded to whole words */
  const uint8_t *by_row;     /* row i starts at i * pitch */
};

/* One for each fold model. They share what does not depend on the labels. */
struct binned *bin_fold_models(struct job *job, const struct training *data, size_t models,
                               size_t most_cuts);

#endif
