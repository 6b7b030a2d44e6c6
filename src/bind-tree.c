#include "binding.h"
#include "tree/grow.h"
#include "tree/prune.h"

enum {
  COLUMN,
  CUT,
  MISSING_LEFT,
  LEFT,
  SET_START,
  SET_SIZE,
  SETS,
  APART,
  TRUST,
  POSITIVES,
  NEGATIVES,
  HELD_POSITIVES,
  HELD_NEGATIVES
};

static void add_splits(SEXP result, const struct tree *tree, const struct table *table) {
  int *column = add_ints(result, COLUMN, tree->size), *left = add_ints(result, LEFT, tree->size);
  int *missing_left = LOGICAL(add_vector(result, MISSING_LEFT, LGLSXP, tree->size));
  int *apart = LOGICAL(add_vector(result, APART, LGLSXP, tree->size));
  int *set_start = add_ints(result, SET_START, tree->size);
  int *set_size = add_ints(result, SET_SIZE, tree->size);
  double *cut = add_doubles(result, CUT, tree->size);
  for (size_t k = 0; k < tree->size; k++) {
    const struct node *node = &tree->nodes[k];
    const bool split = node->left > 0;
    column[k] = split ? (int)node->column + 1 : 0;
    left[k] = split ? (int)node->left + 1 : 0;
    cut[k] = split && table->columns[node->column].number != NULL ? node->cut : NA_REAL;
    missing_left[k] = node->missing_left;
    apart[k] = node->apart;
    set_start[k] = (int)node->set_start;
    set_size[k] = (int)node->set_size;
  }
  if (tree->set_count > INT_MAX)
    fail("The tree's sets of categories are too large. Merge rare categories.");
  int *sets = add_ints(result, SETS, tree->set_count);
  for (size_t k = 0; k < tree->set_count; k++)
    sets[k] = tree->sets[k];
}

static SEXP tree_result(const struct tree *tree, const struct table *table) {
  SEXP result = PROTECT(new_result((const char *[]){
      "column", "cut", "missing_left", "left", "set_start", "set_size", "sets", "apart", "trust",
      "positives", "negatives", "held_positives", "held_negatives", ""}));
  add_splits(result, tree, table);
  double *trust = add_doubles(result, TRUST, tree->size);
  for (size_t y = 0; y < 2; y++) {
    double *grown = add_doubles(result, y ? POSITIVES : NEGATIVES, tree->size);
    double *held = add_doubles(result, y ? HELD_POSITIVES : HELD_NEGATIVES, tree->size);
    for (size_t k = 0; k < tree->size; k++) {
      trust[k] = tree->nodes[k].trust;
      grown[k] = tree->nodes[k].grown.of[y];
      held[k] = tree->nodes[k].held.of[y];
    }
  }
  UNPROTECT(1);
  return result;
}

/* Sums of weights are exact, and each leaf holds a row, only if the weights are as R makes them. */
static const double *field_tree_weights(SEXP request, size_t rows) {
  const double *weights = field_doubles_or_null(request, "weights", rows);
  for (size_t row = 0; weights != NULL && row < rows; row++)
    if (!(weights[row] > 0 && weights[row] < 1e30))
      fail_field("weights");
  return weights;
}

/* A tree without each of the folds `held`; each row's `leaf` in the last tree; and its `held_leaf`
 * in the tree that held it out, or NA. */
SEXP bind_grow_trees(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "columns");
  if (table.rows > INT_MAX)
    fail("A tree takes at most %d rows. Use `counts`, or a sample.", INT_MAX);
  const size_t count = field_length(request, "held");
  const int *held = field_ints(request, "held", count);
  const int *fold = field_ints(request, "fold", table.rows);
  const double least = field_number(request, "least");
  if (!(least > 0) || count == 0)
    fail_field("least");
  job_stage(job, 0, 0);
  const struct tree_rows data = tree_rows_open(job, &table, field_bits(request, "bits", table.rows),
                                               field_tree_weights(request, table.rows));
  struct grower *grower = grower_open(job, &data, least, field_ints(request, "codes", table.width));

  SEXP result = PROTECT(new_result((const char *[]){"trees", "held_leaf", "leaf", ""}));
  SEXP trees = add_vector(result, 0, VECSXP, count);
  int *held_leaf = add_ints(result, 1, table.rows), *leaf = add_ints(result, 2, table.rows);
  for (size_t row = 0; row < table.rows; row++)
    held_leaf[row] = NA_INTEGER;
  for (size_t k = 0; k < count; k++) {
    job_stage(job, (double)k / (double)count, (double)(k + 1) / (double)count);
    const struct tree tree =
        grow_tree(grower, fold, held[k], held_leaf, k + 1 == count ? leaf : NULL);
    SET_VECTOR_ELT(trees, (R_xlen_t)k, tree_result(&tree, &table));
  }
  for (size_t row = 0; row < table.rows; row++)
    if (fold[row] == held[count - 1])
      leaf[row] = held_leaf[row];
  UNPROTECT(1);
  return result;
}

