#include "histogram/grid.h"

#include <math.h>

#include "sort/sort.h"

enum { AHEAD = 32, UNITS_A_POLL = 1 << 16 };

static inline void add_weights(struct weight_sums *to, const struct weight_sums *more) {
  for (size_t y = 0; y < 2; y++) {
    to->sum[y] += more->sum[y];
    to->squares[y] += more->squares[y];
  }
}

/* An empty cell with no shrinkage has the ratio 0 / 1. */
static inline double pulled_share(double positive, double total, double parent, double shrink) {
  return total + shrink > 1e-9 ? (positive + shrink * parent) / (total + shrink) : 0;
}

/* The row left out has its class's typical weight in the cell: its own, if it is alone there. */
static inline double typical_row(const struct weight_sums *weights, size_t y) {
  return weights->sum[y] > 0 ? fmin(weights->squares[y] / weights->sum[y], weights->sum[y]) : 0;
}

static inline struct shares shares_of(const struct weight_sums *weights,
                                      const struct shares *parent, double shrink) {
  const double positive = weights->sum[1], total = weights->sum[0] + positive;
  struct shares shares = {
      .all = total + shrink > 0 ? (positive + shrink * parent->all) / (total + shrink) : 0};
  for (size_t y = 0; y < 2; y++) {
    const double row = typical_row(weights, y);
    shares.without[y] =
        pulled_share(positive - (y ? row : 0), total - row, parent->without[y], shrink);
  }
  return shares;
}

static inline double squared_error(const struct weight_sums *weights, const struct shares *shares) {
  const double miss[2] = {shares->without[0], 1 - shares->without[1]};
  return weights->sum[0] * miss[0] * miss[0] + weights->sum[1] * miss[1] * miss[1];
}

void axis_intervals(const struct axis *axis, int level, int *interval) {
  interval[0] = 0;
  interval[1] = 1;
  for (size_t k = 0; k < axis->cuts; k++)
    interval[k + 2] = interval[k + 1] + (axis->depth[k] <= level);
}

static struct grid_scratch new_scratch(struct job *job, size_t bins) {
  return (struct grid_scratch){.interval = job_alloc(job, bins, sizeof(int)),
                               .weights = job_zeros(job, bins, sizeof(struct weight_sums)),
                               .size = job_zeros(job, bins, sizeof(size_t)),
                               .occupied = job_alloc(job, bins + 1, sizeof(uint64_t)),
                               .spare = job_alloc(job, bins, sizeof(uint64_t))};
}

struct grid grid_open(struct job *job, struct grid_units units, double shrink) {
  const size_t count = units.count;
  struct grid grid = {.job = job,
                      .units = units,
                      .shrink = shrink,
                      .cells = job_alloc(job, 2 * count, sizeof(struct cell)),
                      .leaves = job_alloc(job, count, sizeof(size_t)),
                      .spare_leaves = job_alloc(job, count, sizeof(size_t)),
                      .order = job_alloc(job, count, sizeof(uint32_t)),
                      .spare_order = job_alloc(job, count, sizeof(uint32_t)),
                      .weights = job_alloc(job, count, sizeof(struct weight_sums)),
                      .spare_weights = job_alloc(job, count, sizeof(struct weight_sums)),
                      .scratch = job_alloc(job, job->threads, sizeof(struct grid_scratch))};
  size_t bins = 2;
  for (size_t j = 0; j < units.width; j++)
    bins = size_max(bins, units.axes[j].cuts + 2);
  for (size_t worker = 0; worker < job->threads; worker++)
    grid.scratch[worker] = new_scratch(job, bins);
  grid_restart(&grid);
  return grid;
}

void grid_restart(struct grid *grid) {
  struct cell root = {.size = grid->units.count};
  for (size_t i = 0; i < root.size; i++) {
    grid->order[i] = (uint32_t)i;
    grid->weights[i] = grid->units.weights[i];
    add_weights(&root.weights, &grid->weights[i]);
    if (i % UNITS_A_POLL == 0)
      job_poll(grid->job);
  }
  root.shares = shares_of(&root.weights, &(struct shares){0}, 0);
  grid->cells[0] = root;
  grid->leaves[0] = grid->steps = 0;
  grid->cell_count = grid->leaf_count = 1;
}

/* Sums a cell's units by interval, and returns how many intervals they occupy. */
static size_t sum_intervals(const struct grid *grid, const struct cell *cell, const int *bin,
                            const struct grid_scratch *s) {
  const size_t last = grid->units.count - 1, end = cell->from + cell->size;
  size_t occupied = 0;
  for (size_t i = cell->from; i < end; i++) {
    __builtin_prefetch(bin + grid->order[size_min(i + AHEAD, last)]);
    const size_t interval = (size_t)s->interval[bin[grid->order[i]]];
    s->occupied[occupied] = interval;
    occupied += s->size[interval]++ == 0;
    add_weights(&s->weights[interval], &grid->weights[i]);
  }
  return occupied;
}

