/* Depth first. The smaller child's bins are summed from its rows, and the larger child's are the
 * rest of its parent's. */
#include "tree/grow.h"

#include <math.h>

#include "base/parallel.h"

enum {
  MOST_DEPTH = 24,
  MOST_CODE_DEPTH = 8,  /* so that many rare codes cannot use up the depth */
  BATCH_ROWS = 1 << 20, /* between polls */
  CACHED_COLUMNS = 64,  /* whose sums fit in the second-level cache */
  AHEAD = 24
};

struct span {
  uint32_t *rows;
  size_t count;
};

struct tree_grower {
  struct job *job;
  const struct tree_plan *plan;
  struct grown_tree *tree;
  struct split_rules rules;
  struct sides *sums[MOST_DEPTH + 1]; /* BIN_SLOTS a column, made when first needed */
  struct split *splits;               /* of each column */
  double to_beat[MOST_THREADS];       /* the best gain that each worker has found in this node */
  uint32_t *spare;
  double progress, progress_a_row;
};

/* A node with its rows. `slot` says which of the grower's sums are its own. */
struct branch {
  struct tree_grower *grower;
  size_t node, depth, slot;
  struct span grown, held;
};

static struct sides sum_span(const struct training *data, struct span span) {
  struct sides sum = {{0, 0}};
  for (size_t i = 0; i < span.count; i++) {
    const double weight = row_weight(data, span.rows[i]);
    const double positive = weight * bit_at(data->positive, span.rows[i]);
    sum = sides_plus(sum, (struct sides){{weight - positive, positive}});
  }
  return sum;
}

static size_t column_groups(const struct tree_grower *g) {
  const size_t width = g->plan->bins.width;
  return size_min(width, size_max(g->job->threads, divide_up(width, CACHED_COLUMNS)));
}

static void sum_group(void *context, size_t group, size_t worker) {
  (void)worker;
  const struct branch *b = context;
  const struct tree_plan *plan = b->grower->plan;
  const struct span span = b->grown;
  const size_t groups = column_groups(b->grower), from = group * plan->bins.width / groups;
  const size_t count = (group + 1) * plan->bins.width / groups - from, pitch = plan->bins.pitch;
  const uint8_t *by_row = plan->bins.by_row + from;
  struct sides *sums = b->grower->sums[b->slot] + from * BIN_SLOTS;
  for (size_t i = 0; i < span.count; i++) {
    const size_t row = span.rows[i], y = bit_at(plan->data.positive, row);
    const uint8_t *bins = by_row + row * pitch;
    const uint8_t *soon = by_row + span.rows[size_min(i + AHEAD, span.count - 1)] * pitch;
    const double weight = row_weight(&plan->data, row);
    __builtin_prefetch(soon);
    __builtin_prefetch(soon + count - 1);
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++)
      sums[k * BIN_SLOTS + bins[k]].of[y] += weight;
  }
}

/* Sums a branch's rows by bin, and takes them out of its parent's sums unless those are NULL. */
static void sum_branch(const struct branch *b, struct sides *restrict parent) {
  struct tree_grower *g = b->grower;
  const size_t width = g->plan->bins.width;
  if (g->sums[b->slot] == NULL)
    g->sums[b->slot] = job_alloc(g->job, width * BIN_SLOTS, sizeof(struct sides));
  struct sides *sums = g->sums[b->slot];
  for (size_t j = 0; j < width; j++)
    memset(sums + j * BIN_SLOTS, 0, (g->plan->columns[j].bins + 1) * sizeof *sums);
  struct branch batch = *b;
  for (size_t from = 0; from < b->grown.count; from += BATCH_ROWS) {
    batch.grown = (struct span){b->grown.rows + from, size_min(BATCH_ROWS, b->grown.count - from)};
    parallel_for(g->job, column_groups(g), (double)(batch.grown.count * width), sum_group, &batch);
  }
  for (size_t j = 0; parent != NULL && j < width; j++)
    for (size_t k = j * BIN_SLOTS, last = k + g->plan->columns[j].bins; k <= last; k++)
      parent[k] = sides_minus(parent[k], sums[k]);
}

static struct split column_split(const struct branch *b, size_t j, double to_beat,
                                 struct bin_set *set) {
  const struct tree_grower *g = b->grower;
  struct tree_column column = g->plan->columns[j];
  column.codes &= b->depth < MOST_CODE_DEPTH;
  return best_split(&g->rules, g->tree->grown[b->node], g->sums[b->slot] + j * BIN_SLOTS, column,
                    to_beat, set);
}

static void search_column(void *context, size_t j, size_t worker) {
  const struct branch *b = context;
  double *to_beat = &b->grower->to_beat[worker];
  const struct split split = b->grower->splits[j] = column_split(b, j, *to_beat, NULL);
  if (weight_of(split.left) > 0 && split.gain > *to_beat)
    *to_beat = split.gain;
}

static bool goes_before(const struct split *a, const struct split *b) {
  return a->rare != b->rare ? a->rare : a->gain > b->gain;
}

