#include "tree/prune.h"

#include <math.h>

static double observed_rate(struct sides rows) {
  return rows.of[1] / weight_of(rows);
}

/* `room` scales the difference down as far as keeps both children's rates between 0 and 1. Their
 * weighted mean is the parent's rate. */
static void shrink_rates(const struct pruning *p, double shrink) {
  double *rate = p->rate;
  rate[0] = observed_rate(p->grown[0]);
  for (size_t k = 0; k < p->size; k++) {
    const size_t right = (size_t)p->left[k]; /* counted from 0 */
    if (right == 0)
      continue;
    const double seen = observed_rate(p->grown[k]);
    const double rows = 4 * rate[0] * (1 - rate[0]) * weight_of(p->grown[right - 1]) *
                        weight_of(p->grown[right]) / weight_of(p->grown[k]);
    const double room = fmin(rate[k] / seen, (1 - rate[k]) / (1 - seen));
    const double kept = p->trust[k] * room * rows / (rows + (p->declared[k] ? 1 : shrink));
    for (size_t child = right - 1; child <= right; child++)
      rate[child] = fmin(1, fmax(0, rate[k] + kept * (observed_rate(p->grown[child]) - seen)));
  }
}

static void find_worth(const struct pruning *p, const struct keyed_row *by_rate) {
  double below = 0, rate_below = 0; /* shares of the leaves' weight, and of their positives */
  for (size_t i = 0; i < p->size; i++) {
    const size_t k = by_rate[i].row;
    const double share = weight_of(p->grown[k]) / weight_of(p->grown[0]);
    p->worth[k] = share * (p->rate[k] * (2 * below - 1) + p->rate[0] - 2 * rate_below);
    if (p->left[k] == 0) {
      below += share;
      rate_below += share * p->rate[k];
    }
  }
}

/* The best subtrees under a node, of 1 to `sizes` leaves. */
struct subtrees {
  size_t sizes;
  struct subtree {
    double worth;
    size_t on_left; /* leaves */
  } * of;
  size_t quota; /* the leaves that it has in the tree being pruned, or 0 below a leaf */
};

static struct subtrees *best_subtrees(struct job *job, const struct pruning *p, size_t most) {
  struct subtrees *all = job_alloc(job, p->size, sizeof *all);
  size_t total = 0;
  for (size_t k = p->size; k-- > 0; total += all[k].sizes) {
    const size_t right = (size_t)p->left[k];
    all[k].sizes = right == 0 ? 1 : size_min(most, all[right - 1].sizes + all[right].sizes);
  }
  struct subtree *best = job_alloc(job, total, sizeof *best);
  for (size_t k = p->size; k-- > 0; best += all[k].sizes) {
    all[k].of = best;
    best[0].worth = p->worth[k];
    for (size_t m = 1; m < all[k].sizes; m++) {
      const struct subtrees left = all[p->left[k] - 1], right = all[p->left[k]];
      const size_t first = m > right.sizes ? m - right.sizes : 0;
      struct subtree chosen = {-INFINITY, first + 1};
      for (size_t a = first; a < size_min(m, left.sizes); a++)
        if (left.of[a].worth + right.of[m - 1 - a].worth > chosen.worth)
          chosen = (struct subtree){left.of[a].worth + right.of[m - 1 - a].worth, a + 1};
      best[m] = chosen;
    }
  }
  return all;
}

static void prune_to(const struct pruning *p, struct subtrees *all, size_t size) {
  const bool whole = size >= (p->size + 1) / 2;
  all[0].quota = size;
  for (size_t k = 0; k < p->size; k++) {
    const size_t right = (size_t)p->left[k], quota = all[k].quota;
    const bool split = right > 0 && quota > 1;
    if (quota > 0)
      p->leaf[k] = split ? 0 : (int)k + 1;
    if (right == 0)
      continue;
    p->leaf[right - 1] = p->leaf[right] = p->leaf[k];
    all[right - 1].quota = !split ? 0 : whole ? size : all[k].of[quota - 1].on_left;
    all[right].quota = !split ? 0 : whole ? size : quota - all[right - 1].quota;
  }
}

static double held_out_auc(const struct pruning *p, const struct keyed_row *by_rate) {
  double below = 0, area = 0;
  for (size_t i = 0; i < p->size;) {
    struct sides tied = {{0, 0}};
    for (const uint64_t key = by_rate[i].key; i < p->size && by_rate[i].key == key; i++)
      if ((size_t)p->leaf[by_rate[i].row] == by_rate[i].row + 1)
        tied = sides_plus(tied, p->held[by_rate[i].row]);
    area += tied.of[1] * (below + tied.of[0] / 2);
    below += tied.of[0];
  }
  return area / (p->held[0].of[0] * p->held[0].of[1]);
}

void prune_tree(struct job *job, const struct pruning *p, double shrink, const int *sizes,
                size_t count, double *auc) {
  shrink_rates(p, shrink);
  struct keyed_row *by_rate = job_alloc(job, 2 * p->size, sizeof *by_rate);
  for (size_t k = 0; k < p->size; k++)
    by_rate[k] = (struct keyed_row){key_of_double(p->rate[k]), k};
  sort_rows(by_rate, by_rate + p->size, p->size);
  find_worth(p, by_rate);
  size_t most = 1; /* the whole tree needs no search */
  for (size_t k = 0; k < count; k++)
    if ((size_t)sizes[k] < (p->size + 1) / 2)
      most = size_max(most, (size_t)sizes[k]);
  struct subtrees *all = best_subtrees(job, p, most);
  for (size_t k = 0; k < count; k++) {
    prune_to(p, all, (size_t)sizes[k]);
    auc[k] = held_out_auc(p, by_rate);
  }
}
