#include <math.h>

#include "binding.h"
#include "infer/differences.h"
#include "infer/placements.h"

#define SPREAD_NAMES "variance", "corrected", "df", "design_df", "size", "rows"
enum { SPREAD_FIELDS = 6 };

static void add_columns(SEXP result, size_t fields, size_t length) {
  for (size_t k = 0; k < fields; k++)
    add_doubles(result, k, length);
}

static void set_number(SEXP result, size_t index, size_t j, double value) {
  REAL(VECTOR_ELT(result, (R_xlen_t)index))[j] = isnan(value) ? NA_REAL : value;
}

static void set_spread(SEXP result, size_t j, struct spread s) {
  const double values[] = {s.variance, s.corrected, s.df, s.design_df, s.size, s.rows};
  for (size_t k = 0; k < SPREAD_FIELDS; k++)
    set_number(result, k, j, values[k]);
}

SEXP bind_sum_by_code(struct job *job, SEXP request) {
  (void)job;
  const size_t size = field_length(request, "code"), count = field_size(request, "count", INT_MAX);
  const int *code = field_ints_within(request, "code", size, 1, (int)count);
  const double *values = field_doubles(request, "values", size);
  SEXP result = new_zeros(count);
  double *sums = REAL(result);
  for (size_t i = 0; i < size; i++)
    sums[code[i] - 1] += values[i];
  return result;
}

/* Of a `tally`, or of each column of `scores`. */
SEXP bind_summarise(struct job *job, SEXP request) {
  enum { NUMBERS = 6, INFLUENCE = SPREAD_FIELDS + NUMBERS };
  const bool tallied = field(request, "tally") != R_NilValue,
             by_row = field_flag(request, "by_row");
  const bool more = field_flag(request, "more");
  const struct tally tally = tallied ? field_tally(request, "tally") : (struct tally){0};
  const size_t rows =
      tallied ? 2 * tally.size : field_size(request, "rows", by_row ? INT_MAX : R_XLEN_T_MAX);
  size_t width = 1;
  const struct scores *columns =
      tallied ? NULL : field_columns(job, request, "scores", rows, &width);
  SEXP result =
      PROTECT(new_result((const char *[]){SPREAD_NAMES, "estimate", "ks", "average_precision",
                                          "positives", "negatives", "hidden", "influence", ""}));
  add_columns(result, INFLUENCE, width);
  double *all = by_row ? add_doubles(result, INFLUENCE, rows * width) : NULL;
  for (size_t j = 0; j < width; j++) {
    double *influence = by_row ? all + j * rows : NULL;
    struct ranking_summary s;
    if (tallied) {
      s = summarise_tally(&tally, more, influence);
    } else {
      const struct labelled_scores input = {
          columns[j], field_bits(request, "bits", rows),
          by_row ? field_doubles_or_null(request, "weights", rows) : NULL,
          field_doubles_or_null(request, "counts", rows), field_ints(request, "lower", width)[j]};
      s = summarise_rows(job, &input, more, influence);
    }
    set_spread(result, j, s.spread);
    const double values[] = {s.auc, s.ks, s.average_precision, s.positives, s.negatives, s.hidden};
    for (size_t k = 0; k < NUMBERS; k++)
      set_number(result, SPREAD_FIELDS + k, j, values[k]);
    job_poll(job);
  }
  UNPROTECT(1);
  return result;
}

/* The positives at each score stand for their rows, and then the negatives. */
static struct sampled_rows rows_of_tally(struct job *job, const struct tally *t, size_t classes) {
  const size_t size = 2 * t->size;
  int *class = job_alloc(job, size, sizeof *class);
  double *count = job_alloc(job, 3 * size, sizeof *count);
  double *weight = count + size, *square = weight + size;
  for (size_t i = 0; i < size; i++) {
    const bool positive = i < t->size;
    const size_t k = positive ? i : i - t->size;
    class[i] = positive || classes == 1 ? 1 : 2;
    count[i] = (positive ? t->positive_rows : t->negative_rows)[k];
    weight[i] = count[i] > 0 ? (positive ? t->positive : t->negative)[k] / count[i] : 0;
    square[i] =
        count[i] > 0 ? (positive ? t->positive_squares : t->negative_squares)[k] / count[i] : 0;
  }
  return (struct sampled_rows){size, classes, 0, class, NULL, weight, count, square};
}

static const int *codes_or_null(SEXP list, const char *name, size_t length, size_t most) {
  if (field(list, name) == R_NilValue)
    return NULL;
  return field_ints_within(list, name, length, 1, (int)size_min(most, INT_MAX));
}

