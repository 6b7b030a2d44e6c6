#include "boost/boost.h"

#include <math.h>

/* Up to this many cells a thread takes whole fold models; beyond it, threads share each tree. */
static const double CELLS_IN_A_TASK = 1e7;
enum { MOST_ROUNDS_IN_A_TASK = 10, PATIENCE = 30 };

struct session {
  struct ensemble ensemble;
  struct grower *growers;
  size_t rounds; /* to add to each fold model, or to keep */
};

static void add_trees(void *context, size_t model, size_t worker) {
  const struct session *s = context;
  for (size_t k = 0; k < s->rounds; k++)
    add_tree(&s->ensemble.models[model], &s->growers[worker]);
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

static double merit(struct performance performance) {
  return performance.w - LOSS_WEIGHT * performance.loss;
}

/* Where classes are apart the loss falls for ever, by ever less. Small gains may still add up. */
static const double LEAST_GAIN = 1e-5;

static bool is_gain(struct performance now, struct performance best) {
  return !best.in_order && merit(now) > merit(best) + LEAST_GAIN;
}

/* Whether a later round is within the slack of the best one. A small slack buys few rounds. */
static bool is_nearly_best(const struct performance *history, size_t round, size_t best,
                           double slack) {
  return (double)round <= (double)best * (1 + 1000 * slack) && !history[best].in_order &&
         history[round].w > history[best].w - slack;
}

/* Later rounds change less, so they need longer to show a gain. */
static bool is_stalled(const struct boosting *plan, size_t tried, size_t best) {
  return plan->data.held_folds > 0 && tried >= best + PATIENCE + best / 10;
}

static void show_progress(struct job *job, const struct boosting *plan, size_t tried) {
  const double open_ended = plan->data.held_folds > 0 ? 1 - exp(-(double)tried / 300) : 0;
  const double done = fmax(open_ended, (double)tried / (double)plan->most_rounds);
  job_stage(job, done, done);
}

/* Returns the best number of rounds. */
static size_t run_rounds(struct job *job, const struct boosting *plan, struct session *s) {
  struct ensemble *c = &s->ensemble;
  const struct table *table = &plan->data.table;
  const double cells =
      (double)(table->rows + BIN_SLOTS * plan->learner.leaves) * (double)table->width;
  const size_t batch = (size_t)fmin(ceil(CELLS_IN_A_TASK / cells), MOST_ROUNDS_IN_A_TASK);
  size_t best = 0, kept = 0;
  c->history[0] = mean_performance(c->models, plan->models, 0);
  while (c->rounds_tried < plan->most_rounds && !is_stalled(plan, c->rounds_tried, kept)) {
    s->rounds = size_min(batch, plan->most_rounds - c->rounds_tried);
    show_progress(job, plan, c->rounds_tried);
    for (size_t m = 0; m < plan->models; m++)
      make_room(job, &c->models[m], s->rounds);
    if (s->growers->job == NULL)
      parallel_for(job, plan->models, cells * (double)(s->rounds * plan->models), add_trees, s);
    else
      for (size_t m = 0; m < plan->models; m++)
        add_trees(s, m, 0);
    for (size_t k = 0; k < s->rounds; k++) {
      const size_t round = ++c->rounds_tried;
      c->history[round] = mean_performance(c->models, plan->models, round);
      if (round <= plan->least_rounds || is_gain(c->history[round], c->history[best]))
        best = kept = round;
      else if (is_nearly_best(c->history, round, best, plan->slack))
        kept = round;
    }
  }
  return c->history[best].w > plan->convincing ? kept : size_min(best, plan->least_rounds);
}

struct ensemble boost(struct job *job, const struct boosting *plan) {
  job_stage(job, 0, 0);
  const struct table *table = &plan->data.table;
  const struct features *features = fold_features(job, &plan->data, plan->models, plan->most_cuts);
  const bool shared = plan->models == 1 || (double)(table->rows * table->width) > CELLS_IN_A_TASK;
  const size_t growers = shared ? 1 : size_min(job->threads, plan->models);
  struct session s = {.growers = job_alloc(job, growers, sizeof *s.growers)};
  for (size_t k = 0; k < growers; k++)
    s.growers[k] = new_grower(job, features, plan->models, plan->learner, shared);
  struct ensemble *c = &s.ensemble;
  c->models = job_alloc(job, plan->models, sizeof *c->models);
  c->history = job_alloc(job, plan->most_rounds + 1, sizeof *c->history);
  const struct cell_loss *losses = new_cell_losses(job, plan->base);
  for (size_t m = 0; m < plan->models; m++)
    c->models[m] = new_fold_model(job, plan, &features[m], m, s.growers, losses);

  const size_t best = run_rounds(job, plan, &s);
  for (size_t m = 0; m < plan->models; m++)
    while (c->models[m].rounds > best) {
      drop_tree(&c->models[m], s.growers);
      job_poll(job);
    }
  return *c;
}
