/* Binomial and hypergeometric draws, whose time hardly grows with the counts. */
#ifndef ROCRANK_BASE_BINOMIAL_H
#define ROCRANK_BASE_BINOMIAL_H

#include <stddef.h>

#include "base/random.h"

double draw_binomial(struct stream *stream, double trials, double chance);

/* Takes `wanted` of the rows in all the cells without replacement, and writes how many came from
 * each. `open` is scratch, twice as long as the cells. */
void draw_hypergeometric(struct stream *stream, const double *rows, size_t cells, double wanted,
                         double *taken, double *open);

#endif
