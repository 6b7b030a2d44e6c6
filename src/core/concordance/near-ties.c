#include "concordance/near-ties.h"

#include <float.h>
#include <math.h>

#include "sort/order.h"

static bool all_whole(const double *values, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (values[i] != trunc(values[i]))
      return false;
  return true;
}

/* The widest gap that is only rounding grows with the mean of the distinct finite times. */
static double widest_gap(const struct keyed_row *sorted, size_t size) {
  long double sum = 0;
  size_t distinct = 0;
  for (size_t k = 0; k < size; k++) {
    const double value = double_of_key(sorted[k].key);
    if (isfinite(value) && (k == 0 || sorted[k].key != sorted[k - 1].key)) {
      sum += value;
      distinct++;
    }
  }
  return sqrt(DBL_EPSILON) * fmax(1, (double)(sum / size_max(distinct, 1)));
}

bool merge_near_ties(struct job *job, double *time, size_t size, const double *horizon,
                     size_t horizons) {
  if (size == 0 || (all_whole(time, size) && all_whole(horizon, horizons)))
    return true;
  const size_t count = size + horizons;
  double *all = job_alloc(job, count, sizeof *all);
  for (size_t i = 0; i < count; i++)
    all[i] = i < size ? time[i] : horizon[i - size];
  const struct scores scores = {all, SCORE_DOUBLE, count};
  const struct pilot pilot = pilot_of_scores(job, &scores);
  const struct keyed_row *sorted = order_rows(job, &scores, NULL, &pilot).rows;
  if (sorted == NULL)
    return false;
  const double gap = widest_gap(sorted, count);
  for (size_t from = 0, to = 1; from < count; from = to++) {
    uint64_t key = sorted[from].key;
    for (; to < count && double_of_key(sorted[to].key) - double_of_key(sorted[to - 1].key) <= gap;
         to++)
      key = sorted[to].row < size ? key : sorted[to].key;
    for (size_t k = from; k < to; k++)
      if (sorted[k].key != key && sorted[k].row < size)
        time[sorted[k].row] = double_of_key(key);
  }
  return true;
}
