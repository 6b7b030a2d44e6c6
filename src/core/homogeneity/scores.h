/* From contrasts to the scores of rankers. A feature weighs its contrast, times the chance that its
 * group differs. A "model" is what the rankers learn from one permutation, or else from one fold.
 */
#ifndef ROCRANK_HOMOGENEITY_SCORES_H
#define ROCRANK_HOMOGENEITY_SCORES_H

#include "homogeneity/combine.h"

struct mixture {
  const double *odds;   /* for each ranker: that a term of weight 1 differs, beforehand */
  const double *shares; /* models by rankers: how much each counts */
  const int *model;     /* with folds, rows by `columns`: which one scores the row, from 1 */
  size_t models, columns;
};

/* Adds to the scores, rows by columns. Without folds a column is a permutation, and a row's own
 * label is taken out of the contrasts that score it. */
void source_scores(struct job *job, const struct source *source, const struct term_list *terms,
                   struct contrasts *contrasts, const struct mixture *mixture, double *scores);

#endif
