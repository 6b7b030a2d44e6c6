#include "infer/placements.h"

#include <math.h>

#include "base/bits.h"
#include "sort/sort.h"
#include "tally/sweep.h"

/* Means over one class: of its influence values' squares and fourth powers, and of the share of it
 * that ties with a row, where the other class is in that tie too. */
struct moments {
  double squares, fourths, tied;
};

static inline void add_moments(struct moments *m, double share, double other, double value) {
  m->squares += share * value * value;
  m->fourths += share * value * value * value * value;
  m->tied += other > 0 ? share * share : 0;
}

/* The sum of the squares of a class's shares of weight. */
static double per_row(const struct tally *t, const double *squares, double total) {
  double sum = t->weighted ? 0 : total;
  for (size_t k = 0; t->weighted && k < t->size; k++)
    sum += squares[k];
  return sum / total / total;
}

struct ranking_summary summarise_tally(const struct tally *t, bool more, double *influence) {
  const double auc = tally_auc(t, 0.5), n = t->total_positive, m = t->total_negative;
  const double per_positive = 1 / n, per_negative = 1 / m;
  struct moments p = {0}, q = {0};
  double positives_above = 0, negatives_above = 0;
  for (size_t k = 0; k < t->size; k++) {
    const double beats = 1 - (negatives_above + t->negative[k] / 2) * per_negative - auc;
    const double beaten = (positives_above + t->positive[k] / 2) * per_positive - auc;
    add_moments(&p, t->positive[k] * per_positive, t->negative[k], beats);
    add_moments(&q, t->negative[k] * per_negative, t->positive[k], beaten);
    positives_above += t->positive[k];
    negatives_above += t->negative[k];
    if (influence != NULL) {
      influence[k] = beats;
      influence[t->size + k] = beaten;
    }
  }
  const double jump = fmax(p.fourths / (p.squares + 1e-20), q.fourths / (q.squares + 1e-20));
  p.tied *= per_row(t, t->positive_squares, n);
  q.tied *= per_row(t, t->negative_squares, m);
  const double hidden = 3 * jump * (p.tied * p.tied + q.tied * q.tied);
  struct ranking_summary s = {auc,
                              more ? tally_ks(t) : NAN,
                              more ? average_precision(t) : NAN,
                              n,
                              m,
                              .hidden = hidden > 1e-30 ? hidden : 0};
  const struct class_size classes[2] = {{n, n, n, n, fmax(n - 1, 1), 1},
                                        {m, m, m, m, fmax(m - 1, 1), 1}};
  const double parts[2] = {p.squares / classes[0].df, q.squares / classes[1].df};
  s.spread.variance = parts[0] + parts[1];
  s.spread.corrected = s.spread.variance + s.hidden;
  settle_spread(&s.spread, classes, 2, parts, INFINITY);
  return s;
}

static struct tally tally_of_weights(size_t size, const double *positive, const double *negative) {
  struct tally t = {.size = size, .positive = positive, .negative = negative};
  for (size_t k = 0; k < size; k++) {
    t.total_positive += positive[k];
    t.total_negative += negative[k];
  }
  return t;
}

struct tally_room {
  struct job *job;
  size_t size;
  double *weights;
};

/* Takes room for both classes' weights, and after them for their placements. */
static struct tally_columns allocate_weights(void *context, size_t size) {
  struct tally_room *room = context;
  room->size = size;
  room->weights = job_alloc(room->job, 4 * size, sizeof(double));
  return (struct tally_columns){.weight = {room->weights + size, room->weights}};
}

static struct ranking_summary place_rows(struct job *job, const struct labelled_scores *input,
                                         double *influence) {
  int *place = job_alloc(job, input->scores.size, sizeof *place);
  struct tally_room room = {job, 0, NULL};
  const bool complete = tabulate(job, input, allocate_weights, &room, place);
  const struct tally t = tally_of_weights(room.size, room.weights, room.weights + room.size);
  const struct ranking_summary s = summarise_tally(&t, false, room.weights + 2 * t.size);
  for (size_t i = 0; i < input->scores.size; i++)
    influence[i] =
        complete ? room.weights[(3 - bit_at(input->positive, i)) * t.size + (size_t)place[i] - 1]
                 : NAN;
  job_free(job, place);
  job_free(job, room.weights);
  return s;
}

/* A short column is sorted whole, which spares it the pilot sample and the buckets. */
static struct ranking_summary summarise_short(struct job *job, const struct labelled_scores *in,
                                              bool more) {
  const size_t rows = in->scores.size;
  struct keyed_row *sorted = job_alloc(job, 2 * rows, sizeof *sorted);
  uint64_t *keys = job_alloc(job, rows, sizeof *keys);
  double *weights = job_zeros(job, 2 * rows, sizeof *weights);
  const bool complete = keys_load(&in->scores, 0, rows, keys, job->avx2);
  size_t kept = 0, ties = 0;
  for (size_t i = 0; i < rows; i++)
    if (complete || keys_load(&in->scores, i, 1, keys + i, false))
      sorted[kept++] = (struct keyed_row){in->lower ? keys[i] : ~keys[i], i};
  sort_words((uint64_t *)sorted, (uint64_t *)(sorted + rows), kept, 2, job->avx2);
  for (size_t i = 0; i < kept; i++) {
    const size_t row = sorted[i].row;
    weights[rows * !bit_at(in->positive, row) + ties] += in->counts ? in->counts[row] : 1;
    ties += i + 1 == kept || sorted[i].key != sorted[i + 1].key;
  }
  const struct tally t = tally_of_weights(ties, weights, weights + rows);
  const struct ranking_summary s = summarise_tally(&t, more, NULL);
  job_free(job, sorted);
  job_free(job, keys);
  job_free(job, weights);
  return s;
}

struct ranking_summary summarise_rows(struct job *job, const struct labelled_scores *input,
                                      bool more, double *influence) {
  if (influence != NULL)
    return place_rows(job, input, influence);
  if (input->scores.size <= SHORT_RANKING)
    return summarise_short(job, input, more);
  const struct merged_tally merged = merge_tally(job, input, more);
  for (size_t k = 0; k < merged.size; k++) {
    merged.positive[k] = merged.positive[k + 1] - merged.positive[k];
    merged.negative[k] = merged.negative[k + 1] - merged.negative[k];
  }
  const struct tally t = tally_of_weights(merged.size, merged.positive, merged.negative);
  struct ranking_summary s = summarise_tally(&t, more, NULL);
  s.average_precision = merged.average_precision;
  return s;
}
