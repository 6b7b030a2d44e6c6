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

struct routing {
  const struct tree *tree;
  const struct table *table;
  double *out;
  struct shapley *shapleys;
};

static inline bool goes_left(const struct routing *r, size_t node, size_t row) {
  const struct tree *tree = r->tree;
  const struct column *column = &r->table->columns[tree->column[node] - 1];
  if (column->number != NULL) {
    const double x = column->number[row];
    return (x < tree->cut[node]) | (isnan(x) & (tree->missing_left[node] != 0));
  }
  const int code = column->code[row], *set = tree->sets + tree->set_start[node];
  return code == CODE_MISSING ? tree->missing_left[node]
                              : in_set(set, (size_t)tree->set_size[node], code);
}

/* Several rows descend in step, so that their loads overlap. */
static void score_block(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct routing *r = context;
  const size_t end = size_min((index + 1) * TASK_ROWS, r->table->rows);
  for (size_t from = index * TASK_ROWS; from < end; from += LANES) {
    const size_t lanes = size_min(LANES, end - from);
    size_t at[LANES] = {0};
    for (bool moved = true; moved;) {
      moved = false;
      for (size_t k = 0; k < lanes; k++)
        if (r->tree->left[at[k]] > 0) {
          at[k] = (size_t)r->tree->left[at[k]] - goes_left(r, at[k], from + k);
          moved = true;
        }
    }
    for (size_t k = 0; k < lanes; k++)
      r->out[from + k] = r->tree->score[at[k]];
  }
}

void tree_scores(struct job *job, const struct tree *tree, const struct table *table,
                 double *scores) {
  parallel_for(job, divide_up(table->rows, TASK_ROWS), 50.0 * (double)table->rows, score_block,
               &(struct routing){tree, table, scores, NULL});
}

static void explain_block(void *context, size_t block, size_t worker) {
  const struct routing *r = context;
  const struct tree *tree = r->tree;
  struct shapley *shapley = &r->shapleys[worker];
  const size_t from = block * SHAPLEY_ROWS, count = size_min(SHAPLEY_ROWS, r->table->rows - from);
  shapley->size = tree->size / 2;
  for (size_t node = 0; node < tree->size; node++) {
    const size_t right = (size_t)tree->left[node], s = right / 2 - 1; /* counted from 0 */
    shapley->factors[node] = right == 0 ? tree->score[node] : 1;
    if (right == 0)
      continue;
    const double share = tree->share[right] / (tree->share[right - 1] + tree->share[right]);
    shapley->splits[s] = (struct shapley_split){node, (size_t)tree->column[node] - 1, share};
    for (size_t i = 0; i < count; i++)
      shapley->second[s * SHAPLEY_ROWS + i] = !goes_left(r, node, from + i);
  }
  shapley_add(shapley, count, r->out + from, r->table->rows);
}

void tree_add_terms(struct job *job, const struct tree *tree, const struct table *table,
                    double *terms) {
  parallel_for(job, divide_up(table->rows, SHAPLEY_ROWS), 6.0 * (double)(tree->size * table->rows),
               explain_block,
               &(struct routing){tree, table, terms, new_shapleys(job, tree->size / 2)});
}
