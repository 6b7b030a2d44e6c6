#include "infer/differences.h"

#include <math.h>

#include "tally/curve.h"

/* Steps outward until the limit is bracketed, and then closes in by the Illinois method. */
double score_limit(const struct score_test *test, double critical, double bound) {
  const double side = critical > 0 ? -1 : 1, goal = fabs(critical);
  const double most = fmin(fabs(bound - test->estimate), 1e9 * test->scale);
  double near = 0, at_near = -goal, far = fmin(goal * test->scale, most), at_far = 0;
  if (goal == 0 || isinf(goal))
    return goal == 0 ? test->estimate : bound;
  for (;; near = far, at_near = at_far, far = fmin(1.3 * far, most)) {
    at_far = -side * test->deviate(test->context, test->estimate + side * far) - goal;
    if (at_far >= 0)
      break;
    if (!(far < most))
      return bound;
  }
  for (int step = 0; step < 100 && fabs(at_far) > 1e-10 && fabs(far - near) > 1e-15 * far; step++) {
    const double next = isinf(at_far) || isinf(at_near)
                            ? (near + far) / 2
                            : far - at_far * (far - near) / (at_far - at_near);
    const double at_next =
        -side * test->deviate(test->context, test->estimate + side * next) - goal;
    const bool crossed = (at_next > 0) != (at_far > 0);
    near = crossed ? far : near;
    at_near = crossed ? at_far : at_near / 2;
    far = next;
    at_far = at_next;
  }
  return test->estimate + side * far;
}

static double standardised(double gap, double variance) {
  return gap == 0 ? 0 : gap / sqrt(fmax(variance, 0));
}

/* `second` is the likeliest share of rows that only the second estimate counts, under the null. */
double tango_deviate(const void *proportions, double null) {
  const struct paired_proportions *p = proportions;
  const double slope = (2 - p->difference) * null - p->discordant;
  const double product = 4 * (p->discordant - p->difference) * null * (1 - null);
  const double second = (sqrt(fmax(slope * slope + product, 0)) - slope) / 4;
  return standardised(p->difference - null, (2 * second + null * (1 - null)) / p->size);
}

/* The likeliest first proportion under the null is a root of a cubic (Farrington and Manning
 * 1990). */
double separate_deviate(const void *proportions, double null) {
  const struct two_proportions *p = proportions;
  const double ratio = p->second_size / p->first_size, a = 1 + ratio;
  const double b = -(a + p->first + ratio * p->second + null * (ratio + 2)) / a;
  const double c = (null * (null + 2 * p->first + a) + p->first + ratio * p->second) / a;
  const double d = -p->first * null * (1 + null) / a;
  const double v = b * b * b / 27 - b * c / 6 + d / 2, u = sqrt(fmax(b * b / 9 - c / 3, 1e-200));
  const double angle = (acos(-1) + acos(fmin(fmax(v / (u * u * u), -1), 1))) / 3;
  const double root = 2 * u * cos(angle) - b / 3;
  const double pooled = (p->first + ratio * p->second) / a;
  const double first = null == 0 ? pooled : clamp(root, fmax(null, 0), fmin(1 + null, 1));
  const double second = first - null;
  const double x = first * (1 - first) / p->first_size, y = second * (1 - second) / p->second_size;
  return standardised(p->first - p->second - null,
                      x + y - 2 * p->correlation * sqrt(fmax(x * y, 0)));
}

/* The sum of many slight units is normal, so only the others need to be gone through. */
struct wild_terms wild_terms_of(double difference, struct wild_unit *units, size_t size) {
  static const double slight = 1.0 / 150;
  double squares = 0, cubes = 0, shares = 0;
  for (size_t i = 0; i < size; i++) {
    squares += units[i].copies * units[i].influence * units[i].influence;
    cubes += units[i].copies * units[i].influence * units[i].influence * units[i].influence;
    shares += units[i].copies * units[i].share * units[i].share;
  }
  struct wild_terms terms = {difference, squares > 0 ? cubes / squares : 0, 0, units, 0, {0, 0, 0}};
  for (size_t i = 0; i < size; i++) {
    const struct wild_unit unit = units[i];
    if (unit.influence * unit.influence > slight * squares ||
        unit.share * unit.share > slight * shares) {
      units[terms.size++] = unit;
    } else {
      terms.rest[0] += unit.copies * unit.influence * unit.influence;
      terms.rest[1] += unit.copies * unit.influence * unit.share;
      terms.rest[2] += unit.copies * unit.share * unit.share;
    }
  }
  return terms;
}

/* A sample tends to lack the rare rows that would carry a difference further from 0. So a null
 * that lies beyond the estimate has the variance of the influence values tilted to it, where that
 * is larger, as in Tango's test. The test of no difference is untouched.
 *
 * The saddlepoint approximation takes the place of random signs. The sum's cumulant generating
 * function is K(t) = sum of log cosh(t u). Newton's steps from 0 never overshoot the t at which K'
 * is the gap, and Barndorff-Nielsen's r* is the deviate. Where all terms have one sign, t has no
 * bound, and the floor under v gives the mid-p value of that outcome. */
double wild_deviate(const void *context, double null) {
  const struct wild_terms *terms = context;
  const double shift = terms->difference - null, gap = fabs(shift);
  const double beyond = fmax(fabs(null) - fmax(copysign(1, null) * terms->difference, 0), 0);
  const double rest = terms->rest[0] + shift * (2 * terms->rest[1] + shift * terms->rest[2]) +
                      beyond * fmax(copysign(1, null) * terms->skew, terms->least_skew);
  if (gap == 0)
    return 0;
  double t = 0, curvature = 0, cumulant = 0;
  for (int step = 0, last = 0;; step++) {
    double slope = t * rest;
    curvature = rest;
    for (size_t i = 0; i < terms->size; i++) {
      const struct wild_unit *unit = terms->units + i;
      const double u = fabs(unit->influence + shift * unit->share);
      const double e = t > 0 ? exp(-2 * t * u) : 1, mean = (1 - e) / (1 + e);
      slope += unit->copies * u * mean;
      curvature += unit->copies * u * u * (1 - mean * mean);
      if (last)
        cumulant += unit->copies * (t * u + log((1 + e) / 2));
    }
    if (last)
      break;
    const double move = gap - slope > 1e-12 * gap ? (gap - slope) / curvature : 0;
    t += isfinite(move) ? move : 0;
    last = !(move > 1e-5 * t) || !isfinite(move) || step == 60;
  }
  const double w = sqrt(fmax(2 * (t * gap - cumulant) - t * t * rest, 0));
  const double v = fmax(t * sqrt(curvature), fmin(w, sqrt(2 / acos(-1))));
  return copysign(w < 1e-2 ? t * sqrt(curvature) : fmax(w + log(v / w) / w, 0), shift);
}
