/* One column of a scorecard, cut into cells: the curve that is fitted to them, and the bins that
 * are made from them. */
#ifndef ROCRANK_SCORECARD_COLUMN_H
#define ROCRANK_SCORECARD_COLUMN_H

#include "base/job.h"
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

enum { SCALES = 8, CURVE_SCRATCH = 3 * SCALES };

struct scale_weights {
  double effect[SCALES]; /* of a line's slope, or of categories */
  double walk[SCALES];
};

/* Writes `curve`, and adds the posterior weights of the scales to `votes`. `previous` is the last
 * curve. `scratch` has CURVE_SCRATCH numbers a cell. */
void fit_curve(const struct card_column *column, const struct parabola *cells,
               const double *previous, const struct scale_weights *prior,
               struct scale_weights *votes, double *scratch, double *curve);

/* The prior weights that these votes give. */
struct scale_weights prior_from_votes(const struct scale_weights *votes);

enum { MOST_BINS = 64 };

/* The prices are in log-likelihood: what one more bin, and a column at all, must add. */
struct step_limits {
  size_t most;
  double min_share, bin_price, column_price;
};

struct step_space;
struct step_space *step_space_for(struct job *job, size_t cells, size_t most);

/* Writes a value for each cell, equal within a bin. All are equal if the column is not worth its
 * price. `cells` are overwritten. */
void fit_steps(const struct card_column *column, enum trend trend, const struct step_limits *limits,
               struct parabola *cells, struct step_space *space, double *steps);

/* Moves the peaks of `cells` to the nearest that follow a trend, by pooling adjacent violators.
 * Gives the log-likelihood that this loses. */
double impose_trend(struct parabola *cells, size_t count, enum trend trend,
                    struct step_space *space);

#endif
