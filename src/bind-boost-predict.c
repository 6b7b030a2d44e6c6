/* Stored boosted trees are checked as they are read, so no damage can reach the core. */
#include <math.h>

#include "binding-training.h"
#include "boost/predict.h"

static const struct feature *field_features(struct job *job, SEXP rule, const struct table *table,
                                            size_t count) {
  const int *columns = field_ints_within(rule, "columns", count, 1, (int)table->width);
  SEXP all_cuts = field_of_type(rule, "cuts", VECSXP, count);
  SEXP all_values = field_of_type(rule, "level_values", VECSXP, count);
  struct feature *features = job_alloc(job, count, sizeof *features);
  for (size_t f = 0; f < count; f++) {
    struct feature *feature = &features[f];
    SEXP cuts = element_of_type(all_cuts, f, "cuts", REALSXP, ANY_LENGTH);
    const double *at = REAL_RO(cuts);
    feature->cuts.count = (size_t)Rf_xlength(cuts);
    for (size_t k = 0; k < BIN_SLOTS; k++) {
      feature->cuts.at[k] = k < feature->cuts.count ? at[k] : NAN;
      if (k < feature->cuts.count && (k >= MOST_CUTS || !(at[k] > (k > 0 ? at[k - 1] : -INFINITY))))
        fail_field("cuts");
    }
    const struct column *column = &table->columns[feature->column = (size_t)columns[f] - 1];
    if (column->code == NULL)
      continue;
    SEXP values = element_of_type(all_values, f, "level_values", REALSXP, ANY_LENGTH);
    if ((size_t)Rf_xlength(values) < column->levels + EXTRA_LEVELS)
      fail_field("level_values");
    feature->level_values = REAL_RO(values);
  }
  return features;
}

static struct forest field_forest(struct job *job, SEXP rule, const struct table *table) {
  const size_t trees = field_length(rule, "sizes"), width = field_length(rule, "columns");
  const int *sizes = field_ints_within(rule, "sizes", trees, 0, MOST_LEAVES - 1);
  size_t count = 0;
  for (size_t t = 0; t < trees; t++)
    count += (size_t)sizes[t];
  const struct feature *features = field_features(job, rule, table, width);
  const int *feature = field_ints_within(rule, "feature", count, 1, (int)width);
  const Rbyte *leaf = RAW(field_of_type(rule, "leaf", RAWSXP, count));
  const Rbyte *bin = RAW(field_of_type(rule, "bin", RAWSXP, count));
  const Rbyte *moves_missing = RAW(field_of_type(rule, "moves_missing", RAWSXP, count));
  struct boost_split *splits = job_alloc(job, count, sizeof *splits);
  for (size_t t = 0, at = 0; t < trees; t++)
    for (int k = 0; k < sizes[t]; k++, at++) {
      const uint32_t f = (uint32_t)feature[at] - 1;
      if (leaf[at] > k || bin[at] > features[f].cuts.count || moves_missing[at] > 1)
        fail_field("rule");
      splits[at] = (struct boost_split){f, leaf[at], bin[at], moves_missing[at]};
    }
  return (struct forest){
      width, trees, count, features, sizes, splits, field_finite(rule, "values", count + trees)};
}

/* One of the sums of enum forest_sum. A table with no rows just checks the rule. */
SEXP bind_boost_sums(struct job *job, SEXP request) {
  static const char *const names[] = {"scores", "covers", "changes", "terms", NULL};
  const enum forest_sum sum = (enum forest_sum)field_choice(request, "sum", names);
  struct forest_pass pass = {.table = field_table(job, request, "x")};
  pass.forest = field_forest(job, field(request, "rule"), &pass.table);
  const size_t rows = pass.table.rows, width = pass.table.width;
  const size_t leaves = pass.forest.split_count + pass.forest.tree_count;
  if (sum == FOREST_COVERS)
    pass.weights = field_doubles(request, "weights", rows);
  if (sum == FOREST_TERMS)
    pass.covers = field_ints_within(request, "covers", leaves, 1, INT_MAX);
  if (sum == FOREST_CHANGES) {
    pass.predictors = field_ints_within(request, "predictors", width, 1, (int)width);
    pass.lenders = field_ints_within(request, "lenders", rows, 1, (int)size_min(rows, INT_MAX));
  }
  SEXP sums =
      PROTECT(sum == FOREST_SCORES ? doubles_of(field_doubles(request, "start", rows), rows)
                                   : new_zeros(sum == FOREST_COVERS ? leaves : rows * width));
  pass.out = REAL(sums);
  forest_add(job, &pass, sum);
  UNPROTECT(1);
  return sums;
}
