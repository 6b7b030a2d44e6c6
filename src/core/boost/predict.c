#include "boost/predict.h"

#include <string.h>

#include "base/parallel.h"
#include "learn/shapley.h"

/* A block's bins, leaves and scores should fit in the first cache. */
enum { BLOCK_ROWS = 512 };

struct prediction {
  const struct forest_pass *pass;
  enum forest_sum sum;
  size_t block_rows, room; /* the latter is for the bins of one block */
  uint8_t *bins;
  struct shapley *shapleys;
  bool avx2;
};

/* Some rows, and one tree. */
struct block {
  const struct forest_pass *pass;
  size_t from, count;
  const uint8_t *bins[2]; /* of each feature, the rows' own and their lenders' */
  size_t size, first_leaf;
  const struct boost_split *splits;
  bool avx2;
};

/* `lenders` is NULL for the rows' own values. */
static const uint8_t *bin_block(const struct block *b, const int *lenders, uint8_t *bins) {
  for (size_t f = 0; f < b->pass->forest.feature_count; f++) {
    const struct feature *feature = &b->pass->forest.features[f];
    const struct column *column = &b->pass->table.columns[feature->column];
    const bool at_hand = column->code == NULL && lenders == NULL;
    double values[BLOCK_ROWS];
    for (size_t i = 0; !at_hand && i < b->count; i++) {
      const size_t row = lenders == NULL ? b->from + i : (size_t)lenders[b->from + i] - 1;
      values[i] = column->code == NULL ? column->number[row]
                                       : feature->level_values[level_index(column->code[row])];
    }
    bins_assign(&feature->cuts, at_hand ? column->number + b->from : values, b->count,
                bins + f * BLOCK_ROWS);
  }
  return bins;
}

static int predictor_of(const struct block *b, size_t k) {
  return b->pass->predictors[b->pass->forest.features[b->splits[k].feature].column];
}

/* The splits on the predictor `swapped` read the lenders' bins, unless it is 0. */
static inline void route_tree(const struct block *b, int swapped, uint8_t *leaves) {
  memset(leaves, 0, BLOCK_ROWS);
  for (size_t k = 0; k < b->size; k++) {
    const uint8_t *bins = b->bins[swapped > 0 && predictor_of(b, k) == swapped];
    route_rows(b->splits[k], (uint8_t)(k + 1), bins + (size_t)b->splits[k].feature * BLOCK_ROWS,
               leaves, bit_words(b->count), b->avx2, NULL);
  }
}

static void add_scores(const struct block *b) {
  _Alignas(64) uint8_t leaves[BLOCK_ROWS];
  route_tree(b, 0, leaves);
  const double *values = b->pass->forest.values + b->first_leaf;
  double *restrict scores = b->pass->out + b->from;
#pragma GCC unroll 4
  for (size_t i = 0, count = b->count; i < count; i++)
    scores[i] += values[leaves[i]];
}

static void add_covers(const struct block *b) {
  _Alignas(64) uint8_t leaves[BLOCK_ROWS];
  route_tree(b, 0, leaves);
  for (size_t i = 0; i < b->count; i++)
    b->pass->out[b->first_leaf + leaves[i]] += b->pass->weights[b->from + i];
}

/* A tree is routed again only for the predictors that it splits on. */
static void add_changes(const struct block *b) {
  _Alignas(64) uint8_t leaves[BLOCK_ROWS], moved[BLOCK_ROWS];
  route_tree(b, 0, leaves);
  const double *values = b->pass->forest.values + b->first_leaf;
  for (size_t k = 0; k < b->size; k++) {
    const int predictor = predictor_of(b, k);
    size_t first = 0;
    while (predictor_of(b, first) != predictor)
      first++;
    if (first < k)
      continue;
    route_tree(b, predictor, moved);
    double *changes = b->pass->out + (size_t)(predictor - 1) * b->pass->table.rows + b->from;
    for (size_t i = 0; i < b->count; i++)
      changes[i] += values[moved[i]] - values[leaves[i]];
  }
}

