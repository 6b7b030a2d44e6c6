#include "histogram/lookup.h"

#include "base/parallel.h"

enum { BLOCK = 1 << 14 };

struct lookup {
  const struct stored_cells *cells;
  const struct axis *axes;
  int **interval; /* of each bin, for each step */
  size_t *first_child, *children;
  size_t rows;
  int *found;
};

/* Orders a row against a cell, by the steps after the first `known`. */
static int compare_with_cell(const struct lookup *l, size_t row, size_t cell, size_t known) {
  const struct stored_cells *cells = l->cells;
  const size_t example = (size_t)cells->example[cell] - 1;
  for (size_t step = known; step < (size_t)cells->steps[cell]; step++) {
    const size_t axis = cells->chain[step].axis;
    const int difference = l->interval[step][l->axes[axis].bin[row]] -
                           l->interval[step][cells->examples[axis].bin[example]];
    if (difference != 0)
      return difference;
  }
  return 0;
}

/* The child that holds the row, or the cell itself. */
static size_t child_holding(const struct lookup *l, size_t row, size_t cell) {
  size_t low = l->first_child[cell], high = low + l->children[cell];
  while (low < high) {
    const size_t probe = low + (high - low) / 2;
    const int order = compare_with_cell(l, row, probe, (size_t)l->cells->steps[cell]);
    if (order == 0)
      return probe;
    if (order > 0)
      low = probe + 1;
    else
      high = probe;
  }
  return cell;
}

static void look_up_block(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct lookup *l = context;
  for (size_t row = index * BLOCK; row < size_min((index + 1) * BLOCK, l->rows); row++) {
    size_t cell = 0;
    for (size_t child; (child = child_holding(l, row, cell)) > cell;)
      cell = child;
    l->found[row] = (int)cell + 1;
  }
}

void grid_lookup(struct job *job, const struct stored_cells *cells, const struct axis *axes,
                 size_t rows, int *found) {
  struct lookup l = {.cells = cells,
                     .axes = axes,
                     .interval = job_alloc(job, cells->chain_length, sizeof(int *)),
                     .first_child = job_zeros(job, cells->count, sizeof(size_t)),
                     .children = job_zeros(job, cells->count, sizeof(size_t)),
                     .rows = rows};
  l.found = found;
  for (size_t step = 0; step < cells->chain_length; step++) {
    const struct axis *axis = &axes[cells->chain[step].axis];
    l.interval[step] = job_alloc(job, axis->cuts + 2, sizeof(int));
    axis_intervals(axis, cells->chain[step].level, l.interval[step]);
  }
  for (size_t cell = cells->count - 1; cell > 0; cell--) {
    const size_t parent = (size_t)cells->parent[cell] - 1;
    l.first_child[parent] = cell;
    l.children[parent]++;
  }
  parallel_for(job, divide_up(rows, BLOCK), 100.0 * (double)rows, look_up_block, &l);
}
