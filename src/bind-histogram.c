/* Histogram rules: see R/ranker-histogram.R for their layout. */
#include "binding-training.h"
#include "histogram/axes.h"
#include "histogram/lookup.h"
#include "histogram/pick.h"

/* The list `depths`, with the list of bins of that name. */
static struct axis *field_axes(struct job *job, SEXP request, const char *name, size_t units) {
  const size_t width = field_length(request, "depths");
  SEXP depths = field_of_type(request, "depths", VECSXP, ANY_LENGTH);
  SEXP bins = field_of_type(request, name, VECSXP, width);
  struct axis *axes = job_alloc(job, width, sizeof *axes);
  for (size_t j = 0; j < width; j++) {
    SEXP depth = element_of_type(depths, j, "depths", INTSXP, ANY_LENGTH);
    axes[j] = (struct axis){INTEGER_RO(element_of_type(bins, j, name, INTSXP, units)),
                            INTEGER_RO(depth), (size_t)Rf_xlength(depth)};
    for (size_t i = 0; i < units; i++)
      if ((size_t)axes[j].bin[i] > axes[j].cuts + 1)
        fail_field(name);
  }
  return axes;
}

/* A row's `totals` are the weight that it stands for, and each of its rows weighs `weights`. */
static struct grid field_grid(struct job *job, SEXP request, double shrink) {
  const size_t count = field_length(request, "totals");
  if (count == 0 || count > INT_MAX / 2)
    fail("A histogram rule takes from 1 to %d rows. Use `counts`, or a sample.", INT_MAX / 2);
  const double *totals = field_doubles(request, "totals", count);
  const double *own = field_doubles_or_null(request, "weights", count);
  const int *positive = field_ints_within(request, "positive", count, 0, 1);
  struct weight_sums *weights = job_zeros(job, count, sizeof *weights);
  for (size_t i = 0; i < count; i++) {
    weights[i].sum[positive[i]] = totals[i];
    weights[i].squares[positive[i]] = own != NULL ? totals[i] * own[i] : totals[i];
  }
  const struct axis *axes = field_axes(job, request, "bins", count);
  return grid_open(job, (struct grid_units){count, field_length(request, "depths"), axes, weights},
                   shrink);
}

static struct step *field_chain(struct job *job, SEXP request, size_t length) {
  const int width = (int)size_min(field_length(request, "depths"), INT_MAX);
  const int *axis = field_ints_within(request, "step_axis", length, 1, width);
  const int *level = field_ints_within(request, "step_level", length, 1, MOST_LEVELS);
  struct step *chain = job_alloc(job, length, sizeof *chain);
  for (size_t k = 0; k < length; k++)
    chain[k] = (struct step){(size_t)axis[k] - 1, level[k]};
  return chain;
}

SEXP bind_halve_columns(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "columns");
  const struct axis_cuts *cuts =
      halve_columns(job, &table, field_doubles_or_null(request, "weights", table.rows),
                    (int)field_size(request, "levels", MOST_LEVELS));
  SEXP result = PROTECT(new_vector(VECSXP, table.width));
  for (size_t j = 0; j < table.width; j++) {
    SEXP axis =
        SET_VECTOR_ELT(result, (R_xlen_t)j, new_result((const char *[]){"cuts", "depth", ""}));
    SET_VECTOR_ELT(axis, 0, doubles_of(cuts[j].at, cuts[j].count));
    int *depth = add_ints(axis, 1, cuts[j].count);
    for (size_t k = 0; k < cuts[j].count; k++)
      depth[k] = cuts[j].depth[k];
  }
  UNPROTECT(1);
  return result;
}

SEXP bind_grid_bins(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "columns");
  SEXP values = field_of_type(request, "cuts", VECSXP, table.width);
  SEXP depths = field_of_type(request, "depths", VECSXP, table.width);
  struct axis_cuts *cuts = job_alloc(job, table.width, sizeof *cuts);
  int **bins = job_alloc(job, table.width, sizeof *bins);
  SEXP result = PROTECT(new_vector(VECSXP, table.width));
  for (size_t j = 0; j < table.width; j++) {
    const size_t count = size_min((size_t)Rf_xlength(VECTOR_ELT(depths, (R_xlen_t)j)), INT_MAX - 2);
    const size_t length = table.columns[j].number != NULL ? count : ANY_LENGTH;
    cuts[j] =
        (struct axis_cuts){count, REAL(element_of_type(values, j, "cuts", REALSXP, length)), NULL};
    bins[j] = add_ints(result, j, table.rows);
  }
  grid_bins(job, &table, cuts, bins);
  UNPROTECT(1);
  return result;
}

