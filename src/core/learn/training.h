/* The rows that a learner is fitted on. */
#ifndef ROCRANK_LEARN_TRAINING_H
#define ROCRANK_LEARN_TRAINING_H

#include "base/bits.h"
#include "base/table.h"

/* Several fold models may be fitted, to be averaged or compared. Fold model m does not see the rows
 * of fold m + 1 if m < held_folds. */
struct training {
  struct table table;
  const uint64_t *positive;
  const double *weights; /* on the scale of rows, or NULL */
  const int *fold;       /* from 1 to `folds`; NULL if none is held and no column is a category */
  size_t folds, held_folds;
};

static inline double row_weight(const struct training *data, size_t row) {
  return data->weights == NULL ? 1 : data->weights[row];
}

static inline bool is_held_out(const struct training *data, size_t model, size_t row) {
  return model < data->held_folds && (size_t)data->fold[row] == model + 1;
}

/* A stored model has a number for each category, in this order: missing, unseen, each level. */
enum { EXTRA_LEVELS = 2 };

static inline size_t level_index(int code) {
  return code == CODE_MISSING ? 0 : (size_t)code + 1;
}

#endif
