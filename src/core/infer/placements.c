#include "infer/placements.h"

#include <math.h>

#include "base/bits.h"
#include "sort/order.h"
#include "tally/sweep.h"

/* Gives each class's sum of squares, and fills `influence` unless that is NULL. */
static void walk(const struct tally *t, double auc, double *influence, double squares[2]) {
  const double per_positive = 1 / t->total_positive, per_negative = 1 / t->total_negative;
  double positives_above = 0, negatives_above = 0, positive = 0, negative = 0;
  for (size_t k = 0; k < t->size; k++) {
    const double beats = 1 - (negatives_above + t->negative[k] / 2) * per_negative - auc;
    const double beaten = (positives_above + t->positive[k] / 2) * per_positive - auc;
    positive += t->positive[k] * beats * beats;
    negative += t->negative[k] * beaten * beaten;
    positives_above += t->positive[k];
    negatives_above += t->negative[k];
    if (influence != NULL) {
      influence[k] = beats;
      influence[t->size + k] = beaten;
    }
  }
  squares[0] = positive;
  squares[1] = negative;
}

void placements(const struct tally *t, double auc, double *influence) {
  double squares[2];
  walk(t, auc, influence, squares);
}

double hidden_variance(const struct tally *t, double auc) {
  const double *weight[2] = {t->positive, t->negative};
  const double per_weight[2] = {1 / t->total_positive, 1 / t->total_negative};
  double tied[2] = {0, 0}, above[2] = {0, 0}, squares[2] = {0, 0}, fourths[2] = {0, 0};
  double per_row[2] = {0, 0};
  for (size_t k = 0; k < t->size; k++) {
    const double share[2] = {weight[0][k] * per_weight[0], weight[1][k] * per_weight[1]};
    const double value[2] = {1 - above[1] - share[1] / 2 - auc, above[0] + share[0] / 2 - auc};
    for (size_t c = 0; c < 2; c++) {
      tied[c] += (share[1 - c] > 0) * share[c] * share[c];
      squares[c] += share[c] * value[c] * value[c];
      fourths[c] += share[c] * value[c] * value[c] * value[c] * value[c];
      above[c] += share[c];
    }
    per_row[0] += t->weighted ? t->positive_squares[k] : weight[0][k];
    per_row[1] += t->weighted ? t->negative_squares[k] : weight[1][k];
  }
  const double jump = fmax(fourths[0] / (squares[0] + 1e-20), fourths[1] / (squares[1] + 1e-20));
  double variance = 0;
  for (size_t c = 0; c < 2; c++) {
    const double part = tied[c] * per_row[c] * per_weight[c] * per_weight[c];
    variance += 3 * jump * part * part;
  }
  return variance > 1e-30 ? variance : 0;
}

