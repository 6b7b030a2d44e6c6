/* Depth first. Numbers are summed by bin: the smaller child from its rows, and the larger as the
 * rest of its parent. Categories are summed from the rows at each node, so that their cost does not
 * depend on how many there are. */
#include "tree/grow.h"

#include <math.h>

#include "base/parallel.h"

struct category_scratch {
  struct sides *sums;
  struct keyed_row *present, *spare;
};

struct grower {
  struct job *job;
  const struct tree_rows *data;
  struct split_rules rules;
  const int *codes;

  struct sides *sums[MOST_TREE_DEPTH + 1]; /* of the numbers, made when first needed */
  struct category_scratch *scratch;        /* for each worker */
  struct split *splits;                    /* of each column */
  double *priors;                          /* of each column of categories, from the root */
  bool *goes_left;                         /* of each bin or category */
  uint32_t *rows;

  struct tree tree;
  size_t set_room;
  int *held_leaf, *grown_leaf;
  double progress, progress_a_weight;
};

/* A node with its rows. `slot` says which of the grower's sums are its own. */
struct branch {
  size_t node, depth, slot;
  struct span grown, held;
};

static struct span all_rows(struct job *job, size_t count) {
  const struct span span = {job_alloc(job, count, sizeof(uint32_t)), count};
  for (size_t row = 0; row < count; row++)
    span.rows[row] = (uint32_t)row;
  return span;
}

struct grower *grower_open(struct job *job, const struct tree_rows *data, double least,
                           const int *codes) {
  const struct table *table = data->table;
  const struct span all = all_rows(job, table->rows);
  const double total = weight_of(sum_span(data, all));
  const size_t most_leaves = (size_t)fmin((double)table->rows, total / least + 1);
  size_t slots = BIN_SLOTS;
  for (size_t j = 0; j < table->width; j++)
    slots = size_max(slots, table->columns[j].levels + 1);

  struct grower *g = job_alloc(job, 1, sizeof *g);
  *g = (struct grower){.job = job,
                       .data = data,
                       .rules = new_split_rules(job, least, total),
                       .codes = codes,
                       .scratch = job_alloc(job, job->threads, sizeof *g->scratch),
                       .splits = job_alloc(job, table->width, sizeof *g->splits),
                       .priors = job_alloc(job, table->width, sizeof(double)),
                       .goes_left = job_zeros(job, slots, sizeof(bool)),
                       .rows = all.rows,
                       .tree.nodes = job_alloc(job, 2 * most_leaves + 1, sizeof(struct node))};
  for (size_t worker = 0; worker < job->threads; worker++)
    g->scratch[worker] = (struct category_scratch){job_zeros(job, slots, sizeof(struct sides)),
                                                   job_alloc(job, slots, sizeof(struct keyed_row)),
                                                   job_alloc(job, slots, sizeof(struct keyed_row))};
  return g;
}

static struct sides *sum_branch(struct grower *g, const struct branch *b) {
  if (g->sums[b->slot] == NULL)
    g->sums[b->slot] = job_alloc(g->job, g->data->numbers * BIN_SLOTS, sizeof(struct sides));
  sum_numbers(g->job, g->data, b->grown, g->sums[b->slot]);
  return g->sums[b->slot];
}

/* Leaves the categories that go left at the front of the worker's `present`. */
static struct split best_split(const struct grower *g, const struct branch *b, size_t j,
                               size_t worker) {
  const struct sides total = g->tree.nodes[b->node].grown;
  if (g->data->table->columns[j].number != NULL)
    return split_number(&g->rules, total, g->sums[b->slot] + g->data->number_place[j] * BIN_SLOTS,
                        g->data->bins.cuts[j].count);
  const struct category_scratch *s = &g->scratch[worker];
  const size_t count = sum_categories(g->data, b->grown, j, s->sums, s->present);
  const struct split split = split_categories(&g->rules, total, s->sums, s->present, count,
                                              s->spare, b->node > 0 ? g->priors[j] : INFINITY);
  if (b->node == 0)
    g->priors[j] = split.trust > 0 ? split.prior : INFINITY;
  struct split code = {0};
  if (g->codes[j] && b->depth < MOST_CODE_DEPTH)
    code = split_rare_code(&g->rules, total, s->sums, s->present, count);
  for (size_t k = 0; k < count; k++)
    s->sums[s->present[k].row] = (struct sides){{0, 0}};
  return code.rare ? code : split;
}

struct column_search {
  const struct grower *g;
  const struct branch *branch;
};

static void search_column(void *context, size_t j, size_t worker) {
  const struct column_search *s = context;
  s->g->splits[j] = best_split(s->g, s->branch, j, worker);
}

static bool goes_before(const struct split *a, const struct split *b) {
  return a->rare != b->rare ? a->rare : a->gain > b->gain;
}

/* The column with the best split, or the width if there is none. */
static size_t best_column(const struct grower *g, const struct branch *b) {
  const size_t width = g->data->table->width, numbers = g->data->numbers;
  const double cost = 3.0 * (double)(numbers * BIN_SLOTS + (width - numbers) * b->grown.count);
  parallel_for(g->job, width, cost, search_column, &(struct column_search){g, b});
  size_t best = width;
  for (size_t j = 0; j < width; j++)
    if (g->splits[j].trust > 0 && (best == width || goes_before(&g->splits[j], &g->splits[best])))
      best = j;
  return best;
}

static void reserve_sets(struct grower *g, size_t more) {
  struct tree *tree = &g->tree;
  if (tree->set_count + more <= g->set_room)
    return;
  g->set_room = 2 * (tree->set_count + more);
  int *sets = job_alloc(g->job, g->set_room, sizeof *sets);
  for (size_t k = 0; k < tree->set_count; k++)
    sets[k] = tree->sets[k];
  job_free(g->job, tree->sets);
  tree->sets = sets;
}

