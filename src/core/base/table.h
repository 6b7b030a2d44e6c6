/* Encoded predictors, as R/input-encoder.R makes them. */
#ifndef ROCRANK_BASE_TABLE_H
#define ROCRANK_BASE_TABLE_H

#include <limits.h>
#include <stddef.h>

#include "base/rounding.h"

enum { CODE_UNSEEN = 0, CODE_MISSING = INT_MIN };

/* Exactly one of the pointers is set. A missing number is NaN. Categories are coded from 1. */
struct column {
  const double *number;
  const int *code;
  size_t levels; /* the greatest code in these rows */
};

struct table {
  const struct column *columns;
  size_t width, rows;
};

#endif
