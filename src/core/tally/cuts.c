/* Strata are a chain through points of the ROC curve, and their AUC is the area under it. A dynamic
 * programme over all points would be quadratic in the tally, so the points are grouped in blocks.
 *
 * The area of a concave chain is convex in each of its points, so within a block only the corners
 * of the block's upper hull can be best. That holds as long as the limit on a stratum's weight is
 * relaxed to whole blocks: a link is allowed if any pair of points from its two blocks would be.
 * If the best relaxed chain keeps the true limit, it is the best of all. If not, the blocks at its
 * short links are split and the search is repeated. Many short links on a long, nearly straight
 * curve can outlast WORK_LIMIT; the last relaxed chain then bounds what is lost by stopping. */
#include "tally/cuts.h"

#include <math.h>

enum { PARTS = 4 };
static const double WORK_LIMIT = 1e10; /* a few seconds */

/* Running weights of the negatives and the positives, from 0 at point 0. */
struct curve {
  const double *x, *y;
  size_t last;
  double least; /* the least weight of a stratum */
};

/* A corner of the hull of the block that runs from point `first` to point `last`. */
struct corner {
  size_t point, first, last;
  bool marked; /* to be split */
};

struct corners {
  struct corner *at;
  size_t size;
};

static bool heavy_enough(const struct curve *c, size_t from, size_t to) {
  return (c->x[to] + c->y[to]) - (c->x[from] + c->y[from]) >= c->least;
}

static bool above_chord(const struct curve *c, size_t a, size_t b, size_t d) {
  return (c->y[b] - c->y[a]) * (c->x[d] - c->x[b]) > (c->y[d] - c->y[b]) * (c->x[b] - c->x[a]);
}

static void append_block(const struct curve *c, struct corners *list, size_t first, size_t last) {
  const size_t start = list->size;
  for (size_t point = first; point <= last; point++) {
    while (list->size >= start + 2 &&
           !above_chord(c, list->at[list->size - 2].point, list->at[list->size - 1].point, point))
      list->size--;
    list->at[list->size++] = (struct corner){point, first, last, false};
  }
}

/* gain[j * size + b] is twice the greatest area, less a constant, of a chain of j + 1 links from
 * the origin to corner b, and from[] is the corner before b. */
struct search {
  double *x, *y, *link, *gain;
  size_t *from;
  size_t size, most;
};

static void extend_chains(struct search *s, size_t b, size_t reach) {
  for (size_t a = 0; a < reach; a++)
    s->link[a] = s->x[b] * s->y[a] - s->x[a] * s->y[b];
  s->gain[b] = reach > 0 ? 0 : -INFINITY;
  s->from[b] = 0;
  for (size_t j = 1; j < s->most; j++) {
    const double *before = s->gain + (j - 1) * s->size;
    double best = -INFINITY;
    size_t from = 0;
    for (size_t a = reach; a-- > 1 && before[a] > -INFINITY;)
      if (before[a] + s->link[a] >= best) {
        best = before[a] + s->link[a];
        from = a;
      }
    s->gain[j * s->size + b] = best;
    s->from[j * s->size + b] = from;
  }
}

/* links + 1 corners from the origin on. */
struct chain {
  size_t *corner, links;
  double auc;
};

/* Finds the best relaxed chain. Of equal ones it takes that with the fewest links. */
static void find_chain(struct job *job, const struct curve *c, const struct corners *list,
                       size_t most, struct chain *chain) {
  const size_t size = list->size, end = size - 1;
  double *numbers = job_alloc(job, size, (3 + most) * sizeof(double));
  struct search s = {numbers,
                     numbers + size,
                     numbers + 2 * size,
                     numbers + 3 * size,
                     job_alloc(job, size, most * sizeof(size_t)),
                     size,
                     most};
  for (size_t b = 0, reach = 0; b < size; b++) {
    s.x[b] = c->x[list->at[b].point];
    s.y[b] = c->y[list->at[b].point];
    while (reach < b && heavy_enough(c, list->at[reach].first, list->at[b].last))
      reach++;
    extend_chains(&s, b, reach);
    job_poll(job);
  }
  size_t links = 1;
  for (size_t j = 1; j < most; j++)
    if (s.gain[j * size + end] > s.gain[(links - 1) * size + end])
      links = j + 1;
  chain->links = links;
  chain->auc = (1 + s.gain[(links - 1) * size + end] / s.x[end] / s.y[end]) / 2;
  chain->corner[links] = end;
  for (size_t j = links; j > 0; j--)
    chain->corner[j - 1] = s.from[(j - 1) * size + chain->corner[j]];
  job_free(job, numbers);
  job_free(job, s.from);
}

