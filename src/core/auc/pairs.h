/* The AUC of unweighted rows, by counting pairs without a full sort. */
#ifndef ROCRANK_AUC_PAIRS_H
#define ROCRANK_AUC_PAIRS_H

#include "auc/counts.h"

/* Several columns of scores on the same rows. */
void count_pairs(struct job *job, const struct scores *columns, size_t width,
                 const uint64_t *positive, struct pairs *pairs);

#endif
