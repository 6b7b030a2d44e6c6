/* One sequence of boosted trees.
 *
 * The loss is logistic, with each row weighted by an emphasis that depends on its current rank.
 * Raising a score changes W in proportion to phi'(rank) (label - rate of positives at that score),
 * so with phi' as the emphasis the trees raise W, and the scores remain log-odds. */
#ifndef ROCRANK_BOOST_FOLD_MODEL_H
#define ROCRANK_BOOST_FOLD_MODEL_H

#include "boost/grow.h"
#include "learn/phi-grid.h"

struct boosting {
  struct training data;
  struct base_learner learner;
  struct phi_grid phi, emphasis;
  double rate, rate_growth;
  bool bagged; /* each tree learns from a random three quarters of the rows */
  size_t models, most_cuts, least_rounds, most_rounds;
  double convincing;   /* the held-out W without which only `least_rounds` are kept */
  double slack;        /* later rounds are kept while their W is within this of the best */
  double base;         /* the log-odds of a positive */
  const double *start; /* each fold model's first scores, end to end, or NULL for `base` */
  /* For each fold model in turn, each column's values `by_fold`: see R/ranker-categories.R. */
  const double **level_values;
  uint64_t key;
};

/* How well a fold model does on the rows that it does not see. */
struct performance {
  double w, loss;
  bool in_order; /* every positive is above every negative, so W can rise no more */
};

struct cell_counts;
struct cell_loss;

struct fold_model {
  const struct boosting *plan;
  const struct bins *bins;
  double ticks_per_weight;
  uint64_t *seen;
  double *scores;
  uint16_t *state;
  struct cell_counts *worker_counts; /* one a worker; the first holds their sum */
  struct derivatives *of_state;
  moments *rounded;
  struct cell_loss *losses;
  struct phi_cell *cells; /* the occupied ones */
  uint16_t *cell_numbers;
  struct stream stream;
  size_t rounds;
  struct boost_tree *trees;
  struct performance *history; /* after each number of rounds, from 0 */
};

/* `grower` is any of those that will grow its trees, and has grown none yet. */
struct fold_model new_fold_model(struct job *job, const struct boosting *plan,
                                 const struct bins *bins, size_t index,
                                 const struct grower *grower);

void add_tree(struct fold_model *model, struct grower *grower);

/* Takes the last tree out of the scores. No tree can be added after that. */
void drop_tree(struct fold_model *model, struct grower *grower);

#endif
