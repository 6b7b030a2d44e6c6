/* Bins: the few steps that follow the cells best, by dynamic programming (Fisher 1958). */
#include "scorecard/column.h"

#include <math.h>
#include <stdlib.h>

/* Of more categories than this, neighbours in risk are joined before the search. */
enum { MOST_EDGES = 256 };

/* A strong column is shrunk little, so its curve has more noise. Each of its bins must add this
 * share of what the column does, or else as much as a significant one would. */
static const double GAIN_SHARE = 0.005, SIGNIFICANT = 2;

struct ranked_cell {
  double peak;
  size_t cell;
};

struct edge {
  size_t cells; /* before it, in the order of the search; and their sums */
  struct parabola sum;
  double share, toll;
};

struct step_space {
  struct ranked_cell *order;
  struct edge *edges;
  double *best;  /* at edge * most + k: the greatest height of k + 1 bins that end there */
  size_t *start; /* and the edge at which the last of them starts */
};

struct step_space *step_space_for(struct job *job, size_t cells, size_t most) {
  struct step_space *space = job_alloc(job, 1, sizeof *space);
  space->order = job_alloc(job, cells, sizeof *space->order);
  space->edges = job_alloc(job, cells + 1, sizeof *space->edges);
  space->best = job_alloc(job, (MOST_EDGES + 1) * most, sizeof *space->best);
  space->start = job_alloc(job, (MOST_EDGES + 1) * most, sizeof *space->start);
  return space;
}

double impose_trend(struct parabola *cells, size_t count, enum trend trend,
                    struct step_space *space) {
  struct edge *pools = space->edges;
  size_t size = 0;
  double lost = 0;
  for (size_t k = 0; k < count; k++) {
    struct parabola pool = cells[k];
    lost += parabola_height(pool);
    while (size > 0 && trend * (parabola_peak(pool) - parabola_peak(pools[size - 1].sum)) < 0) {
      size--;
      pool.curvature += pools[size].sum.curvature;
      pool.pull += pools[size].sum.pull;
    }
    pools[size++] = (struct edge){.cells = k + 1, .sum = pool};
  }
  for (size_t p = 0, k = 0; p < size; p++) {
    lost -= parabola_height(pools[p].sum);
    for (; k < pools[p].cells; k++)
      cells[k].pull = cells[k].curvature * parabola_peak(pools[p].sum);
  }
  return lost;
}

static int by_peak(const void *left, const void *right) {
  const struct ranked_cell *a = left, *b = right;
  if (a->peak < b->peak || a->peak > b->peak)
    return a->peak < b->peak ? -1 : 1;
  return (a->cell > b->cell) - (a->cell < b->cell);
}

/* Gives the number of the last edge. */
static size_t lay_edges(const struct card_column *column, const struct parabola *cells,
                        struct step_space *space) {
  const size_t count = column->ordinary, stride = divide_up(count, MOST_EDGES);
  for (size_t k = 0; k < count; k++)
    space->order[k] = (struct ranked_cell){parabola_peak(cells[k]), k};
  if (column->position == NULL)
    qsort(space->order, count, sizeof *space->order, by_peak);
  struct edge edge = space->edges[0] = (struct edge){0};
  size_t last = 0;
  while (edge.cells < count) {
    const size_t k = space->order[edge.cells++].cell;
    edge.sum.curvature += cells[k].curvature;
    edge.sum.pull += cells[k].pull;
    edge.share += column->share[k];
    edge.toll = column->toll == NULL ? 0 : column->toll[k];
    if (edge.cells % stride == 0 || edge.cells == count)
      space->edges[++last] = edge;
  }
  return last;
}

static inline struct parabola between(const struct edge *from, const struct edge *to) {
  return (struct parabola){to->sum.curvature - from->sum.curvature, to->sum.pull - from->sum.pull};
}

/* What the column would gain if every cell were a bin. */
static double greatest_gain(const struct step_space *space, size_t last) {
  double gain = -parabola_height(space->edges[last].sum);
  for (size_t to = 1; to <= last; to++) {
    const struct parabola cell = between(&space->edges[to - 1], &space->edges[to]);
    gain += cell.curvature > 0 ? parabola_height(cell) : 0;
  }
  return gain;
}

