#ifndef ROCRANK_PRECISION_H
#define ROCRANK_PRECISION_H

#include "tally.h"

/* The mean over the positives of the share of positives at or above their score. */
double average_precision(const struct tally *t);

#endif
