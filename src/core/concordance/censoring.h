/* The Kaplan-Meier curve G of the censoring times, and the influence of having estimated it.
 *
 * Rows go in the order of time, with events before the censorings of the same time. A censored row
 * multiplies G by the mass after it, over the mass from it on. These factors telescope over tied
 * rows, so ties need no more care. */
#ifndef ROCRANK_CONCORDANCE_CENSORING_H
#define ROCRANK_CONCORDANCE_CENSORING_H

#include "concordance/timeline.h"

/* A number for each place in the timeline, which is 0 unless its row is censored. */
struct censoring_steps {
  double *per_risk; /* 1 / the mass from the row on */
  double *odds;     /* its mass / the mass after it; 0 if there is none */
};

/* Fills each row's `weight`, 1 / G just before its time, with a curve for each block. A NULL `mass`
 * is 1 for each row. */
void censoring_curve(const struct timeline *line, size_t blocks, const double *mass,
                     struct censoring_steps steps, double *weight);

/* The places of a timeline: the `row` of each, from 1, and its `block` (NULL if there is one). */
struct censoring_places {
  const int *row, *block;
  const double *per_risk, *odds;
  size_t size;
};

/* Takes, for each row, an estimate's derivative in the log of its censoring weight, and replaces
 * that by the derivative in its mass through G. */
void censoring_influence(struct job *job, const struct censoring_places *places, double *values);

#endif
