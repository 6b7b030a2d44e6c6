#include "binding.h"
#include "homogeneity/combine.h"

enum { BALL_DOUBLES = sizeof(struct ball) / sizeof(double) };

static struct coded_table field_coded_table(SEXP list, const char *name) {
  SEXP table = field(list, name), codes = field(table, "codes");
  const size_t rows = field_size(table, "rows", INT_MAX);
  const size_t width = field_length(table, "counts") / CODES;
  if (TYPEOF(codes) != RAWSXP || field_length(table, "codes") != rows * width)
    fail_field(name);
  const int *counts = field_ints_within(table, "counts", CODES * width, 0, INT_MAX);
  return (struct coded_table){RAW(codes), counts, rows, width};
}

static struct space field_space(SEXP list, const char *name) {
  SEXP space = field(list, name), points = field(space, "points");
  const size_t rows = field_size(space, "rows", INT_MAX);
  const size_t width = field_size(space, "width", INT_MAX);
  if (TYPEOF(points) != RAWSXP || width == 0 ||
      field_length(space, "points") != (rows * width + SPACE_SLACK) * sizeof(float))
    fail_field(name);
  return (struct space){(const float *)RAW(points), rows, width};
}

SEXP bind_code_table(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "x");
  for (size_t j = 0; j < table.width; j++)
    if (table.columns[j].code != NULL && table.columns[j].levels > MISSING_CODE)
      fail_field("x");
  SEXP result = PROTECT(
      new_result((const char *[]){"codes", "counts", "first_counts", "values", "auc", "rows", ""}));
  const struct coding coding = {
      RAW(add_vector(result, 0, RAWSXP, table.rows * table.width)),
      add_ints(result, 1, CODES * table.width), add_ints(result, 2, CODES * table.width),
      add_doubles(result, 3, CODES * table.width), add_doubles(result, 4, table.width)};
  *add_doubles(result, 5, 1) = (double)table.rows;
  code_table(job, &table, field_size(request, "first_rows", table.rows),
             field_doubles(request, "edges", CODE_EDGES), &coding);
  UNPROTECT(1);
  return result;
}

static SEXP new_space(size_t rows, size_t width, float **points) {
  SEXP result = PROTECT(new_result((const char *[]){"points", "rows", "width", ""}));
  *points =
      (float *)RAW(add_vector(result, 0, RAWSXP, (rows * width + SPACE_SLACK) * sizeof(float)));
  memset(*points + rows * width, 0, SPACE_SLACK * sizeof(float));
  *add_doubles(result, 1, 1) = (double)rows;
  *add_doubles(result, 2, 1) = (double)width;
  UNPROTECT(1);
  return result;
}

SEXP bind_space_place(struct job *job, SEXP request) {
  const struct coded_table table = field_coded_table(request, "table");
  const size_t count = field_length(request, "column");
  const int *column = field_ints_within(request, "column", count, 0, (int)table.width - 1);
  const double *readings = field_doubles(request, "readings", CODES * count);
  if (count == 0)
    fail_field("column");
  float *points;
  SEXP result = PROTECT(new_space(table.rows, count, &points));
  space_place(job, &table, column, readings, count, points);
  UNPROTECT(1);
  return result;
}

SEXP bind_space_map(struct job *job, SEXP request) {
  const struct space space = field_space(request, "space");
  const size_t width = field_length(request, "matrix") / space.width;
  float *points;
  SEXP result = PROTECT(new_space(space.rows, width, &points));
  space_map(job, &space, field_doubles(request, "matrix", width * space.width), width, points);
  UNPROTECT(1);
  return result;
}

SEXP bind_space_products(struct job *job, SEXP request) {
  const struct space a = field_space(request, "a"), b = field_space(request, "b");
  if (a.rows != b.rows)
    fail_field("b");
  SEXP sums = PROTECT(Rf_allocMatrix(REALSXP, (int)a.width, (int)b.width));
  space_products(job, &a, &b, REAL(sums));
  UNPROTECT(1);
  return sums;
}

SEXP bind_space_radii(struct job *job, SEXP request) {
  (void)job;
  const struct space space = field_space(request, "space");
  SEXP radii = new_vector(REALSXP, space.rows);
  space_radii(&space, REAL(radii));
  return radii;
}

SEXP bind_space_balls(struct job *job, SEXP request) {
  const struct space space = field_space(request, "space");
  const size_t count = field_length(request, "centres") / space.width / BALL_CENTRES * BALL_CENTRES;
  const size_t probes = field_length(request, "probes"), values = count * space.width;
  SEXP result = PROTECT(new_result((const char *[]){"centres", "balls", ""}));
  double *centres = memcpy(add_doubles(result, 0, values),
                           field_doubles(request, "centres", values), values * sizeof(double));
  space_balls(job, &space, centres, count,
              field_ints_within(request, "probes", probes, 0, (int)space.rows - 1), probes,
              field_ints_within(request, "ranks", BALL_SCALES, 0, (int)probes - 1),
              (struct ball *)add_doubles(result, 1, count * BALL_DOUBLES));
  UNPROTECT(1);
  return result;
}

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
  case SOURCE_PAIR:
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
  static const size_t sizes[] = {1, 2, 2, 1, RUNS, RUNS, RUNS, 1};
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
  static const char *const kinds[] = {"profile", "levels", "pair", "sparse", "linear",
                                      "product", "triple", "ball", NULL};
  struct source s = {.kind = (enum source_kind)field_choice(list, "kind", kinds), .rows = rows};
  SEXP view = field(list, "view");
  if (s.kind <= SOURCE_PAIR)
    s.table = field_coded_table(list, "view");
  else if (s.kind == SOURCE_SPARSE)
    s.sparse = read_sparse(view);
  else
    s.space = field_space(list, "view");
  read_plan(list, &s);
  if (field_size(view, "rows", INT_MAX) != rows || s.panels == 0)
    fail_field("view");
  s.emphasis = field_doubles_or_null(list, "emphasis", s.panels * FEATURE_LANES);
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
  SEXP columns =
      SET_VECTOR_ELT(result, 2, Rf_allocMatrix(REALSXP, (int)design.permutations, (int)width));
  const struct term_sums of_columns = {
      memset(REAL(columns), 0, design.permutations * width * sizeof(double)),
      add_zeros(result, 3, width), design.permutations};
  SEXP learned = add_vector(result, 4, VECSXP, count);
  struct contrasts *workers = contrasts_alloc(job, &subsets, job->threads);

  for (size_t k = 0; k < count; k++) {
    SEXP list = VECTOR_ELT(sources, (R_xlen_t)k);
    const struct source source = read_source(list, design.rows);
    const struct term_list terms = read_terms(job, list, rankers);
    const int last = (int)width - (source.kind == SOURCE_SPARSE ? FEATURE_LANES : 1);
    const int *column = width == 0 || field(list, "column") == R_NilValue
                            ? NULL
                            : field_ints_within(list, "column", source.panels, 0, last);
    job_stage(job, (double)k / (double)count, (double)(k + 1) / (double)count);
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
