#ifndef ROCRANK_AUC_SORTED_H
#define ROCRANK_AUC_SORTED_H

#include "auc/counts.h"

/* Counts the pairs of rows that are already in rising or in falling order. Returns false at the
 * first row that is not. */
bool pairs_of_sorted(struct job *job, const struct classed_scores *input, struct pairs *pairs);

#endif
