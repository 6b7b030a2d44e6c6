/* A row is shared among three cells by a quadratic B-spline, whose shares have a continuous slope.
 * A Gaussian over the cells does the rest of the blurring. Scores beyond the cells are tied. */
#include "linear/smooth.h"

#include <math.h>
#include <string.h>

enum { CELLS = 8192, CELLS_PER_UNIT = 2, MARGIN = 2 * BLUR_REACH + 2 };

struct smoother new_smoother(struct job *job, const struct phi_grid *phi,
                             const struct training *data) {
  struct smoother s = {.phi = phi, .positive = data->positive, .rows = data->table.rows};
  s.sharp = job_zeros(job, CELLS, sizeof *s.sharp);
  s.blurred = job_zeros(job, CELLS, sizeof *s.blurred);
  s.slopes = job_zeros(job, CELLS, sizeof *s.slopes);
  const double spline_variance = 0.25, variance = CELLS_PER_UNIT * CELLS_PER_UNIT - spline_variance;
  double sum = 0;
  for (int k = -BLUR_REACH; k <= BLUR_REACH; k++)
    sum += s.blur[k + BLUR_REACH] = exp(-k * k / (2 * variance));
  for (size_t k = 0; k <= 2 * (size_t)BLUR_REACH; k++)
    s.blur[k] /= sum;
  return s;
}

struct place {
  size_t cell;
  double past; /* from 0 to 1 */
  bool inside;
};

static inline struct place place_of(double score) {
  const double at = score * CELLS_PER_UNIT + CELLS / 2.0;
  const double raised = at > MARGIN ? at : MARGIN;
  const double held = raised < CELLS - MARGIN ? raised : CELLS - MARGIN;
  const int cell = (int)held;
  return (struct place){(size_t)cell, held - cell, held == at};
}

/* Writes cells `first` to `last`. The kernel is symmetric, so this is its own transpose. */
static void blur_cells(const struct smoother *s, const struct phi_cell *in, size_t first,
                       size_t last, struct phi_cell *out) {
  for (size_t c = first; c <= last; c++) {
    struct phi_cell sum = {{0, 0}};
    for (size_t k = 0; k <= 2 * (size_t)BLUR_REACH; k++) {
      sum.of[0] += s->blur[k] * in[c + k - BLUR_REACH].of[0];
      sum.of[1] += s->blur[k] * in[c + k - BLUR_REACH].of[1];
    }
    out[c] = sum;
  }
}

double smooth_w(struct smoother *s, const double *scores, const double *weights) {
  struct phi_cell *sharp = s->sharp;
  memset(sharp + s->first, 0, (s->last - s->first + 1) * sizeof *sharp);
  size_t least = CELLS, most = 0;
  for (size_t i = 0, rows = s->rows; i < rows; i++) {
    const struct place p = place_of(scores[i]);
    const size_t label = bit_at(s->positive, i);
    const double half = weights[i] / 2, low = half * (1 - p.past) * (1 - p.past);
    const double high = half * p.past * p.past;
    sharp[p.cell - 1].of[label] += low;
    sharp[p.cell].of[label] += weights[i] - low - high;
    sharp[p.cell + 1].of[label] += high;
    least = size_min(least, p.cell);
    most = size_max(most, p.cell);
  }
  s->first = least - 1 - BLUR_REACH;
  s->last = most + 1 + BLUR_REACH;
  blur_cells(s, sharp, s->first, s->last, s->blurred);
  return cells_w(s->phi, s->blurred + s->first, s->last - s->first + 1);
}

void smooth_w_slopes(struct smoother *s, const double *scores, const double *weights,
                     double *slopes) {
  cells_w_slopes(s->phi, s->blurred + s->first, s->last - s->first + 1, s->slopes + s->first);
  struct phi_cell *worth = s->blurred;
  blur_cells(s, s->slopes, s->first + BLUR_REACH, s->last - BLUR_REACH, worth);
  for (size_t i = 0, rows = s->rows; i < rows; i++) {
    const struct place p = place_of(scores[i]);
    const size_t label = bit_at(s->positive, i);
    const double below = worth[p.cell].of[label] - worth[p.cell - 1].of[label];
    const double above = worth[p.cell + 1].of[label] - worth[p.cell].of[label];
    slopes[i] = p.inside ? CELLS_PER_UNIT * weights[i] * (below + p.past * (above - below)) : 0;
  }
}
