/* The package's own R structures, checked and seen as the core's. */
#include <math.h>

#include "base/bits.h"
#include "binding.h"

uint64_t field_key(SEXP list, const char *name) {
  const int *parts = field_ints(list, name, 2);
  return (uint64_t)(uint32_t)parts[0] << 32 | (uint32_t)parts[1];
}

const uint64_t *field_bits(SEXP list, const char *name, size_t rows) {
  SEXP value = field(list, name);
  const size_t words = bit_words(rows);
  if (TYPEOF(value) != RAWSXP || (size_t)Rf_xlength(value) != words * sizeof(uint64_t))
    fail_field(name);
  const uint64_t *bits = (const uint64_t *)RAW(value);
  if (rows % 64 != 0 && bits[words - 1] >> (rows % 64) != 0)
    fail_field(name);
  return bits;
}

struct scores scores_of(SEXP value, const char *name) {
  const size_t size = (size_t)Rf_xlength(value);
  if (TYPEOF(value) == INTSXP || TYPEOF(value) == LGLSXP)
    return (struct scores){INTEGER_RO(value), SCORE_INT32, size};
  if (TYPEOF(value) != REALSXP)
    fail_field(name);
  return (struct scores){REAL_RO(value),
                         Rf_inherits(value, "integer64") ? SCORE_INT64 : SCORE_DOUBLE, size};
}

struct scores field_scores(SEXP list, const char *name) {
  return scores_of(field(list, name), name);
}

/* The columns of a vector, a matrix or a list. */
struct scores *field_columns(struct job *job, SEXP list, const char *name, size_t rows,
                             size_t *width) {
  SEXP value = field(list, name);
  const bool listed = TYPEOF(value) == VECSXP;
  const size_t length = (size_t)Rf_xlength(value);
  if (rows == 0 || length == 0 || (!listed && length % rows != 0))
    fail_field(name);
  *width = listed ? length : length / rows;
  struct scores *columns = job_alloc(job, *width, sizeof *columns);
  for (size_t j = 0; j < *width; j++) {
    columns[j] = scores_of(listed ? VECTOR_ELT(value, (R_xlen_t)j) : value, name);
    if (!listed) {
      columns[j].values = (const char *)columns[j].values + j * rows * score_bytes(columns[j].type);
      columns[j].size = rows;
    }
    if (columns[j].size != rows)
      fail_field(name);
  }
  return columns;
}

struct label_words field_labels(SEXP list, const char *name) {
  SEXP value = field(list, name);
  const size_t size = (size_t)Rf_xlength(value);
  if (TYPEOF(value) == REALSXP)
    return (struct label_words){REAL_RO(value), sizeof(double), size};
  if (TYPEOF(value) == STRSXP)
    return (struct label_words){STRING_PTR_RO(value), sizeof(SEXP), size};
  return (struct label_words){field_ints(list, name, ANY_LENGTH), sizeof(int), size};
}

/* Whole numbers add up alike in any order, so they go in eight sums at once. Weights go in the
 * order in which every running sum takes them. */
static const double *field_weights(SEXP list, const char *name, size_t size, bool whole,
                                   double *total) {
  const double *weights = field_doubles(list, name, size);
  typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));
  typedef int64_t signs __attribute__((vector_size(16)));
  pair a = {0, 0}, b = a, c = a, d = a;
  signs set = {0, 0};
  size_t k = 0;
  for (; whole && k + 8 <= size; k += 8) {
    const pair *eight = (const pair *)(weights + k);
    a += eight[0];
    b += eight[1];
    c += eight[2];
    d += eight[3];
    set |= ((signs)eight[0] | (signs)eight[1]) | ((signs)eight[2] | (signs)eight[3]);
  }
  a = (a + b) + (c + d);
  double sum = a[0] + a[1];
  bool below = false;
  for (size_t j = 0; (set[0] | set[1]) < 0 && j < k; j++) /* -0 has its sign set too */
    below |= weights[j] < 0;
  for (; k < size; k++) {
    sum += weights[k];
    below |= weights[k] < 0;
  }
  *total = sum;
  if (below || !(*total <= (whole ? 0x1p53 : 1e300)))
    fail_field(name);
  return weights;
}

