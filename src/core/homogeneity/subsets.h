/* The subsets of units over which contrasts are summed: the positive units of each permutation,
 * and then the training rows of each fold. */
#ifndef ROCRANK_HOMOGENEITY_SUBSETS_H
#define ROCRANK_HOMOGENEITY_SUBSETS_H

#include "infer/design.h"

/* The folds of repeated cross-validation, which are numbered on through the repeats. */
struct folds {
  size_t repeats, each;
  const int *of_unit; /* units by repeats: the fold that holds it out, from 1 to `each`, or 0 */
};

/* A fold has two subsets: its positive training units, and `fold_count` places on, the others. */
struct subsets {
  const struct design *design;
  const double *weights; /* of the rows, or NULL */
  size_t fold_count;
  size_t words, padded; /* `padded` is their number, rounded up to whole vectors */
  uint8_t *picks;   /* word 0 of every subset, then word 1, ...; a byte for 4 units: see below */
  float *unit_rows; /* the weight of each unit, after that of the rows in none */
  float *positives; /* the positive units of each block */
  float (*fold_factors)[2]; /* from a fold's two sums to its contrast */
  float rows, positive_share;
};

/* A pick is 4 bits of a subset, times 8: the offset of a table's entry, in 8-byte steps. */
enum { WORD_PICKS = 16, PICK_SHIFT = 3 };

/* The permutations and the folds each have a contrast. */
static inline size_t contrast_count(const struct subsets *s) {
  return s->design->permutations + s->fold_count;
}

/* Of three groups or more, `group` (from 0) is the positive one. The permutations are the same
 * whichever it is. */
struct subsets subsets_draw(struct job *job, const struct design *design, size_t group,
                            const double *weights, const struct folds *folds);

#endif
