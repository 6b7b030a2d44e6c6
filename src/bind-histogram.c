#include "binding.h"
#include "histogram/halving.h"
#include "histogram/lookup.h"
#include "histogram/pick.h"

static const int *ints_within(SEXP value, const char *name, size_t length, int least, int most) {
  if (TYPEOF(value) != INTSXP || (size_t)Rf_xlength(value) != length)
    fail_field(name);
  const int *values = INTEGER_RO(value);
  for (size_t i = 0; i < length; i++)
    if (values[i] < least || values[i] > most)
      fail_field(name);
  return values;
}

/* The list `depths`, with the list of bins of that name. */
static struct axis *field_axes(struct job *job, SEXP request, const char *name, size_t units) {
  const size_t width = field_length(request, "depths");
  SEXP depths = field_of_type(request, "depths", VECSXP, ANY_LENGTH),
       bins = field_of_type(request, name, VECSXP, width);
  struct axis *axes = job_alloc(job, width, sizeof *axes);
  for (size_t j = 0; j < width; j++) {
    SEXP depth = VECTOR_ELT(depths, (R_xlen_t)j);
    const size_t cuts = size_min((size_t)Rf_xlength(depth), INT_MAX - 2);
    axes[j] =
        (struct axis){ints_within(VECTOR_ELT(bins, (R_xlen_t)j), name, units, 0, (int)cuts + 1),
                      ints_within(depth, "depths", cuts, 1, MOST_LEVELS), cuts};
  }
  return axes;
}

static struct grid_units field_units(struct job *job, SEXP request) {
  static const char *const sums[] = {"negatives", "positives"};
  static const char *const squares[] = {"negative_squares", "positive_squares"};
  const size_t count = field_length(request, "positives");
  if (count == 0 || count > INT_MAX / 2)
    fail("A histogram rule takes from 1 to %d rows. Use `counts`, or a sample.", INT_MAX / 2);
  struct weight_sums *weights = job_alloc(job, count, sizeof *weights);
  for (size_t y = 0; y < 2; y++) {
    const double *sum = field_doubles(request, sums[y], count);
    const double *square = field_doubles_or_null(request, squares[y], count);
    for (size_t i = 0; i < count; i++) {
      weights[i].sum[y] = sum[i];
      weights[i].squares[y] = square != NULL ? square[i] : sum[i];
    }
  }
  return (struct grid_units){count, field_length(request, "depths"),
                             field_axes(job, request, "bins", count), weights};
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
  const struct gaps *gaps =
      halve_columns(job, &table, field_doubles_or_null(request, "weights", table.rows),
                    (int)field_size(request, "levels", MOST_LEVELS));
  SEXP result = PROTECT(new_vector(VECSXP, table.width));
  for (size_t j = 0; j < table.width; j++) {
    const size_t count = gaps[j].count;
    SEXP axis = new_result((const char *[]){"low", "high", "depth", ""});
    SET_VECTOR_ELT(result, (R_xlen_t)j, axis);
    double *low = add_doubles(axis, 0, count), *high = add_doubles(axis, 1, count);
    int *depth = add_ints(axis, 2, count);
    for (size_t k = 0; k < count; k++) {
      low[k] = gaps[j].low[k];
      high[k] = gaps[j].high[k];
      depth[k] = gaps[j].depth[k];
    }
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
    SEXP at = VECTOR_ELT(values, (R_xlen_t)j);
    const R_xlen_t count = Rf_xlength(VECTOR_ELT(depths, (R_xlen_t)j));
    const bool number = table.columns[j].number != NULL;
    if (TYPEOF(at) != REALSXP || count > INT_MAX - 2 || (number && Rf_xlength(at) != count))
      fail_field("cuts");
    cuts[j] = (struct axis_cuts){REAL_RO(at), (size_t)count};
    bins[j] = add_ints(result, j, table.rows);
  }
  grid_bins(job, &table, cuts, bins);
  UNPROTECT(1);
  return result;
}

SEXP bind_grid_gains(struct job *job, SEXP request) {
  const struct grid_units units = field_units(job, request);
  const struct grid grid = grid_open(job, &units, field_number(request, "shrink"));
  SEXP gains = PROTECT(new_vector(REALSXP, units.width));
  grid_axis_gains(job, &grid, (int)field_size(request, "level", MOST_LEVELS), REAL(gains));
  UNPROTECT(1);
  return gains;
}

SEXP bind_grid_pick(struct job *job, SEXP request) {
  const struct grid_units units = field_units(job, request);
  struct grid grid = grid_open(job, &units, field_number(request, "shrink"));
  struct step steps[MOST_PICKED_STEPS];
  const size_t given = size_min(field_length(request, "step_axis"), MOST_PICKED_STEPS);
  memcpy(steps, field_chain(job, request, given), given * sizeof *steps);
  const size_t count =
      grid_pick(job, &grid, (int)field_size(request, "levels", MOST_LEVELS), steps, given);
  SEXP result = PROTECT(new_result((const char *[]){"step_axis", "step_level", ""}));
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
  double *scores = add_doubles(result, SCORES, grid->units->count);
  for (size_t k = 0; k < grid->leaf_count; k++) {
    const struct cell *cell = &grid->cells[grid->leaves[k]];
    leaves[k] = (int)grid->leaves[k] + 1;
    for (size_t i = cell->from; i < cell->from + cell->size; i++)
      scores[grid->order[i]] = cell->shares.all;
  }
}

/* The cells of a chain of steps, under whichever of `shrinks` errs least. */
SEXP bind_grid_cells(struct job *job, SEXP request) {
  const struct grid_units units = field_units(job, request);
  const size_t length = field_length(request, "step_axis");
  const struct step *chain = field_chain(job, request, length);
  const double *shrinks = field_doubles(request, "shrinks", ANY_LENGTH);
  struct grid grid = grid_open(job, &units, 0);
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
