/* One sequence of boosted trees.
 *
 * The loss is logistic, with each row weighted by an emphasis that depends on its current rank.
 * Raising a score changes W in proportion to phi'(rank) (label - rate of positives at that score),
 * so with phi' as the emphasis the trees climb W, and the scores remain log-odds. */
#ifndef ROCRANK_BOOST_FOLD_MODEL_H
#define ROCRANK_BOOST_FOLD_MODEL_H

#include "boost/grow.h"
#include "learn/phi-grid.h"

struct boosting {
  struct training data;
  struct tree_style style;
  struct phi_grid phi, emphasis;
  double rate, row_share;
  size_t members, most_cuts, least_rounds, most_rounds, patience;
  double base;         /* the log-odds of a positive */
  const double *start; /* each member's first scores, end to end, or NULL for `base` */
  uint64_t key;
};

/* How well a member does on the rows that it does not see. */
struct standing {
  double w, loss;
  bool in_order; /* every positive is above every negative, so W can rise no more */
};

struct cell_counts;

struct member {
  const struct boosting *plan;
  const struct binned *binned;
  double ticks_per_weight;
  uint64_t *seen, *bag;
  double *scores;
  uint16_t *state;
  struct cell_counts *worker_counts; /* one a worker; the first holds their sum */
  struct derivatives *of_state;
  moments *rounded;
  struct phi_cell *cells;
  struct stream stream;
  size_t rounds;
  struct boost_tree *trees;
  struct standing *standings; /* after each number of rounds, from 0 */
};

/* `grower` is any of those that will grow its trees. */
struct member new_member(struct job *job, const struct boosting *plan, const struct binned *binned,
                         size_t index, const struct grower *grower);

void add_tree(struct member *member, struct grower *grower);

/* Takes the last tree out of the scores. No tree can be added after that. */
void drop_tree(struct member *member, struct grower *grower);

#endif
