/* Boosting: several fold models in step, stopped together where their held-out rows are ranked
 * best. */
#ifndef ROCRANK_BOOST_H
#define ROCRANK_BOOST_H

#include "boost/fold-model.h"

struct ensemble {
  struct fold_model *models; /* each left with the rounds that are kept */
  size_t rounds_tried;
  struct performance *history; /* the fold models' mean after each number of rounds, from 0 */
};

struct ensemble boost(struct job *job, const struct boosting *plan);

#endif
