#ifndef ROCRANK_AUC_BUCKETS_H
#define ROCRANK_AUC_BUCKETS_H

#include "auc/counts.h"
#include "sort/pilot.h"

/* Counts the pairs of any rows, however many. It may change the pilot. */
struct pairs pairs_by_buckets(struct job *job, const struct classed_scores *input,
                              struct pilot *pilot);

#endif
