#include "boost/predict.h"

#include <string.h>

#include "base/parallel.h"
#include "learn/shapley.h"

/* A block's bins, leaves and scores should fit in the first cache. */
enum { BLOCK_ROWS = 512 };

struct prediction {
  const struct forest *forest;
  const struct table *table;
  uint8_t *bins; /* a block of each feature, for each worker */
  double *out;
  const int *covers, *predictors;
  const struct prediction *swapped;
  struct shapley *shapleys;
  bool avx2;
};

static void bin_feature(const struct feature *feature, const struct table *table, size_t from,
                        size_t count, uint8_t *bins) {
  const struct column *column = &table->columns[feature->column];
  if (feature->level_values == NULL) {
    bins_assign(feature->cuts, column->number + from, count, bins);
    return;
  }
  double values[BLOCK_ROWS];
  for (size_t i = 0; i < count; i++)
    values[i] = feature->level_values[level_index(column->code[from + i])];
  bins_assign(feature->cuts, values, count, bins);
}

static struct prediction prediction_of(struct job *job, const struct forest *forest,
                                       const struct table *table, double *out) {
  const size_t workers = size_min(job->threads, divide_up(table->rows, SHAPLEY_ROWS));
  struct prediction p = {.forest = forest, .table = table, .avx2 = job->avx2};
  p.out = out;
  p.bins = job_zeros(job, workers * forest->feature_count, BLOCK_ROWS);
  return p;
}

static const uint8_t *bin_block(const struct prediction *p, size_t from, size_t count,
                                size_t worker) {
  uint8_t *bins = p->bins + worker * p->forest->feature_count * BLOCK_ROWS;
  for (size_t f = 0; f < p->forest->feature_count; f++)
    bin_feature(&p->forest->features[f], p->table, from, count, bins + f * BLOCK_ROWS);
  return bins;
}

static inline void route_tree(const struct boost_split *splits, size_t size, const uint8_t *bins,
                              size_t count, bool avx2, uint8_t *leaves) {
  memset(leaves, 0, BLOCK_ROWS);
  for (size_t k = 0; k < size; k++)
    route_rows(splits[k], (uint8_t)(k + 1), bins + (size_t)splits[k].feature * BLOCK_ROWS, leaves,
               bit_words(count), avx2);
}

static void score_block(void *context, size_t block, size_t worker) {
  const struct prediction *p = context;
  const struct forest *forest = p->forest;
  const size_t from = block * BLOCK_ROWS, count = size_min(BLOCK_ROWS, p->table->rows - from);
  const uint8_t *bins = bin_block(p, from, count, worker);
  double *restrict scores = p->out + from;
  _Alignas(64) uint8_t leaves[BLOCK_ROWS];
  for (size_t t = 0, at = 0; t < forest->tree_count; at += (size_t)forest->sizes[t++]) {
    route_tree(forest->splits + at, (size_t)forest->sizes[t], bins, count, p->avx2, leaves);
    const double *values = forest->values + at + t;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
      scores[i] += values[leaves[i]];
  }
}

void forest_add_scores(struct job *job, const struct forest *forest, const struct table *table,
                       double *scores) {
  struct prediction p = prediction_of(job, forest, table, scores);
  const double row_cost = 4.0 * (double)forest->feature_count + (double)forest->split_count / 20;
  parallel_for(job, divide_up(table->rows, BLOCK_ROWS), row_cost * (double)table->rows, score_block,
               &p);
}

void forest_add_covers(struct job *job, const struct forest *forest, const struct table *table,
                       const double *weights, double *covers) {
  const struct prediction p = prediction_of(job, forest, table, covers);
  _Alignas(64) uint8_t leaves[BLOCK_ROWS];
  for (size_t from = 0; from < table->rows; from += BLOCK_ROWS) {
    const size_t count = size_min(BLOCK_ROWS, table->rows - from);
    const uint8_t *bins = bin_block(&p, from, count, 0);
    for (size_t t = 0, at = 0; t < forest->tree_count; at += (size_t)forest->sizes[t++]) {
      route_tree(forest->splits + at, (size_t)forest->sizes[t], bins, count, p.avx2, leaves);
      for (size_t i = 0; i < count; i++)
        covers[at + t + leaves[i]] += weights[from + i];
    }
    job_poll(job);
  }
}

static int predictor_of(const struct prediction *p, struct boost_split split) {
  return p->predictors[p->forest->features[split.feature].column];
}

