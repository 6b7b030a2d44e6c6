/* Depth first. Numbers are summed by bin: the smaller child from its rows, and the larger as the
 * rest of its parent. Categories are summed from the rows at each node, so that their cost does not
 * depend on how many there are. */
#include "tree-grow.h"

#include <math.h>

#include "bits.h"
#include "parallel.h"

enum { BLOCK_ROWS = 512, TASK_BLOCKS = 32, BATCH_ROWS = 1 << 20, AHEAD = 16 };

struct category_scratch {
  struct sides *sums;
  struct keyed_row *present, *spare;
};

struct grower {
  struct job *job;
  const struct table *table;
  const uint64_t *positive;
  const double *weights;
  struct split_rules rules;

  size_t numbers; /* the columns of numbers, whose bins lie row by row in `codes` */
  size_t *number_column, *number_place;
  const struct cuts *cuts;
  uint8_t *codes;

  struct sides *sums[MOST_TREE_DEPTH + 1]; /* BIN_SLOTS for each number, made when first needed */
  struct category_scratch *scratch;        /* for each worker */
  struct split *splits;                    /* of each column */
  bool *goes_left;                         /* of each category */
  uint32_t *rows, *spare_rows;

  struct tree tree;
  size_t set_room;
  int *leaf;
  bool all_leaves;
  double from, to, weight_done; /* for the progress meter */
};

/* A stretch of grower->rows. */
struct span {
  uint32_t *rows;
  size_t count;
};

static inline double weight_at(const struct grower *g, size_t row) {
  return g->weights != NULL ? g->weights[row] : 1;
}

static void code_rows(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct grower *g = context;
  const size_t end = size_min((index + 1) * TASK_BLOCKS * BLOCK_ROWS, g->table->rows);
  for (size_t from = index * TASK_BLOCKS * BLOCK_ROWS; from < end; from += BLOCK_ROWS) {
    const size_t count = size_min(BLOCK_ROWS, end - from), numbers = g->numbers;
    for (size_t k = 0; k < numbers; k++) {
      const size_t j = g->number_column[k];
      uint8_t block[BLOCK_ROWS], *codes = g->codes + from * numbers + k;
      bins_assign(&g->cuts[j], g->table->columns[j].number + from, count, block);
      for (size_t i = 0; i < count; i++)
        codes[i * numbers] = block[i];
    }
  }
}

static void open_numbers(struct grower *g) {
  const struct table *table = g->table;
  g->number_column = job_alloc(g->job, table->width, sizeof(size_t));
  g->number_place = job_alloc(g->job, table->width, sizeof(size_t));
  for (size_t j = 0; j < table->width; j++) {
    g->number_place[j] = g->numbers;
    if (table->columns[j].number != NULL)
      g->number_column[g->numbers++] = j;
  }
  g->cuts = cuts_of_table(g->job, table, g->weights, MOST_CUTS);
  g->codes = job_alloc(g->job, table->rows, g->numbers);
  parallel_for(g->job, divide_up(table->rows, (size_t)TASK_BLOCKS * BLOCK_ROWS),
               4.0 * (double)(table->rows * g->numbers), code_rows, g);
}

static void open_categories(struct grower *g) {
  size_t slots = 1;
  for (size_t j = 0; j < g->table->width; j++)
    slots = size_max(slots, g->table->columns[j].levels + 1);
  g->goes_left = job_zeros(g->job, slots, sizeof(bool));
  g->scratch = job_alloc(g->job, g->job->threads, sizeof *g->scratch);
  for (size_t worker = 0; worker < g->job->threads; worker++)
    g->scratch[worker] =
        (struct category_scratch){job_zeros(g->job, slots, sizeof(struct sides)),
                                  job_alloc(g->job, slots + 1, sizeof(struct keyed_row)),
                                  job_alloc(g->job, slots, sizeof(struct keyed_row))};
}

