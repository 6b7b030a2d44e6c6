#include "tree/prune.h"

#include <math.h>

static double observed_rate(const struct node *node) {
  return node->grown.of[1] / weight_of(node->grown);
}

/* `room` scales the difference down as far as keeps both children's rates between 0 and 1. Their
 * weighted mean is the parent's rate. */
static void shrink_rates(const struct tree *tree, double shrink, double *rate) {
  const struct node *nodes = tree->nodes;
  rate[0] = observed_rate(nodes);
  for (size_t k = 0; k < tree->size; k++) {
    const size_t left = nodes[k].left;
    if (left == 0)
      continue;
    const double seen = observed_rate(&nodes[k]);
    const double rows = 4 * rate[0] * (1 - rate[0]) * weight_of(nodes[left].grown) *
                        weight_of(nodes[left + 1].grown) / weight_of(nodes[k].grown);
    const double room = fmin(rate[k] / seen, (1 - rate[k]) / (1 - seen));
    const double kept = nodes[k].trust * room * rows / (rows + (nodes[k].declared ? 1 : shrink));
    for (size_t child = left; child <= left + 1; child++)
      rate[child] = fmin(1, fmax(0, rate[k] + kept * (observed_rate(&nodes[child]) - seen)));
  }
}

static void find_worth(const struct pruning *p) {
  const struct node *nodes = p->tree->nodes;
  const double all = weight_of(nodes[0].grown);
  double below = 0, rate_below = 0; /* shares of the leaves' weight, and of their positives */
  for (size_t i = 0; i < p->tree->size; i++) {
    const size_t k = p->by_rate[i].row;
    const double share = weight_of(nodes[k].grown) / all;
    p->worth[k] = share * (p->rate[k] * (2 * below - 1) + p->rate[0] - 2 * rate_below);
    if (nodes[k].left == 0) {
      below += share;
      rate_below += share * p->rate[k];
    }
  }
}

/* The greatest worth of 1 to `sizes` leaves under one node. */
struct best_worth {
  double *of;
  size_t sizes;
};

static void join_best(struct best_worth left, struct best_worth right, struct best_worth both,
                      size_t *left_share) {
  for (size_t m = 1; m < both.sizes; m++) {
    const size_t first = m > right.sizes ? m - right.sizes : 0;
    size_t chosen = first;
    double most = -INFINITY;
    for (size_t a = first; a < size_min(m, left.sizes); a++)
      if (left.of[a] + right.of[m - 1 - a] > most) {
        most = left.of[a] + right.of[m - 1 - a];
        chosen = a;
      }
    both.of[m] = most;
    left_share[m] = chosen + 1;
  }
}

static void plan_sizes(struct job *job, const struct pruning *p, size_t most) {
  const struct node *nodes = p->tree->nodes;
  struct best_worth *best = job_alloc(job, p->tree->size, sizeof *best);
  size_t total = 0;
  for (size_t k = p->tree->size; k-- > 0;) {
    const size_t left = nodes[k].left;
    best[k].sizes = left == 0 ? 1 : size_min(most, best[left].sizes + best[left + 1].sizes);
    total += best[k].sizes;
  }
  double *worth = job_alloc(job, total, sizeof *worth);
  size_t *shares = job_alloc(job, total, sizeof *shares);
  for (size_t k = p->tree->size, used = 0; k-- > 0; used += best[k].sizes) {
    best[k].of = worth + used;
    best[k].of[0] = p->worth[k];
    p->left_share[k] = shares + used;
    if (nodes[k].left > 0)
      join_best(best[nodes[k].left], best[nodes[k].left + 1], best[k], p->left_share[k]);
  }
}

struct pruning plan_pruning(struct job *job, const struct tree *tree, double shrink, size_t most) {
  const size_t size = tree->size;
  const struct pruning p = {.tree = tree,
                            .rate = job_alloc(job, size, sizeof(double)),
                            .worth = job_alloc(job, size, sizeof(double)),
                            .by_rate = job_alloc(job, 2 * size, sizeof(struct keyed_row)),
                            .left_share = job_alloc(job, size, sizeof(size_t *)),
                            .quota = job_alloc(job, size, sizeof(size_t))};
  shrink_rates(tree, shrink, p.rate);
  for (size_t k = 0; k < size; k++)
    p.by_rate[k] = (struct keyed_row){key_of_double(p.rate[k]), k};
  sort_rows(p.by_rate, p.by_rate + size, size);
  find_worth(&p);
  plan_sizes(job, &p, most);
  return p;
}

void prune_to(const struct pruning *p, size_t size, int *leaf) {
  const bool whole = size >= (p->tree->size + 1) / 2;
  size_t *quota = p->quota; /* 0 below a leaf */
  quota[0] = size;
  for (size_t k = 0; k < p->tree->size; k++) {
    const size_t left = p->tree->nodes[k].left;
    const bool split = left > 0 && quota[k] > 1;
    if (quota[k] > 0)
      leaf[k] = split ? 0 : (int)k + 1;
    if (left == 0)
      continue;
    leaf[left] = leaf[left + 1] = leaf[k];
    quota[left] = !split ? 0 : whole ? size : p->left_share[k][quota[k] - 1];
    quota[left + 1] = !split ? 0 : whole ? size : quota[k] - quota[left];
  }
}

double held_out_auc(const struct pruning *p, const int *leaf) {
  const struct node *nodes = p->tree->nodes;
  double below = 0, area = 0;
  for (size_t i = 0; i < p->tree->size;) {
    struct sides tied = {{0, 0}};
    for (const uint64_t key = p->by_rate[i].key; i < p->tree->size && p->by_rate[i].key == key; i++)
      if ((size_t)leaf[p->by_rate[i].row] == p->by_rate[i].row + 1)
        tied = sides_plus(tied, nodes[p->by_rate[i].row].held);
    area += tied.of[1] * (below + tied.of[0] / 2);
    below += tied.of[0];
  }
  return area / (nodes[0].held.of[0] * nodes[0].held.of[1]);
}
