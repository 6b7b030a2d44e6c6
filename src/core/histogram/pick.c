#include "histogram/pick.h"

#include <math.h>

#include "base/parallel.h"

/* A step may halve an axis twice, since the first halving shows nothing of a hump in the middle. */
enum { STRIDES = 2, MOST_PAIRED_AXES = 64, MANY_CELLS = 64 };

struct trials {
  const struct grid *grid;
  struct step *steps;
  double *gains;
  size_t count;
};

static void run_trial(void *context, size_t index, size_t worker) {
  const struct trials *t = context;
  t->gains[index] = grid_gain(t->grid, t->steps[index], worker);
}

static void run_trials(struct job *job, struct trials *t) {
  parallel_for(job, t->count, 4.0 * (double)(t->count * t->grid->units.count), run_trial, t);
}

void grid_axis_gains(struct job *job, const struct grid *grid, double *gains) {
  const size_t width = grid->units.width;
  struct trials t = {grid, job_alloc(job, width, sizeof(struct step)), NULL, width};
  t.gains = gains;
  for (size_t j = 0; j < width; j++)
    t.steps[j] = (struct step){j, STRIDES};
  run_trials(job, &t);
}

struct picker {
  struct grid *grid;
  struct trials trials;
  int *level, *deepest; /* of each axis: so far, and at most */
  double entry_fee;     /* taken off the gain of an axis that is not yet cut */
};

struct choice {
  struct step step;   /* of level 0 if there is none */
  double gain, merit; /* the latter is discounted for a double halving */
};

/* The best next step on the axes from `first` on, of at most `strides` halvings. */
static struct choice best_step(struct job *job, struct picker *p, size_t first, int strides) {
  struct trials *t = &p->trials;
  t->count = 0;
  for (int stride = 1; stride <= strides; stride++)
    for (size_t j = first; j < p->grid->units.width; j++)
      if (p->level[j] + stride <= p->deepest[j])
        t->steps[t->count++] = (struct step){j, p->level[j] + stride};
  run_trials(job, t);

  struct choice best = {.gain = -INFINITY, .merit = -INFINITY};
  for (size_t k = 0; k < t->count; k++) {
    const int from = p->level[t->steps[k].axis];
    const double gain = t->gains[k] - (from == 0 ? p->entry_fee : 0);
    const double halvings = t->steps[k].level - from;
    const double each = gain > 0 ? gain / sqrt(halvings) : gain;
    if (each > best.merit)
      best = (struct choice){t->steps[k], gain, each};
  }
  return best;
}

/* Two axes may matter together and not at all alone, as on a chessboard. So the opening step is
 * also judged as the first of a pair. */
static struct choice best_opening(struct job *job, struct picker *p, double toll) {
  struct choice best = best_step(job, p, 0, STRIDES);
  const size_t width = p->grid->units.width;
  if (best.gain > 2 * toll || width > MOST_PAIRED_AXES)
    return best;
  for (size_t j = 0; j + 1 < width; j++) {
    if (p->deepest[j] == 0)
      continue;
    const struct step step = {j, 1};
    const double alone = grid_gain(p->grid, step, 0);
    grid_take(p->grid, step);
    const double each = (alone + best_step(job, p, j + 1, 1).gain) / 2;
    grid_restart(p->grid);
    if (each > fmax(best.merit, toll))
      best = (struct choice){step, alone, each};
  }
  return best;
}

/* An axis with no cuts may still part the missing values from the rest. */
static int deepest_level(const struct axis *axis, size_t units, int levels) {
  int deepest = 0;
  for (size_t k = 0; k < axis->cuts; k++)
    deepest = axis->depth[k] > deepest ? axis->depth[k] : deepest;
  deepest = deepest < levels ? deepest : levels;
  for (size_t i = 1; i < units; i++)
    if (axis->bin[i] != axis->bin[0])
      return deepest > 0 ? deepest : 1;
  return 0;
}

/* The best of k useless splits lowers the squared error by about 2 log(k) times a row's. */
static double chance_gain(const struct grid *grid) {
  const struct weight_sums *all = &grid->cells[0].weights;
  const double total = all->sum[0] + all->sum[1], squares = all->squares[0] + all->squares[1];
  return 2 * log((double)grid->units.width) * grid_error(grid) * squares / (total * total);
}

size_t grid_pick(struct job *job, struct grid *grid, int levels, struct step *steps, size_t given) {
  const size_t width = grid->units.width;
  struct picker p = {.grid = grid,
                     .trials = {grid, job_alloc(job, STRIDES * width, sizeof(struct step)),
                                job_alloc(job, STRIDES * width, sizeof(double)), 0},
                     .level = job_zeros(job, width, sizeof(int)),
                     .deepest = job_alloc(job, width, sizeof(int))};
  for (size_t j = 0; j < width; j++)
    p.deepest[j] = deepest_level(&grid->units.axes[j], grid->units.count, levels);

  const double likely_steps = log2((double)grid->units.count + 1);
  size_t count = 0;
  for (; count < given; count++) {
    grid_take(grid, steps[count]);
    p.level[steps[count].axis] = steps[count].level;
    job_poll(job);
  }
  while (count < MOST_PICKED_STEPS) {
    job_stage(job, fmin(1, (double)count / likely_steps),
              fmin(1, (double)(count + 1) / likely_steps));
    const double toll = chance_gain(grid);
    p.entry_fee =
        count == 0 ? 0 : toll * (1 + fmin(1, (double)(grid->leaf_count - 1) / MANY_CELLS));
    const struct choice best =
        count == 0 ? best_opening(job, &p, toll) : best_step(job, &p, 0, STRIDES);
    if (best.step.level == 0 || (count > 0 && best.gain <= 0))
      break;
    grid_take(grid, best.step);
    p.level[best.step.axis] = best.step.level;
    steps[count++] = best.step;
  }
  return count;
}
