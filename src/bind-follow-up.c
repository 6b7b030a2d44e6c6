#include "binding.h"
#include "concordance/follow-up.h"
#include "concordance/near-ties.h"

static size_t checked_rows(size_t rows) {
  if (rows > INT_MAX)
    fail("This takes at most %d rows. Use a sample of the rows.", INT_MAX);
  return rows;
}

/* The two columns of a `Surv` label, with near ties among the times and any `horizon` merged. */
SEXP bind_split_times(struct job *job, SEXP request) {
  const size_t size = checked_rows(field_length(request, "label") / 2);
  const double *label = field_doubles(request, "label", 2 * size), *codes = label + size;
  SEXP result = PROTECT(new_result((const char *[]){"time", "status", ""}));
  double *time = add_doubles(result, 0, size);
  int *status = add_ints(result, 1, size);
  for (size_t i = 0; i < size; i++) {
    if (!(codes[i] >= 0 && codes[i] <= INT_MAX))
      fail_field("label");
    time[i] = label[i];
    status[i] = (int)codes[i];
  }
  const size_t horizons = field_length(request, "horizon");
  if (!merge_near_ties(job, time, size, field_doubles_or_null(request, "horizon", horizons),
                       horizons))
    fail_field("label");
  UNPROTECT(1);
  return result;
}

SEXP bind_seen_by(struct job *job, SEXP request) {
  (void)job;
  const size_t size = checked_rows(field_length(request, "time"));
  const struct follow_up rows = {field_doubles(request, "time", size),
                                 field_ints(request, "status", size), size};
  const double horizon = field_number(request, "horizon");
  const struct horizon_counts counts = count_at_horizon(&rows, horizon);
  const size_t known = size - counts.censored;
  SEXP result = PROTECT(new_result(
      (const char *[]){"time", "censored", "known", "positive", "reaching", "past", ""}));
  struct seen_rows seen = {.time = add_doubles(result, 0, size)};
  seen.censored = LOGICAL(add_vector(result, 1, LGLSXP, size));
  seen.known = add_ints(result, 2, known);
  seen.positive = LOGICAL(add_vector(result, 3, LGLSXP, known));
  see_at_horizon(&rows, horizon, known, seen);
  *add_doubles(result, 4, 1) = (double)counts.reaching;
  *add_doubles(result, 5, 1) = (double)counts.past;
  UNPROTECT(1);
  return result;
}
