#include "bind-homogeneity.h"

#include "homogeneity/effects.h"

struct coded_table field_coded_table(SEXP list, const char *name) {
  SEXP table = field(list, name), codes = field(table, "codes");
  const size_t rows = field_size(table, "rows", INT_MAX);
  const size_t width = field_length(table, "counts") / CODES;
  if (TYPEOF(codes) != RAWSXP || field_length(table, "codes") != rows * width)
    fail_field(name);
  const int *counts = field_ints_within(table, "counts", CODES * width, 0, INT_MAX);
  return (struct coded_table){RAW(codes), counts, rows, width};
}

struct space field_space(SEXP list, const char *name) {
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

SEXP bind_code_weights(struct job *job, SEXP request) {
  const struct coded_table table = field_coded_table(request, "table");
  SEXP sums = PROTECT(new_vector(REALSXP, CODES * table.width));
  code_weights(job, &table, field_doubles(request, "weights", table.rows), REAL(sums));
  UNPROTECT(1);
  return sums;
}

SEXP bind_column_aucs(struct job *job, SEXP request) {
  const struct coded_table table = field_coded_table(request, "table");
  SEXP aucs =
      PROTECT(new_vector(REALSXP, table.width * sizeof(struct column_aucs) / sizeof(double)));
  column_aucs(job, &table, field_ints(request, "is_category", table.width),
              field_doubles(request, "first", CODES * table.width),
              field_doubles(request, "second", CODES * table.width),
              (struct column_aucs *)REAL(aucs));
  UNPROTECT(1);
  return aucs;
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
  const struct axes axes = {field_ints_within(request, "column", count, 0, (int)table.width - 1),
                            field_ints_within(request, "reading", count, AXIS_VALUE, MISSING_CODE),
                            field_doubles(request, "scale", count), count};
  if (count == 0)
    fail_field("column");
  const double *values = field_doubles(field(request, "table"), "values", CODES * table.width);
  float *points;
  SEXP result = PROTECT(new_space(table.rows, count, &points));
  space_place(job, &table, values, &axes, points);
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

/* Some of the points, as the rows of a matrix. */
SEXP bind_space_points(struct job *job, SEXP request) {
  (void)job;
  const struct space space = field_space(request, "space");
  const size_t count = field_length(request, "rows");
  const int *rows = field_ints_within(request, "rows", count, 1, (int)space.rows);
  SEXP result = Rf_allocMatrix(REALSXP, (int)count, (int)space.width);
  double *out = REAL(result);
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < space.width; k++)
      out[k * count + i] = space.points[(size_t)(rows[i] - 1) * space.width + k];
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
