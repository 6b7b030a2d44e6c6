/* Binomial draws, whose time hardly grows with the counts. */
#ifndef ROCRANK_BASE_BINOMIAL_H
#define ROCRANK_BASE_BINOMIAL_H

#include "base/random.h"

double draw_binomial(struct stream *stream, double trials, double chance);

#endif
