#include "concordance/follow-up.h"

#include <math.h>

/* Which rows are censored is a matter of chance, so neither loop branches on it. */

struct horizon_counts count_at_horizon(const struct follow_up *rows, double horizon) {
  struct horizon_counts counts = {0, 0, 0};
  for (size_t i = 0; i < rows->size; i++) {
    const size_t past = rows->time[i] > horizon, lost = rows->status[i] == 0;
    counts.censored += lost & (1 - past);
    counts.reaching += lost & (size_t)(rows->time[i] == horizon);
    counts.past += past;
  }
  return counts;
}

void see_at_horizon(const struct follow_up *rows, double horizon, size_t known,
                    struct seen_rows seen) {
  for (size_t i = 0, k = 0; i < rows->size; i++) {
    const int past = rows->time[i] > horizon, censored = (rows->status[i] == 0) & !past;
    seen.time[i] = (const double[]){rows->time[i], INFINITY}[past];
    seen.censored[i] = censored;
    if (k < known) {
      seen.known[k] = (int)i + 1;
      seen.positive[k] = (rows->status[i] == 1) & !past;
    }
    k += (size_t)!censored;
  }
}
