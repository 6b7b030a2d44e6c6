#include "binding.h"
#include "concordance/concordance.h"

enum { CONCORDANT, COMPARABLE, INFLUENCE, SHARE, LEADING_INFLUENCE };

/* How much is wanted of each row: nothing, its sums, or also those of the pairs that it leads. */
enum detail { TOTALS, ROWS, ROLES };

SEXP bind_concordance(struct job *job, SEXP request) {
  static const char *const details[] = {"totals", "rows", "roles", NULL};
  struct timed_scores input = {.scores = field_scores(request, "score"),
                               .times = field_scores(request, "time"),
                               .blocks = 1,
                               .lower = field_flag(request, "lower")};
  const size_t size = input.scores.size;
  if (size > INT_MAX)
    fail("This takes at most %d rows. Use a sample of the rows.", INT_MAX);
  if (size == 0 || input.times.size != size)
    fail_field("time");
  input.events = field_bits(request, "events", size);
  if (field_length(request, "block") > 0)
    input.block = field_ints_within(request, "block", size, 1, (int)size);
  for (size_t row = 0; input.block != NULL && row < size; row++)
    input.blocks = size_max(input.blocks, (size_t)input.block[row]);
  const struct pair_weights weights = {field_doubles_or_null(request, "leading", size),
                                       field_doubles_or_null(request, "trailing", size)};
  const double *given = field_doubles_or_null(request, "overall", 2);
  const struct pair_sums *overall = given == NULL ? NULL : &(struct pair_sums){given[0], given[1]};
  const enum detail detail = (enum detail)field_choice(request, "detail", details);

  const struct timeline line = timeline_of(job, &input);
  if (line.rows == NULL)
    fail_field("score");
  SEXP result = PROTECT(new_result(
      (const char *[]){"concordant", "comparable", "influence", "share", "leading_influence", ""}));
  struct row_pairs out = {.influence = NULL};
  if (detail != TOTALS) {
    out.influence = add_doubles(result, INFLUENCE, size);
    out.share = add_doubles(result, SHARE, size);
  }
  if (detail == ROLES)
    out.leading_influence = add_doubles(result, LEADING_INFLUENCE, size);
  const struct pair_sums total =
      count_concordance(job, &line, input.blocks, weights, overall, detail == TOTALS ? NULL : &out);
  *add_doubles(result, CONCORDANT, 1) = total.concordant;
  *add_doubles(result, COMPARABLE, 1) = total.comparable;
  UNPROTECT(1);
  return result;
}