struct grower *grower_open(struct job *job, const struct table *table, const uint64_t *positive,
                           const double *weights, double least) {
  struct grower *g = job_alloc(job, 1, sizeof *g);
  *g = (struct grower){.job = job, .table = table, .positive = positive, .weights = weights};
  open_numbers(g);
  open_categories(g);
  double total = 0;
  for (size_t row = 0; row < table->rows; row++)
    total += weight_at(g, row);
  g->rules = new_split_rules(job, least, total);
  const size_t most_leaves = (size_t)fmin((double)table->rows, total / least + 1);
  g->tree.nodes = job_alloc(job, 2 * most_leaves + 1, sizeof(struct node));
  g->splits = job_alloc(job, table->width, sizeof *g->splits);
  g->rows = job_alloc(job, table->rows, sizeof *g->rows);
  g->spare_rows = job_alloc(job, table->rows, sizeof *g->rows);
  return g;
}

struct node_work {
  struct grower *g;
  struct span span;
  struct sides *sums, total;
  size_t groups;
};

static void sum_number_group(void *context, size_t group, size_t worker) {
  (void)worker;
  const struct node_work *w = context;
  const struct grower *g = w->g;
  const size_t numbers = g->numbers;
  const size_t from = group * numbers / w->groups, to = (group + 1) * numbers / w->groups;
  for (size_t i = 0; i < w->span.count; i++) {
    const size_t row = w->span.rows[i], y = bit_at(g->positive, row);
    const uint8_t *codes = g->codes + row * numbers;
    const double weight = weight_at(g, row);
    if (i + AHEAD < w->span.count)
      __builtin_prefetch(g->codes + w->span.rows[i + AHEAD] * numbers + from);
#pragma GCC unroll 4
    for (size_t k = from; k < to; k++)
      w->sums[k * BIN_SLOTS + codes[k]].of[y] += weight;
  }
}

/* Into the sums of that slot. A group of columns stays in the second-level cache. */
static void sum_numbers(struct grower *g, struct span span, size_t slot) {
  if (g->sums[slot] == NULL)
    g->sums[slot] = job_alloc(g->job, g->numbers * BIN_SLOTS, sizeof(struct sides));
  memset(g->sums[slot], 0, g->numbers * BIN_SLOTS * sizeof(struct sides));
  struct node_work w = {.g = g, .sums = g->sums[slot]};
  w.groups = size_min(g->numbers, size_max(g->job->threads, divide_up(g->numbers, 64)));
  for (size_t from = 0; from < span.count; from += BATCH_ROWS) {
    w.span = (struct span){span.rows + from, size_min(BATCH_ROWS, span.count - from)};
    parallel_for(g->job, w.groups, (double)(w.span.count * g->numbers), sum_number_group, &w);
  }
}

static inline size_t category_slot(int code) {
  return code == CODE_MISSING ? 0 : (size_t)code;
}

/* Leaves the categories that go left at the front of the worker's `present`. */
static struct split best_category_split(const struct node_work *w, size_t j, size_t worker) {
  const struct grower *g = w->g;
  const struct category_scratch *s = &g->scratch[worker];
  const int *code = g->table->columns[j].code;
  size_t count = 0;
  for (size_t i = 0; i < w->span.count; i++) {
    const size_t row = w->span.rows[i], slot = category_slot(code[row]);
    struct sides *sum = &s->sums[slot];
    if (sum->of[0] == 0 && sum->of[1] == 0)
      s->present[count++].row = slot;
    sum->of[bit_at(g->positive, row)] += weight_at(g, row);
  }
  const struct split split =
      split_categories(&g->rules, w->total, s->sums, s->present, count, s->spare);
  for (size_t k = 0; k < count; k++)
    s->sums[s->present[k].row] = (struct sides){{0, 0}};
  return split;
}

