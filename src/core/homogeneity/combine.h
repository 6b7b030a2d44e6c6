/* From contrasts to the statistics of rankers, and to their scores. */
#ifndef ROCRANK_HOMOGENEITY_COMBINE_H
#define ROCRANK_HOMOGENEITY_COMBINE_H

#include "homogeneity/contrasts.h"

/* A term reads the same lanes of every panel. With `strength` 0 it is their sum of squared
 * contrasts, which suits a difference spread over them all. Otherwise the lanes fall in groups, and
 * it is the groups' mean Bayes factor, which suits a difference in one group. For a group of k
 * lanes with the sum of squares Q, and a normal prior of variance t = strength / sqrt(k) on each
 * contrast's mean, the factor is exp(Q t / (2 + 2t)) / (1 + t)^(k / 2). */
struct term {
  size_t first, lanes, group;
  double strength, weight;
  size_t ranker; /* the statistic that it adds to */
  bool of_column;
};

struct term_list {
  const struct term *term;
  size_t count;
};

/* Weighted sums of terms, a column of permutations each, and the weights of the terms that vary. */
struct term_sums {
  double *sums, *weights;
};

/* Adds each term to its ranker's sums. If `column` gives each panel's column, adds the terms
 * `of_column` to that column's too. Writes the observed contrasts, FEATURE_LANES a panel. */
void source_statistics(struct job *job, const struct source *source, const struct term_list *terms,
                       struct contrasts *workers, const struct term_sums *rankers,
                       const int *column, const struct term_sums *columns, double *observed);

/* Adds to every row's score under the ranker that these terms make, a column a permutation. A
 * feature weighs its contrast, times the chance that its group differs, given the prior `odds`. A
 * row's own label is taken out of the contrasts that score it. */
void source_scores(struct job *job, const struct source *source, const struct term_list *terms,
                   struct contrasts *contrasts, double odds, double *scores);

#endif