static void mark_moved(struct boost_split split, const uint8_t *restrict bins,
                       uint8_t *restrict moved) {
  for (size_t i = 0; i < SHAPLEY_ROWS; i++)
    moved[i] = (uint8_t)(bins[i] - split.moves_missing) >= least_moved(split);
}

/* Shapley values need nodes in place of the tree's numbered leaves. */
static void add_terms(const struct block *b, struct shapley *tree) {
  const struct forest *forest = &b->pass->forest;
  size_t node_of[MOST_LEAVES] = {0};
  double covers[MOST_LEAVES];
  tree->size = b->size;
  for (size_t k = 0; k < b->size; k++) {
    const struct boost_split split = b->splits[k];
    tree->splits[k].node = node_of[split.leaf];
    tree->splits[k].column = forest->features[split.feature].column;
    tree->factors[node_of[split.leaf]] = 1;
    node_of[split.leaf] = 2 * k + 1;
    node_of[k + 1] = 2 * k + 2;
    mark_moved(split, b->bins[0] + (size_t)split.feature * BLOCK_ROWS,
               tree->second + k * SHAPLEY_ROWS);
  }
  for (size_t leaf = 0; leaf <= b->size; leaf++) {
    tree->factors[node_of[leaf]] = forest->values[b->first_leaf + leaf];
    covers[leaf] = b->pass->covers[b->first_leaf + leaf];
  }
  for (size_t k = b->size; k-- > 0;) {
    covers[b->splits[k].leaf] += covers[k + 1];
    tree->splits[k].second_share = covers[k + 1] / covers[b->splits[k].leaf];
  }
  shapley_add(tree, b->count, b->pass->out + b->from, b->pass->table.rows);
}

static void pass_block(void *context, size_t index, size_t worker) {
  const struct prediction *p = context;
  const struct forest_pass *pass = p->pass;
  struct block b = {
      .pass = pass, .from = index * p->block_rows, .splits = pass->forest.splits, .avx2 = p->avx2};
  b.count = size_min(p->block_rows, pass->table.rows - b.from);
  b.bins[0] = bin_block(&b, NULL, p->bins + 2 * worker * p->room);
  if (p->sum == FOREST_CHANGES)
    b.bins[1] = bin_block(&b, pass->lenders, p->bins + (2 * worker + 1) * p->room);
  for (size_t t = 0; t < pass->forest.tree_count;
       t++, b.splits += b.size, b.first_leaf += b.size + 1) {
    b.size = (size_t)pass->forest.sizes[t];
    if (p->sum == FOREST_TERMS)
      add_terms(&b, &p->shapleys[worker]);
    else
      (p->sum == FOREST_SCORES   ? add_scores
       : p->sum == FOREST_COVERS ? add_covers
                                 : add_changes)(&b);
  }
}

void forest_add(struct job *job, const struct forest_pass *pass, enum forest_sum sum) {
  const bool terms = sum == FOREST_TERMS;
  struct prediction p = {pass,
                         sum,
                         terms ? SHAPLEY_ROWS : BLOCK_ROWS,
                         pass->forest.feature_count * BLOCK_ROWS,
                         NULL,
                         terms ? new_shapleys(job, MOST_LEAVES - 1) : NULL,
                         job->avx2};
  const size_t blocks = divide_up(pass->table.rows, p.block_rows);
  p.bins = job_zeros(job, 2 * size_min(job->threads, blocks), p.room);
  /* Covers cost nothing here, so that one thread adds them up in a fixed order. */
  const double split_cost[] = {[FOREST_SCORES] = 0.1, [FOREST_CHANGES] = 1, [FOREST_TERMS] = 6};
  parallel_for(job, blocks, split_cost[sum] * (double)(pass->forest.split_count * pass->table.rows),
               pass_block, &p);
}
