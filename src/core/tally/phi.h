/* Score-generating functions, and the score that they give each tie of a tally. */
#ifndef ROCRANK_TALLY_PHI_H
#define ROCRANK_TALLY_PHI_H

#include "base/job.h"
#include "tally/tally.h"

enum phi_kind { PHI_MWW, PHI_LOCAL, PHI_PUSH, PHI_SAVAGE, PHI_MEDIAN, PHI_HOSTED };
enum tie_rule { TIES_AVERAGE, TIES_MIDRANK, TIES_MAX };

struct phi {
  enum phi_kind kind;
  double parameter;
  const double *jumps; /* ascending */
  size_t jump_count;

  /* PHI_HOSTED is computed by the host, in place, and on the main thread only. */
  void (*hosted)(void *context, double *u, size_t size);
  void *context;
};

/* Writes the score of each of the tally's ties. */
void phi_tie_scores(struct job *job, const struct tally *t, const struct phi *phi,
                    enum tie_rule ties, double *scores);

#endif
