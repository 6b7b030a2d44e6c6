/* One column of a scorecard, cut into cells from which its bins are made. */
#ifndef ROCRANK_SCORECARD_CELLS_H
#define ROCRANK_SCORECARD_CELLS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/rounding.h"

enum trend { FALLING = -1, FREE = 0, RISING = 1, AUTOMATIC = 2 };

/* The first `ordinary` cells are ranges or categories. The others, such as missing values and
 * special codes, stand apart, and are never merged. */
struct card_column {
  const int *cell; /* of each row, from 1 */
  size_t cells, ordinary;
  const double *position; /* the ascending normal scores of ranges; NULL for categories */
  const double *share;    /* each cell's share of the rows */
  const double *toll;     /* what a cut above each range costs, as a share of a bin's price */
  enum trend trend;
  bool fixed;  /* whether each cell must stay a bin */
  bool forced; /* whether the column must stay, with two bins if it can have them */
};

/* With the other columns held still, the log-likelihood of the cells' values f is about the sum of
 * pull * f - curvature * f^2 / 2. */
struct parabola {
  double curvature, pull;
};

static inline struct parabola parabola_sum(const struct parabola *cells, size_t count) {
  struct parabola sum = {0, 0};
  for (size_t k = 0; k < count; k++) {
    sum.curvature += cells[k].curvature;
    sum.pull += cells[k].pull;
  }
  return sum;
}

static inline double parabola_peak(struct parabola p) {
  return p.pull / p.curvature;
}

static inline double parabola_height(struct parabola p) {
  return p.pull * p.pull / (2 * p.curvature);
}

#endif
