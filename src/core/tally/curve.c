#include "tally/curve.h"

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

static void centre(double *influence, const double *weight, double total, size_t size) {
  double mean = 0;
  for (size_t k = 0; k < size; k++)
    mean += weight[k] / total * influence[k];
  for (size_t k = 0; k < size; k++)
    influence[k] -= mean;
}

/* A negative's influence is the curve's height where it stands, held between the heights at the
 * region's two ends. */
void partial_influence(const struct tally *t, const struct region *r, double *influence) {
  double *negative = influence + t->size, fpr = 0, tpr = 0, bottom = 0, top = 0;
  for (size_t k = 0; k < t->size; k++) {
    const double next = fpr + t->negative[k] / t->total_negative, low = r->staircase ? next : fpr;
    influence[k] = positive_credit(r, fpr, next);
    bottom += t->positive[k] / t->total_positive * share_below(low, next, r->from);
    top += t->positive[k] / t->total_positive * share_below(low, next, r->to);
    fpr = next;
  }
  for (size_t k = 0; k < t->size; k++) {
    const double next = tpr + t->positive[k] / t->total_positive;
    negative[k] = mean_clamped(tpr, r->staircase ? tpr : next, bottom, top);
    tpr = next;
  }
  centre(influence, t->positive, t->total_positive, t->size);
  centre(negative, t->negative, t->total_negative, t->size);
}

size_t hull_runs(struct job *job, const struct tally *t, double *ends) {
  struct run {
    double positive, negative;
  } *stack = job_alloc(job, t->size, sizeof *stack);
  size_t runs = 0;
  for (size_t k = 0; k < t->size; k++) {
    struct run run = {t->positive[k], t->negative[k]};
    while (runs > 0 &&
           run.positive * stack[runs - 1].negative >= stack[runs - 1].positive * run.negative) {
      runs--;
      run.positive += stack[runs].positive;
      run.negative += stack[runs].negative;
    }
    stack[runs] = run;
    ends[runs++] = (double)k + 1;
  }
  return runs;
}
