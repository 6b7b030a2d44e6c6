/* A split routes all rows, which is cheaper than keeping each leaf's rows together. Only its
 * smaller side is then added up: the other's histogram is what is left of the parent's. */
#include "boost/grow.h"

#include <math.h>
#include <string.h>

/* In log-odds. Newton's step overshoots where a few surprising rows have almost no curvature. */
static const double LONGEST_STEP = 4;

struct grower new_grower(struct job *job, const struct bins *models, size_t count,
                         struct base_learner learner, bool shared) {
  size_t slots = 0;
  for (size_t j = 0; j < models->width; j++) {
    size_t most = 0;
    for (size_t m = 0; m < count; m++)
      most = size_max(most, models[m].cuts[j].count + 2);
    slots += most;
  }
  struct grower g = {
      .job = shared ? job : NULL, .words = bit_words(models->rows), .avx2 = job->avx2};
  g.shards = divide_up(g.words, SHARD_WORDS);
  g.workers = shared ? size_min(job->threads, g.shards) : 1;
  g.leaf_of_row = job_zeros(job, g.words, WORD_ROWS);
  g.bag = job_alloc(job, 3 * g.words, sizeof(uint64_t));
  g.sides[0] = g.bag + g.words;
  g.sides[1] = g.bag + 2 * g.words;
  g.partings = job_alloc(job, g.shards, sizeof *g.partings);
  g.search.learner = learner;
  g.search.first_slot = job_zeros(job, models->width + 1, sizeof(size_t));
  g.search.columns = job_alloc(job, models->width, sizeof(uint32_t));
  g.sums = job_zeros(job, g.workers * models->pitch * COLUMN_SLOTS, sizeof *g.sums);
  g.histograms = job_alloc(job, learner.leaves * slots, sizeof *g.histograms);
  g.leaves = job_alloc(job, learner.leaves, sizeof *g.leaves);
  return g;
}

void each_shard(const struct grower *grower, double cost, task_function *task, void *context) {
  if (grower->job != NULL)
    parallel_for(grower->job, grower->shards, cost, task, context);
  else
    for (size_t shard = 0; shard < grower->shards; shard++)
      task(context, shard, 0);
}

static void part_shard(void *context, size_t shard, size_t worker) {
  (void)worker;
  const struct grower *g = context;
  const size_t from = shard * SHARD_WORDS;
  const uint8_t *bins = g->search.binned->by_column[g->split.feature];
  g->partings[shard] =
      (struct parting){g->bag + from, {g->sides[0] + from, g->sides[1] + from}, {0, 0}};
  route_rows(g->split, g->new_leaf, bins + from * WORD_ROWS, g->leaf_of_row + from * WORD_ROWS,
             size_min(SHARD_WORDS, g->words - from), g->avx2, &g->partings[shard]);
}

static void add_shard(void *context, size_t shard, size_t worker) {
  const struct grower *g = context;
  const struct bins *binned = g->search.binned;
  const size_t from = shard * SHARD_WORDS;
  add_to_sums(binned, &g->gradient, g->set, from, size_min(from + SHARD_WORDS, g->words), g->avx2,
              g->sums + worker * binned->pitch * COLUMN_SLOTS);
}

/* A tree needs one new histogram a split, so the leaf just made names the free one. */
static moments *add_up(struct grower *g, const uint64_t *set, size_t rows, moments *parent) {
  const struct bins *binned = g->search.binned;
  moments *histogram = g->histograms + g->new_leaf * g->search.first_slot[binned->width];
  g->set = set;
  each_shard(g, (double)(rows * (binned->width + 8)), add_shard, g);
  collect_sums(binned, g->search.first_slot, g->sums, g->workers, histogram, parent);
  return histogram;
}

static void plant(struct grower *g) {
  const struct bins *binned = g->search.binned;
  size_t *first_slot = g->search.first_slot;
  for (size_t j = 0; j < binned->width; j++) {
    first_slot[j + 1] = first_slot[j] + binned->cuts[j].count + 2;
    g->search.columns[j] = (uint32_t)j;
  }
  memset(g->leaf_of_row, 0, g->words * WORD_ROWS);
  g->new_leaf = 0;
  moments *histogram = add_up(g, g->bag, binned->rows, NULL);
  g->leaves[0] = (struct leaf){.total = histogram[first_slot[1] - 1],
                               .least = -LONGEST_STEP,
                               .most = LONGEST_STEP,
                               .histogram = histogram};
  find_split(&g->search, &g->leaves[0]);
}

/* Under a constraint, no later value on one side may cross the middle of the two sides' values. */
static void divide_leaf(const struct boost_search *search, struct leaf *low, struct leaf *high) {
  *high = *low;
  high->total -= low->staying;
  low->total = low->staying;
  const int *monotone = search->learner.monotone;
  if (monotone == NULL || monotone[low->split.feature] == 0 || low->split.bin == BIN_MISSING)
    return;
  const double middle =
      (leaf_value(search, low, low->total) + leaf_value(search, high, high->total)) / 2;
  if (monotone[low->split.feature] > 0)
    low->most = high->least = middle;
  else
    low->least = high->most = middle;
}

/* Rows of one class have residuals of one sign, each larger than its curvature. Parting them then
 * gains nothing while they add up to less than twice the ridge, as most deep leaves' do. */
static bool may_gain(const struct grower *g, const struct leaf *leaf, const uint64_t *rows) {
  const int32_t residual = residual_of(leaf->total);
  bool may = fabs(residual * g->search.unit) > 2 * LEAF_RIDGE;
  for (size_t word = 0; !may && word < g->words; word++)
    may = (rows[word] & (residual > 0 ? ~g->positive[word] : g->positive[word])) != 0;
  return may;
}

static void search_sides(struct grower *g, struct leaf *sides[2]) {
  size_t counts[2] = {0, 0};
  for (size_t shard = 0; shard < g->shards; shard++)
    for (size_t side = 0; side < 2; side++)
      counts[side] += g->partings[shard].counts[side];
  const bool smaller = counts[1] < counts[0];
  const bool open[2] = {may_gain(g, sides[0], g->sides[0]), may_gain(g, sides[1], g->sides[1])};
  sides[0]->gain = sides[1]->gain = 0;
  if (!open[0] && !open[1])
    return;
  sides[smaller]->histogram =
      add_up(g, g->sides[smaller], counts[smaller], sides[!smaller]->histogram);
  for (size_t side = 0; side < 2; side++)
    if (open[side])
      find_split(&g->search, sides[side]);
}

void grow_boost_tree(struct grower *g, struct boost_tree *tree) {
  struct leaf *leaves = g->leaves;
  plant(g);
  for (tree->size = 0; tree->size + 1 < g->search.learner.leaves;) {
    size_t best = 0;
    for (size_t k = 1; k <= tree->size; k++)
      best = leaves[k].gain > leaves[best].gain ? k : best;
    if (leaves[best].gain <= 0)
      break;
    g->split = leaves[best].split;
    g->split.leaf = (uint8_t)best;
    tree->splits[tree->size] = g->split;
    tree->gains[tree->size] = leaves[best].gain;
    g->new_leaf = (uint8_t)++tree->size;
    each_shard(g, 8.0 * (double)g->words, part_shard, g);
    struct leaf *sides[2] = {&leaves[best], &leaves[g->new_leaf]};
    divide_leaf(&g->search, sides[0], sides[1]);
    if (tree->size + 1 < g->search.learner.leaves)
      search_sides(g, sides);
  }
  for (size_t k = 0; k <= tree->size; k++)
    tree->values[k] = leaf_value(&g->search, &leaves[k], leaves[k].total);
}
