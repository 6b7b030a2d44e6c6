/* A scorecard is learned by backfitting, one column at a time, in two stages. The first fits a
 * shrunken curve to each column, on the labels. The second fits bins and their values together, on
 * the first stage's probabilities: those have no noise for the choice of cuts to chase, and each
 * column makes up for what the others' bins lose. Rows count by the slope of phi at their rank. */
#ifndef ROCRANK_SCORECARD_SCORECARD_H
#define ROCRANK_SCORECARD_SCORECARD_H

#include "learn/phi-grid.h"
#include "learn/training.h"
#include "scorecard/column.h"

/* The table of `data` has the columns' cells as its codes. */
struct card_plan {
  struct training data;
  const struct card_column *columns;
  struct phi_grid emphasis;
  struct step_limits limits;
  double base; /* the log-odds of all the rows */
};

struct scorecard {
  double *values;   /* the log-odds of each column's cells, end to end, which add to `base` */
  int *trends;      /* of each column, as imposed */
  double *held_out; /* NULL, or a score from the model of its fold for each row that is held out */
};

void fit_scorecard(struct job *job, const struct card_plan *plan, struct scorecard *result);

#endif
