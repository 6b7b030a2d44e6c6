/* From what was learned to the scores of rows. A feature weighs its contrast, times the chance
 * that its group differs. */
#ifndef ROCRANK_HOMOGENEITY_SCORES_H
#define ROCRANK_HOMOGENEITY_SCORES_H

#include "homogeneity/combine.h"

struct mixture {
  const double *odds;   /* for each ranker: the prior odds that a term of weight 1 differs */
  const double *shares; /* models by rankers: how much each counts */
  const int *model;     /* rows by `columns`: the model that scores the row, from 1 */
  size_t models, columns;
};

/* Adds to the scores, rows by columns. `learned` is from source_statistics(). */
void source_scores(struct job *job, const struct source *source, const struct term_list *terms,
                   const double *learned, const struct mixture *mixture, double *scores);

#endif