struct tally field_tally(SEXP list, const char *name) {
  SEXP tally = field(list, name);
  SEXP weighted = field(tally, "weighted");
  struct tally t = {.size = field_length(tally, "positives"), .weighted = weighted != R_NilValue};
  t.positive = field_weights(tally, "positives", t.size, !t.weighted, &t.total_positive);
  t.negative = field_weights(tally, "negatives", t.size, !t.weighted, &t.total_negative);
  t.positive_squares = t.positive_rows = t.positive;
  t.negative_squares = t.negative_rows = t.negative;
  if (t.weighted) {
    double total;
    t.positive_squares = field_weights(weighted, "positive_squares", t.size, false, &total);
    t.negative_squares = field_weights(weighted, "negative_squares", t.size, false, &total);
    t.positive_rows = field_weights(weighted, "positive_rows", t.size, true, &total);
    t.negative_rows = field_weights(weighted, "negative_rows", t.size, true, &total);
  }
  return t;
}

static void call_function(void *context, double *u, size_t size) {
  SEXP argument = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)size));
  memcpy(REAL(argument), u, size * sizeof *u);
  SEXP value = Rf_eval(PROTECT(Rf_lang2(context, argument)), R_GlobalEnv);
  if (TYPEOF(value) != REALSXP || (size_t)Rf_xlength(value) != size)
    fail_field("phi");
  memcpy(u, REAL_RO(value), size * sizeof *u);
  UNPROTECT(2);
}

struct phi field_phi(SEXP list, const char *name) {
  SEXP value = field(list, name);
  const struct phi phi = {
      .straight = strcmp(CHAR(STRING_ELT(field_of_type(value, "name", STRSXP, 1), 0)), "mww") == 0,
      .jumps = field_doubles(value, "jumps", ANY_LENGTH),
      .jump_count = field_length(value, "jumps"),
      .apply = call_function,
      .context = field(value, "f")};
  if (!Rf_isFunction(phi.context))
    fail_field(name);
  return phi;
}

static struct column read_column(SEXP value, size_t rows, const char *name) {
  if ((size_t)Rf_xlength(value) != rows || (TYPEOF(value) != REALSXP && TYPEOF(value) != INTSXP))
    fail_field(name);
  if (TYPEOF(value) == REALSXP)
    return (struct column){.number = REAL_RO(value)};
  const int *code = INTEGER_RO(value);
  int greatest = 0;
  for (size_t i = 0; i < rows; i++) {
    if (code[i] < 0 && code[i] != CODE_MISSING)
      fail_field(name);
    greatest = code[i] > greatest ? code[i] : greatest;
  }
  return (struct column){.code = code, .levels = (size_t)greatest};
}

struct table field_table(struct job *job, SEXP list, const char *name) {
  SEXP value = field(list, name);
  if (TYPEOF(value) != VECSXP || Rf_xlength(value) == 0)
    fail_field(name);
  const size_t width = (size_t)Rf_xlength(value), rows = (size_t)Rf_xlength(VECTOR_ELT(value, 0));
  struct column *columns = job_alloc(job, width, sizeof *columns);
  for (size_t j = 0; j < width; j++)
    columns[j] = read_column(VECTOR_ELT(value, (R_xlen_t)j), rows, name);
  return (struct table){columns, width, rows};
}

/* `positives` has, block by block, the units of every group but the last. */
struct design field_design(SEXP list, const char *name) {
  SEXP given = field(list, name);
  struct design d = {.blocks = field_length(given, "sizes"), .key = field_key(given, "key")};
  d.groups = 1 + field_length(given, "positives") / size_max(d.blocks, 1);
  d.sizes = field_ints_within(given, "sizes", d.blocks, 1, INT_MAX);
  d.counts = field_ints_within(given, "positives", d.blocks * (d.groups - 1), 0, INT_MAX);
  for (size_t b = 0; b < d.blocks; b++) {
    size_t dealt = 0;
    for (size_t g = 0; g + 1 < d.groups; g++)
      dealt += (size_t)d.counts[b * (d.groups - 1) + g];
    if (dealt > (size_t)d.sizes[b])
      fail_field("positives");
    d.units += (size_t)d.sizes[b];
  }
  if (d.groups < 2 || d.units == 0 || d.units > 1 << 26)
    fail_field(name);
  return d;
}