static struct sampled_rows field_sampled_rows(struct job *job, SEXP request) {
  const size_t classes = field_length(request, "reach");
  if (field(request, "tally") != R_NilValue) {
    const struct tally tally = field_tally(request, "tally");
    if (classes != 1 && classes != 2)
      fail_field("reach");
    return rows_of_tally(job, &tally, classes);
  }
  SEXP design = field(request, "design");
  const size_t size = field_size(design, "rows", INT_MAX), clusters = field_length(design, "id");
  if (classes == 0)
    fail_field("reach");
  return (struct sampled_rows){.size = size,
                               .classes = classes,
                               .clusters = clusters,
                               .class = codes_or_null(design, "class", size, classes),
                               .cluster = codes_or_null(design, "cluster", size, clusters),
                               .weight = field_doubles_or_null(design, "weights", size),
                               .count = field_doubles_or_null(design, "counts", size)};
}

/* `influence` has a column an estimate. With `keep`, each estimate's units are kept too. */
SEXP bind_unit_sums(struct job *job, SEXP request) {
  enum { CLASS_ROWS = SPREAD_FIELDS, SHARE, INFLUENCE, USUAL };
  const struct sampled_rows rows = field_sampled_rows(job, request);
  const size_t width = size_max(field_size(request, "width", INT_MAX), 1);
  const size_t height = field_length(request, "influence") / width;
  const int *place = codes_or_null(request, "place", rows.size, height);
  const double *values = field_doubles(request, "influence", (place ? height : rows.size) * width);
  const double *added = field_doubles_or_null(request, "added", rows.size * width);
  const struct units units = units_of(job, &rows, field_doubles(request, "reach", rows.classes),
                                      !field_flag(request, "jackknife"));
  const bool keep = field_flag(request, "keep");

  SEXP result = PROTECT(
      new_result((const char *[]){SPREAD_NAMES, "class_rows", "share", "influence", "usual", ""}));
  add_columns(result, SPREAD_FIELDS, width);
  double *class_rows = add_doubles(result, CLASS_ROWS, rows.classes);
  for (size_t c = 0; c < rows.classes; c++)
    class_rows[c] = units.classes[c].rows;
  if (keep)
    unit_shares(job, &units, add_doubles(result, SHARE, units.size));
  SEXP influence = add_vector(result, INFLUENCE, VECSXP, width);
  SEXP usual = add_vector(result, USUAL, VECSXP, width);
  for (size_t j = 0; j < width; j++) {
    const struct unit_values out = {keep ? add_doubles(influence, j, units.size) : NULL,
                                    keep ? add_doubles(usual, j, units.size * usual_width(&units))
                                         : NULL};
    set_spread(result, j,
               sum_by_unit(job, &units, values + j * height, place,
                           added ? added + j * rows.size : NULL, keep ? &out : NULL));
    job_poll(job);
  }
  UNPROTECT(1);
  return result;
}

/* One estimate's units. `code` numbers them among all the `count` units, unless it has them all. */
struct kept_units {
  size_t size;
  const int *code;
  SEXP list;
};

static struct kept_units kept_units_at(SEXP request, size_t j, size_t count) {
  SEXP all = field_of_type(request, "units", VECSXP, ANY_LENGTH);
  if (j >= (size_t)Rf_xlength(all))
    fail_field("units");
  SEXP list = VECTOR_ELT(all, (R_xlen_t)j);
  const size_t size = field_length(list, "share");
  if (size == 0 || size > count)
    fail_field("units");
  return (struct kept_units){size, codes_or_null(list, "code", size, count), list};
}

static inline size_t unit_at(const struct kept_units *units, size_t i) {
  return units->code != NULL ? (size_t)units->code[i] - 1 : i;
}

