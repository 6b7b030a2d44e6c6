#include "boost/boost.h"

#include <math.h>
#include <string.h>

/* Up to this many cells a thread takes whole fold models; beyond it, threads share each tree. */
static const double CELLS_IN_A_TASK = 1e7;
enum { MOST_ROUNDS_IN_A_TASK = 10, PATIENCE = 30 };

static void *copy_of(struct job *job, const void *items, size_t count, size_t size) {
  return memcpy(job_alloc(job, count, size), items, count * size);
}

/* Each fold model has its own numbers for the categories. They share all other bins. */
static const struct bins *fold_bins(struct job *job, const struct boosting *plan) {
  const struct training *data = &plan->data;
  const size_t rows = data->table.rows, width = data->table.width;
  struct bins *all = job_alloc(job, plan->models, sizeof *all);
  struct bins bins = bins_of_table(job, &data->table, data->weights, plan->most_cuts);
  for (size_t m = 0; m < plan->models; all[m++] = bins) {
    for (size_t j = 0; j < width; j++) {
      const int *code = data->table.columns[j].code;
      if (code == NULL)
        continue;
      if (bins.by_row != NULL) {
        bins.cuts = copy_of(job, bins.cuts, width, sizeof *bins.cuts);
        bins.by_column = copy_of(job, bins.by_column, width, sizeof *bins.by_column);
        bins.by_row = NULL;
      }
      const double *level_values = plan->level_values[m * width + j];
      double *values = job_alloc(job, rows, sizeof *values);
      for (size_t i = 0; i < rows; i++)
        values[i] = level_values[level_index(code[i]) * data->folds + (size_t)data->fold[i] - 1];
      const struct table one = {&(struct column){.number = values}, 1, rows};
      const struct bins own = bins_of_table(job, &one, data->weights, plan->most_cuts);
      bins.cuts[j] = own.cuts[0];
      bins.by_column[j] = own.by_column[0];
      job_free(job, values);
    }
    if (bins.by_row == NULL)
      bins_transpose(job, &bins);
  }
  return all;
}

struct session {
  struct fold_model *models;
  struct grower *growers;
  size_t rounds; /* to add to each fold model */
};

static void add_trees(void *context, size_t model, size_t worker) {
  const struct session *s = context;
  for (size_t k = 0; k < s->rounds; k++)
    add_tree(&s->models[model], &s->growers[worker]);
}

/* Most of the rounds allowed are never run, so trees get their memory as they come. */
static void make_room(struct job *job, struct fold_model *model, size_t rounds) {
  const size_t leaves = model->plan->learner.leaves;
  struct boost_split *splits = job_alloc(job, rounds * leaves, sizeof *splits);
  double *numbers = job_alloc(job, 2 * rounds * leaves, sizeof *numbers);
  for (size_t k = 0; k < rounds; k++)
    model->trees[model->rounds + k] = (struct boost_tree){
        0, splits + k * leaves, numbers + 2 * k * leaves, numbers + (2 * k + 1) * leaves};
}

static struct performance mean_performance(const struct fold_model *models, size_t count,
                                           size_t rounds) {
  struct performance mean = {0, 0, true};
  for (size_t m = 0; m < count; m++) {
    mean.w += models[m].history[rounds].w / (double)count;
    mean.loss += models[m].history[rounds].loss / (double)count;
    mean.in_order &= models[m].history[rounds].in_order;
  }
  return mean;
}

/* W alone is noisy; a little loss steadies it. */
static const double LOSS_WEIGHT = 0.1;

/* Where classes are apart the loss falls for ever, by ever less. Small gains may still add up. */
static const double LEAST_GAIN = 1e-5;

static bool is_gain(struct performance now, struct performance best) {
  return !best.in_order &&
         now.w - LOSS_WEIGHT * now.loss > best.w - LOSS_WEIGHT * best.loss + LEAST_GAIN;
}

/* Whether a later round is within the slack of the best one. A small slack buys few rounds. */
static bool is_nearly_best(const struct performance *history, size_t round, size_t best,
                           double slack) {
  return (double)round <= (double)best * (1 + 1000 * slack) && !history[best].in_order &&
         history[round].w > history[best].w - slack;
}

/* Returns the number of rounds to keep. Later rounds change less, so they get longer to show a
 * gain. */
static size_t run_rounds(struct job *job, const struct boosting *plan, struct session *s,
                         struct performance *history, size_t *tried) {
  const struct table *table = &plan->data.table;
  const bool judged = plan->data.held_folds > 0;
  const double cells =
      (double)(table->rows + BIN_SLOTS * plan->learner.leaves) * (double)table->width;
  const size_t batch = (size_t)fmin(ceil(CELLS_IN_A_TASK / cells), MOST_ROUNDS_IN_A_TASK);
  size_t best = 0, kept = 0, round = 0;
  history[0] = mean_performance(s->models, plan->models, 0);
  while (round < plan->most_rounds && !(judged && round >= kept + PATIENCE + kept / 10)) {
    s->rounds = size_min(batch, plan->most_rounds - round);
    const double done =
        fmax(judged ? 1 - exp(-(double)round / 300) : 0, (double)round / (double)plan->most_rounds);
    job_stage(job, done, done);
    for (size_t m = 0; m < plan->models; m++)
      make_room(job, &s->models[m], s->rounds);
    if (s->growers->job == NULL)
      parallel_for(job, plan->models, cells * (double)(s->rounds * plan->models), add_trees, s);
    else
      for (size_t m = 0; m < plan->models; m++)
        add_trees(s, m, 0);
    while (round < s->models->rounds) {
      round++;
      history[round] = mean_performance(s->models, plan->models, round);
      if (round <= plan->least_rounds || is_gain(history[round], history[best]))
        best = kept = round;
      else if (is_nearly_best(history, round, best, plan->slack))
        kept = round;
    }
  }
  *tried = round;
  return history[best].w > plan->convincing ? kept : size_min(best, plan->least_rounds);
}

struct fold_model *boost(struct job *job, const struct boosting *plan, struct performance *history,
                         size_t *tried) {
  job_stage(job, 0, 0);
  const struct bins *bins = fold_bins(job, plan);
  const bool shared = plan->models == 1 || (double)(bins->rows * bins->width) > CELLS_IN_A_TASK;
  const size_t growers = shared ? 1 : size_min(job->threads, plan->models);
  struct session s = {job_alloc(job, plan->models, sizeof *s.models),
                      job_alloc(job, growers, sizeof *s.growers), 0};
  for (size_t k = 0; k < growers; k++)
    s.growers[k] = new_grower(job, bins, plan->models, plan->learner, shared);
  for (size_t m = 0; m < plan->models; m++)
    s.models[m] = new_fold_model(job, plan, &bins[m], m, s.growers);
  const size_t kept = run_rounds(job, plan, &s, history, tried);
  for (size_t m = 0; m < plan->models; m++)
    for (; s.models[m].rounds > kept; job_poll(job))
      drop_tree(&s.models[m], s.growers);
  return s.models;
}
