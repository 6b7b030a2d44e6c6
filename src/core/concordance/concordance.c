#include "concordance/concordance.h"

#include "base/parallel.h"
#include "concordance/rank-tree.h"

enum { ROWS_A_POLL = 1 << 16, ROWS_AHEAD = 12 };

static const double IS_EVENT[] = {[CENSORED] = 0, [FIRST_OF_STEP] = 1, [TIED_EVENT] = 1};

/* The weights and `pairs` are in the order of the timeline. */
struct sweep {
  struct job *job;
  struct timeline line;
  size_t blocks;
  struct pair_weights weights;
  union rank_node *nodes;
  struct pair_sums *pairs; /* those that each row leads */
  struct row_pairs out;
};

ALWAYS_INLINE double weight_at(const double *weights, size_t k, bool counted) {
  return counted || weights == NULL ? 1 : weights[k];
}

ALWAYS_INLINE struct pair_sums pairs_with(const struct rank_tree *tree, size_t rank, double weight,
                                          bool counted) {
  return (struct pair_sums){weight * rank_tree_below(tree, rank, counted), weight * tree->total};
}

/* From the last row back. A step's events join the tree once all have been compared with it. */
ALWAYS_INLINE void sweep_leading(const struct sweep sweep, size_t block, bool counted) {
  const struct timed_row *rows = sweep.line.rows;
  const size_t from = sweep.line.starts[block], to = sweep.line.starts[block + 1];
  struct rank_tree tree = rank_tree_empty(sweep.nodes, sweep.line.ranks[block], counted);
  for (size_t k = to, waiting = to; k-- > from;) {
    if (k % ROWS_A_POLL == 0)
      job_poll(sweep.job);
    if (k >= from + ROWS_AHEAD)
      rank_tree_prefetch(&tree, rows[k - ROWS_AHEAD].rank, counted);
    const uint8_t kind = sweep.line.kinds[k];
    const double weight = IS_EVENT[kind] * weight_at(sweep.weights.leading, k, counted);
    sweep.pairs[k] = pairs_with(&tree, rows[k].rank, weight, counted);
    while (kind != TIED_EVENT && waiting > k) {
      waiting--;
      rank_tree_add(&tree, rows[waiting].rank, true,
                    weight_at(sweep.weights.trailing, waiting, counted), counted);
    }
  }
}

/* From the first row on, with the ranks upside down. Fills `out`. */
ALWAYS_INLINE void sweep_trailing(const struct sweep sweep, size_t block, bool counted) {
  const struct timed_row *rows = sweep.line.rows;
  const size_t from = sweep.line.starts[block], to = sweep.line.starts[block + 1];
  const size_t top = (size_t)sweep.line.ranks[block] - 1;
  struct rank_tree tree = rank_tree_empty(sweep.nodes, sweep.line.ranks[block], counted);
  for (size_t k = from, waiting = from; k < to; k++) {
    if (k % ROWS_A_POLL == 0)
      job_poll(sweep.job);
    if (k + ROWS_AHEAD < to) {
      rank_tree_prefetch(&tree, top - rows[k + ROWS_AHEAD].rank, counted);
      __builtin_prefetch(sweep.out.concordant + rows[k + ROWS_AHEAD].row, 1);
      __builtin_prefetch(sweep.out.comparable + rows[k + ROWS_AHEAD].row, 1);
    }
    for (; sweep.line.kinds[k] != TIED_EVENT && waiting < k; waiting++)
      rank_tree_add(&tree, top - rows[waiting].rank, sweep.line.kinds[waiting] != CENSORED,
                    weight_at(sweep.weights.leading, waiting, counted), counted);
    const struct pair_sums pairs = pairs_with(
        &tree, top - rows[k].rank, weight_at(sweep.weights.trailing, k, counted), counted);
    sweep.out.concordant[rows[k].row] = sweep.pairs[k].concordant + pairs.concordant;
    sweep.out.comparable[rows[k].row] = sweep.pairs[k].comparable + pairs.comparable;
  }
}

static bool is_counted(struct pair_weights weights) {
  return weights.leading == NULL && weights.trailing == NULL;
}

enum role { LEADING, TRAILING };

/* Has a task's form, but runs on the main thread, and so may poll. */
ALWAYS_INLINE void sweep_blocks(void *context, size_t role, size_t worker) {
  (void)worker;
  const struct sweep *sweep = context;
  for (size_t block = 0; block < sweep->blocks; block++) {
    if (role == LEADING && is_counted(sweep->weights))
      sweep_leading(*sweep, block, true);
    else if (role == LEADING)
      sweep_leading(*sweep, block, false);
    else if (is_counted(sweep->weights))
      sweep_trailing(*sweep, block, true);
    else
      sweep_trailing(*sweep, block, false);
  }
}

VECTOR_TASK(sweep_blocks)

static const double *in_time_order(struct job *job, const double *weights,
                                   const struct timed_row *rows, size_t size) {
  if (weights == NULL)
    return NULL;
  double *ordered = job_alloc(job, size, sizeof *ordered);
  for (size_t k = 0; k < size; k++)
    ordered[k] = weights[rows[k].row];
  return ordered;
}

struct pair_sums count_concordance(struct job *job, const struct timeline *line, size_t blocks,
                                   struct pair_weights weights, struct row_pairs all,
                                   struct row_pairs led) {
  const size_t size = line->starts[blocks];
  size_t most_ranks = 0;
  for (size_t b = 0; b < blocks; b++)
    most_ranks = size_max(most_ranks, line->ranks[b]);
  const size_t nodes = rank_tree_nodes(most_ranks, is_counted(weights));
  struct sweep sweep = {.job = job,
                        .line = *line,
                        .blocks = blocks,
                        .weights = {in_time_order(job, weights.leading, line->rows, size),
                                    in_time_order(job, weights.trailing, line->rows, size)},
                        .nodes = job_alloc(job, nodes, sizeof(union rank_node)),
                        .pairs = job_alloc(job, size, sizeof(struct pair_sums)),
                        .out = all};

  sweep_blocks_task(job)(&sweep, LEADING, 0);
  struct pair_sums total = {0, 0};
  for (size_t k = 0; k < size; k++) {
    total.concordant += sweep.pairs[k].concordant;
    total.comparable += sweep.pairs[k].comparable;
  }
  for (size_t k = 0; led.concordant != NULL && k < size; k++) {
    led.concordant[line->rows[k].row] = sweep.pairs[k].concordant;
    led.comparable[line->rows[k].row] = sweep.pairs[k].comparable;
  }
  if (all.concordant != NULL)
    sweep_blocks_task(job)(&sweep, TRAILING, 0);
  return total;
}
