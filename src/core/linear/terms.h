/* The terms of a linear rule, and its scores. */
#ifndef ROCRANK_LINEAR_TERMS_H
#define ROCRANK_LINEAR_TERMS_H

#include "base/job.h"
#include "learn/training.h"

enum { TERM_ROWS = 512 };

/* A number is held between its limits and then standardised; a missing one becomes 0. Each term is
 * a product of `degree` factors. Factor j is column j, counted from 1; -j is 1 where that column is
 * missing and else 0; and 0 is no factor. The first is never 0.
 *
 * The coefficients are those of the terms, and then of each category column by level_index(). */
struct terms {
  const struct table *table;
  const double *lower, *upper, *centre, *scale; /* of each column */
  const int *levels; /* of each column, with EXTRA_LEVELS; 0 for a number */
  const int *factors;
  size_t degree, count, coefficient_count;
};

/* Writes a term for at most TERM_ROWS rows. */
void term_values(const struct terms *terms, size_t term, size_t from, size_t count, double *values);

/* Adds the category columns' coefficients to the scores of `count` rows from row `from` on. */
void add_level_effects(const struct terms *terms, const double *coefficients, size_t from,
                       size_t count, double *scores);

/* Adds to each row's score, in the order of the coefficients. */
void linear_add_scores(struct job *job, const struct terms *terms, const double *coefficients,
                       double *scores);

#endif