/* The shape alone. Each node but the root must be the child of exactly one earlier node. */
static struct tree field_tree(struct job *job, SEXP list) {
  const size_t size = field_length(list, "left");
  if (size == 0 || size > INT_MAX)
    fail_field("left");
  const int *left = field_ints_within(list, "left", size, 0, (int)size - 1);
  struct node *nodes = job_zeros(job, size, sizeof *nodes);
  size_t *parents = job_zeros(job, size, sizeof *parents);
  for (size_t k = 0; k < size; k++) {
    if (parents[k] != (k > 0) || (left[k] > 0 && (size_t)left[k] <= k + 1))
      fail_field("left");
    if (left[k] > 0) {
      nodes[k].left = (size_t)left[k] - 1;
      parents[nodes[k].left]++;
      parents[nodes[k].left + 1]++;
    }
  }
  return (struct tree){.size = size, .nodes = nodes};
}

static void read_splits(struct job *job, SEXP list, struct tree *tree, size_t width) {
  const size_t size = tree->size, count = size_min(field_length(list, "sets"), INT_MAX);
  const int *column = field_ints_within(list, "column", size, 0, (int)size_min(width, INT_MAX));
  const int *missing_left = field_ints(list, "missing_left", size);
  const int *start = field_ints_within(list, "set_start", size, 0, (int)count);
  const int *set_size = field_ints_within(list, "set_size", size, 0, (int)count);
  const double *cut = field_doubles(list, "cut", size);
  const int *sets = field_ints(list, "sets", count);
  tree->sets = job_alloc(job, count, sizeof *sets);
  for (size_t k = 0; k < count; k++)
    tree->sets[k] = sets[k];
  for (size_t k = 0; k < size; k++) {
    struct node *node = &tree->nodes[k];
    *node = (struct node){.left = node->left,
                          .column = (size_t)column[k] - 1,
                          .cut = cut[k],
                          .missing_left = missing_left[k],
                          .set_start = (size_t)start[k],
                          .set_size = (size_t)set_size[k]};
    if ((node->left > 0 && column[k] == 0) || node->set_start + node->set_size > count)
      fail_field("column");
  }
}

static void read_weights(SEXP list, struct tree *tree) {
  const double *trust = field_doubles(list, "trust", tree->size);
  const int *declared = field_ints(list, "declared", tree->size);
  for (size_t y = 0; y < 2; y++) {
    const double *grown = field_doubles(list, y ? "positives" : "negatives", tree->size);
    const double *held = field_doubles(list, y ? "held_positives" : "held_negatives", tree->size);
    for (size_t k = 0; k < tree->size; k++) {
      tree->nodes[k].trust = trust[k];
      tree->nodes[k].declared = declared[k];
      tree->nodes[k].grown.of[y] = grown[k];
      tree->nodes[k].held.of[y] = held[k];
    }
  }
}

SEXP bind_tree_leaves(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "columns");
  struct tree tree = field_tree(job, field(request, "tree"));
  read_splits(job, field(request, "tree"), &tree, table.width);
  SEXP leaf = PROTECT(new_vector(INTSXP, table.rows));
  tree_leaves(job, &tree, &table, INTEGER(leaf));
  UNPROTECT(1);
  return leaf;
}

SEXP bind_tree_terms(struct job *job, SEXP request) {
  const struct table table = field_table(job, request, "columns");
  SEXP stored = field(request, "tree");
  struct tree tree = field_tree(job, stored);
  read_splits(job, stored, &tree, table.width);
  const double *shares = field_doubles(stored, "share", tree.size);
  const double *scores = field_doubles(stored, "score", tree.size);
  SEXP terms = PROTECT(new_zeros(table.rows * table.width));
  tree_add_terms(job, &tree, shares, scores, &table, REAL(terms));
  UNPROTECT(1);
  return terms;
}

/* Each node's `rate` and `worth`; the held-out `auc` of the best subtree of each of `sizes`; and
 * for the last of those, the `leaf` at or above each node, or 0 for a node that stays split. */
SEXP bind_prune_tree(struct job *job, SEXP request) {
  struct tree tree = field_tree(job, field(request, "tree"));
  read_weights(field(request, "tree"), &tree);
  const size_t count = field_length(request, "sizes");
  const int *sizes = field_ints_within(request, "sizes", count, 1, INT_MAX);
  if (count == 0)
    fail_field("sizes");
  size_t most = 1;
  for (size_t k = 0; k < count; k++)
    if ((size_t)sizes[k] < (tree.size + 1) / 2)
      most = size_max(most, (size_t)sizes[k]);
  const struct pruning pruning = plan_pruning(job, &tree, field_number(request, "shrink"), most);

  SEXP result = PROTECT(new_result((const char *[]){"rate", "worth", "auc", "leaf", ""}));
  memcpy(add_doubles(result, 0, tree.size), pruning.rate, tree.size * sizeof(double));
  memcpy(add_doubles(result, 1, tree.size), pruning.worth, tree.size * sizeof(double));
  double *auc = add_doubles(result, 2, count);
  int *leaf = add_ints(result, 3, tree.size);
  for (size_t k = 0; k < count; k++) {
    prune_to(&pruning, (size_t)sizes[k], leaf);
    auc[k] = held_out_auc(&pruning, leaf);
  }
  UNPROTECT(1);
  return result;
}
