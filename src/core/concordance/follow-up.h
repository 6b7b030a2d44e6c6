/* Follow-up as it stands at a horizon. A status is 0 for a censored row, 1 for the event, and 2 for
 * an event of another cause. */
#ifndef ROCRANK_CONCORDANCE_FOLLOW_UP_H
#define ROCRANK_CONCORDANCE_FOLLOW_UP_H

#include <stddef.h>

#include "base/rounding.h"

struct follow_up {
  const double *time;
  const int *status;
  size_t size;
};

/* The rows that are `censored` by the horizon, those of them `reaching` it exactly, and the rows
 * followed `past` it. */
struct horizon_counts {
  size_t censored, reaching, past;
};

struct horizon_counts count_at_horizon(const struct follow_up *rows, double horizon);

/* Each row's `time`, infinite past the horizon, and whether it is `censored` by then. For each of
 * the other rows in turn, its number from 1 in `known`, and whether it is a `positive`. */
struct seen_rows {
  double *time;
  int *censored, *known, *positive;
};

void see_at_horizon(const struct follow_up *rows, double horizon, size_t known,
                    struct seen_rows seen);

#endif
