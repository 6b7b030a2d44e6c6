/* Stored boosted trees are checked as they are read, so no damage can reach the core. */
#include <math.h>

#include "binding-training.h"
#include "boost/predict.h"

static void read_cuts(SEXP stored, struct cuts *cuts) {
  if (TYPEOF(stored) != REALSXP || Rf_xlength(stored) > MOST_CUTS)
    fail_field("cuts");
  const double *at = REAL_RO(stored);
  cuts->count = (size_t)Rf_xlength(stored);
  for (size_t k = 0; k < BIN_SLOTS; k++) {
    cuts->at[k] = k < cuts->count ? at[k] : NAN;
    if (k < cuts->count && !(at[k] > (k > 0 ? at[k - 1] : -INFINITY)))
      fail_field("cuts");
  }
}

static const double *read_level_values(SEXP stored, const struct column *column) {
  if (column->code == NULL && stored == R_NilValue)
    return NULL;
  if (column->code == NULL || TYPEOF(stored) != REALSXP ||
      (size_t)Rf_xlength(stored) < column->levels + EXTRA_LEVELS)
    fail_field("level_values");
  return REAL_RO(stored);
}

static const struct feature *read_features(struct job *job, SEXP rule, const struct table *table,
                                           size_t count) {
  const int *columns = field_ints_within(rule, "columns", count, 1, (int)table->width);
  SEXP stored_cuts = field_of_type(rule, "cuts", VECSXP, count);
  SEXP stored_values = field_of_type(rule, "level_values", VECSXP, count);
  struct feature *features = job_alloc(job, count, sizeof *features);
  struct cuts *cuts = job_alloc(job, count, sizeof *cuts);
  for (size_t f = 0; f < count; f++) {
    const size_t j = (size_t)columns[f] - 1;
    read_cuts(VECTOR_ELT(stored_cuts, (R_xlen_t)f), &cuts[f]);
    SEXP values = VECTOR_ELT(stored_values, (R_xlen_t)f);
    features[f] = (struct feature){j, read_level_values(values, &table->columns[j]), &cuts[f]};
  }
  return features;
}

static const struct boost_split *read_splits(struct job *job, SEXP rule,
                                             const struct forest *forest) {
  const size_t count = forest->split_count;
  const int *feature = field_ints_within(rule, "feature", count, 1, (int)forest->feature_count);
  const Rbyte *leaf = RAW(field_of_type(rule, "leaf", RAWSXP, count));
  const Rbyte *bin = RAW(field_of_type(rule, "bin", RAWSXP, count));
  const Rbyte *moves_missing = RAW(field_of_type(rule, "moves_missing", RAWSXP, count));
  struct boost_split *splits = job_alloc(job, count, sizeof *splits);
  for (size_t t = 0, at = 0; t < forest->tree_count; t++)
    for (int k = 0; k < forest->sizes[t]; k++, at++) {
      const uint32_t f = (uint32_t)feature[at] - 1;
      if (leaf[at] > k || bin[at] > forest->features[f].cuts->count || moves_missing[at] > 1)
        fail_field("rule");
      splits[at] = (struct boost_split){f, leaf[at], bin[at], moves_missing[at]};
    }
  return splits;
}

static struct forest read_forest(struct job *job, SEXP rule, const struct table *table) {
  struct forest forest = {.feature_count = field_length(rule, "columns"),
                          .tree_count = field_length(rule, "sizes"),
                          .sizes =
                              field_ints_within(rule, "sizes", ANY_LENGTH, 0, MOST_LEAVES - 1)};
  for (size_t t = 0; t < forest.tree_count; t++)
    forest.split_count += (size_t)forest.sizes[t];
  forest.features = read_features(job, rule, table, forest.feature_count);
  forest.splits = read_splits(job, rule, &forest);
  forest.values = field_finite(rule, "values", forest.split_count + forest.tree_count);
  return forest;
}

/* A table with no rows just checks the rule. */
SEXP bind_boost_scores(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "x");
  const struct forest forest = read_forest(job, field(request, "rule"), &table);
  SEXP scores = PROTECT(doubles_of(field_doubles(request, "start", table.rows), table.rows));
  forest_add_scores(job, &forest, &table, REAL(scores));
  UNPROTECT(1);
  return scores;
}

/* The weight of the rows in each leaf. */
SEXP bind_boost_covers(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "x");
  const struct forest forest = read_forest(job, field(request, "rule"), &table);
  const double *weights = field_doubles(request, "weights", table.rows);
  SEXP covers = PROTECT(new_zeros(forest.split_count + forest.tree_count));
  forest_add_covers(job, &forest, &table, weights, REAL(covers));
  UNPROTECT(1);
  return covers;
}

SEXP bind_boost_terms(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "x");
  const struct forest forest = read_forest(job, field(request, "rule"), &table);
  const int *covers =
      field_ints_within(request, "covers", forest.split_count + forest.tree_count, 1, INT_MAX);
  SEXP terms = PROTECT(new_zeros(table.rows * table.width));
  forest_add_terms(job, &forest, covers, &table, REAL(terms));
  UNPROTECT(1);
  return terms;
}

SEXP bind_boost_changes(struct job *job, SEXP request) {
  const struct table tables[2] = {field_table(job, request, "x"),
                                  field_table(job, request, "swapped")};
  if (tables[1].rows != tables->rows || tables[1].width != tables->width)
    fail_field("swapped");
  (void)read_forest(job, field(request, "rule"), &tables[1]);
  const struct forest forest = read_forest(job, field(request, "rule"), tables);
  const int *predictors =
      field_ints_within(request, "predictors", tables->width, 1, (int)tables->width);
  SEXP changes = PROTECT(new_zeros(tables->rows * tables->width));
  forest_add_changes(job, &forest, predictors, tables, REAL(changes));
  UNPROTECT(1);
  return changes;
}
