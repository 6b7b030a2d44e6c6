#include "tally/sweep.h"

#include <math.h>

#include "base/bits.h"

static void read_pairs(void *context, const struct tally *stretch) {
  add_to_auc(context, stretch);
}

double swept_auc(struct job *job, const struct labelled_scores *input, double tie) {
  struct auc_sums sums = {0};
  return sweep_tally(job, input, read_pairs, &sums) ? auc_of_sums(&sums, tie) : NAN;
}

struct merging {
  struct merged_tally merged;
  unsigned classes; /* of the last row: 1 for positives, plus 2 for negatives */
  bool wants_precision;
  struct precision_sums precision;
};

/* Each score overwrites the running sums of its row, so that no branch is needed. */
static void read_runs(void *context, const struct tally *stretch) {
  struct merging *m = context;
  double *restrict positive = m->merged.positive, *restrict negative = m->merged.negative;
  size_t row = m->merged.size;
  double positives = positive[row], negatives = negative[row];
  unsigned before = m->classes;
  for (size_t k = 0; k < stretch->size; k++) {
    uint64_t bits[2];
    memcpy(&bits[0], stretch->positive + k, sizeof *bits);
    memcpy(&bits[1], stretch->negative + k, sizeof *bits);
    const unsigned classes = (bits[0] != 0) + 2U * (bits[1] != 0);
    row += (classes | before) == 3;
    before = classes;
    positive[row] = positives += stretch->positive[k];
    negative[row] = negatives += stretch->negative[k];
  }
  m->merged.size = row;
  m->classes = before;
  if (m->wants_precision)
    add_to_precision(&m->precision, stretch);
}

struct merged_tally merge_tally(struct job *job, const struct labelled_scores *input,
                                bool precision) {
  const size_t rows = input->scores.size, positives = bit_count(input->positive, bit_words(rows));
  const size_t most = size_min(rows, 2 * size_min(positives, rows - positives) + 1) + 1;
  struct merging m = {.merged = {.positive = job_alloc(job, most, sizeof(double)),
                                 .negative = job_alloc(job, most, sizeof(double))},
                      .classes = 3,
                      .wants_precision = precision};
  m.merged.positive[0] = m.merged.negative[0] = 0;
  sweep_tally(job, input, read_runs, &m);
  m.merged.average_precision = m.precision.sum / m.precision.found;
  return m.merged;
}