static void split_column(void *context, size_t j, size_t worker) {
  const struct node_work *w = context;
  struct grower *g = w->g;
  g->splits[j] = g->table->columns[j].number == NULL
                     ? best_category_split(w, j, worker)
                     : split_number(&g->rules, w->total, w->sums + g->number_place[j] * BIN_SLOTS,
                                    g->cuts[j].count);
}

/* The column with the best split, or the width if there is none. */
static size_t best_column(struct grower *g, struct node_work *w) {
  const size_t width = g->table->width;
  const double cost = 3.0 * (double)(g->numbers * BIN_SLOTS + (width - g->numbers) * w->span.count);
  parallel_for(g->job, width, cost, split_column, w);
  size_t best = width;
  for (size_t j = 0; j < width; j++)
    if (g->splits[j].trust > 0 && (best == width || g->splits[j].gain > g->splits[best].gain))
      best = j;
  return best;
}

static void store_set(struct grower *g, struct node *node, struct keyed_row *members,
                      size_t count) {
  struct tree *tree = &g->tree;
  if (tree->set_count + count > g->set_room) {
    g->set_room = 2 * (tree->set_count + count);
    int *sets = job_alloc(g->job, g->set_room, sizeof *sets);
    for (size_t k = 0; k < tree->set_count; k++)
      sets[k] = tree->sets[k];
    job_free(g->job, tree->sets);
    tree->sets = sets;
  }
  for (size_t k = 0; k < count; k++)
    members[k].key = members[k].row;
  sort_rows(members, g->scratch->spare, count);
  node->missing_left = members[0].row == 0;
  node->set_start = tree->set_count;
  node->set_size = count - node->missing_left;
  for (size_t k = node->missing_left; k < count; k++)
    tree->sets[tree->set_count++] = (int)members[k].row;
}

static void mark_set(const struct grower *g, const struct node *node, bool mark) {
  g->goes_left[0] = mark && node->missing_left;
  for (size_t k = 0; k < node->set_size; k++)
    g->goes_left[g->tree.sets[node->set_start + k]] = mark;
}

/* Stable. Returns how many rows go left. */
static size_t part_rows(const struct grower *g, struct span span, const struct node *node,
                        size_t last_bin) {
  const int *code = g->table->columns[node->column].code;
  const uint8_t *codes = g->codes + g->number_place[node->column];
  const size_t first_bin = !node->missing_left, bins = last_bin + 1 - first_bin;
  size_t left = 0, right = 0;
  for (size_t i = 0; i < span.count; i++) {
    const uint32_t row = span.rows[i];
    const bool goes_left = code != NULL ? g->goes_left[category_slot(code[row])]
                                        : codes[row * g->numbers] - first_bin < bins;
    span.rows[left] = g->spare_rows[right] = row;
    left += goes_left;
    right += !goes_left;
  }
  memcpy(span.rows + left, g->spare_rows, right * sizeof *span.rows);
  return left;
}

/* A node's rows, and the slot of its sums. */
struct branch {
  size_t node, depth, slot;
  struct span grown, held;
};

static struct sides sum_rows(const struct grower *g, struct span span) {
  struct sides sum = {{0, 0}};
  for (size_t i = 0; i < span.count; i++)
    sum.of[bit_at(g->positive, span.rows[i])] += weight_at(g, span.rows[i]);
  return sum;
}

static void finish_leaf(struct grower *g, const struct branch *b) {
  g->tree.nodes[b->node].held = sum_rows(g, b->held);
  g->weight_done += weight_of(g->tree.nodes[b->node].grown);
  const double done =
      g->from + (g->to - g->from) * g->weight_done / weight_of(g->tree.nodes[0].grown);
  job_stage(g->job, done, done);
  job_poll(g->job);
  const struct span told = g->all_leaves ? b->grown : b->held;
  for (size_t i = 0; i < told.count; i++)
    g->leaf[told.rows[i]] = (int)b->node + 1;
}

