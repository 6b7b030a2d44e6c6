#include <math.h>

#include "binding.h"
#include "tally/sweep.h"

enum { SCORE, POSITIVES, NEGATIVES, WEIGHTED, PLACE };

struct tally_maker {
  SEXP result;
  SEXPTYPE score_type;
  bool weighted;
};

static struct tally_columns allocate_tally(void *context, size_t size) {
  const struct tally_maker *maker = context;
  SEXP score = add_vector(maker->result, SCORE, maker->score_type, size);
  struct tally_columns columns = {.score = maker->score_type == REALSXP ? (void *)REAL(score)
                                                                        : (void *)INTEGER(score)};
  columns.weight[1] = add_doubles(maker->result, POSITIVES, size);
  columns.weight[0] = add_doubles(maker->result, NEGATIVES, size);
  if (maker->weighted) {
    SEXP weighted = new_result((const char *[]){"positive_squares", "negative_squares",
                                                "positive_rows", "negative_rows", ""});
    SET_VECTOR_ELT(maker->result, WEIGHTED, weighted);
    columns.squares[1] = add_doubles(weighted, 0, size);
    columns.squares[0] = add_doubles(weighted, 1, size);
    columns.rows[1] = add_doubles(weighted, 2, size);
    columns.rows[0] = add_doubles(weighted, 3, size);
  }
  return columns;
}

static struct labelled_scores labelled_scores_of(SEXP request) {
  const struct scores scores = field_scores(request, "score");
  return (struct labelled_scores){.scores = scores,
                                  .positive = field_bits(request, "bits", scores.size),
                                  .weights = field_doubles_or_null(request, "weights", scores.size),
                                  .counts = field_doubles_or_null(request, "counts", scores.size),
                                  .lower = field_flag(request, "lower")};
}

/* NaN if a score is missing. */
SEXP bind_swept_auc(struct job *job, SEXP request) {
  const struct labelled_scores input = labelled_scores_of(request);
  return Rf_ScalarReal(swept_auc(job, &input, field_number(request, "tie")));
}

/* NULL if a score is missing. */
SEXP bind_tally(struct job *job, SEXP request) {
  const struct labelled_scores input = labelled_scores_of(request);
  const struct scores scores = input.scores;
  const bool placed = field_flag(request, "placed");
  if (placed && scores.size > INT_MAX)
    fail("This takes at most %d rows. Use a sample of the rows.", INT_MAX);

  SEXP result = PROTECT(
      new_result((const char *[]){"score", "positives", "negatives", "weighted", "place", ""}));
  struct tally_maker maker = {result, scores.type == SCORE_INT32 ? INTSXP : REALSXP,
                              input.weights != NULL};
  int *place = placed ? add_ints(result, PLACE, scores.size) : NULL;
  const bool complete = tabulate(job, &input, allocate_tally, &maker, place);
  UNPROTECT(1);
  return complete ? result : R_NilValue;
}

/* The weight of the positives and of the negatives. Reading the tally checks all its columns. */
SEXP bind_tally_totals(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  SEXP totals = new_vector(REALSXP, 2);
  REAL(totals)[0] = tally.total_positive;
  REAL(totals)[1] = tally.total_negative;
  return totals;
}

SEXP bind_tally_auc(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  return Rf_ScalarReal(tally_auc(&tally, field_number(request, "tie")));
}

SEXP bind_tally_rates(struct job *job, SEXP request) {
  (void)job;
  const struct tally tally = field_tally(request, "tally");
  SEXP result = PROTECT(new_result((const char *[]){"fpr", "tpr", "auc", ""}));
  double *fpr = add_doubles(result, 0, tally.size + 1), *auc = add_doubles(result, 2, 1);
  *auc = tally_rates(&tally, fpr, add_doubles(result, 1, tally.size + 1),
                     field_number(request, "tie"));
  UNPROTECT(1);
  return result;
}

SEXP bind_tie_scores(struct job *job, SEXP request) {
  static const char *const rules[] = {"average", "midrank", "max", NULL};
  const struct tally tally = field_tally(request, "tally");
  const struct phi phi = field_phi(request, "phi");
  const enum tie_rule ties = (enum tie_rule)field_choice(request, "ties", rules);
  SEXP scores = PROTECT(new_vector(REALSXP, tally.size));
  phi_tie_scores(job, &tally, &phi, ties, REAL(scores));
  UNPROTECT(1);
  return scores;
}

/* Four chains of comparisons run side by side. A missing weight loses every one. */
SEXP bind_weight_range(struct job *job, SEXP request) {
  (void)job;
  const size_t size = field_length(request, "weights");
  const double *weights = field_doubles(request, "weights", size);
  double least[4] = {1, 1, 1, 1}, most[4] = {0, 0, 0, 0};
  for (size_t i = 0; i < size; i += 4) {
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
      const double weight = weights[size_min(i + k, size - 1)];
      least[k] = least[k] > weight ? weight : least[k];
      most[k] = most[k] < weight ? weight : most[k];
    }
  }
  SEXP range = new_vector(REALSXP, 2);
  REAL(range)[0] = fmin(fmin(least[0], least[1]), fmin(least[2], least[3]));
  REAL(range)[1] = fmax(fmax(most[0], most[1]), fmax(most[2], most[3]));
  return range;
}
