#include "infer/shift.h"

#include <math.h>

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

/* The weight of the pairs up to some number, and the nearest differences on either side of it. */
struct probe {
  double weight, at_most, above;
};

static struct probe probe_at(size_t blocks, const double *weights, const struct sample *x,
                             const struct sample *y, double limit) {
  struct probe p = {0, -INFINITY, INFINITY};
  for (size_t b = 0; b < blocks; b++) {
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
    p.weight += weights[b] * pairs;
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

void shift_limits(struct job *job, const struct ranking *r, size_t first, size_t second,
                  const double *outside, double *shift) {
  const size_t blocks = r->ties.blocks, count = 4;
  double *weights = job_alloc(job, blocks, sizeof *weights);
  const struct sample x = sample_of(job, r, first), y = sample_of(job, r, second);
  struct bracket whole = {.low = INFINITY, .high = -INFINITY};
  for (size_t b = 0; b < blocks; b++) {
    const size_t x0 = x.starts[b], x1 = x.starts[b + 1], y0 = y.starts[b], y1 = y.starts[b + 1];
    const double n = x.before[x1] - x.before[x0], m = y.before[y1] - y.before[y0];
    weights[b] = 1 / (n + m + 1);
    if (n * m == 0)
      continue;
    whole.low = fmin(whole.low, difference(x.value[x0], y.value[y1 - 1]));
    whole.high = fmax(whole.high, difference(x.value[x1 - 1], y.value[y0]));
    whole.through += weights[b] * n * m;
  }
  const double total = whole.through, rounding = 1e-13 * total;
  struct bracket brackets[] = {whole, whole, whole, whole};
  brackets[0].target = total / 2 - rounding;
  brackets[1].target = total / 2 + rounding;
  brackets[2].target = outside[0] + rounding;
  brackets[3].target = total - outside[1] - rounding;
  /* Each walk narrows every bracket. 64 halvings end the search on any input. */
  for (size_t k = 0; k < count; k++) {
    struct bracket *b = &brackets[k];
    for (size_t slow = 0, halvings = 0; b->low < b->high && halvings <= 64;) {
      const double before = b->through - b->under;
      const bool stalled = slow >= 2;
      const struct probe p = probe_at(blocks, weights, &x, &y, next_limit(b, stalled));
      for (size_t later = k; later < count; later++)
        narrow(&brackets[later], p);
      halvings += stalled;
      slow = stalled || b->through - b->under < before / 2 ? 0 : slow + 1;
      job_poll(job);
    }
  }
  const double below = brackets[0].high, above = brackets[1].high;
  shift[0] = below == -above ? 0 : below / 2 + above / 2;
  shift[1] = outside[0] < 0 ? -INFINITY : brackets[2].high;
  shift[2] = outside[1] < 0 ? INFINITY : brackets[3].high;
  job_free_since(job, weights);
}