static bool can_split(const struct grower *g, const struct branch *b) {
  const struct sides total = g->tree.nodes[b->node].grown;
  return b->depth < MOST_TREE_DEPTH && total.of[0] > 0 && total.of[1] > 0 &&
         weight_of(total) >= 2 * g->rules.least;
}

/* Gives the node its best split and two children. Returns false if there is none. */
static bool split_branch(struct grower *g, const struct branch *b, struct branch *children) {
  struct node *node = &g->tree.nodes[b->node];
  struct node_work w = {.g = g, .span = b->grown, .sums = g->sums[b->slot], .total = node->grown};
  const size_t j = best_column(g, &w);
  if (j == g->table->width)
    return false;
  const struct split split = g->splits[j];
  node->column = j;
  node->trust = split.trust;
  node->left = g->tree.size;
  if (g->table->columns[j].number != NULL) {
    node->cut = split.place == BIN_MISSING ? -INFINITY : g->cuts[j].at[split.place - 1];
    node->missing_left = split.missing_left;
  } else {
    best_category_split(&w, j, 0);
    store_set(g, node, g->scratch->present, split.place);
  }

  mark_set(g, node, true);
  const size_t grown = part_rows(g, b->grown, node, split.place);
  const size_t held = part_rows(g, b->held, node, split.place);
  mark_set(g, node, false);
  g->tree.nodes[g->tree.size++] = (struct node){.grown = split.left};
  g->tree.nodes[g->tree.size++] = (struct node){.grown = sides_minus(node->grown, split.left)};
  children[0] = (struct branch){
      node->left, b->depth + 1, b->slot, {b->grown.rows, grown}, {b->held.rows, held}};
  children[1] = (struct branch){node->left + 1,
                                b->depth + 1,
                                b->slot,
                                {b->grown.rows + grown, b->grown.count - grown},
                                {b->held.rows + held, b->held.count - held}};
  return true;
}

static void grow_branch(struct grower *g, const struct branch *b) {
  struct branch children[2];
  if (!can_split(g, b) || !split_branch(g, b, children)) {
    finish_leaf(g, b);
    return;
  }
  const size_t smaller = children[1].grown.count < children[0].grown.count;
  if (can_split(g, &children[0]) || can_split(g, &children[1])) {
    const size_t slot = ++children[smaller].slot;
    sum_numbers(g, children[smaller].grown, slot);
    struct sides *restrict rest = g->sums[b->slot];
    const struct sides *restrict part = g->sums[slot];
    for (size_t k = 0; k < g->numbers * BIN_SLOTS; k++)
      rest[k] = sides_minus(rest[k], part[k]);
  }
  grow_branch(g, &children[smaller]);
  grow_branch(g, &children[!smaller]);
  struct node *nodes = g->tree.nodes;
  nodes[b->node].held = sides_plus(nodes[children[0].node].held, nodes[children[1].node].held);
}

struct tree grow_tree(struct grower *g, const int *fold, int held, int *leaf) {
  size_t grown = 0, kept = 0;
  for (size_t row = 0; row < g->table->rows; row++)
    if (fold != NULL && fold[row] == held)
      g->spare_rows[kept++] = (uint32_t)row;
    else
      g->rows[grown++] = (uint32_t)row;
  memcpy(g->rows + grown, g->spare_rows, kept * sizeof *g->rows);
  const struct branch root = {.grown = {g->rows, grown}, .held = {g->rows + grown, kept}};
  g->leaf = leaf;
  g->from = g->job->stage_from;
  g->to = g->job->stage_to;
  g->weight_done = 0;
  job_stage(g->job, g->from, g->from);
  g->all_leaves = fold == NULL;
  g->tree.size = 1;
  g->tree.set_count = 0;
  g->tree.nodes[0] = (struct node){.grown = sum_rows(g, root.grown)};
  sum_numbers(g, root.grown, 0);
  grow_branch(g, &root);
  return g->tree;
}
