/* Boosting: several fold models in step, stopped together where their held-out rows are ranked
 * best. */
#ifndef ROCRANK_BOOST_H
#define ROCRANK_BOOST_H

#include "boost/fold-model.h"

/* Returns the fold models, each with the rounds that are kept. Writes their mean performance after
 * 0, 1, 2, ... rounds, and how many were `tried`. */
struct fold_model *boost(struct job *job, const struct boosting *plan, struct performance *history,
                         size_t *tried);

#endif
