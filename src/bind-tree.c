/* Ranking trees: see R/ranker-tree.R for their layout. */
#include "binding-training.h"
#include "tree/grow.h"
#include "tree/prune.h"
#include "tree/tree.h"

enum { MOST_NODES = 1 << 20 };

static SEXP new_grown_tree(struct job *job, const struct tree_plan *plan, size_t model) {
  SEXP result = PROTECT(
      new_result((const char *[]){"left", "column", "apart", "sets", "grown", "held", "leaf", ""}));
  const size_t room = plan->room;
  int *ints = job_zeros(job, 3 * room, sizeof *ints);
  struct bin_set *sets = job_zeros(job, room, sizeof *sets);
  struct sides *sums = job_alloc(job, 2 * room, sizeof *sums);
  int *leaf = add_ints(result, 6, plan->bins.rows);
  struct grown_tree tree = {0, ints, ints + room, ints + 2 * room, sets, sums, sums + room, leaf};
  grow_tree(job, plan, model, &tree);
  for (size_t k = 0; k < 3; k++)
    memcpy(add_ints(result, k, tree.size), ints + k * room, tree.size * sizeof *ints);
  memcpy(RAW(add_vector(result, 3, RAWSXP, tree.size * sizeof *sets)), sets,
         tree.size * sizeof *sets);
  for (size_t k = 0; k < 2; k++)
    memcpy(add_doubles(result, 4 + k, 2 * tree.size), sums + k * room, tree.size * sizeof *sums);
  UNPROTECT(1);
  return result;
}

/* The `trees`, and the `cuts` of each number. `categories` has, for each tree, the `trust` in each
 * column and the `bins` of each category's rows. */
SEXP bind_grow_trees(struct job *job, SEXP request) {
  struct tree_plan plan = {.data = field_training(job, request, "data"),
                           .least = field_number(request, "least"),
                           .room = 1 + field_size(request, "room", MOST_NODES)};
  const struct table *table = &plan.data.table;
  const size_t count = field_length(request, "categories");
  const int *codes = field_ints(request, "codes", table->width);
  struct tree_column *columns = job_alloc(job, table->width, sizeof *columns);
  plan.columns = columns;
  job_stage(job, 0, 0);
  plan.bins = bins_of_table(job, table, plan.data.weights, MOST_CUTS);
  SEXP result = PROTECT(new_result((const char *[]){"trees", "cuts", ""}));
  SEXP trees = add_vector(result, 0, VECSXP, count);
  SEXP cuts = add_vector(result, 1, VECSXP, table->width);
  for (size_t j = 0; j < table->width; j++)
    SET_VECTOR_ELT(cuts, (R_xlen_t)j, doubles_of(plan.bins.cuts[j].at, plan.bins.cuts[j].count));
  for (size_t k = 0; k < count; k++) {
    SEXP own = VECTOR_ELT(field_of_type(request, "categories", VECSXP, count), (R_xlen_t)k);
    SEXP bins = field_of_type(own, "bins", VECSXP, table->width);
    const double *trust = field_doubles(own, "trust", table->width);
    bool changed = k == 0;
    for (size_t j = 0; j < table->width; j++) {
      const struct column *column = &table->columns[j];
      const bool category = column->code != NULL;
      const size_t most =
          category ? size_min(column->levels, MOST_CUTS + 1) : plan.bins.cuts[j].count + 1;
      columns[j] = (struct tree_column){most, trust[j], category, codes[j]};
      if (category)
        plan.bins.by_column[j] = RAW(element_of_type(bins, j, "bins", RAWSXP, table->rows));
      changed |= category;
    }
    if (changed)
      bins_transpose(job, &plan.bins);
    job_stage(job, (double)k / (double)count, (double)(k + 1) / (double)count);
    SET_VECTOR_ELT(trees, (R_xlen_t)k, new_grown_tree(job, &plan, k));
  }
  UNPROTECT(1);
  return result;
}

/* Each node but the root must be the child of exactly one earlier node. */
static const int *field_children(struct job *job, SEXP tree, size_t size) {
  const int *left = field_ints_within(tree, "left", size_max(size, 1), 0, (int)size - 1);
  size_t *parents = job_zeros(job, size, sizeof *parents);
  for (size_t k = 0; k < size; k++) {
    if (parents[k] != (k > 0) || (left[k] > 0 && (size_t)left[k] <= k + 1))
      fail_field("left");
    if (left[k] > 0) {
      parents[left[k] - 1]++;
      parents[left[k]]++;
    }
  }
  return left;
}

SEXP bind_prune_tree(struct job *job, SEXP request) {
  SEXP tree = field(request, "tree");
  const size_t size = field_length(tree, "left"), count = field_length(request, "sizes");
  SEXP result = PROTECT(new_result((const char *[]){"rate", "worth", "leaf", "auc", ""}));
  const struct pruning pruning = {size,
                                  field_children(job, tree, size),
                                  (const struct sides *)field_doubles(tree, "grown", 2 * size),
                                  (const struct sides *)field_doubles(tree, "held", 2 * size),
                                  field_doubles(tree, "trust", size),
                                  field_ints(tree, "declared", size),
                                  add_doubles(result, 0, size),
                                  add_doubles(result, 1, size),
                                  add_ints(result, 2, size)};
  prune_tree(job, &pruning, field_number(request, "shrink"),
             field_ints_within(request, "sizes", size_max(count, 1), 1, INT_MAX), count,
             add_doubles(result, 3, count));
  UNPROTECT(1);
  return result;
}

static struct tree field_tree(struct job *job, SEXP list, const struct table *table) {
  const size_t size = field_length(list, "left"), sets = field_length(list, "sets");
  const struct tree tree = {size,
                            field_children(job, list, size),
                            field_ints_within(list, "column", size, 0, (int)table->width),
                            field_ints_within(list, "missing_left", size, 0, 1),
                            field_ints_within(list, "set_start", size, 0, (int)sets),
                            field_ints_within(list, "set_size", size, 0, (int)sets),
                            field_ints(list, "sets", sets),
                            field_doubles(list, "cut", size),
                            field_finite(list, "share", size),
                            field_finite(list, "score", size)};
  for (size_t k = 0; k < size; k++)
    if ((tree.left[k] > 0) != (tree.column[k] > 0) ||
        (size_t)tree.set_start[k] + (size_t)tree.set_size[k] > sets)
      fail_field("column");
  return tree;
}

/* The rows' scores, or with `terms` their Shapley values. A table with no rows checks the tree. */
SEXP bind_tree_scores(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "x");
  const struct tree tree = field_tree(job, field(request, "rule"), &table);
  const bool terms = field_flag(request, "terms");
  SEXP result = PROTECT(new_zeros(table.rows * (terms ? table.width : 1)));
  (terms ? tree_add_terms : tree_scores)(job, &tree, &table, REAL(result));
  UNPROTECT(1);
  return result;
}
