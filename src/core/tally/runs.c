#include "tally/runs.h"

static double sum_of(const double *values, size_t from, size_t to) {
  long double sum = 0;
  for (size_t k = from; k < to; k++)
    sum += values[k];
  return (double)sum;
}

void split_sums(const double *values, size_t size, const size_t *cuts, size_t count,
                const struct run_sums *sums) {
  size_t last = 0;
  double above = 0;
  for (size_t j = 0; j < count; j++) {
    sums->between[j] = sum_of(values, last, cuts[j]);
    above += sums->between[j];
    sums->above[j] = above;
    last = cuts[j];
  }
  double below = sum_of(values, last, size);
  for (size_t j = count; j-- > 0;) {
    sums->below[j] = below;
    below += sums->between[j];
  }
}
