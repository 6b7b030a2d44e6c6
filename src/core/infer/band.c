/* A point's region is z_fpr^2 + z_tpr^2 <= critical^2, where each z is the root of a binomial
 * deviance. The band's edge is the envelope of the curve, shifted to each point of that circle. */
#include "infer/band.h"

#include <math.h>

enum { ANGLES = 8 }; /* steps in a quarter circle; between two, the radius is short by 0.5% */
static const double right_angle = 1.5707963267948966;

/* The rate below p at which the deviance is z^2: Newton's method on the log-odds, where the
 * deviance is convex, from Wilson's limit. */
static double deviance_lower(double p, double size, double z) {
  if (!(p > 0))
    return 0;
  const double events = p * size, divergence = z * z / (2 * size);
  const double wilson = events * p / (events + z * z / 2 + z * sqrt(events * (1 - p) + z * z / 4));
  if (wilson < 1e-100 || divergence < 1e-12) /* Newton's step would be rounding noise */
    return wilson;
  const double target = p * log(p) + (1 - p) * log1p(-p) - divergence;
  double odds = wilson / (1 - wilson), logit = log(odds), step = 1;
  for (int turn = 0; turn < 10 && fabs(step) > 1e-3; turn++) {
    step = (target - p * logit + log1p(odds)) / (odds / (1 + odds) - p);
    logit -= step;
    odds = exp(logit);
  }
  return odds / (1 + odds);
}

/* Where few rows are missed the deviance alone is too hopeful: with none missed, a 95% limit would
 * fail up to 15% of the time. A sixth of a row more, and a third at least, gives nearly the mid-p
 * limit. */
static double lower_limit(double p, double size, double z) {
  if (p > 0.5)
    p = fmin(p - (2 * p - 1) / (6 * size), 1 - 1 / (3 * size));
  return deviance_lower(p, size, z);
}

/* The length of one row, in standard errors of the rate. */
static double row_length(const struct knot_rates *c, size_t k) {
  return 1 / sqrt(fmax(c->size[k] * c->rate[k] * (1 - c->rate[k]), 1));
}

/* An envelope rides on the bumps of a ragged curve, and so lies too far out: by this many standard
 * errors. Across its direction the curve wanders as a Brownian motion B, and the region falls away
 * as a parabola. The mean maximum of B(t) - t^2 / 2 is about 1; seeing B only at steps of 1 takes
 * about 0.58 from it. The rest is scaling. Long ties have no bumps, and get no correction. This is
 * a limit for many rows, so a quarter is held back for thresholds with few. */
static double roughness(const struct band *b, size_t k, double across, double up) {
  const double x_row = row_length(&b->negative, k), y_row = row_length(&b->positive, k);
  const double x_step = b->negative.step[k] * b->negative.size[k] * x_row;
  const double y_step = b->positive.step[k] * b->positive.size[k] * y_row;
  const double wander = across * up * (across * x_row + up * y_row);
  const double step = sqrt(x_step * x_step + y_step * y_step);
  return 0.75 * fmax(cbrt(b->critical * wander * wander) - 0.58 * sqrt(wander * step), 0);
}

/* A rate's limits at each knot, kept from falling, between a 0 and a 1 at the ends. */
struct limits {
  double *low, *high;
};

static struct limits new_limits(struct job *job, size_t knots) {
  const struct limits l = {job_zeros(job, knots + 2, sizeof(double)),
                           job_zeros(job, knots + 2, sizeof(double))};
  l.low[knots + 1] = l.high[knots + 1] = 1;
  return l;
}

static void shift(const struct knot_rates *c, size_t k, double z, const struct limits *l) {
  l->low[k + 1] = fmax(l->low[k], lower_limit(c->rate[k], c->size[k], z));
  l->high[k + 1] = fmax(l->high[k], 1 - lower_limit(1 - c->rate[k], c->size[k], z));
}

/* The highest point at `fpr` of the line through the shifted knots. */
static double height(const struct band *b, const double *x, const double *y, double fpr) {
  const size_t end = b->knots + 2;
  size_t left = 0, right = end;
  while (right - left > 1) {
    const size_t middle = (left + right) / 2;
    *(x[middle] <= fpr ? &left : &right) = middle;
  }
  if (b->staircase || right == end)
    return y[left];
  return y[left] + (y[right] - y[left]) * (fpr - x[left]) / (x[right] - x[left]);
}

void band_widen(struct job *job, const struct band *band) {
  const struct limits x = new_limits(job, band->knots), y = new_limits(job, band->knots);
  for (int angle = 0; angle <= ANGLES; angle++) {
    const double across = sin(right_angle * angle / ANGLES);
    const double up = sin(right_angle * (ANGLES - angle) / ANGLES);
    for (size_t k = 0; k < band->knots; k++) {
      const double radius =
          fmax(band->critical - roughness(band, k, across, up), band->critical / 2);
      shift(&band->negative, k, radius * across, &x);
      shift(&band->positive, k, radius * up, &y);
    }
    for (size_t i = 0; i < band->points; i++) {
      band->low[i] = fmin(band->low[i], height(band, x.high, y.low, band->fpr[i]));
      band->high[i] = fmax(band->high[i], height(band, x.low, y.high, band->fpr[i]));
      if (i % 4096 == 0)
        job_poll(job);
    }
  }
}