static void store_set(struct grower *g, struct node *node, size_t count) {
  struct keyed_row *members = g->scratch->present;
  for (size_t k = 0; k < count; k++)
    members[k].key = members[k].row;
  sort_rows(members, g->scratch->spare, count);
  reserve_sets(g, count);
  node->missing_left = members[0].row == 0;
  node->set_start = g->tree.set_count;
  node->set_size = count - node->missing_left;
  for (size_t k = node->missing_left; k < count; k++)
    g->tree.sets[g->tree.set_count++] = (int)members[k].row;
}

static void store_split(struct grower *g, const struct branch *b, size_t j) {
  const struct split *split = &g->splits[j];
  struct node *node = &g->tree.nodes[b->node];
  node->column = j;
  node->trust = split->trust;
  if (g->data->table->columns[j].number != NULL) {
    node->cut =
        split->place == BIN_MISSING ? -INFINITY : g->data->bins.cuts[j].at[split->place - 1];
    node->missing_left = split->missing_left;
  } else {
    best_split(g, b, j, 0);
    store_set(g, node, split->place);
  }
  node->left = g->tree.size;
  g->tree.nodes[g->tree.size++] =
      (struct node){.grown = split->left, .apart = node->apart || split->rare};
  g->tree.nodes[g->tree.size++] =
      (struct node){.grown = sides_minus(node->grown, split->left), .apart = node->apart};
}

static void mark_left(const struct grower *g, const struct node *node, bool mark) {
  g->goes_left[0] = mark && node->missing_left;
  if (g->data->table->columns[node->column].number != NULL)
    memset(g->goes_left + 1, mark, g->splits[node->column].place);
  for (size_t k = 0; k < node->set_size; k++)
    g->goes_left[g->tree.sets[node->set_start + k]] = mark;
}

static void part_branch(const struct grower *g, const struct branch *b, struct branch *children) {
  const struct node *node = &g->tree.nodes[b->node];
  mark_left(g, node, true);
  const size_t grown = part_span(g->data, b->grown, node->column, g->goes_left);
  const size_t held = part_span(g->data, b->held, node->column, g->goes_left);
  mark_left(g, node, false);
  children[0] = (struct branch){
      node->left, b->depth + 1, b->slot, {b->grown.rows, grown}, {b->held.rows, held}};
  children[1] = (struct branch){node->left + 1,
                                b->depth + 1,
                                b->slot,
                                {b->grown.rows + grown, b->grown.count - grown},
                                {b->held.rows + held, b->held.count - held}};
}

static void finish_leaf(struct grower *g, const struct branch *b) {
  struct node *node = &g->tree.nodes[b->node];
  node->held = sum_span(g->data, b->held);
  for (size_t i = 0; i < b->held.count; i++)
    g->held_leaf[b->held.rows[i]] = (int)b->node + 1;
  for (size_t i = 0; g->grown_leaf != NULL && i < b->grown.count; i++)
    g->grown_leaf[b->grown.rows[i]] = (int)b->node + 1;
  g->progress += g->progress_a_weight * weight_of(node->grown);
  job_stage(g->job, g->progress, g->progress);
  job_poll(g->job);
}

static bool can_split(const struct grower *g, const struct branch *b) {
  const struct sides total = g->tree.nodes[b->node].grown;
  return b->depth < MOST_TREE_DEPTH && total.of[0] > 0 && total.of[1] > 0 &&
         weight_of(total) >= 2 * g->rules.least;
}

static void grow_branch(struct grower *g, const struct branch *b) {
  const size_t width = g->data->table->width, j = can_split(g, b) ? best_column(g, b) : width;
  if (j == width) {
    finish_leaf(g, b);
    return;
  }
  struct branch children[2];
  store_split(g, b, j);
  part_branch(g, b, children);
  const size_t smaller = children[1].grown.count < children[0].grown.count;
  if (can_split(g, &children[0]) || can_split(g, &children[1])) {
    children[smaller].slot++;
    const struct sides *restrict part = sum_branch(g, &children[smaller]);
    struct sides *restrict rest = g->sums[b->slot];
    for (size_t k = 0, count = g->data->numbers * BIN_SLOTS; k < count; k++)
      rest[k] = sides_minus(rest[k], part[k]);
  }
  grow_branch(g, &children[smaller]);
  grow_branch(g, &children[!smaller]);
  struct node *nodes = g->tree.nodes;
  nodes[b->node].held = sides_plus(nodes[children[0].node].held, nodes[children[1].node].held);
}

struct tree grow_tree(struct grower *g, const int *fold, int held, int *held_leaf,
                      int *grown_leaf) {
  const size_t rows = g->data->table->rows;
  size_t grown = 0;
  for (size_t row = 0; row < rows; row++) {
    g->rows[grown] = g->data->spare[row - grown] = (uint32_t)row;
    grown += fold[row] != held;
  }
  memcpy(g->rows + grown, g->data->spare, (rows - grown) * sizeof *g->rows);
  const struct branch root = {.grown = {g->rows, grown}, .held = {g->rows + grown, rows - grown}};
  g->held_leaf = held_leaf;
  g->grown_leaf = grown_leaf;
  g->tree.size = 1;
  g->tree.set_count = 0;
  g->tree.nodes[0] = (struct node){.grown = sum_span(g->data, root.grown)};
  g->progress = g->job->stage_from;
  g->progress_a_weight = (g->job->stage_to - g->progress) / weight_of(g->tree.nodes[0].grown);
  job_stage(g->job, g->progress, g->progress);
  sum_branch(g, &root);
  grow_branch(g, &root);
  return g->tree;
}
