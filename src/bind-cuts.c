#include "binding.h"
#include "tally/cuts.h"

SEXP bind_best_chain(struct job *job, SEXP request) {
  const size_t size = field_length(request, "x");
  const size_t most = size_min(field_size(request, "k", INT_MAX), size);
  const struct chain_points points = {field_doubles(request, "x", size),
                                      field_doubles(request, "y", size),
                                      field_ints_within(request, "reach", size, 0, INT_MAX), size};
  if (most == 0)
    fail_field("k");
  size_t *chain = job_alloc(job, most + 1, sizeof *chain);
  const size_t links = best_chain(job, &points, most, chain);
  SEXP result = new_vector(REALSXP, links + 1);
  for (size_t j = 0; j <= links; j++)
    REAL(result)[j] = (double)chain[j] + 1;
  return result;
}
