/* A split routes all rows, which is cheaper than keeping each leaf's rows together. Only its
 * smaller side is then added up: the other's histogram is what is left of the parent's. */
#include "boost/grow.h"

#include <string.h>

/* In log-odds. Newton's step overshoots where a few surprising rows have almost no curvature. */
static const double LONGEST_STEP = 4;

static size_t column_bins(const struct binned *binned, size_t j) {
  return binned->features[j].cuts->count + 2;
}

struct grower new_grower(struct job *job, const struct binned *models, size_t count, size_t leaves,
                         bool shared) {
  size_t slots = 0;
  for (size_t j = 0; j < models->width; j++) {
    size_t most = 0;
    for (size_t m = 0; m < count; m++)
      most = size_max(most, column_bins(&models[m], j));
    slots += most;
  }
  struct grower g = {
      .job = shared ? job : NULL, .words = bit_words(models->rows), .avx2 = job->avx2};
  g.shards = divide_up(g.words, SHARD_WORDS);
  g.workers = shared ? size_min(job->threads, g.shards) : 1;
  g.leaf_of_row = job_alloc(job, g.words, WORD_ROWS);
  g.sides[0] = job_alloc(job, g.words, sizeof(uint64_t));
  g.sides[1] = job_alloc(job, g.words, sizeof(uint64_t));
  g.partings = job_alloc(job, g.shards, sizeof *g.partings);
  g.first_slot = job_alloc(job, models->width + 1, sizeof *g.first_slot);
  g.columns = job_alloc(job, models->width, sizeof *g.columns);
  g.sums = job_zeros(job, g.workers * models->pitch * COLUMN_SLOTS, sizeof *g.sums);
  g.histograms = job_alloc(job, leaves * slots, sizeof *g.histograms);
  g.leaves = job_alloc(job, leaves, sizeof *g.leaves);
  return g;
}

void each_shard(const struct grower *grower, double cost, task_function *task, void *context) {
  if (grower->job != NULL)
    parallel_for(grower->job, grower->shards, cost, task, context);
  else
    for (size_t shard = 0; shard < grower->shards; shard++)
      task(context, shard, 0);
}

struct growth {
  struct grower *grower;
  const struct sapling *sapling;
  struct boost_search search;
  struct boost_split split; /* the one being made */
  uint8_t new_leaf;
  const uint64_t *set; /* the rows being added up */
};

static void part_shard(void *context, size_t shard, size_t worker) {
  (void)worker;
  const struct growth *t = context;
  const struct grower *g = t->grower;
  const size_t from = shard * SHARD_WORDS;
  const uint8_t *bins = t->sapling->binned->by_column[t->split.feature];
  g->partings[shard] = (struct parting){.among = t->sapling->bag + from,
                                        .sides = {g->sides[0] + from, g->sides[1] + from}};
  part_rows(t->split, t->new_leaf, bins + from * WORD_ROWS, g->leaf_of_row + from * WORD_ROWS,
            size_min(SHARD_WORDS, g->words - from), g->avx2, &g->partings[shard]);
}

static void add_shard(void *context, size_t shard, size_t worker) {
  const struct growth *t = context;
  const struct grower *g = t->grower;
  const struct binned *binned = t->sapling->binned;
  const size_t from = shard * SHARD_WORDS;
  add_to_sums(binned, &t->sapling->gradient, t->set, from, size_min(from + SHARD_WORDS, g->words),
              g->avx2, g->sums + worker * binned->pitch * COLUMN_SLOTS);
}

/* A tree needs one new histogram a split, so the leaf just made names the free one. */
static moments *add_up(struct growth *t, const uint64_t *set, size_t rows) {
  const struct grower *g = t->grower;
  const struct binned *binned = t->sapling->binned;
  moments *histogram = g->histograms + t->new_leaf * g->first_slot[binned->width];
  t->set = set;
  each_shard(g, (double)(rows * (binned->width + 8)), add_shard, t);
  collect_sums(binned, g->first_slot, g->sums, g->workers, histogram);
  return histogram;
}

