/* Boosted trees: see R/ranker-boost.R for their layout. */
#include <math.h>

#include "binding-training.h"
#include "boost/boost.h"

enum { MOST_ROUNDS = 1000000 };
enum { CUTS, SIZES, FEATURE, LEAF, BIN, MOVES_MISSING, VALUES, GAINS, SCORES, W };

static struct boosting field_plan(struct job *job, SEXP request) {
  SEXP learner = field(request, "learner");
  struct boosting plan = {.data = field_training(job, request, "data"),
                          .phi = field_phi_grid(job, request, "phi"),
                          .emphasis = field_phi_grid(job, request, "emphasis"),
                          .rate = *field_finite(learner, "rate", 1),
                          .rate_growth = fmax(0, *field_finite(learner, "rate_growth", 1)),
                          .bagged = field_flag(learner, "bagged"),
                          .most_cuts = field_size(learner, "most_cuts", MOST_CUTS),
                          .least_rounds = field_size(learner, "least_rounds", MOST_ROUNDS),
                          .most_rounds = field_size(learner, "most_rounds", MOST_ROUNDS),
                          .convincing = field_number(request, "convincing"),
                          .slack = field_number(learner, "slack"),
                          .base = *field_finite(request, "base", 1),
                          .key = field_key(request, "key")};
  for (size_t k = 0; k <= plan.emphasis.steps; k++)
    if (plan.emphasis.value[k] <= 0)
      fail_field("emphasis");
  const size_t width = plan.data.table.width;
  const bool free = field(learner, "monotone") == R_NilValue;
  plan.learner =
      (struct base_learner){size_max(2, field_size(learner, "leaves", MOST_LEAVES)),
                            field_size(learner, "columns_tried", width),
                            size_max(1, field_size(learner, "cuts_tried", MOST_CUTS)),
                            free ? NULL : field_ints_within(learner, "monotone", width, -1, 1)};
  plan.models = size_max(1, plan.data.held_folds);
  if (field(request, "start") != R_NilValue)
    plan.start = field_finite(request, "start", plan.models * plan.data.table.rows);
  SEXP values = field_of_type(request, "level_values", VECSXP, plan.models * width);
  plan.level_values = job_alloc(job, plan.models * width, sizeof *plan.level_values);
  for (size_t f = 0; f < plan.models * width; f++) {
    const struct column *column = &plan.data.table.columns[f % width];
    const size_t length = (column->levels + EXTRA_LEVELS) * plan.data.folds;
    if (column->code != NULL)
      plan.level_values[f] = REAL_RO(element_of_type(values, f, "level_values", REALSXP, length));
  }
  return plan;
}

/* Feature m * width + j is column j as fold model m sees it. Numbers are all the first model's. */
static void add_trees(SEXP result, const struct boosting *plan, const struct fold_model *models) {
  const struct table *table = &plan->data.table;
  SEXP cuts = add_vector(result, CUTS, VECSXP, plan->models * table->width);
  for (size_t f = 0; f < plan->models * table->width; f++) {
    const struct cuts *own = &models[f / table->width].bins->cuts[f % table->width];
    SET_VECTOR_ELT(cuts, (R_xlen_t)f, doubles_of(own->at, own->count));
  }
  size_t trees = plan->models * models->rounds, splits = 0;
  for (size_t t = 0; t < trees; t++)
    splits += models[t / models->rounds].trees[t % models->rounds].size;
  int *sizes = add_ints(result, SIZES, trees), *feature = add_ints(result, FEATURE, splits);
  Rbyte *leaf = RAW(add_vector(result, LEAF, RAWSXP, splits));
  Rbyte *bin = RAW(add_vector(result, BIN, RAWSXP, splits));
  Rbyte *moves_missing = RAW(add_vector(result, MOVES_MISSING, RAWSXP, splits));
  double *values = add_doubles(result, VALUES, splits + trees);
  double *gains = memset(add_doubles(result, GAINS, table->width), 0, table->width * sizeof *gains);
  for (size_t t = 0, at = 0; t < trees; t++) {
    const size_t m = t / models->rounds;
    const struct boost_tree *tree = &models[m].trees[t % models->rounds];
    sizes[t] = (int)tree->size;
    memcpy(values + at + t, tree->values, (tree->size + 1) * sizeof *values);
    for (size_t k = 0; k < tree->size; k++, at++) {
      const struct boost_split split = tree->splits[k];
      const size_t owner = table->columns[split.feature].code == NULL ? 0 : m;
      feature[at] = (int)(owner * table->width + split.feature) + 1;
      leaf[at] = split.leaf;
      bin[at] = split.bin;
      moves_missing[at] = split.moves_missing;
      gains[split.feature] += tree->gains[k];
    }
  }
}

/* A row's score is from the fold model that does not see it, or with no held folds the only one. */
SEXP bind_boost_fit(struct job *job, SEXP request) {
  const struct boosting plan = field_plan(job, request);
  struct performance *history = job_alloc(job, plan.most_rounds + 1, sizeof *history);
  size_t tried = 0;
  const struct fold_model *models = boost(job, &plan, history, &tried);
  SEXP result =
      PROTECT(new_result((const char *[]){"cuts", "sizes", "feature", "leaf", "bin",
                                          "moves_missing", "values", "gains", "scores", "w", ""}));
  add_trees(result, &plan, models);
  double *scores = add_doubles(result, SCORES, plan.data.table.rows);
  for (size_t i = 0; i < plan.data.table.rows; i++) {
    const size_t m = plan.data.held_folds == 0 ? 0 : (size_t)plan.data.fold[i] - 1;
    scores[i] = m < plan.models ? models[m].scores[i] : NA_REAL;
  }
  double *w = add_doubles(result, W, tried + 1);
  for (size_t k = 0; k <= tried; k++)
    w[k] = history[k].w;
  UNPROTECT(1);
  return result;
}