static void clear_intervals(const struct grid_scratch *s, size_t occupied) {
  for (size_t k = 0; k < occupied; k++) {
    s->weights[s->occupied[k]] = (struct weight_sums){0};
    s->size[s->occupied[k]] = 0;
  }
}

/* A cell's squared error as it is, after a split, and after a split into parts of the same sizes
 * that all have the cell's own share. The last differs from the first, since any split undoes some
 * of the cell's shrinkage. */
struct errors {
  double whole, split, blind;
};

static void add_errors(struct errors *errors, const struct cell *cell, double shrink,
                       const struct grid_scratch *s, size_t occupied) {
  const struct shares own = shares_of(&cell->weights, &cell->shares, 0);
  errors->whole += squared_error(&cell->weights, &cell->shares);
  for (size_t k = 0; k < occupied; k++) {
    const struct weight_sums *weights = &s->weights[s->occupied[k]];
    struct shares shares = shares_of(weights, &cell->shares, shrink);
    errors->split += squared_error(weights, &shares);
    for (size_t y = 0; y < 2; y++) {
      const double others = weights->sum[0] + weights->sum[1] - typical_row(weights, y);
      shares.without[y] =
          pulled_share(others * own.without[y], others, cell->shares.without[y], shrink);
    }
    errors->blind += squared_error(weights, &shares);
  }
}

double grid_gain(const struct grid *grid, struct step step, size_t worker) {
  const struct axis *axis = &grid->units.axes[step.axis];
  const struct grid_scratch *s = &grid->scratch[worker];
  axis_intervals(axis, step.level, s->interval);
  struct errors errors = {0};
  for (size_t leaf = 0; leaf < grid->leaf_count; leaf++) {
    const struct cell *cell = &grid->cells[grid->leaves[leaf]];
    if (cell->size == 1)
      continue;
    const size_t occupied = sum_intervals(grid, cell, axis->bin, s);
    if (occupied > 1)
      add_errors(&errors, cell, grid->shrink, s, occupied);
    clear_intervals(s, occupied);
  }
  return fmin(errors.whole, errors.blind) - errors.split;
}

/* Appends a cell for each occupied interval, and moves the units into them. */
static void split_cell(struct grid *grid, size_t parent, const int *bin, size_t occupied) {
  const struct grid_scratch *s = grid->scratch;
  const struct cell *cell = &grid->cells[parent];
  sort_keys(s->occupied, s->spare, occupied);
  for (size_t k = 0, from = cell->from; k < occupied; k++) {
    const size_t interval = s->occupied[k], size = s->size[interval];
    const struct weight_sums *weights = &s->weights[interval];
    grid->cells[grid->cell_count++] = (struct cell){
        *weights, shares_of(weights, &cell->shares, grid->shrink), parent, grid->steps, from, size};
    s->size[interval] = from;
    from += size;
  }
  for (size_t i = cell->from; i < cell->from + cell->size; i++) {
    const size_t to = s->size[s->interval[bin[grid->order[i]]]]++;
    grid->spare_order[to] = grid->order[i];
    grid->spare_weights[to] = grid->weights[i];
    if (i % UNITS_A_POLL == 0)
      job_poll(grid->job);
  }
  memcpy(grid->order + cell->from, grid->spare_order + cell->from, cell->size * sizeof(uint32_t));
  memcpy(grid->weights + cell->from, grid->spare_weights + cell->from,
         cell->size * sizeof(struct weight_sums));
}

void grid_take(struct grid *grid, struct step step) {
  if (grid->steps++ > 0 && grid->leaf_count == grid->units.count)
    return;
  const struct axis *axis = &grid->units.axes[step.axis];
  axis_intervals(axis, step.level, grid->scratch->interval);
  size_t *finer = grid->spare_leaves, count = 0;
  for (size_t leaf = 0; leaf < grid->leaf_count; leaf++) {
    const size_t index = grid->leaves[leaf], first = grid->cell_count;
    const size_t occupied = sum_intervals(grid, &grid->cells[index], axis->bin, grid->scratch);
    if (occupied > 1)
      split_cell(grid, index, axis->bin, occupied);
    for (size_t k = 0; k < occupied; k++)
      finer[count++] = occupied > 1 ? first + k : index;
    clear_intervals(grid->scratch, occupied);
    if (grid->cells[index].size >= UNITS_A_POLL || leaf % 1024 == 0)
      job_poll(grid->job);
  }
  grid->spare_leaves = grid->leaves;
  grid->leaves = finer;
  grid->leaf_count = count;
}

void grid_set_shrink(struct grid *grid, double shrink) {
  grid->shrink = shrink;
  for (size_t k = 1; k < grid->cell_count; k++) {
    struct cell *cell = &grid->cells[k];
    cell->shares = shares_of(&cell->weights, &grid->cells[cell->parent].shares, shrink);
  }
}

double grid_error(const struct grid *grid) {
  double error = 0;
  for (size_t leaf = 0; leaf < grid->leaf_count; leaf++) {
    const struct cell *cell = &grid->cells[grid->leaves[leaf]];
    error += squared_error(&cell->weights, &cell->shares);
  }
  return error;
}