static void plant(struct growth *t) {
  struct grower *g = t->grower;
  const struct binned *binned = t->sapling->binned;
  g->first_slot[0] = 0;
  for (size_t j = 0; j < binned->width; j++) {
    g->first_slot[j + 1] = g->first_slot[j] + column_bins(binned, j);
    g->columns[j] = (uint32_t)j;
  }
  memset(g->leaf_of_row, 0, g->words * WORD_ROWS);
  moments *histogram = add_up(t, t->sapling->bag, binned->rows);
  g->leaves[0] = (struct leaf){.total = histogram[g->first_slot[1] - 1],
                               .least = -LONGEST_STEP,
                               .most = LONGEST_STEP,
                               .histogram = histogram};
  find_split(&t->search, &g->leaves[0]);
}

/* Under a constraint, no later value on one side may cross the middle of the two sides' values. */
static void divide_leaf(const struct boost_search *search, struct leaf *low, struct leaf *high) {
  *high = *low;
  high->total -= low->staying;
  low->total = low->staying;
  const int *monotone = search->learner->monotone;
  if (monotone == NULL || monotone[low->split.feature] == 0 || low->split.bin == BIN_MISSING)
    return;
  const double middle =
      (leaf_value(search, low, low->total) + leaf_value(search, high, high->total)) / 2;
  if (monotone[low->split.feature] > 0)
    low->most = high->least = middle;
  else
    low->least = high->most = middle;
}

static void search_sides(struct growth *t, struct leaf *sides[2]) {
  const struct grower *g = t->grower;
  size_t counts[2] = {0, 0};
  for (size_t shard = 0; shard < g->shards; shard++)
    for (size_t side = 0; side < 2; side++)
      counts[side] += g->partings[shard].counts[side];
  const bool smaller = counts[1] < counts[0];
  sides[smaller]->histogram = add_up(t, g->sides[smaller], counts[smaller]);
  subtract_histogram(sides[!smaller]->histogram, sides[smaller]->histogram,
                     g->first_slot[t->sapling->binned->width]);
  find_split(&t->search, sides[0]);
  find_split(&t->search, sides[1]);
}

static size_t best_leaf(const struct leaf *leaves, size_t count) {
  size_t best = 0;
  double gain = 0;
  for (size_t k = 0; k < count; k++)
    if (leaves[k].gain > gain) {
      gain = leaves[k].gain;
      best = k;
    }
  return best;
}

void grow_sapling(struct grower *grower, const struct sapling *sapling, struct boost_tree *tree) {
  struct growth t = {.grower = grower, .sapling = sapling};
  t.search = (struct boost_search){sapling->learner, sapling->binned, grower->first_slot,
                                   sapling->unit,    grower->columns, sapling->stream};
  struct leaf *leaves = grower->leaves;
  plant(&t);
  for (tree->size = 0; tree->size + 1 < sapling->learner->leaves;) {
    const size_t best = best_leaf(leaves, tree->size + 1);
    if (leaves[best].gain <= 0)
      break;
    t.split = leaves[best].split;
    t.split.leaf = (uint8_t)best;
    tree->splits[tree->size] = t.split;
    tree->gains[tree->size] = leaves[best].gain;
    t.new_leaf = (uint8_t)++tree->size;
    each_shard(grower, 8.0 * (double)grower->words, part_shard, &t);
    struct leaf *sides[2] = {&leaves[best], &leaves[t.new_leaf]};
    divide_leaf(&t.search, sides[0], sides[1]);
    if (tree->size + 1 < sapling->learner->leaves)
      search_sides(&t, sides);
  }
  for (size_t k = 0; k <= tree->size; k++)
    tree->values[k] = leaf_value(&t.search, &leaves[k], leaves[k].total);
}
