#include "binding.h"
#include "tally/cuts.h"

SEXP bind_best_cuts(struct job *job, SEXP request) {
  const struct tally tally = field_tally(request, "tally");
  const size_t most = size_min(field_size(request, "k", INT_MAX), tally.size);
  const double min_share = field_number(request, "min_share");
  if (most == 0 || tally.size > INT_MAX || min_share > 1)
    fail_field("k");
  const struct runs cuts = best_cuts(job, &tally, most, min_share);
  SEXP result = PROTECT(new_result((const char *[]){"ends", "shortfall", ""}));
  int *ends = add_ints(result, 0, cuts.runs);
  for (size_t run = 0; run < cuts.runs; run++)
    ends[run] = (int)cuts.ends[run];
  *add_doubles(result, 1, 1) = cuts.shortfall;
  UNPROTECT(1);
  return result;
}
