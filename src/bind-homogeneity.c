#include "bind-homogeneity.h"

#include "homogeneity/scores.h"
#include "homogeneity/tails.h"

static struct design read_design(SEXP request) {
  SEXP list = field(request, "design");
  struct design d = field_design(request, "design");
  d.rows = field_length(list, "unit");
  d.permutations = field_size(list, "permutations", INT_MAX);
  if (d.units > size_min(d.rows, MOST_UNITS) || d.permutations == 0)
    fail_field("design");
  d.unit = field_ints_within(list, "unit", d.rows, 0, (int)d.units);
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
  case SOURCE_SPARSE:
    return s->sparse.width;
  case SOURCE_BALL:
    return (s->panels - 1) * BALL_CENTRES + 1;
  default:
    if (s->kind == SOURCE_TRIPLE && k % RUN_FIELDS == 0)
      return s->space.width * s->space.width;
    return k % RUN_FIELDS == 2 ? 9 : s->space.width;
  }
}

static void read_plan(SEXP list, struct source *s) {
  enum { RUNS = RUN_FIELDS * FEATURE_VECTORS };
  static const size_t sizes[] = {1, 2, GRID_COLUMNS, 2, 1, RUNS, RUNS, RUNS, RUNS, 1};
  s->plan_size = sizes[s->kind];
  s->panels = field_length(list, "plan") / s->plan_size;
  s->plan = field_ints(list, "plan", s->panels * s->plan_size);
  for (size_t k = 0; k < s->panels * s->plan_size; k++)
    if ((size_t)s->plan[k] >= plan_bound(s, k % s->plan_size))
      fail_field("plan");
}

static struct sparse read_sparse(SEXP list) {
  const size_t size = field_length(list, "row"), starts = size_max(field_length(list, "start"), 1);
  return (struct sparse){field_ints_within(list, "start", starts, 0, (int)size),
                         field_ints(list, "row", size), field_doubles(list, "value", size),
                         starts - 1};
}

/* A source's `view` is a table, a sparse matrix or a space, of this many rows. */
static struct source read_source(SEXP list, size_t rows) {
  static const char *const kinds[] = {"profile", "levels",  "grid",   "wave", "sparse", "linear",
                                      "folded",  "product", "triple", "ball", NULL};
  struct source s = {.kind = (enum source_kind)field_choice(list, "kind", kinds), .rows = rows};
  SEXP view = field(list, "view");
  if (s.kind <= SOURCE_WAVE)
    s.table = field_coded_table(list, "view");
  else if (s.kind == SOURCE_SPARSE)
    s.sparse = read_sparse(view);
  else
    s.space = field_space(list, "view");
  read_plan(list, &s);
  if (field_size(view, "rows", INT_MAX) != rows || s.panels == 0)
    fail_field("view");
  s.radii = field_doubles_or_null(view, "radii", rows);
  if (s.kind == SOURCE_BALL) {
    const size_t centres = s.panels * BALL_CENTRES;
    s.centres = field_doubles(list, "centres", centres * s.space.width);
    s.balls = (const struct ball *)field_doubles(list, "balls", centres * BALL_DOUBLES);
  }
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
  const struct design design = read_design(request);
  const struct subsets subsets = read_subsets(job, request, &design);
  const size_t rankers = field_size(request, "rankers", INT_MAX);
  const size_t width = field_size(request, "columns", INT_MAX);
  SEXP sources = field_sources(request);
  const size_t count = (size_t)Rf_xlength(sources);
  SEXP result = PROTECT(new_result(
      (const char *[]){"rankers", "ranker_weights", "columns", "column_weights", "learned", ""}));
  const struct term_sums of_rankers = {add_zeros(result, 0, contrast_count(&subsets) * rankers),
                                       add_zeros(result, 1, rankers), contrast_count(&subsets)};
  const struct term_sums of_columns = {add_zeros(result, 2, design.permutations * width),
                                       add_zeros(result, 3, width), design.permutations};
  SEXP learned = add_vector(result, 4, VECSXP, count);
  struct contrasts *workers = contrasts_alloc(job, &subsets, job->threads);

  double panels = 0, done = 0;
  for (size_t k = 0; k < count; k++)
    panels += (double)read_source(VECTOR_ELT(sources, (R_xlen_t)k), design.rows).panels;
  for (size_t k = 0; k < count; k++) {
    SEXP list = VECTOR_ELT(sources, (R_xlen_t)k);
    const struct source source = read_source(list, design.rows);
    const struct term_list terms = read_terms(job, list, rankers);
    const int last = (int)width - (source.kind == SOURCE_SPARSE ? FEATURE_LANES : 1);
    const int *column = width == 0 || field(list, "column") == R_NilValue
                            ? NULL
                            : field_ints_within(list, "column", source.panels, 0, last);
    job_stage(job, done / panels, (done + (double)source.panels) / panels);
    done += (double)source.panels;
    source_statistics(
        job, &source, &terms, workers, &of_rankers, column, &of_columns,
        add_doubles(learned, k, source.panels * learned_size(1 + subsets.fold_count)));
  }
  UNPROTECT(1);
  return result;
}

SEXP bind_source_scores(struct job *job, SEXP request) {
  const size_t rankers = size_max(field_length(request, "odds"), 1);
  const size_t rows = size_max(field_size(request, "rows", INT_MAX), 1);
  struct mixture m = {.odds = field_doubles(request, "odds", rankers),
                      .models = field_length(request, "shares") / rankers,
                      .columns = field_length(request, "model") / rows};
  m.shares = field_doubles(request, "shares", m.models * rankers);
  m.model = field_ints_within(request, "model", m.columns * rows, 1, (int)m.models);
  SEXP sources = field_sources(request), scores = PROTECT(new_zeros(rows * m.columns));
  for (R_xlen_t k = 0; k < Rf_xlength(sources); k++) {
    SEXP list = VECTOR_ELT(sources, k);
    const struct source source = read_source(list, rows);
    const struct term_list terms = read_terms(job, list, rankers);
    source_scores(job, &source, &terms,
                  field_doubles(list, "learned", source.panels * learned_size(m.models)), &m,
                  REAL(scores));
  }
  UNPROTECT(1);
  return scores;
}

SEXP bind_reciprocal_tails(struct job *job, SEXP request) {
  const size_t count = field_length(request, "squares");
  const size_t size = field_length(request, "statistics") / size_max(count, 1);
  const size_t fitted = field_size(request, "permutations", count > 0 ? size : INT_MAX);
  if (fitted < 2)
    fail_field("permutations");
  const double *statistics = field_doubles(request, "statistics", size * count);
  const int *squares = field_ints(request, "squares", count);
  uint64_t *keys = job_alloc(job, 2 * fitted, sizeof *keys);
  SEXP result = new_vector(REALSXP, size * count);
  for (size_t k = 0; k < count; k++)
    reciprocal_tails(statistics + k * size, size, fitted, squares[k] != 0, keys,
                     REAL(result) + k * size);
  return result;
}
