#ifndef ROCRANK_PAIRS_BUCKETS_H
#define ROCRANK_PAIRS_BUCKETS_H

#include "pairs.h"
#include "survey.h"

/* Counts the pairs of any rows, however many. It may change the survey. */
struct pairs pairs_by_buckets(struct job *job, const struct classed_scores *input,
                              struct survey *survey);

#endif