/* What each axis alone `gains`; and with `pick`, the given chain carried on. */
SEXP bind_grid_pick(struct job *job, SEXP request) {
  struct grid grid = field_grid(job, request, field_number(request, "shrink"));
  SEXP result = PROTECT(new_result((const char *[]){"step_axis", "step_level", "gains", ""}));
  grid_axis_gains(job, &grid, add_doubles(result, 2, grid.units.width));
  struct step steps[MOST_PICKED_STEPS];
  size_t count = size_min(field_length(request, "step_axis"), MOST_PICKED_STEPS);
  memcpy(steps, field_chain(job, request, count), count * sizeof *steps);
  if (field_flag(request, "pick"))
    count = grid_pick(job, &grid, (int)field_size(request, "levels", MOST_LEVELS), steps, count);
  int *axis = add_ints(result, 0, count), *level = add_ints(result, 1, count);
  for (size_t k = 0; k < count; k++) {
    axis[k] = (int)steps[k].axis + 1;
    level[k] = steps[k].level;
  }
  UNPROTECT(1);
  return result;
}

enum { SHRINK, ERROR, PARENT, STEPS, UNIT, SHARE, POSITIVES, NEGATIVES, LEAVES, SCORES };

static void add_cells(SEXP result, const struct grid *grid) {
  const size_t count = grid->cell_count;
  int *parent = add_ints(result, PARENT, count), *steps = add_ints(result, STEPS, count);
  int *unit = add_ints(result, UNIT, count), *leaves = add_ints(result, LEAVES, grid->leaf_count);
  double *share = add_doubles(result, SHARE, count);
  double *positives = add_doubles(result, POSITIVES, count);
  double *negatives = add_doubles(result, NEGATIVES, count);
  for (size_t k = 0; k < count; k++) {
    const struct cell *cell = &grid->cells[k];
    parent[k] = (int)cell->parent + 1;
    steps[k] = (int)cell->steps;
    unit[k] = (int)grid->order[cell->from] + 1;
    share[k] = cell->shares.all;
    positives[k] = cell->weights.sum[1];
    negatives[k] = cell->weights.sum[0];
  }
  double *scores = add_doubles(result, SCORES, grid->units.count);
  for (size_t k = 0; k < grid->leaf_count; k++) {
    const struct cell *cell = &grid->cells[grid->leaves[k]];
    leaves[k] = (int)grid->leaves[k] + 1;
    for (size_t i = cell->from; i < cell->from + cell->size; i++)
      scores[grid->order[i]] = cell->shares.all;
  }
}

/* The cells of a chain of steps, under whichever of `shrinks` errs least. */
SEXP bind_grid_cells(struct job *job, SEXP request) {
  const size_t length = field_length(request, "step_axis");
  const struct step *chain = field_chain(job, request, length);
  const double *shrinks = field_doubles(request, "shrinks", ANY_LENGTH);
  struct grid grid = field_grid(job, request, 0);
  for (size_t k = 0; k < length; k++) {
    grid_take(&grid, chain[k]);
    job->progress = (double)(k + 1) / (double)length;
    job_poll(job);
  }
  double shrink = 0, least = R_PosInf;
  for (size_t k = 0; k < field_length(request, "shrinks"); k++) {
    grid_set_shrink(&grid, shrinks[k]);
    const double error = grid_error(&grid);
    if (error < least * (1 - 1e-10)) {
      least = error;
      shrink = shrinks[k];
    }
    job_poll(job);
  }
  grid_set_shrink(&grid, shrink);

  SEXP result =
      PROTECT(new_result((const char *[]){"shrink", "error", "parent", "steps", "unit", "share",
                                          "positives", "negatives", "leaves", "scores", ""}));
  *add_doubles(result, SHRINK, 1) = shrink;
  *add_doubles(result, ERROR, 1) = least;
  add_cells(result, &grid);
  UNPROTECT(1);
  return result;
}

SEXP bind_grid_lookup(struct job *job, SEXP request) {
  const size_t rows = field_size(request, "rows", R_XLEN_T_MAX);
  const size_t examples = field_size(request, "examples", INT_MAX);
  const size_t count = field_length(request, "parent"), length = field_length(request, "step_axis");
  if (count == 0 || count > INT_MAX || length > INT_MAX)
    fail_field("parent");
  const struct stored_cells cells = {
      .count = count,
      .parent = field_ints_within(request, "parent", count, 1, (int)count),
      .steps = field_ints_within(request, "steps", count, 0, (int)length),
      .example = field_ints_within(request, "example", count, 1, (int)examples),
      .examples = field_axes(job, request, "example_bins", examples),
      .chain = field_chain(job, request, length),
      .chain_length = length};
  const struct axis *axes = field_axes(job, request, "bins", rows);
  SEXP found = PROTECT(new_vector(INTSXP, rows));
  grid_lookup(job, &cells, axes, rows, INTEGER(found));
  UNPROTECT(1);
  return found;
}