struct ranking_summary summarise_tally(const struct tally *t, bool more) {
  struct ranking_summary s = {.auc = tally_auc(t, 0.5),
                              .ks = more ? tally_ks(t) : NAN,
                              .average_precision = more ? average_precision(t) : NAN,
                              .positives = t->total_positive,
                              .negatives = t->total_negative};
  const double rows[2] = {t->total_positive, t->total_negative};
  double parts[2];
  walk(t, s.auc, NULL, parts);
  struct class_size classes[2];
  for (size_t c = 0; c < 2; c++) {
    const double n = rows[c], df = fmax(n - 1, 1);
    classes[c] = (struct class_size){n, n, n, n, df, 1};
    parts[c] /= n * df;
  }
  s.spread.variance = parts[0] + parts[1];
  s.spread.corrected = s.spread.variance + hidden_variance(t, s.auc);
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

double row_placements(struct job *job, const struct labelled_scores *input, double *influence,
                      double *hidden) {
  int *place = job_alloc(job, input->scores.size, sizeof *place);
  struct tally_room room = {job, 0, NULL};
  const bool complete = tabulate(job, input, allocate_weights, &room, place);
  const struct tally t = tally_of_weights(room.size, room.weights, room.weights + room.size);
  const double auc = tally_auc(&t, 0.5);
  *hidden = hidden_variance(&t, auc);
  placements(&t, auc, room.weights + 2 * t.size);
  for (size_t i = 0; i < input->scores.size; i++)
    influence[i] =
        complete ? room.weights[(3 - bit_at(input->positive, i)) * t.size + (size_t)place[i] - 1]
                 : NAN;
  job_free(job, place);
  job_free(job, room.weights);
  return auc;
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
  const struct ranking_summary s = summarise_tally(&t, more);
  job_free(job, sorted);
  job_free(job, keys);
  job_free(job, weights);
  return s;
}

struct ranking_summary summarise_rows(struct job *job, const struct labelled_scores *input,
                                      bool more) {
  if (input->scores.size <= SHORT_RANKING)
    return summarise_short(job, input, more);
  const struct merged_tally merged = merge_tally(job, input, more);
  for (size_t k = 0; k < merged.size; k++) {
    merged.positive[k] = merged.positive[k + 1] - merged.positive[k];
    merged.negative[k] = merged.negative[k + 1] - merged.negative[k];
  }
  const struct tally t = tally_of_weights(merged.size, merged.positive, merged.negative);
  struct ranking_summary s = summarise_tally(&t, more);
  s.average_precision = merged.average_precision;
  return s;
}

/* Goes up the scores of class k. `below` has each class's weight under the present score, with half
 * of that at it. */
static void place_by_class(const struct classed_rows *r, size_t k, const struct keyed_row *sorted,
                           double *below, double *auc, double *rest, double *pairs) {
  const size_t rows = r->scores->size;
  double others = 0;
  for (size_t c = 0; c < r->classes; c++)
    others += c != k ? r->totals[c] : 0;
  for (size_t start = 0, end = 0; start < rows; start = end) {
    for (; end < rows && sorted[end].key == sorted[start].key; end++) {
      const size_t ahead = k * rows + sorted[size_min(end + 16, rows - 1)].row;
      __builtin_prefetch(rest + ahead, 1);
      __builtin_prefetch(pairs + ahead, 1);
      below[r->class[sorted[end].row] - 1] += (r->weight ? r->weight[sorted[end].row] : 1) / 2;
    }
    const double beaten_by_own = 1 - below[k] / r->totals[k];
    for (size_t i = start; i < end; i++) {
      const size_t row = sorted[i].row;
      if ((size_t)r->class[row] - 1 != k) {
        rest[k * rows + row] = beaten_by_own;
        pairs[k * rows + row] += beaten_by_own / 2;
        continue;
      }
      double passed = 0;
      for (size_t c = 0; c < r->classes; c++) {
        const double beaten = c != k ? below[c] / r->totals[c] : 0;
        pairs[c * rows + row] += beaten / 2;
        passed += c != k ? below[c] : 0;
        auc[c * r->classes + k] += beaten * (r->weight ? r->weight[row] : 1);
      }
      rest[k * rows + row] = passed / others;
    }
    for (size_t i = start; i < end; i++)
      below[r->class[sorted[i].row] - 1] += (r->weight ? r->weight[sorted[i].row] : 1) / 2;
  }
  for (size_t c = 0; c < r->classes; c++)
    auc[c * r->classes + k] /= r->totals[k];
}

void class_placements(struct job *job, const struct classed_rows *r, double *auc, double *rest,
                      double *pairs) {
  for (size_t k = 0; k < r->classes; k++) {
    const struct pilot pilot = pilot_of_scores(job, r->scores + k);
    struct keyed_row *sorted = order_rows(job, r->scores + k, NULL, &pilot).rows;
    if (sorted != NULL)
      place_by_class(r, k, sorted, job_zeros(job, r->classes, sizeof(double)), auc, rest, pairs);
    job_free(job, sorted);
    job_poll(job);
  }
}
