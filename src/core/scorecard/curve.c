/* A column's curve: the posterior mean of its cells' log-odds.
 *
 * Along ranges the prior is a line plus a random walk; categories are independent normals. The
 * scale of each part is unknown, and is averaged over a grid that includes 0, by its marginal
 * likelihood. The grid's prior weights are learned from all the columns, as in adaptive shrinkage
 * (Stephens 2017). */
#include "scorecard/column.h"

#include <math.h>
#include <string.h>

/* Standard deviations of log-odds, from none to overwhelming. */
static const double SCALE[SCALES] = {0, 0.025, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6};

/* What each scale's prior weight starts from, in columns. */
static const double PRIOR_VOTES = 0.2;

/* This share of a step's last square adds to its variance, so that a true jump grows sharp. Much
 * more would make jumps of noise. */
static const double JUMP_SHARE = 0.2;

/* Turns log-likelihoods into posterior weights, and gives the log of the marginal likelihood. */
static double weigh(double *evidence, const double *prior) {
  double top = evidence[0], sum = 0;
  for (size_t s = 1; s < SCALES; s++)
    top = fmax(top, evidence[s]);
  for (size_t s = 0; s < SCALES; s++) {
    evidence[s] = (prior == NULL ? 1 : prior[s]) * exp(evidence[s] - top);
    sum += evidence[s];
  }
  for (size_t s = 0; s < SCALES; s++)
    evidence[s] /= sum;
  return top + log(sum);
}

/* A product that would overflow, with one log() for many factors. */
struct product {
  double logs, rest;
};

static inline void multiply(struct product *p, double factor) {
  p->rest *= factor;
  if (p->rest > 1e200)
    *p = (struct product){p->logs + log(p->rest), 1};
}

struct effect {
  double evidence, mean, weights[SCALES];
};

/* One coefficient whose likelihood is a parabola, with a prior of `stretch` times the scales. */
static struct effect shrunk_effect(struct parabola p, double stretch, const double *prior) {
  struct effect e = {0};
  double means[SCALES];
  for (size_t s = 0; s < SCALES; s++) {
    const double variance = stretch * stretch * SCALE[s] * SCALE[s];
    means[s] = p.pull * variance / (1 + p.curvature * variance);
    e.weights[s] = (p.pull * means[s] - log1p(p.curvature * variance)) / 2;
  }
  e.evidence = weigh(e.weights, prior);
  for (size_t s = 0; s < SCALES; s++)
    e.mean += e.weights[s] * means[s];
  return e;
}

/* An information filter for a random walk of one scale. It runs on the data and on the line at
 * once, which leaves a parabola in the line's slope. Then it smooths backward. */
static struct effect fit_walk(const struct card_column *column, const struct parabola *cells,
                              const double *previous, double scale, const double *prior,
                              double *scratch) {
  const size_t last = column->ordinary - 1;
  const double *t = column->position;
  double *curve = scratch, *of_line = scratch + column->cells, *keep = of_line + column->cells;
  double precision = 0, data = 0, line = 0, height = 0;
  struct parabola slope = {0, 0};
  struct product determinant = {0, 1};
  for (size_t k = 0; k <= last; k++) {
    precision += cells[k].curvature;
    data += cells[k].pull;
    line += cells[k].curvature * t[k];
    double gain = 1 / precision;
    if (k < last) {
      const double jump = scale > 0 ? previous[k + 1] - previous[k] : 0;
      const double variance = 2 * scale * scale * (t[k + 1] - t[k]) + JUMP_SHARE * jump * jump;
      multiply(&determinant, 1 + precision * variance);
      keep[k] = 1 / (1 + precision * variance);
      gain = variance * keep[k];
    }
    curve[k] = gain * data;
    of_line[k] = gain * line;
    height += curve[k] * data;
    slope.pull += t[k] * cells[k].pull - curve[k] * line;
    slope.curvature += t[k] * t[k] * cells[k].curvature - of_line[k] * line;
    if (k < last) {
      precision *= keep[k];
      data *= keep[k];
      line *= keep[k];
    }
  }
  slope.curvature = fmax(slope.curvature, 0);
  struct effect e = shrunk_effect(slope, 1, prior);
  e.evidence += (height - determinant.logs - log(determinant.rest * precision)) / 2;
  double walk = 0;
  for (size_t k = last + 1; k-- > 0;) {
    walk = curve[k] - e.mean * of_line[k] + (k < last ? keep[k] * walk : 0);
    curve[k] = walk + e.mean * t[k];
  }
  return e;
}

