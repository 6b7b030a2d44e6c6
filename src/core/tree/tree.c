#include "tree/tree.h"

#include <math.h>

#include "base/parallel.h"
#include "learn/shapley.h"

enum { TASK_ROWS = 1 << 14, LANES = 8 };

static bool in_set(const int *set, size_t size, int code) {
  for (; size > 1; size -= size / 2)
    set += set[size / 2] <= code ? size / 2 : 0;
  return size == 1 && *set == code;
}

static inline bool goes_left(const struct tree *tree, const struct node *node,
                             const struct column *column, size_t row) {
  if (column->number != NULL) {
    const double x = column->number[row];
    return (x < node->cut) | (isnan(x) & node->missing_left);
  }
  const int code = column->code[row];
  return code == CODE_MISSING ? node->missing_left
                              : in_set(tree->sets + node->set_start, node->set_size, code);
}

struct routing {
  const struct tree *tree;
  const struct table *table;
  int *leaf;
};

/* Several rows descend in step, so that their loads overlap. */
static void route_lanes(const struct routing *r, size_t from, size_t lanes) {
  size_t at[LANES] = {0};
  for (bool moved = true; moved;) {
    moved = false;
    for (size_t k = 0; k < lanes; k++) {
      const struct node *node = &r->tree->nodes[at[k]];
      if (node->left == 0)
        continue;
      at[k] = node->left + !goes_left(r->tree, node, &r->table->columns[node->column], from + k);
      moved = true;
    }
  }
  for (size_t k = 0; k < lanes; k++)
    r->leaf[from + k] = (int)at[k] + 1;
}

static void route_block(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct routing *r = context;
  const size_t end = size_min((index + 1) * TASK_ROWS, r->table->rows);
  for (size_t from = index * TASK_ROWS; from < end; from += LANES)
    route_lanes(r, from, size_min(LANES, end - from));
}

void tree_leaves(struct job *job, const struct tree *tree, const struct table *table, int *leaf) {
  struct routing r = {tree, table, NULL};
  r.leaf = leaf;
  parallel_for(job, divide_up(table->rows, TASK_ROWS), 50.0 * (double)table->rows, route_block, &r);
}

struct explaining {
  const struct tree *tree;
  const struct table *table;
  struct shapley *shapleys;
  double *terms;
};

static void explain_block(void *context, size_t block, size_t worker) {
  const struct explaining *e = context;
  const struct shapley *shapley = &e->shapleys[worker];
  const size_t from = block * SHAPLEY_ROWS, count = size_min(SHAPLEY_ROWS, e->table->rows - from);
  for (size_t s = 0; s < shapley->size; s++) {
    const struct node *node = &e->tree->nodes[shapley->splits[s].node];
    for (size_t i = 0; i < count; i++)
      shapley->second[s * SHAPLEY_ROWS + i] =
          !goes_left(e->tree, node, &e->table->columns[node->column], from + i);
  }
  shapley_add(shapley, count, e->terms + from, e->table->rows);
}

void tree_add_terms(struct job *job, const struct tree *tree, const double *shares,
                    const double *scores, const struct table *table, double *terms) {
  struct explaining e = {tree, table, new_shapleys(job, tree->size / 2), NULL};
  e.terms = terms;
  for (struct shapley *shapley = e.shapleys; shapley < e.shapleys + job->threads; shapley++) {
    shapley->size = tree->size / 2;
    for (size_t k = 0; k < tree->size; k++) {
      const size_t left = tree->nodes[k].left;
      shapley->factors[k] = left == 0 ? scores[k] : 1;
      if (left > 0)
        shapley->splits[left / 2] = (struct shapley_split){
            k, tree->nodes[k].column, shares[left + 1] / (shares[left] + shares[left + 1])};
    }
  }
  parallel_for(job, divide_up(table->rows, SHAPLEY_ROWS),
               6.0 * (double)tree->size * (double)table->rows, explain_block, &e);
}
