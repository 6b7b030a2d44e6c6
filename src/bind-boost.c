/* Boosted trees: see R/ranker-boost.R for their layout. */
#include <math.h>

#include "binding-training.h"
#include "boost/boost.h"

enum { MOST_ROUNDS = 1000000 };

static struct base_learner field_base_learner(SEXP learner, size_t width) {
  const bool free = field(learner, "monotone") == R_NilValue;
  return (struct base_learner){
      .leaves = size_max(2, field_size(learner, "leaves", MOST_LEAVES)),
      .columns_tried = field_size(learner, "columns_tried", width),
      .cuts_tried = size_max(1, field_size(learner, "cuts_tried", MOST_CUTS)),
      .ridge = fmax(1e-6, field_number(learner, "ridge")),
      .least_curvature = fmax(0, field_number(learner, "least_curvature")),
      .monotone = free ? NULL : field_ints_within(learner, "monotone", width, -1, 1)};
}

static struct boosting field_plan(struct job *job, SEXP request) {
  SEXP learner = field(request, "learner");
  struct boosting plan = {.data = field_training(job, request, "data"),
                          .phi = field_phi_grid(job, request, "phi"),
                          .emphasis = field_phi_grid(job, request, "emphasis"),
                          .rate = *field_finite(learner, "rate", 1),
                          .rate_growth = fmax(0, *field_finite(learner, "rate_growth", 1)),
                          .row_share = fmin(1, fmax(0.01, field_number(learner, "row_share"))),
                          .most_cuts = field_size(learner, "most_cuts", MOST_CUTS),
                          .least_rounds = field_size(learner, "least_rounds", MOST_ROUNDS),
                          .most_rounds = field_size(learner, "most_rounds", MOST_ROUNDS),
                          .patience = field_size(learner, "patience", MOST_ROUNDS),
                          .convincing = field_number(request, "convincing"),
                          .slack = field_number(learner, "slack"),
                          .base = *field_finite(request, "base", 1),
                          .key = field_key(request, "key")};
  for (size_t k = 0; k <= plan.emphasis.steps; k++)
    if (plan.emphasis.value[k] <= 0)
      fail_field("emphasis");
  plan.learner = field_base_learner(learner, plan.data.table.width);
  plan.models = size_max(1, plan.data.held_folds);
  if (field(request, "start") != R_NilValue)
    plan.start = field_finite(request, "start", plan.models * plan.data.table.rows);
  return plan;
}

/* Each fold model has its own feature for a category, and all use the first one's for a number. */
static size_t feature_index(const struct binned *binned, size_t model, size_t column) {
  return binned->features[column].level_values == NULL ? column : model * binned->width + column;
}

static SEXP features_of(const struct boosting *plan, const struct fold_model *models) {
  const struct table *table = &plan->data.table;
  SEXP result = PROTECT(new_result((const char *[]){"level_values", "cuts", ""}));
  SEXP level_values = add_vector(result, 0, VECSXP, plan->models * table->width);
  SEXP cuts = add_vector(result, 1, VECSXP, plan->models * table->width);
  for (size_t m = 0; m < plan->models; m++)
    for (size_t j = 0; j < table->width; j++) {
      const struct feature *feature = &models[m].binned->features[j];
      const R_xlen_t f = (R_xlen_t)feature_index(models[m].binned, m, j);
      SET_VECTOR_ELT(cuts, f, doubles_of(feature->cuts->at, feature->cuts->count));
      if (feature->level_values != NULL)
        SET_VECTOR_ELT(level_values, f,
                       doubles_of(feature->level_values, table->columns[j].levels + EXTRA_LEVELS));
    }
  UNPROTECT(1);
  return result;
}

static SEXP trees_of(const struct boosting *plan, const struct fold_model *models, double *gains) {
  size_t trees = plan->models * models->rounds, splits = 0;
  for (size_t t = 0; t < trees; t++)
    splits += models[t / models->rounds].trees[t % models->rounds].size;
  SEXP result = PROTECT(new_result(
      (const char *[]){"sizes", "leaf", "feature", "bin", "moves_missing", "values", ""}));
  int *sizes = add_ints(result, 0, trees), *feature = add_ints(result, 2, splits);
  Rbyte *leaf = RAW(add_vector(result, 1, RAWSXP, splits));
  Rbyte *bin = RAW(add_vector(result, 3, RAWSXP, splits));
  Rbyte *moves_missing = RAW(add_vector(result, 4, RAWSXP, splits));
  double *values = add_doubles(result, 5, splits + trees);
  memset(gains, 0, plan->data.table.width * sizeof *gains);
  for (size_t t = 0, at = 0; t < trees; t++) {
    const size_t m = t / models->rounds;
    const struct boost_tree *tree = &models[m].trees[t % models->rounds];
    sizes[t] = (int)tree->size;
    memcpy(values + at + t, tree->values, (tree->size + 1) * sizeof *values);
    for (size_t k = 0; k < tree->size; k++, at++) {
      const struct boost_split split = tree->splits[k];
      leaf[at] = split.leaf;
      feature[at] = (int)feature_index(models[m].binned, m, split.feature) + 1;
      bin[at] = split.bin;
      moves_missing[at] = split.moves_missing;
      gains[split.feature] += tree->gains[k] * tree->rate * (2 - tree->rate);
    }
  }
  UNPROTECT(1);
  return result;
}

/* A row's score from the fold model that does not see it; with no held folds, from the only one. */
static void write_scores(const struct training *data, const struct fold_model *models,
                         double *scores) {
  for (size_t i = 0; i < data->table.rows; i++) {
    const size_t m = data->held_folds == 0 ? 0 : (size_t)data->fold[i] - 1;
    scores[i] = m == 0 || m < data->held_folds ? models[m].scores[i] : NA_REAL;
  }
}

SEXP bind_boost_fit(struct job *job, SEXP request) {
  const struct boosting plan = field_plan(job, request);
  const struct ensemble c = boost(job, &plan);
  SEXP result = PROTECT(
      new_result((const char *[]){"features", "gains", "trees", "scores", "rounds", "w", ""}));
  SET_VECTOR_ELT(result, 0, features_of(&plan, c.models));
  double *gains = add_doubles(result, 1, plan.data.table.width);
  SET_VECTOR_ELT(result, 2, trees_of(&plan, c.models, gains));
  write_scores(&plan.data, c.models, add_doubles(result, 3, plan.data.table.rows));
  *add_ints(result, 4, 1) = (int)c.models->rounds;
  double *w = add_doubles(result, 5, c.rounds_tried + 1);
  for (size_t k = 0; k <= c.rounds_tried; k++)
    w[k] = c.history[k].w;
  UNPROTECT(1);
  return result;
}