/* Independent normals of one scale around a free mean. Gives the log of the marginal likelihood. */
static double fit_levels(const struct parabola *cells, size_t count, double scale, double *curve) {
  const double variance = scale * scale;
  struct parabola mean = {0, 0};
  struct product determinant = {0, 1};
  double height = 0;
  for (size_t k = 0; k < count; k++) {
    multiply(&determinant, 1 + cells[k].curvature * variance);
    curve[k] = 1 / (1 + cells[k].curvature * variance);
    mean.curvature += cells[k].curvature * curve[k];
    mean.pull += cells[k].pull * curve[k];
    height += cells[k].pull * cells[k].pull * variance * curve[k];
  }
  for (size_t k = 0; k < count; k++)
    curve[k] *= variance * cells[k].pull + parabola_peak(mean);
  return parabola_height(mean) +
         (height - determinant.logs - log(determinant.rest * mean.curvature)) / 2;
}

static void fit_ordinary(const struct card_column *column, const struct parabola *cells,
                         const double *previous, const struct scale_weights *prior,
                         struct scale_weights *votes, double *scratch, double *curve) {
  const size_t stride = CURVE_SCRATCH / SCALES * column->cells;
  const bool ranges = column->position != NULL;
  struct effect slopes[SCALES];
  double weights[SCALES];
  for (size_t s = 0; s < SCALES; s++) {
    if (ranges)
      slopes[s] = fit_walk(column, cells, previous, SCALE[s], prior->effect, scratch + s * stride);
    weights[s] = ranges ? slopes[s].evidence
                        : fit_levels(cells, column->ordinary, SCALE[s], scratch + s * stride);
  }
  weigh(weights, ranges ? prior->walk : prior->effect);
  memset(curve, 0, column->ordinary * sizeof *curve);
  for (size_t s = 0; s < SCALES; s++) {
    for (size_t k = 0; k < column->ordinary; k++)
      curve[k] += weights[s] * scratch[s * stride + k];
    if (column->ordinary < 2)
      continue;
    (ranges ? votes->walk : votes->effect)[s] += weights[s];
    for (size_t e = 0; ranges && e < SCALES; e++)
      votes->effect[e] += weights[s] * slopes[s].weights[e];
  }
}

/* A cell apart is drawn toward the mean of the ordinary ones. It may well lie far from them. */
static void fit_apart(const struct card_column *column, const struct parabola *cells,
                      double *curve) {
  const struct parabola rest = parabola_sum(cells, column->ordinary);
  double surplus = 0, curvature = rest.curvature;
  for (size_t k = column->ordinary; k < column->cells; k++) {
    const double pull = cells[k].pull - cells[k].curvature * parabola_peak(rest);
    const double share = rest.curvature / (rest.curvature + cells[k].curvature);
    const struct parabola gap = {share * cells[k].curvature, share * pull};
    const double mean = shrunk_effect(gap, 2, NULL).mean;
    curve[k] = parabola_peak(rest) + mean;
    surplus += pull - cells[k].curvature * mean;
    curvature += cells[k].curvature;
  }
  for (size_t k = 0; k < column->cells; k++)
    curve[k] += surplus / curvature;
}

void fit_curve(const struct card_column *column, const struct parabola *cells,
               const double *previous, const struct scale_weights *prior,
               struct scale_weights *votes, double *scratch, double *curve) {
  fit_ordinary(column, cells, previous, prior, votes, scratch, curve);
  fit_apart(column, cells, curve);
}

struct scale_weights prior_from_votes(const struct scale_weights *votes) {
  struct scale_weights prior;
  for (size_t s = 0; s < SCALES; s++) {
    prior.effect[s] = votes->effect[s] + PRIOR_VOTES;
    prior.walk[s] = votes->walk[s] + PRIOR_VOTES;
  }
  return prior;
}
