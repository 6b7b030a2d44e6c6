/* Hodges and Lehmann's shift: the median difference between a row of one group and a row of
 * another. The pairs are never listed: a walk along both groups counts those up to a difference. */
#include <math.h>

#include "infer/ranks.h"

/* After so many steps that fail to halve the error, every other one halves the bracket. */
enum { STALLS = 6 };

/* One sample alone. `before[i]` is the number of rows before value i. */
struct sample {
  double *value, *before;
  size_t *starts;
};

static struct sample sample_of(struct job *job, const struct ranking *r, size_t group) {
  const struct tie_share *shares = r->shares[group];
  const struct sample sample = {job_alloc(job, r->lengths[group], sizeof(double)),
                                job_alloc(job, r->lengths[group] + 1, sizeof(double)),
                                job_zeros(job, r->ties.blocks + 1, sizeof(size_t))};
  sample.before[0] = 0;
  for (size_t b = 0, i = 0; b < r->ties.blocks; sample.starts[++b] = i)
    for (; shares[i].tie < r->ties.ends[b]; i++) {
      sample.value[i] = r->value[shares[i].tie];
      sample.before[i + 1] = sample.before[i] + shares[i].rows;
    }
  return sample;
}

static inline double difference(double x, double y) {
  return x == y ? 0 : x - y;
}

/* The weight of the pairs up to a limit, and the nearest differences on either side of it. */
struct probe {
  double limit, weight, at_most, above;
};

/* Finds, for each x, the `first` y that leaves a difference within the limit. Each moves from its
 * last place about as far as the one before did, and as the limits close in, hardly at all. */
static struct probe probe_at(size_t blocks, const double *weights, const struct sample *x,
                             const struct sample *y, double limit, uint32_t *first) {
  struct probe p = {limit, 0, -INFINITY, INFINITY};
  for (size_t b = 0; b < blocks; b++) {
    const size_t start = y->starts[b], end = y->starts[b + 1];
    double pairs = 0;
    for (size_t i = x->starts[b], j = start, was = 0; i < x->starts[b + 1]; i++) {
      const double value = x->value[i];
      double within, beyond;
      j = i > x->starts[b] ? size_min(j + first[i] - was, end) : start;
      while ((within = j < end ? difference(value, y->value[j]) : -INFINITY) > limit)
        j++;
      while ((beyond = j > start ? difference(value, y->value[j - 1]) : INFINITY) <= limit) {
        within = beyond;
        j--;
      }
      was = first[i];
      first[i] = (uint32_t)j;
      pairs += (x->before[i + 1] - x->before[i]) * (y->before[end] - y->before[j]);
      p.at_most = within > p.at_most ? within : p.at_most;
      p.above = beyond < p.above ? beyond : p.above;
    }
    p.weight += weights[b] * pairs;
  }
  return p;
}

/* The quantile that leaves the weight `target` under it is a difference from `low` to `high`. */
struct bracket {
  double target, low, high;
};

static void narrow(struct bracket *b, struct probe p) {
  if (p.weight >= b->target)
    b->high = fmin(b->high, p.at_most);
  else
    b->low = fmax(b->low, p.above);
}

/* A step of the secant method, kept inside the bracket so that it drops one difference at least.
 * Where that has stalled, the middle of all the doubles between. */
static double next_limit(const struct bracket *b, struct probe last, double slope, bool stalled) {
  const double limit = last.limit + (b->target - last.weight) / slope;
  const uint64_t low = key_of_double(b->low), high = key_of_double(b->high);
  if (stalled || isnan(limit))
    return double_of_key(low + (high - low) / 2);
  return fmin(fmax(limit, b->low), double_of_key(high - 1));
}

void shift_limits(struct job *job, const struct ranking *r, size_t first, size_t second,
                  const double *outside, double *shift) {
  const size_t blocks = r->ties.blocks, count = 4;
  double *weights = job_alloc(job, blocks, sizeof *weights);
  const struct sample x = sample_of(job, r, first), y = sample_of(job, r, second);
  double total = 0, least = INFINITY, most = -INFINITY, middle = 0, spread = 0;
  for (size_t b = 0; b < blocks; b++) {
    const size_t x0 = x.starts[b], x1 = x.starts[b + 1], y0 = y.starts[b], y1 = y.starts[b + 1];
    const double n = x.before[x1] - x.before[x0], m = y.before[y1] - y.before[y0];
    weights[b] = 1 / (n + m + 1);
    if (n * m == 0)
      continue;
    least = fmin(least, difference(x.value[x0], y.value[y1 - 1]));
    most = fmax(most, difference(x.value[x1 - 1], y.value[y0]));
    const size_t x_part = (x1 - x0) / 4, y_part = (y1 - y0) / 4;
    const double low = x.value[x0 + x_part] - y.value[y1 - 1 - y_part];
    const double high = x.value[x1 - 1 - x_part] - y.value[y0 + y_part];
    total += weights[b] * n * m;
    middle += weights[b] * n * m * (low + high) / 2;
    spread += weights[b] * n * m * (high - low);
  }
  const double rounding = 1e-13 * total;
  struct bracket brackets[] = {{total / 2 + rounding, least, most},
                               {total / 2 - rounding, least, most},
                               {outside[0] + rounding, least, most},
                               {total - outside[1] - rounding, least, most}};
  /* The quartiles give the first guess. Each walk then narrows every bracket, and 64 halvings end
   * the search on any input. */
  struct probe last = {middle / total, total / 2, 0, 0};
  double slope = 0.75 * total * total / spread;
  uint32_t *places = job_zeros(job, r->lengths[first], sizeof *places);
  for (size_t k = 0, probes = 0; k < count; k++) {
    struct bracket *b = &brackets[k];
    double nearest = INFINITY;
    for (size_t slow = 0; b->low < b->high && (k < 2 || outside[k - 2] >= 0); probes++) {
      const double limit = next_limit(b, last, slope, slow >= STALLS && slow % 2 == 0);
      const struct probe p = probe_at(blocks, weights, &x, &y, limit, places);
      for (size_t later = k; later < count; later++)
        narrow(&brackets[later], p);
      /* A few pairs say little of the slope. */
      if (probes > 0 && fabs(p.weight - last.weight) > 8 * weights[0])
        slope = (p.weight - last.weight) / (p.limit - last.limit);
      slow += !(fabs(p.weight - b->target) < nearest / 2);
      nearest = fmin(nearest, fabs(p.weight - b->target));
      last = p;
      if (r->lengths[first] > 1000)
        job_poll(job);
    }
  }
  const double below = brackets[1].high, above = brackets[0].high;
  shift[0] = below == -above ? 0 : below / 2 + above / 2;
  shift[1] = outside[0] < 0 ? -INFINITY : brackets[2].high;
  shift[2] = outside[1] < 0 ? INFINITY : brackets[3].high;
  job_free_since(job, weights);
}