/* Marks the blocks at links that are too short, and says whether there are any. */
static bool mark_faults(const struct curve *c, struct corners *list, const struct chain *chain) {
  bool found = false;
  for (size_t j = 0; j < chain->links; j++) {
    struct corner *a = list->at + chain->corner[j], *b = list->at + chain->corner[j + 1];
    if (!heavy_enough(c, a->point, b->point))
      found = a->marked = b->marked = true;
  }
  return found;
}

static bool block_is_marked(const struct corners *list, size_t start) {
  for (size_t i = start; i < list->size && list->at[i].first == list->at[start].first; i++)
    if (list->at[i].marked)
      return true;
  return false;
}

/* Writes the `finer` list, and then exchanges the two. */
static void split_marked(const struct curve *c, struct corners *list, struct corners *finer) {
  const struct corners coarse = *list;
  bool split = false;
  finer->size = 0;
  for (size_t i = 0; i < coarse.size; i++) {
    const struct corner corner = coarse.at[i];
    if (corner.point == corner.first && (split = block_is_marked(&coarse, i))) {
      const size_t step = divide_up(corner.last - corner.first + 1, PARTS);
      for (size_t first = corner.first; first <= corner.last; first += step)
        append_block(c, finer, first, size_min(first + step - 1, corner.last));
    }
    if (!split)
      finer->at[finer->size++] = corner;
  }
  *list = *finer;
  *finer = coarse;
}

/* With each corner a block of its own, no link is too short. */
static void drop_relaxation(struct corners *list) {
  for (size_t i = 0; i < list->size; i++)
    list->at[i].first = list->at[i].last = list->at[i].point;
}

static const double *running_sums(struct job *job, const double *weight, size_t size) {
  double *sums = job_alloc(job, size + 1, sizeof *sums);
  sums[0] = 0;
  for (size_t k = 0; k < size; k++)
    sums[k + 1] = sums[k] + weight[k];
  return sums;
}

struct runs best_cuts(struct job *job, const struct tally *t, size_t most, double min_share) {
  struct curve c = {running_sums(job, t->negative, t->size),
                    running_sums(job, t->positive, t->size), t->size, 0};
  /* A share typed as 0.07 must admit 7 rows of 100. */
  c.least = min_share * (c.x[c.last] + c.y[c.last]) * (1 - 1e-12);
  struct chain chain = {.corner = job_alloc(job, most + 1, sizeof(size_t))};
  struct corners list = {job_alloc(job, c.last + 1, sizeof *list.at), 0};
  struct corners spare = {job_alloc(job, c.last + 1, sizeof *list.at), 0};
  append_block(&c, &list, 0, 0);
  append_block(&c, &list, 1, c.last - 1);
  append_block(&c, &list, c.last, c.last);
  find_chain(job, &c, &list, most, &chain);
  double bound = chain.auc;
  for (double work = 0; mark_faults(&c, &list, &chain);) {
    work += (double)most * (double)list.size * (double)list.size;
    if (work > WORK_LIMIT)
      drop_relaxation(&list);
    else
      split_marked(&c, &list, &spare);
    find_chain(job, &c, &list, most, &chain);
    if (work <= WORK_LIMIT)
      bound = chain.auc;
  }
  for (size_t j = 0; j < chain.links; j++)
    chain.corner[j] = list.at[chain.corner[j + 1]].point;
  return (struct runs){chain.corner, chain.links, bound - chain.auc};
}
