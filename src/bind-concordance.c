#include <math.h>

#include "binding.h"
#include "concordance/censoring.h"
#include "concordance/concordance.h"

static struct timed_scores field_times(SEXP request) {
  struct timed_scores input = {.times = field_scores(request, "time"), .blocks = 1};
  const size_t size = input.times.size;
  if (size > INT_MAX)
    fail("This takes at most %d rows. Use a sample of the rows.", INT_MAX);
  if (size == 0)
    fail_field("time");
  input.events = field_bits(request, "events", size);
  if (field_length(request, "block") > 0)
    input.block = field_ints_within(request, "block", size, 1, (int)size);
  for (size_t row = 0; input.block != NULL && row < size; row++)
    input.blocks = size_max(input.blocks, (size_t)input.block[row]);
  return input;
}

static struct timeline checked_timeline(struct job *job, const struct timed_scores *input) {
  const struct timeline line = timeline_of(job, input);
  if (line.rows == NULL)
    fail_field("time");
  return line;
}

/* A `detail` of 1 adds the `pairs` that each row is in and has `won`, and 2 those that it leads. */
SEXP bind_concordance(struct job *job, SEXP request) {
  struct timed_scores input = field_times(request);
  input.scores = field_scores(request, "score");
  input.lower = field_flag(request, "lower");
  const size_t size = input.times.size;
  if (input.scores.size != size)
    fail_field("score");
  const struct pair_weights weights = {field_doubles_or_null(request, "leading", size),
                                       field_doubles_or_null(request, "trailing", size)};
  const struct timeline line = checked_timeline(job, &input);
  SEXP result = PROTECT(new_result(
      (const char *[]){"concordant", "comparable", "won", "pairs", "led_won", "led_pairs", ""}));
  struct row_pairs out[2] = {0};
  for (size_t k = 0; k < field_size(request, "detail", 2); k++) {
    out[k].concordant = add_doubles(result, 2 + 2 * k, size);
    out[k].comparable = add_doubles(result, 3 + 2 * k, size);
  }
  const struct pair_sums sums =
      count_concordance(job, &line, input.blocks, weights, out[0], out[1]);
  *add_doubles(result, 0, 1) = sums.concordant;
  *add_doubles(result, 1, 1) = sums.comparable;
  UNPROTECT(1);
  return result;
}

SEXP bind_censoring_curve(struct job *job, SEXP request) {
  const struct timed_scores input = field_times(request);
  const size_t size = input.times.size;
  const double *mass = field_doubles_or_null(request, "mass", size);
  const struct timeline line = checked_timeline(job, &input);
  SEXP result = PROTECT(new_result((const char *[]){"weight", "order", "per_risk", "odds", ""}));
  int *order = add_ints(result, 1, size);
  for (size_t k = 0; k < size; k++)
    order[k] = (int)line.rows[k].row + 1;
  double *per_risk = add_doubles(result, 2, size), *odds = add_doubles(result, 3, size);
  censoring_curve(&line, input.blocks, mass, (struct censoring_steps){per_risk, odds},
                  add_doubles(result, 0, size));
  UNPROTECT(1);
  return result;
}

SEXP bind_censoring_influence(struct job *job, SEXP request) {
  const size_t size = field_length(request, "order"), given = field_length(request, "subject");
  const int most = (int)size_min(size, INT_MAX);
  const struct censoring_places places = {
      .row = field_ints_within(request, "order", size, 1, most),
      .block = field_length(request, "groups") > 0 ? field_ints(request, "groups", size) : NULL,
      .per_risk = field_doubles(request, "per_risk", size),
      .odds = field_doubles(request, "odds", size),
      .size = size};
  const int *subject = field_ints_within(request, "subject", given, 1, most);
  const double *influence = field_doubles(request, "influence", given);
  SEXP result = PROTECT(new_vector(REALSXP, size));
  double *values = REAL(result);
  for (size_t row = 0; row < size; row++)
    values[row] = 0;
  for (size_t k = 0; k < given; k++)
    values[subject[k] - 1] += influence[k];
  censoring_influence(job, &places, values);
  UNPROTECT(1);
  return result;
}

/* The two columns of a `Surv` label. Times that differ only by rounding, such as exit age less
 * entry age, must tie. So they keep the decimals that give their mean 9 digits, which is about the
 * tolerance of survival::aeqSurv(). One that then ties with a `horizon` becomes that horizon. */
SEXP bind_split_times(struct job *job, SEXP request) {
  const size_t size = field_length(request, "label") / 2;
  const size_t horizons = field_length(request, "horizon");
  const double *label = field_doubles(request, "label", 2 * size), *codes = label + size;
  const double *horizon = field_doubles_or_null(request, "horizon", horizons);
  SEXP result = PROTECT(new_result((const char *[]){"time", "status", ""}));
  double *time = add_doubles(result, 0, size), sum = 0;
  int *status = add_ints(result, 1, size);
  for (size_t i = 0; i < size; i++) {
    if (!(label[i] >= 0 && codes[i] >= 0 && codes[i] <= INT_MAX))
      fail_field("label");
    sum += label[i] < INFINITY ? label[i] : 0;
    status[i] = (int)codes[i];
  }
  const double scale = pow(10, fmax(8 - floor(log10(fmax(sum / (double)size, 1))), 0));
  for (size_t i = 0; i < size; i++)
    time[i] = rint(label[i] * scale) / scale;
  for (size_t k = 0; k < horizons; k++) {
    const double rounded = rint(horizon[k] * scale) / scale;
    for (size_t i = 0; rounded != horizon[k] && i < size; i++)
      time[i] = time[i] == rounded ? horizon[k] : time[i];
    job_poll(job);
  }
  UNPROTECT(1);
  return result;
}
