#include "bind-homogeneity.h"

#include "homogeneity/rank-sums.h"
#include "homogeneity/scores.h"

static struct design read_design(SEXP request, int least_unit) {
  SEXP list = field(request, "design");
  struct design d = field_design(request, "design");
  d.rows = field_length(list, "unit");
  d.permutations = field_size(list, "permutations", INT_MAX);
  if (d.units > d.rows || d.permutations == 0)
    fail_field("design");
  d.unit = field_ints_within(list, "unit", d.rows, least_unit, (int)d.units);
  return d;
}

/* A design may also have its positive `group`, the rows' `weights`, and `folds` with `unit_fold`.
 */
static struct subsets read_subsets(struct job *job, SEXP request, const struct design *design) {
  enum { MOST_FOLDS = 100 };
  SEXP list = field(request, "design");
  struct folds folds = {.repeats = field_length(list, "unit_fold") / design->units};
  if (folds.repeats > 0) {
    folds.each = field_size(list, "folds", MOST_FOLDS);
    folds.of_unit = field_ints(list, "unit_fold", folds.repeats * design->units);
  }
  const size_t group = design->groups > 2 ? field_size(list, "group", design->groups - 1) : 0;
  return subsets_draw(job, design, group, field_doubles_or_null(list, "weights", design->rows),
                      &folds);
}

/* One more than the greatest value that place k of a panel's plan may hold. */
static size_t plan_bound(const struct source *s, size_t k) {
  switch (s->kind) {
  case SOURCE_PROFILE:
  case SOURCE_GRID:
  case SOURCE_WAVE:
    return s->table.width;
  case SOURCE_LEVELS:
    return k == 0 ? s->table.width : CODES - FEATURE_LANES + 1;
  case SOURCE_BALL:
  case SOURCE_RING:
    return s->rows;
  default:
    if (s->kind == SOURCE_TRIPLE && k % RUN_FIELDS == 0)
      return s->space.width * s->space.width;
    return k % RUN_FIELDS == 2 ? 9 : s->space.width;
  }
}

static void read_plan(SEXP list, struct source *s) {
  enum { RUNS = RUN_FIELDS * FEATURE_VECTORS };
  static const size_t sizes[] = {1, 2, 0, 2, RUNS, RUNS, RUNS, RUNS, BALL_CENTRES, BALL_CENTRES};
  s->plan_size = sizes[s->kind];
  if (s->kind == SOURCE_GRID) {
    s->parts = field_size(list, "parts", FEATURE_VECTORS);
    s->sides = field_size(list, "sides", FEATURE_LANES);
    s->plan_size = 2 * s->parts;
    if (s->parts == 0 || s->sides == 0 || s->sides * s->sides > FEATURE_LANES / s->parts)
      fail_field("sides");
  }
  s->panels = field_length(list, "plan") / s->plan_size;
  s->plan = field_ints(list, "plan", s->panels * s->plan_size);
  for (size_t k = 0; k < s->panels * s->plan_size; k++)
    if ((size_t)s->plan[k] >= plan_bound(s, k % s->plan_size))
      fail_field("plan");
}

static struct source read_source(SEXP list, const struct design *design) {
  static const char *const kinds[] = {"profile", "levels", "grid", "wave", "linear", "folded",
                                      "product", "triple", "ball", "ring", NULL};
  struct source s = {.kind = (enum source_kind)field_choice(list, "kind", kinds)};
  if (s.kind <= SOURCE_WAVE)
    s.table = field_coded_table(list, "table");
  else
    s.space = field_space(list, "space");
  s.rows = s.table.rows + s.space.rows;
  read_plan(list, &s);
  if (s.rows != design->rows || s.panels == 0 || design->units > MOST_UNITS)
    fail_field("design");
  s.radii = field_doubles_or_null(list, "radii", s.rows);
  if (s.kind >= SOURCE_BALL)
    s.balls =
        (const struct ball *)field_doubles(list, "balls", s.panels * BALL_CENTRES * BALL_DOUBLES);
  return s;
}

static struct term_list read_terms(struct job *job, SEXP source, size_t rankers) {
  SEXP list = field(source, "terms");
  const size_t count = field_length(list, "first");
  const int *first = field_ints_within(list, "first", count, 0, FEATURE_LANES);
  const int *lanes = field_ints_within(list, "lanes", count, 1, FEATURE_LANES);
  const int *group = field_ints_within(list, "group", count, 1, FEATURE_LANES);
  const int *ranker = field_ints_within(list, "ranker", count, 1, (int)rankers);
  const int *of_column = field_ints(list, "of_column", count);
  const double *strength = field_doubles(list, "strength", count);
  const double *weight = field_doubles(list, "weight", count);
  if (count == 0)
    fail_field("terms");
  struct term *term = job_alloc(job, count, sizeof *term);
  for (size_t t = 0; t < count; t++) {
    if (first[t] + lanes[t] > FEATURE_LANES || lanes[t] % group[t] != 0)
      fail_field("terms");
    term[t] = (struct term){(size_t)first[t], (size_t)lanes[t],      (size_t)group[t], strength[t],
                            weight[t],        (size_t)ranker[t] - 1, of_column[t] != 0};
  }
  return (struct term_list){term, count};
}

