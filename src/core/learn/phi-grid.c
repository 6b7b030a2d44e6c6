#include "learn/phi-grid.h"

/* A difference of areas over fewer ranks than this has lost too many digits. */
static const double NARROW = 1e-7;

struct phi_grid phi_grid_of(struct job *job, const double *value, size_t steps) {
  double *area = job_alloc(job, steps + 1, sizeof *area);
  area[0] = 0;
  for (size_t k = 0; k < steps; k++)
    area[k + 1] = area[k] + (value[k] + value[k + 1]) / 2 / (double)steps;
  return (struct phi_grid){steps, value, area};
}

struct point {
  double value, area;
};

static inline struct point point_at(const struct phi_grid *phi, double u) {
  const double steps = (double)phi->steps, place = u > 0 ? (u < 1 ? u * steps : steps) : 0;
  const size_t k = size_min((size_t)(int)place, phi->steps - 1);
  const double past = place - (double)k;
  const double value = phi->value[k] + past * (phi->value[k + 1] - phi->value[k]);
  return (struct point){value, phi->area[k] + past * (phi->value[k] + value) / (2 * steps)};
}

double phi_grid_mean(const struct phi_grid *phi, double from, double to) {
  if (to - from < NARROW)
    return point_at(phi, (from + to) / 2).value;
  return (point_at(phi, to).area - point_at(phi, from).area) / (to - from);
}

static struct phi_cell total_of(const struct phi_cell *cells, size_t count) {
  struct phi_cell total = {{0, 0}};
  for (size_t c = 0; c < count; c++) {
    total.of[0] += cells[c].of[0];
    total.of[1] += cells[c].of[1];
  }
  return total;
}

double cells_w(const struct phi_grid *phi, const struct phi_cell *cells, size_t count) {
  const struct phi_cell total = total_of(cells, count);
  if (!(total.of[0] > 0 && total.of[1] > 0))
    return phi->area[phi->steps];
  const double share = 1 / (total.of[0] + total.of[1]);
  double below = 0, sum = 0;
  for (size_t c = 0; c < count; c++) {
    const double width = (cells[c].of[0] + cells[c].of[1]) * share;
    if (cells[c].of[1] > 0)
      sum += cells[c].of[1] * phi_grid_mean(phi, below, below + width);
    below += width;
  }
  return sum / total.of[1];
}

/* With P positives in all, P W is the sum over cells of positives * mean phi. Any weight that
 * enters a cell widens it, and lifts the ranks of every cell above; a positive earns the mean too.
 */
void cells_w_slopes(const struct phi_grid *phi, const struct phi_cell *cells, size_t count,
                    struct phi_cell *slopes) {
  const struct phi_cell total = total_of(cells, count);
  const double share = 1 / (total.of[0] + total.of[1]);
  double top = 1, lift = 0;
  for (size_t c = count; c-- > 0;) {
    const double weight = cells[c].of[0] + cells[c].of[1], bottom = top - weight * share;
    const double rate = weight > 0 ? cells[c].of[1] / weight : 0;
    const double mean = phi_grid_mean(phi, bottom, top), at_top = point_at(phi, top).value;
    const double any = lift + rate * (at_top - mean);
    slopes[c] = (struct phi_cell){{any / total.of[1], (any + mean) / total.of[1]}};
    lift += rate * (at_top - point_at(phi, bottom).value);
    top = bottom;
  }
}
