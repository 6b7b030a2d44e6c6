/* Score tests of the difference between two estimates. Each takes its variance under the null, and
 * its interval is the nulls that it accepts. */
#ifndef ROCRANK_INFER_DIFFERENCES_H
#define ROCRANK_INFER_DIFFERENCES_H

#include "base/job.h"

/* `deviate(context, null)` is standard normal, or Student's, if the true difference is `null`. It
 * has the sign of `estimate` less the null. `scale` is about the standard error. */
struct score_test {
  double (*deviate)(const void *context, double null);
  const void *context;
  double estimate, scale;
};

/* The null at which the deviate is `critical`, or `bound` if it never gets there. */
double score_limit(const struct score_test *test, double critical, double bound);

/* Tango (1998), for two proportions on the same `size` rows, a share of which are `discordant`. */
struct paired_proportions {
  double difference, discordant, size;
};

double tango_deviate(const void *proportions, double null);

/* Miettinen and Nurminen (1985), for two proportions with their effective sample sizes. */
struct two_proportions {
  double first, second, first_size, second_size, correlation;
};

double separate_deviate(const void *proportions, double null);

/* The wild bootstrap with the null imposed (Cameron, Gelbach and Miller 2008). With D the estimate
 * less the null, a unit's term is its `influence` plus D times its `share`, so that the terms add
 * up to D. The p-value is the chance that they reach D under random signs. */
struct wild_unit {
  double influence, share, copies;
};

struct wild_terms {
  double difference;
  double skew;       /* the influence values' sum of cubes over their sum of squares */
  double least_skew; /* for rates, what one more discordant unit would add */
  const struct wild_unit *units;
  size_t size;
  double rest[3]; /* of the slight units: the sums of influence^2, influence * share and share^2 */
};

/* Reorders and keeps `units`. */
struct wild_terms wild_terms_of(double difference, struct wild_unit *units, size_t size);

double wild_deviate(const void *terms, double null);

#endif