static void search_bins(struct step_space *space, size_t last, const struct step_limits *limits,
                        double price) {
  const size_t most = limits->most;
  for (size_t to = 1; to <= last; to++) {
    double *best = space->best + to * most;
    size_t *start = space->start + to * most;
    for (size_t k = 0; k < most; k++) {
      best[k] = -INFINITY;
      start[k] = 0;
    }
    for (size_t from = 0; from < to; from++) {
      const struct edge *a = &space->edges[from], *b = &space->edges[to];
      const struct parabola bin = between(a, b);
      if (b->share - a->share < limits->min_share || !(bin.curvature > 0))
        break;
      const double height = parabola_height(bin) - price * a->toll;
      if (from == 0)
        best[0] = height;
      for (size_t k = 1; from > 0 && k < most; k++) {
        const double total = space->best[from * most + k - 1] + height;
        if (total > best[k]) {
          best[k] = total;
          start[k] = from;
        }
      }
    }
  }
}

static size_t bin_start(const struct step_space *space, size_t most, size_t to, size_t cuts) {
  return cuts == 0 ? 0 : space->start[to * most + cuts];
}

/* Tolls only place the cuts, so they are given back before the bins are counted. */
static double tolls_paid(const struct step_space *space, size_t most, size_t to, size_t cuts) {
  double paid = 0;
  for (; to > 0; cuts--) {
    to = bin_start(space, most, to, cuts);
    paid += space->edges[to].toll;
  }
  return paid;
}

/* Gives the height of the bins, less their price. */
static double fit_bins(const struct card_column *column, const struct step_limits *limits,
                       const struct parabola *cells, struct step_space *space, double *steps) {
  const size_t last = lay_edges(column, cells, space);
  const double gain = greatest_gain(space, last);
  const double price = fmax(limits->bin_price, fmin(GAIN_SHARE * gain, SIGNIFICANT));
  const size_t most = column->forced || gain > price ? limits->most : 0;
  if (most > 0)
    search_bins(space, last, limits, price);
  double net = parabola_height(space->edges[last].sum);
  const double *heights = space->best + last * limits->most;
  size_t cuts = 0;
  if (column->forced)
    net = -INFINITY;
  for (size_t k = 1; k < most; k++) {
    const double priced =
        heights[k] + price * (tolls_paid(space, limits->most, last, k) - (double)k);
    if (priced > net) {
      net = priced;
      cuts = k;
    }
  }
  for (size_t to = last; to > 0; cuts--) {
    const size_t from = bin_start(space, limits->most, to, cuts);
    const double value = parabola_peak(between(&space->edges[from], &space->edges[to]));
    for (size_t k = space->edges[from].cells; k < space->edges[to].cells; k++)
      steps[space->order[k].cell] = value;
    to = from;
  }
  return net;
}

/* A cell apart gets the mean of the ordinary ones unless it differs from it significantly, or else
 * chance would reward a blank field. Gives the height of these cells. */
static double fit_apart(const struct card_column *column, const struct parabola *cells,
                        double *steps) {
  double sum = 0, share = 0, height = 0;
  for (size_t k = 0; k < column->ordinary; k++) {
    sum += column->share[k] * steps[k];
    share += column->share[k];
  }
  const double mean = share > 0 ? sum / share : steps[0];
  for (size_t k = column->ordinary; k < column->cells; k++) {
    const double gap = parabola_peak(cells[k]) - mean, gain = cells[k].curvature * gap * gap / 2;
    steps[k] = gain < SIGNIFICANT ? mean : mean + gap;
    height += parabola_height(cells[k]) - (gain < SIGNIFICANT ? gain : 0);
  }
  return height;
}

void fit_steps(const struct card_column *column, enum trend trend, const struct step_limits *limits,
               struct parabola *cells, struct step_space *space, double *steps) {
  if (trend != FREE)
    impose_trend(cells, column->ordinary, trend, space);
  double net = column->fixed ? 0 : fit_bins(column, limits, cells, space, steps);
  for (size_t k = 0; column->fixed && k < column->ordinary; k++)
    steps[k] = parabola_peak(cells[k]);
  net += fit_apart(column, cells, steps);
  const struct parabola whole = parabola_sum(cells, column->cells);
  if (!column->forced && net - parabola_height(whole) < limits->column_price)
    for (size_t k = 0; k < column->cells; k++)
      steps[k] = parabola_peak(whole);
}