/* A tree is routed again only for the predictors that it splits on. */
static void swap_block(void *context, size_t block, size_t worker) {
  const struct prediction *p = context;
  const struct forest *forest = p->forest;
  const size_t from = block * BLOCK_ROWS, count = size_min(BLOCK_ROWS, p->table->rows - from);
  const uint8_t *bins[2] = {bin_block(p, from, count, worker),
                            bin_block(p->swapped, from, count, worker)};
  _Alignas(64) uint8_t leaves[BLOCK_ROWS], moved[BLOCK_ROWS];
  for (size_t t = 0, at = 0; t < forest->tree_count; at += (size_t)forest->sizes[t++]) {
    const struct boost_split *splits = forest->splits + at;
    const size_t size = (size_t)forest->sizes[t];
    const double *values = forest->values + at + t;
    route_tree(splits, size, bins[0], count, p->avx2, leaves);
    for (size_t first = 0; first < size; first++) {
      const int predictor = predictor_of(p, splits[first]);
      size_t k = 0;
      while (predictor_of(p, splits[k]) != predictor)
        k++;
      if (k < first)
        continue;
      memset(moved, 0, BLOCK_ROWS);
      for (k = 0; k < size; k++)
        route_rows(splits[k], (uint8_t)(k + 1),
                   bins[predictor_of(p, splits[k]) == predictor] +
                       (size_t)splits[k].feature * BLOCK_ROWS,
                   moved, bit_words(count), p->avx2);
      double *changes = p->out + (size_t)(predictor - 1) * p->table->rows + from;
      for (size_t i = 0; i < count; i++)
        changes[i] += values[moved[i]] - values[leaves[i]];
    }
  }
}

void forest_add_changes(struct job *job, const struct forest *forest, const int *predictors,
                        const struct table tables[2], double *changes) {
  const struct prediction swapped = prediction_of(job, forest, &tables[1], NULL);
  struct prediction p = prediction_of(job, forest, &tables[0], changes);
  p.predictors = predictors;
  p.swapped = &swapped;
  parallel_for(job, divide_up(tables->rows, BLOCK_ROWS),
               (double)forest->split_count * (double)tables->rows, swap_block, &p);
}

/* Tree t, whose splits start at `at`, with nodes in place of its numbered leaves. */
static void describe_tree(const struct prediction *p, size_t t, size_t at, struct shapley *tree) {
  const struct boost_split *splits = p->forest->splits + at;
  size_t node_of[MOST_LEAVES] = {0};
  double covers[MOST_LEAVES];
  tree->size = (size_t)p->forest->sizes[t];
  for (size_t k = 0; k < tree->size; k++) {
    tree->splits[k].node = node_of[splits[k].leaf];
    tree->splits[k].column = p->forest->features[splits[k].feature].column;
    tree->factors[tree->splits[k].node] = 1;
    node_of[splits[k].leaf] = 2 * k + 1;
    node_of[k + 1] = 2 * k + 2;
  }
  for (size_t leaf = 0; leaf <= tree->size; leaf++) {
    tree->factors[node_of[leaf]] = p->forest->values[at + t + leaf];
    covers[leaf] = p->covers[at + t + leaf];
  }
  for (size_t k = tree->size; k-- > 0;) {
    covers[splits[k].leaf] += covers[k + 1];
    tree->splits[k].second_share = covers[k + 1] / covers[splits[k].leaf];
  }
}

static void mark_moved(struct boost_split split, const uint8_t *restrict bins,
                       uint8_t *restrict moved) {
  for (size_t i = 0; i < SHAPLEY_ROWS; i++)
    moved[i] = (uint8_t)(bins[i] - split.moves_missing) >= least_moved(split);
}

static void explain_block(void *context, size_t block, size_t worker) {
  const struct prediction *p = context;
  const struct forest *forest = p->forest;
  const size_t from = block * SHAPLEY_ROWS, count = size_min(SHAPLEY_ROWS, p->table->rows - from);
  const uint8_t *bins = bin_block(p, from, count, worker);
  struct shapley *tree = &p->shapleys[worker];
  for (size_t t = 0, at = 0; t < forest->tree_count; at += (size_t)forest->sizes[t++]) {
    describe_tree(p, t, at, tree);
    for (size_t k = 0; k < tree->size; k++) {
      const struct boost_split split = forest->splits[at + k];
      mark_moved(split, bins + (size_t)split.feature * BLOCK_ROWS, tree->second + k * SHAPLEY_ROWS);
    }
    shapley_add(tree, count, p->out + from, p->table->rows);
  }
}

void forest_add_terms(struct job *job, const struct forest *forest, const int *covers,
                      const struct table *table, double *terms) {
  struct prediction p = prediction_of(job, forest, table, terms);
  p.covers = covers;
  p.shapleys = new_shapleys(job, MOST_LEAVES - 1);
  parallel_for(job, divide_up(table->rows, SHAPLEY_ROWS),
               6.0 * (double)forest->split_count * (double)table->rows, explain_block, &p);
}
