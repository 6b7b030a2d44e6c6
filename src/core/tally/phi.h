/* Score-generating functions, and the score that they give each tie of a tally. */
#ifndef ROCRANK_TALLY_PHI_H
#define ROCRANK_TALLY_PHI_H

#include "base/job.h"
#include "tally/tally.h"

enum tie_rule { TIES_AVERAGE, TIES_MIDRANK, TIES_MAX };

struct phi {
  bool straight;       /* whether phi(u) is u */
  const double *jumps; /* ascending */
  size_t jump_count;

  /* The host replaces each u by phi(u), on the main thread only. */
  void (*apply)(void *context, double *u, size_t size);
  void *context;
};

/* Writes the score of each of the tally's ties. */
void phi_tie_scores(struct job *job, const struct tally *t, const struct phi *phi,
                    enum tie_rule ties, double *scores);

#endif