/* The column with the best split, or the width if there is none. */
static size_t best_column(struct branch *b) {
  const struct split *splits = b->grower->splits;
  const size_t width = b->grower->plan->bins.width;
  for (size_t worker = 0; worker < size_min(b->grower->job->threads, MOST_THREADS); worker++)
    b->grower->to_beat[worker] = -INFINITY;
  parallel_for(b->grower->job, width, 3.0 * (double)(width * BIN_SLOTS), search_column, b);
  size_t best = width;
  for (size_t j = 0; j < width; j++)
    if (weight_of(splits[j].left) > 0 && (best == width || goes_before(&splits[j], &splits[best])))
      best = j;
  return best;
}

/* Keeps the rows that go left, in their order, and returns the others. */
static struct span part_span(const struct branch *b, size_t j, struct span *span) {
  const struct bin_set set = b->grower->tree->sets[b->node];
  const uint8_t *bins = b->grower->plan->bins.by_column[j];
  const struct span all = *span;
  uint32_t *spare = b->grower->spare;
  size_t left = 0;
  for (size_t i = 0; i < all.count; i++) {
    const uint32_t row = all.rows[i];
    all.rows[left] = spare[i - left] = row;
    left += has_bin(&set, bins[row]);
  }
  memcpy(all.rows + left, spare, (all.count - left) * sizeof *spare);
  span->count = left;
  return (struct span){all.rows + left, all.count - left};
}

static void split_branch(const struct branch *b, size_t j, struct branch *children) {
  struct grown_tree *tree = b->grower->tree;
  const size_t node = b->node, left = tree->size;
  const struct split split = column_split(b, j, -INFINITY, &tree->sets[node]);
  tree->size += 2;
  tree->left[node] = (int)left + 1;
  tree->column[node] = (int)j + 1;
  tree->grown[left] = split.left;
  tree->grown[left + 1] = sides_minus(tree->grown[node], split.left);
  tree->apart[left] = tree->apart[node] || split.rare;
  tree->apart[left + 1] = tree->apart[node];
  children[0] = children[1] =
      (struct branch){b->grower, left, b->depth + 1, b->slot, b->grown, b->held};
  children[1].node++;
  children[1].grown = part_span(b, j, &children[0].grown);
  children[1].held = part_span(b, j, &children[0].held);
}

static bool can_split(const struct branch *b) {
  const struct tree_grower *g = b->grower;
  const struct sides total = g->tree->grown[b->node];
  return b->depth < MOST_DEPTH && total.of[0] > 0 && total.of[1] > 0 &&
         weight_of(total) >= 2 * g->rules.least && g->tree->size + 2 <= g->plan->room;
}

static void grow_branch(struct branch *b) {
  struct tree_grower *g = b->grower;
  struct grown_tree *tree = g->tree;
  const size_t width = g->plan->bins.width, j = can_split(b) ? best_column(b) : width;
  if (j == width) {
    tree->held[b->node] = sum_span(&g->plan->data, b->held);
    for (size_t i = 0; i < b->grown.count; i++)
      tree->leaf[b->grown.rows[i]] = (int)b->node + 1;
    for (size_t i = 0; i < b->held.count; i++)
      tree->leaf[b->held.rows[i]] = (int)b->node + 1;
    g->progress += (double)b->grown.count * g->progress_a_row;
    job_stage(g->job, g->progress, g->progress);
    job_poll(g->job);
    return;
  }
  struct branch children[2];
  split_branch(b, j, children);
  const size_t smaller = children[1].grown.count < children[0].grown.count;
  children[smaller].slot++;
  if (can_split(&children[0]) || can_split(&children[1]))
    sum_branch(&children[smaller], g->sums[b->slot]);
  grow_branch(&children[smaller]);
  grow_branch(&children[!smaller]);
  tree->held[b->node] = sides_plus(tree->held[children[0].node], tree->held[children[1].node]);
}

void grow_tree(struct job *job, const struct tree_plan *plan, size_t model,
               struct grown_tree *tree) {
  const size_t count = plan->bins.rows;
  uint32_t *rows = job_alloc(job, 2 * count, sizeof *rows);
  struct tree_grower g = {.job = job, .plan = plan, .tree = tree, .spare = rows + count};
  size_t seen = 0;
  for (size_t row = 0; row < count; row++) {
    rows[seen] = g.spare[row - seen] = (uint32_t)row;
    seen += !is_held_out(&plan->data, model, row);
  }
  memcpy(rows + seen, g.spare, (count - seen) * sizeof *rows);
  struct branch root = {.grower = &g, .grown = {rows, seen}, .held = {rows + seen, count - seen}};
  tree->size = 1;
  tree->grown[0] = sum_span(&plan->data, root.grown);
  g.rules = new_split_rules(job, plan->least, weight_of(tree->grown[0]));
  g.splits = job_alloc(job, plan->bins.width, sizeof *g.splits);
  g.progress = job->stage_from;
  g.progress_a_row = (job->stage_to - g.progress) / (double)seen;
  sum_branch(&root, NULL);
  grow_branch(&root);
  job_free_since(job, rows);
}
