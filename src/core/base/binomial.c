/* The successes are the uniforms below `chance`. An order statistic of the uniforms is a beta
 * variate, and on either side of it they are uniform again. Taking the one nearest to `chance`
 * leaves about the square root of the successes undecided, so a few steps suffice. */
#include "base/binomial.h"

#include <math.h>

enum { FEW_SUCCESSES = 30 };

/* Marsaglia's polar method. */
static double draw_normal(struct stream *stream) {
  for (;;) {
    const double x = 2 * stream_uniform(stream) - 1, y = 2 * stream_uniform(stream) - 1;
    const double square = x * x + y * y;
    if (square < 1 && square > 0)
      return x * sqrt(-2 * log(square) / square);
  }
}

/* Marsaglia and Tsang's method, for a shape of at least 1. */
static double draw_gamma(struct stream *stream, double shape) {
  const double d = shape - 1.0 / 3, c = 1 / sqrt(9 * d);
  for (;;) {
    const double x = draw_normal(stream), root = 1 + c * x, v = root * root * root;
    const double u = stream_uniform(stream), square = x * x;
    if (v > 0 && (u < 1 - 0.0331 * square * square || log(u) < square / 2 + d * (1 - v + log(v))))
      return d * v;
  }
}

/* Walks up the distribution function. */
static double draw_few(struct stream *stream, double trials, double chance) {
  const double odds = chance / (1 - chance);
  double mass = exp(trials * log1p(-chance)), u = stream_uniform(stream), successes = 0;
  while (u >= mass && mass > 0 && successes < trials) {
    u -= mass;
    mass *= odds * (trials - successes) / (successes + 1);
    successes++;
  }
  return mass > 0 ? successes : draw_few(stream, trials, chance);
}

double draw_binomial(struct stream *stream, double trials, double chance) {
  if (trials <= 0 || chance <= 0)
    return 0;
  if (chance > 0.5)
    return trials - draw_binomial(stream, trials, 1 - chance);
  if (trials * chance < FEW_SUCCESSES)
    return draw_few(stream, trials, chance);
  const double rank = floor(trials * chance), below = draw_gamma(stream, rank);
  const double at = below / (below + draw_gamma(stream, trials + 1 - rank));
  if (at > chance)
    return draw_binomial(stream, rank - 1, chance / at);
  return rank + draw_binomial(stream, trials - rank, (chance - at) / (1 - at));
}
