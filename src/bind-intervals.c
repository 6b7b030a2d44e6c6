/* The default interval of one estimate, and the test that agrees with it.
 *
 * An area or a rate has Wilson's score interval, with the effective sample size that gives a
 * binomial proportion the estimate's own variance (Korn and Graubard 1998; for the AUC, Schuurhuis,
 * Konietschke and Brunner 2025). It is symmetric on the logit scale. Any other estimate has
 * Student's interval, and a ratio has it on the log scale. */
#include <math.h>

#include "binding.h"
#include "tally/curve.h"

#include <Rmath.h>

/* A variance that rests on one or two rare rows is often far too small. So the effective sample
 * size leans toward that of the worst case, in which each unit is one row, by this many such rows.
 * That steadies the variance as up to two more degrees of freedom would. */
static const double prior_events = 0.5;

static double steadied(double df) {
  return fmax(df + fmin((df - 1) / 2, 2), 1);
}

/* A rate's count is moved this far toward its limit. Without that, Wilson's coverage dips far below
 * the level, and the usual half is needlessly wide. */
static const double continuity = 0.25;

/* A proportion `at` of the range. Its `df` are only those that the design loses against a simple
 * random sample. `exact` asks for Clopper and Pearson's limits. */
struct proportion {
  double at, size, df, continuity;
  bool separated, exact;
};

struct estimate {
  double centre, corrected, df, size, rows, low, high;
  const char *kind;
};

static struct proportion as_proportion(const struct estimate *x, double prior) {
  const double width = x->high - x->low, at = clamp((x->centre - x->low) / width, 0, 1);
  const double binomial = at * (1 - at),
               variance = x->corrected / width / width * (1 - 1 / x->rows);
  const bool rate = strcmp(x->kind, "rate") == 0;
  struct proportion p = {at, x->size, INFINITY, rate * continuity, !rate && binomial == 0, false};
  /* The worst case needs no variance, and so no degrees of freedom. */
  if (variance == 0 || (rate && isnan(variance)))
    return p;
  const double lost = 1 / steadied(x->df) - 1 / steadied(fmax(x->rows - 1, 1));
  p.size = (binomial * binomial / variance + prior) / (binomial + prior / x->size);
  /* However they are weighted, rows tell no more of a rate than a balanced case-control sample. */
  p.size = rate ? fmin(p.size, x->rows / (4 * binomial)) : p.size;
  p.df = lost > 1e-12 ? 1 / lost : INFINITY;
  return p;
}

/* The limit on one `side`, -1 or 1, that the truth passes with the chance `tail`. No classes are
 * perfectly separated more often than with the chance AUC^min(n, m). */
static double proportion_limit(const struct proportion *p, double tail, double side) {
  if (p->separated && p->at == (side < 0))
    return (side > 0) - side * pow(tail, 1 / p->size);
  const double z = -side * qt(tail, p->df, true, false), n = p->size;
  if (p->exact) {
    const double size = n * pow(qnorm(tail, 0, 1, true, false) / z, 2);
    return qbeta(tail, p->at * size + (side > 0), (1 - p->at) * size + (side < 0), side < 0, false);
  }
  const double events = clamp(p->at * n + side * p->continuity, 0, n);
  return clamp((events + z * z / 2 + z * sqrt(events * (1 - events / n) + z * z / 4)) / (n + z * z),
               0, 1);
}

static double limit(const struct estimate *x, const struct proportion *p, double tail,
                    double side) {
  if (tail == 0)
    return (side < 0 ? x->low : x->high) + 0 * x->corrected;
  if (x->high < INFINITY)
    return x->low + (x->high - x->low) * proportion_limit(p, tail, side);
  const double reach = -side * qt(tail, x->df, true, false) * sqrt(x->corrected);
  return strcmp(x->kind, "ratio") == 0 ? x->centre * exp(reach / x->centre) : x->centre + reach;
}

/* The normal deviate that is as surprising as the estimate would be, if the truth were `null`. */
static double deviate(const struct estimate *x, const struct proportion *p, double null) {
  double gap = x->centre - null, log_tail = 0;
  if (x->high < INFINITY) {
    const double truth = (null - x->low) / (x->high - x->low);
    const double distance = fabs(p->at - truth), counted = distance - p->continuity / p->size;
    const double t = (counted > 1e-13) * counted * sqrt(p->size / (truth * (1 - truth)));
    if (p->df == INFINITY && !p->separated)
      return copysign(t, gap);
    log_tail = p->separated ? clamp(p->size * log1p(-distance), -INFINITY, -M_LN2)
                            : pt(-t, p->df, true, true);
  } else {
    gap = strcmp(x->kind, "ratio") == 0 ? x->centre * log(x->centre / null) : gap;
    log_tail = pt(-fabs(gap) / sqrt(x->corrected), x->df, true, true);
  }
  return copysign(qnorm(log_tail, 0, 1, true, true), gap);
}

/* Each estimate as a proportion, with the prior divided among the estimates `sharing` it; with two
 * `tails` its limits; and with a `null` its deviate. */
SEXP bind_intervals(struct job *job, SEXP request) {
  (void)job;
  enum { SIZE, DF, AT, LIMITS, DEVIATE };
  static const char *const names[] = {"centre", "corrected", "df", "size", "rows", "low", "high"};
  SEXP estimates = field(request, "x"),
       kinds = field_of_type(estimates, "kind", STRSXP, ANY_LENGTH);
  const size_t count = (size_t)Rf_xlength(kinds);
  const double *in[7], *tails = field_doubles_or_null(request, "tails", 2);
  const size_t nulls = field_length(request, "null") == 1 ? 1 : count;
  const double *null = field_doubles_or_null(request, "null", nulls);
  for (size_t k = 0; k < 7; k++)
    in[k] = field_doubles(estimates, names[k], count);
  SEXP asked = field(estimates, "interval");
  const char *interval = Rf_isString(asked) ? CHAR(Rf_asChar(asked)) : "";
  SEXP result = PROTECT(new_result((const char *[]){"size", "df", "at", "limits", "deviate", ""}));
  double *out[5];
  for (size_t k = 0; k < 5; k++)
    out[k] = add_doubles(result, k, k == LIMITS ? 2 * count : count);
  for (size_t j = 0; j < count; j++) {
    const struct estimate x = {in[0][j], in[1][j], in[2][j], in[3][j],
                               in[4][j], in[5][j], in[6][j], CHAR(STRING_ELT(kinds, (R_xlen_t)j))};
    struct proportion p = as_proportion(&x, prior_events / field_number(request, "sharing"));
    p.continuity *= strcmp(interval, "wilson") != 0;
    p.exact = strcmp(interval, "clopper-pearson") == 0;
    const double values[] = {p.size,
                             p.df,
                             p.at,
                             tails ? limit(&x, &p, tails[0], -1) : NAN,
                             null ? deviate(&x, &p, null[j % nulls]) : NAN,
                             tails ? limit(&x, &p, tails[1], 1) : NAN};
    for (size_t k = 0; k < 6; k++)
      *(k < 5 ? out[k] + j : out[LIMITS] + count + j) = isnan(values[k]) ? NA_REAL : values[k];
  }
  UNPROTECT(1);
  return result;
}
