#include "infer/shift.h"

#include <math.h>

#include "sort/keys.h"

/* One sample alone. `before[i]` is the number of rows before value i. */
struct sample {
  double *value, *before;
  size_t *starts;
};

static struct sample sample_of(struct job *job, const struct paired_samples *s,
                               const double *rows) {
  const struct sample sample = {job_alloc(job, s->size + 1, sizeof(double)),
                                job_alloc(job, s->size + 2, sizeof(double)),
                                job_zeros(job, s->blocks + 1, sizeof(size_t))};
  sample.before[0] = 0;
  for (size_t b = 0, k = 0, size = 0; b < s->blocks; sample.starts[++b] = size)
    for (; k < (size_t)s->ends[b]; k++) {
      sample.value[size] = s->value[k];
      sample.before[size + 1] = sample.before[size] + rows[k];
      size += rows[k] > 0;
    }
  return sample;
}

static inline double difference(double x, double y) {
  return x == y ? 0 : x - y;
}

/* The weight of the pairs up to some number, and the nearest differences on either side of it. */
struct probe {
  double weight, at_most, above;
};

static struct probe probe_at(const struct paired_samples *s, const struct sample *x,
                             const struct sample *y, double limit) {
  struct probe p = {0, -INFINITY, INFINITY};
  for (size_t b = 0; b < s->blocks; b++) {
    const size_t x_end = x->starts[b + 1], y_end = y->starts[b + 1];
    double pairs = 0;
    /* Each step moves along one sample. Which one is a coin's toss, so there is no branch. */
    for (size_t i = x->starts[b], j = y->starts[b]; i < x_end && j < y_end;) {
      const double gap = difference(x->value[i], y->value[j]);
      const bool within = gap <= limit;
      const double gaps[3] = {-INFINITY, gap, INFINITY};
      const double low = gaps[within], high = gaps[1 + within];
      p.at_most = low > p.at_most ? low : p.at_most;
      p.above = high < p.above ? high : p.above;
      pairs += within * (x->before[i + 1] - x->before[i]) * (y->before[y_end] - y->before[j]);
      i += within;
      j += !within;
    }
    p.weight += s->weights[b] * pairs;
  }
  return p;
}

/* The quantile is a difference from `low` to `high`. The pairs under `low` weigh `under`, and those
 * up to `high` weigh `through`. */
struct bracket {
  double target, low, high, under, through;
};

static void narrow(struct bracket *b, struct probe p) {
  if (p.weight >= b->target && p.at_most <= b->high) {
    b->high = p.at_most;
    b->through = p.weight;
  } else if (p.weight < b->target && p.above >= b->low) {
    b->low = p.above;
    b->under = p.weight;
  }
}

/* Interpolation, aimed a little past the target from its nearer end so that both ends close in.
 * Where that has stalled, the middle of all the doubles between. */
static double next_limit(const struct bracket *b, bool stalled) {
  const double share = (b->target - b->under) / (b->through - b->under);
  const double aim = share < 0.1 ? 1.5 * share : share > 0.9 ? 1 - 1.5 * (1 - share) : share;
  const double limit = b->low + aim * (b->high - b->low);
  if (!stalled && limit >= b->low && limit < b->high)
    return limit;
  const uint64_t low = key_of_double(b->low);
  return double_of_key(low + (key_of_double(b->high) - low) / 2);
}

void difference_quantiles(struct job *job, const struct paired_samples *s, const double *targets,
                          size_t count, double *quantiles) {
  const struct sample x = sample_of(job, s, s->first), y = sample_of(job, s, s->second);
  struct bracket whole = {.low = INFINITY, .high = -INFINITY};
  for (size_t b = 0; b < s->blocks; b++) {
    const size_t x0 = x.starts[b], x1 = x.starts[b + 1], y0 = y.starts[b], y1 = y.starts[b + 1];
    if (x0 == x1 || y0 == y1)
      continue;
    whole.low = fmin(whole.low, difference(x.value[x0], y.value[y1 - 1]));
    whole.high = fmax(whole.high, difference(x.value[x1 - 1], y.value[y0]));
    whole.through += s->weights[b] * (x.before[x1] - x.before[x0]) * (y.before[y1] - y.before[y0]);
  }
  struct bracket *brackets = job_alloc(job, count, sizeof *brackets);
  for (size_t k = 0; k < count; k++) {
    brackets[k] = whole;
    brackets[k].target = targets[k];
  }
  /* Each walk narrows every bracket. 64 halvings end the search on any input. */
  for (size_t k = 0; k < count; k++) {
    struct bracket *b = &brackets[k];
    for (size_t slow = 0, halvings = 0; b->low < b->high && halvings <= 64;) {
      const double before = b->through - b->under;
      const bool stalled = slow >= 2;
      const struct probe p = probe_at(s, &x, &y, next_limit(b, stalled));
      for (size_t later = k; later < count; later++)
        narrow(&brackets[later], p);
      halvings += stalled;
      slow = stalled || b->through - b->under < before / 2 ? 0 : slow + 1;
      job_poll(job);
    }
    quantiles[k] = b->high;
  }
}
