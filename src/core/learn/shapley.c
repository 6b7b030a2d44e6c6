#include "learn/shapley.h"

#include <math.h>

#include "base/vector.h"

/* Four points of the rule at a time. */
enum { POINTS = 4, NEWTON_STEPS = 6 };
typedef double quad __attribute__((vector_size(POINTS * sizeof(double))));

/* A row has failed an earlier split on the column, or else takes the first or the second side. */
enum { CASES = 3 };

struct step {
  quad ratio[2], gain[2]; /* for each side: of the path's product, and of the column's term */
};

struct shapley_work {
  const double *points, *weights; /* the rule of m points starts at m, for m = 4, 8, 16, ... */
  size_t *earlier;                /* of each split: the last node reached by its column, or 0 */
  size_t *columns;                /* of each node: how many its path has */
  double *shares;                 /* of each node: z of the column that led to it */
  struct step *steps;
  quad *products;
  uint8_t *meets, *cases;
  bool avx2;
};

/* Newton's method on Legendre's polynomial, and then a move from [-1, 1] to [0, 1]. */
static void gauss_legendre(size_t count, double *points, double *weights) {
  const double m = (double)count;
  for (size_t k = 0; k < count; k++) {
    double x = cos(acos(-1) * ((double)k + 0.75) / (m + 0.5)), slope = 1;
    for (size_t step = 0; step < NEWTON_STEPS; step++) {
      double value = 1, before = 0;
      for (size_t degree = 1; degree <= count; degree++) {
        const double d = (double)degree, next = ((2 * d - 1) * x * value - (d - 1) * before) / d;
        before = value;
        value = next;
      }
      slope = m * (x * value - before) / (x * x - 1);
      x -= value / slope;
    }
    points[k] = (1 - x) / 2;
    weights[k] = 1 / ((1 - x * x) * slope * slope);
  }
}

static size_t points_for(size_t columns) {
  size_t count = POINTS;
  while (2 * count < columns)
    count *= 2;
  return count;
}

struct shapley *new_shapleys(struct job *job, size_t size) {
  const size_t most = points_for(size), nodes = 2 * size + 1;
  double *points = job_alloc(job, 2 * most, sizeof *points);
  double *weights = job_alloc(job, 2 * most, sizeof *weights);
  for (size_t count = POINTS; count <= most; count *= 2)
    gauss_legendre(count, points + count, weights + count);
  struct shapley *trees = job_alloc(job, job->threads, sizeof *trees);
  for (size_t worker = 0; worker < job->threads; worker++) {
    struct shapley_work *work = job_alloc(job, 1, sizeof *work);
    *work = (struct shapley_work){.points = points,
                                  .weights = weights,
                                  .earlier = job_alloc(job, size, sizeof(size_t)),
                                  .columns = job_zeros(job, nodes, sizeof(size_t)),
                                  .shares = job_alloc(job, nodes, sizeof(double)),
                                  .steps = job_zeros(job, CASES * size, sizeof(struct step)),
                                  .products = job_alloc(job, nodes, sizeof(quad)),
                                  .meets = job_alloc(job, nodes, 1),
                                  .cases = job_alloc(job, size, 1),
                                  .avx2 = job->avx2};
    trees[worker] = (struct shapley){.splits = job_alloc(job, size, sizeof(struct shapley_split)),
                                     .factors = job_alloc(job, nodes, sizeof(double)),
                                     .second = job_alloc(job, size, SHAPLEY_ROWS),
                                     .work = work};
  }
  return trees;
}

/* Returns the most columns on a path. */
static size_t trace_paths(const struct shapley *tree) {
  const struct shapley_work *w = tree->work;
  size_t most = 0;
  w->shares[0] = 1;
  for (size_t s = 0; s < tree->size; s++) {
    const struct shapley_split *split = &tree->splits[s];
    size_t node = split->node;
    while (node > 0 && tree->splits[(node - 1) / 2].column != split->column)
      node = tree->splits[(node - 1) / 2].node;
    w->earlier[s] = node;
    w->shares[2 * s + 1] = w->shares[node] * (1 - split->second_share);
    w->shares[2 * s + 2] = w->shares[node] * split->second_share;
    w->columns[2 * s + 1] = w->columns[2 * s + 2] = w->columns[split->node] + (node == 0);
    most = size_max(most, w->columns[2 * s + 1]);
  }
  return most;
}

/* A step takes out the factor and the term that the column had so far, and puts in the new. */
static void plan_steps(const struct shapley *tree, size_t first_point) {
  const struct shapley_work *w = tree->work;
  const quad t = *(const quad *)(w->points + first_point);
  const quad weight = *(const quad *)(w->weights + first_point), failed = -1 / (1 - t);
  for (size_t s = 0; s < tree->size; s++) {
    const double old = w->shares[w->earlier[s]], second = tree->splits[s].second_share;
    const quad undone = 1 / (old * (1 - t) + t), old_term = (1 - old) * undone;
    struct step *steps = w->steps + CASES * s;
    for (size_t side = 0; side < 2; side++) {
      const double z = w->shares[2 * s + 1 + side], factor = tree->factors[2 * s + 1 + side];
      steps[0].ratio[side] = (quad){1, 1, 1, 1} * (factor * (side ? second : 1 - second));
      steps[1 + side].ratio[side] = factor * (z * (1 - t) + t) * undone;
      steps[1 + side].gain[side] = weight * ((1 - z) / (z * (1 - t) + t) - old_term);
      steps[2 - side].ratio[side] = factor * z * (1 - t) * undone;
      steps[2 - side].gain[side] = weight * (failed - old_term);
    }
  }
}

/* On the way down a node gets its path's product; on the way up, the sum over its leaves. */
ALWAYS_INLINE void walk(const struct shapley *tree, size_t rows, double *terms, size_t pitch) {
  const struct shapley_work w = *tree->work;
  const struct shapley_split *splits = tree->splits;
  const uint8_t *second = tree->second;
  const size_t size = tree->size;
  w.meets[0] = 1;
  for (size_t i = 0; i < rows; i++) {
    w.products[0] = (quad){1, 1, 1, 1};
    for (size_t s = 0; s < size; s++) {
      const uint8_t met = w.meets[w.earlier[s]], side = met & second[s * SHAPLEY_ROWS + i];
      const struct step *step = &w.steps[CASES * s + met + side];
      const quad above = w.products[splits[s].node];
      w.cases[s] = met + side;
      w.meets[2 * s + 1] = met - side;
      w.meets[2 * s + 2] = side;
      w.products[2 * s + 1] = above * step->ratio[0];
      w.products[2 * s + 2] = above * step->ratio[1];
    }
    for (size_t s = size; s-- > 0;) {
      const struct step *step = &w.steps[CASES * s + w.cases[s]];
      const quad first = w.products[2 * s + 1], other = w.products[2 * s + 2];
      const quad term = first * step->gain[0] + other * step->gain[1];
      w.products[splits[s].node] = first + other;
      terms[splits[s].column * pitch + i] += (term[0] + term[2]) + (term[1] + term[3]);
    }
  }
}

TARGET_AVX2 static void walk_avx2(const struct shapley *tree, size_t rows, double *terms,
                                  size_t pitch) {
  walk(tree, rows, terms, pitch);
}

void shapley_add(const struct shapley *tree, size_t rows, double *terms, size_t pitch) {
  const size_t count = points_for(trace_paths(tree));
  for (size_t first = count; first < 2 * count; first += POINTS) {
    plan_steps(tree, first);
    if (tree->work->avx2)
      walk_avx2(tree, rows, terms, pitch);
    else
      walk(tree, rows, terms, pitch);
  }
}
