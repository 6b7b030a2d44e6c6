#include "tally/cuts.h"

#include <math.h>

/* By dynamic programming. gain[j * size + b] is twice the greatest area, less a constant, of a
 * chain of j + 1 links from the origin to point b, and from[] is the point before b. */
size_t best_chain(struct job *job, const struct chain_points *points, size_t most, size_t *chain) {
  const size_t size = points->size, end = size - 1;
  double *link = job_alloc(job, size, sizeof *link);
  double *gain = job_alloc(job, size, most * sizeof *gain);
  size_t *from = job_zeros(job, size, most * sizeof *from);
  for (size_t b = 0; b < size; b++) {
    const size_t reach = size_min((size_t)points->reach[b], b);
    for (size_t a = 0; a < reach; a++)
      link[a] = points->x[b] * points->y[a] - points->x[a] * points->y[b];
    gain[b] = reach > 0 ? 0 : -INFINITY;
    for (size_t j = 1; j < most; j++) {
      const double *before = gain + (j - 1) * size;
      double best = -INFINITY;
      for (size_t a = reach; a-- > 1 && before[a] > -INFINITY;)
        if (before[a] + link[a] >= best) {
          best = before[a] + link[a];
          from[j * size + b] = a;
        }
      gain[j * size + b] = best;
    }
    job_poll(job);
  }
  size_t links = 1;
  for (size_t j = 1; j < most; j++)
    if (gain[j * size + end] > gain[(links - 1) * size + end])
      links = j + 1;
  chain[links] = end;
  for (size_t j = links; j > 0; j--)
    chain[j - 1] = from[(j - 1) * size + chain[j]];
  return links;
}
