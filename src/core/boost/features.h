/* What boosted trees split on. A number is a feature as it stands. A category becomes a number, by
 * how far its rate of positives lies from the mean; each fold model works that out from its own
 * rows.
 */
#ifndef ROCRANK_BOOST_FEATURES_H
#define ROCRANK_BOOST_FEATURES_H

#include "learn/bins.h"
#include "learn/training.h"

struct features {
  struct bins bins;
  const double **level_values; /* of each column: by level_index(), or NULL for a number */
};

/* One for each fold model. They share what does not depend on the labels. */
struct features *fold_features(struct job *job, const struct training *data, size_t models,
                               size_t most_cuts);

#endif
