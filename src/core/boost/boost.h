/* Boosting: several members in step, stopped together where their held-out rows are ranked best. */
#ifndef ROCRANK_BOOST_H
#define ROCRANK_BOOST_H

#include "boost/fold-model.h"

struct committee {
  struct member *members; /* each left with the rounds that are kept */
  size_t rounds_tried;
  struct standing *standings; /* the members' mean after each number of rounds, from 0 */
};

struct committee boost(struct job *job, const struct boosting *plan);

#endif