static double *add_zeros(SEXP result, size_t index, size_t length) {
  return memset(add_doubles(result, index, length), 0, length * sizeof(double));
}

static SEXP field_sources(SEXP request) {
  SEXP sources = field(request, "sources");
  if (TYPEOF(sources) != VECSXP)
    fail_field("sources");
  return sources;
}

SEXP bind_source_statistics(struct job *job, SEXP request) {
  const struct design design = read_design(request, 0);
  const struct subsets subsets = read_subsets(job, request, &design);
  const size_t rankers = field_size(request, "rankers", INT_MAX);
  const size_t width = field_size(request, "columns", INT_MAX);
  SEXP sources = field_sources(request);
  const size_t count = (size_t)Rf_xlength(sources);
  SEXP result = PROTECT(new_result(
      (const char *[]){"rankers", "ranker_weights", "columns", "column_weights", "observed", ""}));
  const struct term_sums of_rankers = {add_zeros(result, 0, contrast_count(&subsets) * rankers),
                                       add_zeros(result, 1, rankers)};
  const struct term_sums of_columns = {add_zeros(result, 2, contrast_count(&subsets) * width),
                                       add_zeros(result, 3, width)};
  SEXP observed = add_vector(result, 4, VECSXP, count);
  struct contrasts *workers = contrasts_alloc(job, &subsets, job->threads);

  double panels = 0, done = 0;
  for (size_t k = 0; k < count; k++)
    panels += (double)read_source(VECTOR_ELT(sources, (R_xlen_t)k), &design).panels;
  for (size_t k = 0; k < count; k++) {
    SEXP list = VECTOR_ELT(sources, (R_xlen_t)k);
    const struct source source = read_source(list, &design);
    const struct term_list terms = read_terms(job, list, rankers);
    const int *column = width == 0 || field(list, "column") == R_NilValue
                            ? NULL
                            : field_ints_within(list, "column", source.panels, 0, (int)width - 1);
    job_stage(job, done / panels, (done + (double)source.panels) / panels);
    done += (double)source.panels;
    source_statistics(job, &source, &terms, workers, &of_rankers, column, &of_columns,
                      add_doubles(observed, k, source.panels * FEATURE_LANES));
  }
  UNPROTECT(1);
  return result;
}

static struct mixture read_mixture(SEXP request, const struct subsets *subsets, size_t rankers) {
  const size_t rows = subsets->design->rows, permutations = subsets->design->permutations;
  struct mixture m = {.models = permutations, .columns = permutations};
  if (subsets->fold_count > 0) {
    m.models = subsets->fold_count;
    m.columns = field_length(request, "model") / rows;
    m.model = field_ints_within(request, "model", m.columns * rows, 1, (int)m.models);
  }
  if (m.columns == 0)
    fail_field("model");
  m.odds = field_doubles(request, "odds", rankers);
  m.shares = field_doubles(request, "shares", m.models * rankers);
  return m;
}

SEXP bind_source_scores(struct job *job, SEXP request) {
  const struct design design = read_design(request, 0);
  const struct subsets subsets = read_subsets(job, request, &design);
  const size_t rankers = field_length(request, "odds");
  const struct mixture mixture = read_mixture(request, &subsets, rankers);
  SEXP sources = field_sources(request);
  SEXP scores = PROTECT(new_vector(REALSXP, design.rows * mixture.columns));
  memset(REAL(scores), 0, design.rows * mixture.columns * sizeof(double));
  struct contrasts *contrasts = contrasts_alloc(job, &subsets, 1);
  for (R_xlen_t k = 0; k < Rf_xlength(sources); k++) {
    const struct source source = read_source(VECTOR_ELT(sources, k), &design);
    const struct term_list terms = read_terms(job, VECTOR_ELT(sources, k), rankers);
    source_scores(job, &source, &terms, contrasts, &mixture, REAL(scores));
  }
  UNPROTECT(1);
  return scores;
}

SEXP bind_design_rank_sums(struct job *job, SEXP request) {
  const struct design design = read_design(request, 1);
  if (design.groups != 2)
    fail_field("design");
  const double *scores =
      field_doubles_or_null(request, "scores", design.rows * design.permutations);
  const size_t cells = scores != NULL ? design.rows : field_size(request, "cells", design.rows);
  const int *cell =
      scores != NULL ? NULL : field_ints_within(request, "cell", design.rows, 1, (int)cells);
  SEXP sums = PROTECT(new_vector(REALSXP, design.permutations));
  design_rank_sums(job, &design, scores, cell, cells,
                   field_doubles(request, "cumulative", design.rows + 1), REAL(sums));
  UNPROTECT(1);
  return sums;
}
