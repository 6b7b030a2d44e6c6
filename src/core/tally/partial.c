/* A narrow region holds few rows, so the area's law is skewed and its standard error is itself
 * noisy. The limits therefore move the rows' weights, not the estimate: each block's weight is
 * tilted by exp(its influence on the area), as far as z standard errors, and the area is measured
 * again. The direction is taken half way along, as in the midpoint rule. A third of a row of each
 * class is first added at the end where it most favours the limit, which allows for scores that the
 * sample has not shown and gives a perfect curve an interval. */
#include "tally/partial.h"

#include <math.h>

static const double pseudo_observation = 1.0 / 3;

static double clamp(double x, double least, double most) {
  return x < least ? least : x > most ? most : x;
}

/* The mean of clamp(x, from, to) as x runs from `low` to `high`. */
static double mean_clamped(double low, double high, double from, double to) {
  const double a = clamp(low, from, to), b = clamp(high, from, to);
  if (a == b)
    return a;
  return (from * (a - low) + (b - a) * (a + b) / 2 + to * (high - b)) / (high - low);
}

/* The share of the stretch from `low` to `high` that lies below x. */
static double share_below(double low, double high, double x) {
  return x <= low ? 0 : x >= high ? 1 : (x - low) / (high - low);
}

/* A positive placed at the false positive rate x lifts the curve from x to the region's end. */
static double positive_credit(const struct region *r, double low, double high) {
  return r->to - mean_clamped(r->staircase ? high : low, high, r->from, r->to);
}

double partial_area(const struct tally *t, const struct region *region) {
  double passed = 0;
  long double area = 0;
  for (size_t k = 0; k < t->size; k++) {
    const double low = passed / t->total_negative;
    passed += t->negative[k];
    area += t->positive[k] * positive_credit(region, low, passed / t->total_negative);
  }
  return clamp((double)(area / t->total_positive), 0, region->to - region->from);
}

/* One class, with a block for a pseudo-observation at each end. */
struct side {
  double *start, *share; /* each block's share of the class, before and after the tilt */
  double *unit;          /* a typical row's share, in each block */
  double *influence;     /* of a row on the area, centred */
};

struct tilted {
  size_t size;
  struct side positive, negative;
  double area, error;
};

static struct side side_of(struct job *job, const double *weight, const double *squares,
                           size_t size, double pseudo_rows, bool on_top) {
  double *room = job_zeros(job, 4 * (size + 2), sizeof *room);
  const struct side s = {room, room + (size + 2), room + 2 * (size + 2), room + 3 * (size + 2)};
  double total = 0, total_squares = 0;
  for (size_t k = 0; k < size; k++) {
    total += weight[k];
    total_squares += squares[k];
  }
  const double typical = total_squares / total;
  total += pseudo_rows * typical;
  for (size_t k = 0; k < size; k++) {
    s.share[k + 1] = s.start[k + 1] = weight[k] / total;
    s.unit[k + 1] = weight[k] > 0 ? squares[k] / weight[k] / total : 0;
  }
  const size_t end = on_top ? 0 : size + 1;
  s.unit[end] = typical / total;
  s.share[end] = s.start[end] = pseudo_rows * s.unit[end];
  return s;
}

/* Centres the influences, adds their variance to `variance`, and returns their former mean. */
static double centre(const struct side *s, size_t size, double *variance) {
  double mean = 0;
  for (size_t k = 0; k < size; k++)
    mean += s->share[k] * s->influence[k];
  for (size_t k = 0; k < size; k++) {
    s->influence[k] -= mean;
    *variance += s->share[k] * s->unit[k] * s->influence[k] * s->influence[k];
  }
  return mean;
}

/* The area, the influences and the standard error at the present shares. A negative's influence
 * is the curve's height where it stands, held between the heights at the region's two ends. */
static void measure(struct tilted *c, const struct region *r) {
  double fpr = 0, tpr = 0, bottom = 0, top = 0, variance = 0;
  for (size_t k = 0; k < c->size; k++) {
    const double next = fpr + c->negative.share[k], low = r->staircase ? next : fpr;
    c->positive.influence[k] = positive_credit(r, fpr, next);
    bottom += c->positive.share[k] * share_below(low, next, r->from);
    top += c->positive.share[k] * share_below(low, next, r->to);
    fpr = next;
  }
  for (size_t k = 0; k < c->size; k++) {
    const double next = tpr + c->positive.share[k];
    c->negative.influence[k] = mean_clamped(tpr, r->staircase ? tpr : next, bottom, top);
    tpr = next;
  }
  c->area = centre(&c->positive, c->size, &variance);
  centre(&c->negative, c->size, &variance);
  c->error = sqrt(variance);
}

static void tilt(const struct side *s, size_t size, double strength) {
  double total = 0;
  for (size_t k = 0; k < size; k++) {
    s->share[k] = s->start[k] * exp(clamp(strength * s->unit[k] * s->influence[k], -100, 100));
    total += s->share[k];
  }
  for (size_t k = 0; k < size; k++)
    s->share[k] /= total;
}

static struct tilted untilted(struct job *job, const struct tally *t, double pseudo_rows,
                              bool upward) {
  return (struct tilted){
      .size = t->size + 2,
      .positive = side_of(job, t->positive, t->positive_squares, t->size, pseudo_rows, upward),
      .negative = side_of(job, t->negative, t->negative_squares, t->size, pseudo_rows, !upward)};
}

void partial_influence(struct job *job, const struct tally *t, const struct region *region,
                       double *positive, double *negative) {
  struct tilted c = untilted(job, t, 0, true);
  measure(&c, region);
  for (size_t k = 0; k < t->size; k++) {
    positive[k] = c.positive.influence[k + 1];
    negative[k] = c.negative.influence[k + 1];
  }
}

double partial_limit(struct job *job, const struct tally *t, const struct region *region,
                     double z) {
  struct tilted c = untilted(job, t, pseudo_observation, z > 0);
  measure(&c, region);
  for (int halves = 1; halves <= 2 && c.error > 0; halves++) {
    job_poll(job);
    const double strength = z * halves / 2 / c.error;
    tilt(&c.positive, c.size, strength);
    tilt(&c.negative, c.size, strength);
    measure(&c, region);
  }
  return clamp(c.area, 0, region->to - region->from);
}
