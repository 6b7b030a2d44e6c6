/* Binomial and hypergeometric draws, exact for any count up to 2^53. */
#ifndef ROCRANK_BINOMIAL_H
#define ROCRANK_BINOMIAL_H

#include "random.h"

double draw_binomial(struct stream *stream, double trials, double chance);

#endif
