/* Times that differ only by rounding, such as exit age less entry age, become one, by the rule of
 * survival::aeqSurv(). Those that so tie with a horizon become that horizon. */
#ifndef ROCRANK_CONCORDANCE_NEAR_TIES_H
#define ROCRANK_CONCORDANCE_NEAR_TIES_H

#include "base/job.h"

/* Changes `time` in place. The `horizon` times rise. Returns false if a time is missing. */
bool merge_near_ties(struct job *job, double *time, size_t size, const double *horizon,
                     size_t horizons);

#endif