/* The cross-products of the field `part` of the estimates' units. */
SEXP bind_unit_products(struct job *job, SEXP request) {
  static const char *const parts[] = {"usual", "share", NULL};
  const char *part = parts[field_choice(request, "part", parts)];
  const size_t width = field_length(request, "units"),
               count = field_size(request, "count", INT_MAX);
  struct kept_units *units = job_alloc(job, width, sizeof *units);
  const double **values = job_alloc(job, width, sizeof *values);
  size_t *layers = job_alloc(job, width, sizeof *layers);
  for (size_t j = 0; j < width; j++) {
    units[j] = kept_units_at(request, j, count);
    values[j] = field_doubles(units[j].list, part, ANY_LENGTH);
    layers[j] = field_length(units[j].list, part) / units[j].size;
  }
  double *spread = job_zeros(job, count, sizeof *spread);
  SEXP result = PROTECT(new_zeros(width * width));
  double *products = REAL(result);
  for (size_t j = 0; j < width; j++) {
    for (size_t layer = 0; layer < layers[j]; layer++) {
      for (size_t i = 0; i < units[j].size; i++)
        spread[unit_at(units + j, i)] = values[j][layer * units[j].size + i];
      for (size_t k = j; k < width; k++) {
        double sum = 0;
        for (size_t i = 0; layer < layers[k] && i < units[k].size; i++)
          sum += spread[unit_at(units + k, i)] * values[k][layer * units[k].size + i];
        products[k * width + j] = products[j * width + k] += sum;
      }
      for (size_t i = 0; i < units[j].size; i++)
        spread[unit_at(units + j, i)] = 0;
    }
    job_poll(job);
  }
  UNPROTECT(1);
  return result;
}

/* The terms of one estimate less another, in `room` for all the units. */
static struct wild_terms paired_terms(SEXP request, const int pair[2], double difference,
                                      struct wild_unit *room, size_t count) {
  memset(room, 0, count * sizeof *room);
  double hidden = 0;
  for (size_t side = 0; side < 2; side++) {
    const struct kept_units units = kept_units_at(request, (size_t)pair[side] - 1, count);
    const double *influence = field_doubles(units.list, "influence", units.size);
    const double *share = field_doubles(units.list, "share", units.size);
    const double *copies = field_doubles_or_null(units.list, "copies", units.size);
    hidden += field(units.list, "hidden") != R_NilValue ? field_number(units.list, "hidden") : 0;
    for (size_t i = 0; i < units.size; i++) {
      struct wild_unit *unit = room + unit_at(&units, i);
      unit->influence += side == 0 ? influence[i] : -influence[i];
      unit->share += share[i] / 2;
      unit->copies = copies != NULL ? copies[i] : 1;
    }
  }
  struct wild_terms terms = wild_terms_of(difference, room, count);
  terms.rest[0] += hidden;
  return terms;
}

/* Each pair's deviate at its null, and its limits at its two `critical` deviates. */
SEXP bind_score_tests(struct job *job, SEXP request) {
  enum method { WILD, TANGO, SEPARATE };
  static const char *const methods[] = {"wild", "tango", "separate", NULL};
  const enum method method = (enum method)field_choice(request, "method", methods);
  const size_t n = field_length(request, "difference");
  const double *difference = field_doubles(request, "difference", n);
  const double *scale = field_doubles(request, "scale", n),
               *null = field_doubles(request, "null", n);
  const double *critical = field_doubles(request, "critical", 2 * n);
  const double *bound = field_doubles(request, "bound", n);
  const int *pairs = method == WILD ? field_ints_within(request, "pairs", 2 * n, 1, INT_MAX) : NULL;
  const size_t count = method == WILD ? field_size(request, "count", INT_MAX) : 0;
  const double *x = field_doubles(request, "x", (size_t[]){1, 2, 5}[method] * n);
  struct wild_unit *room = job_alloc(job, count, sizeof *room);

  SEXP result = PROTECT(new_result((const char *[]){"statistic", "conf.low", "conf.high", ""}));
  add_columns(result, 3, n);
  for (size_t k = 0; k < n; k++) {
    union {
      struct wild_terms wild;
      struct paired_proportions paired;
      struct two_proportions separate;
    } data;
    struct score_test test = {wild_deviate, &data, difference[k], scale[k]};
    if (method == WILD) {
      data.wild =
          paired_terms(request, (int[]){pairs[k], pairs[n + k]}, difference[k], room, count);
      data.wild.least_skew = x[k];
    } else if (method == TANGO) {
      data.paired = (struct paired_proportions){difference[k], x[k], x[n + k]};
      test.deviate = tango_deviate;
    } else {
      data.separate =
          (struct two_proportions){x[k], x[n + k], x[2 * n + k], x[3 * n + k], x[4 * n + k]};
      test.deviate = separate_deviate;
    }
    set_number(result, 0, k, test.deviate(&data, null[k]));
    for (size_t end = 0; end < 2; end++) {
      const double deviate = critical[end * n + k];
      set_number(result, 1 + end, k, score_limit(&test, deviate, copysign(bound[k], -deviate)));
    }
    job_poll(job);
  }
  UNPROTECT(1);
  return result;
}
