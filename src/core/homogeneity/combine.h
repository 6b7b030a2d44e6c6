/* From contrasts to the statistics of rankers, and to the scores of rows. */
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

/* The log of a group's Bayes factor is slope * Q + offset. */
struct prior {
  size_t varying;
  float slope, offset;
};

/* For the group that starts at lane `first`. A lane varies if its `scale` is above 0. */
struct prior group_prior(const struct term *term, const double *scale, size_t first);

/* What is learned from a panel, FEATURE_LANES numbers each: the features' means, their scales, and
 * then the contrasts of each model. The first model has all rows, and the others are the folds. */
enum { LEARNED_MEAN, LEARNED_SCALE, LEARNED_MODELS };

static inline size_t learned_size(size_t models) {
  return (LEARNED_MODELS + models) * FEATURE_LANES;
}

/* Weighted sums of terms, `length` values each, and the weights of the terms that vary. */
struct term_sums {
  double *sums, *weights;
  size_t length;
};

/* Adds each term to its ranker's sums. If `column` gives each panel's column, adds the terms
 * `of_column` to that column's too; the lanes of a sparse panel are the columns from that one on.
 * Writes what is `learned`, panel after panel. */
void source_statistics(struct job *job, const struct source *source, const struct term_list *terms,
                       struct contrasts *workers, const struct term_sums *rankers,
                       const int *column, const struct term_sums *columns, double *learned);

/* In a row's score, a feature weighs its contrast, times the chance that its group differs. */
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
