#include "infer/bootstrap.h"

#include <math.h>
#include <string.h>

#include "base/binomial.h"
#include "base/bits.h"
#include "base/parallel.h"
#include "base/vector.h"

static double integral_to(const struct measure *measure, double at) {
  const size_t cell = size_min((size_t)at, measure->cells - 1);
  const double *ends = measure->integral + cell;
  return ends[0] + (at - (double)cell) * (ends[1] - ends[0]);
}

/* Each tie scores the mean of phi over the pooled shares that it covers. */
static double tabled_w(const struct measure *measure, const struct tally *t) {
  const double cells = (double)measure->cells;
  const double per_positive = cells * measure->share / t->total_positive;
  const double per_negative = cells * (1 - measure->share) / t->total_negative;
  double below = 0, sum = 0;
  for (size_t k = t->size; k-- > 0;) {
    const double own = t->positive[k] * per_positive, width = own + t->negative[k] * per_negative;
    if (own > 0)
      sum += own / width * (integral_to(measure, below + width) - integral_to(measure, below));
    below += width;
  }
  return sum / measure->share;
}

/* Of equally good cuts, the strictest. */
static void choose_cut(const struct measure *m, const struct tally *t, double *values) {
  const double per_positive = 1 / t->total_positive, per_negative = 1 / t->total_negative;
  const double tolerance = 1e-12 * fmin(m->slope, 1);
  double positives = 0, negatives = 0, most = 0, best[3] = {0, 0, 0}, given[3] = {0, 0, 0};
  for (size_t k = 0; k < t->size; k++) {
    positives += t->positive[k];
    negatives += t->negative[k];
    const double tpr = positives * per_positive, fpr = negatives * per_negative;
    const double point[3] = {(double)k + 1, tpr, fpr};
    if (k + 1 == m->cut)
      memcpy(given, point, sizeof point);
    if (tpr - m->slope * fpr > most + tolerance) {
      most = tpr - m->slope * fpr;
      memcpy(best, point, sizeof point);
    }
  }
  for (size_t k = 0; k < 3; k++)
    values[k] = best[k] - given[k];
}

void measure_tally(const struct measure *measure, const struct tally *t, double *values) {
  if (!(t->total_positive > 0 && t->total_negative > 0))
    for (size_t k = 0; k < measure_width(measure); k++)
      values[k] = NAN;
  else if (measure->kind == BEST_CUT)
    choose_cut(measure, t, values);
  else if (measure->kind == PARTIAL_AREA)
    *values = partial_area(t, &measure->region);
  else
    *values = measure->kind == W_STATISTIC ? tabled_w(measure, t) : tally_auc(t, 0.5);
}

/* A binomial draw costs about as much as this many rows drawn one by one. */
enum { ROWS_WORTH_A_BINOMIAL = 32 };

/* One random word picks several rows, with a bias under 1 in 4,000 if they take no more bits. */
enum { BITS_A_WORD = 52 };

/* Cells of whole `rows`, from which `total` rows are drawn with replacement. That costs the lesser
 * of the rows and about 20 times the cells, so a tally of 10^12 rows is as quick as any other. */
struct urn {
  size_t cells;
  const double *rows;
  double total;
  const uint32_t *cell_of_row; /* NULL if each cell is one row, or if cells are drawn whole */
  bool by_cell;
};

static struct urn urn_of(struct job *job, const double *rows, size_t cells) {
  struct urn urn = {.cells = cells, .rows = rows};
  for (size_t c = 0; c < cells; c++)
    urn.total += rows[c];
  if (urn.total == (double)cells)
    return urn;
  urn.by_cell = urn.total > ROWS_WORTH_A_BINOMIAL * (double)cells || urn.total > UINT32_MAX;
  if (urn.by_cell)
    return urn;
  uint32_t *cell_of_row = job_alloc(job, (size_t)urn.total, sizeof *cell_of_row);
  for (size_t c = 0, row = 0; c < cells; c++)
    for (size_t i = 0; i < (size_t)rows[c]; i++)
      cell_of_row[row++] = (uint32_t)c;
  urn.cell_of_row = cell_of_row;
  return urn;
}

static void draw_by_cell(const struct urn *urn, struct stream *stream, uint64_t *drawn) {
  double to_draw = urn->total, rows_left = urn->total;
  for (size_t c = 0; c < urn->cells; c++) {
    const double count = draw_binomial(stream, to_draw, urn->rows[c] / rows_left);
    drawn[c] = (uint64_t)count;
    to_draw -= count;
    rows_left -= urn->rows[c];
  }
}

/* What is left of the word after one pick serves the next (Brackett-Rozinsky and Lemire 2024). */
ALWAYS_INLINE void draw_batches(struct stream *shared, uint64_t rows, size_t batch, size_t batches,
                                const uint32_t *cell_of_row, uint64_t *drawn) {
  __extension__ typedef unsigned __int128 wide;
  struct stream stream = *shared;
  for (; batches > 0; batches--) {
    wide product = stream_next(&stream);
#pragma GCC unroll 4
    for (size_t k = 0; k < batch; k++) {
      product = (wide)(uint64_t)product * rows;
      const uint64_t row = (uint64_t)(product >> 64);
      drawn[cell_of_row ? cell_of_row[row] : row]++;
    }
  }
  *shared = stream;
}

ALWAYS_INLINE void draw_by_row(struct stream *stream, uint64_t rows, const uint32_t *cell_of_row,
                               uint64_t *drawn) {
  const size_t batch = 4 * bit_length(rows) <= BITS_A_WORD   ? 4
                       : 2 * bit_length(rows) <= BITS_A_WORD ? 2
                                                             : 1;
  if (batch == 4)
    draw_batches(stream, rows, 4, rows / 4, cell_of_row, drawn);
  if (batch == 2)
    draw_batches(stream, rows, 2, rows / 2, cell_of_row, drawn);
  draw_batches(stream, rows, 1, batch == 1 ? rows : rows % batch, cell_of_row, drawn);
}

/* Writes how many rows are drawn from each cell. */
static void urn_draw(const struct urn *urn, struct stream *stream, uint64_t *drawn) {
  memset(drawn, 0, urn->cells * sizeof *drawn);
  if (urn->by_cell)
    draw_by_cell(urn, stream, drawn);
  else if (urn->cell_of_row == NULL)
    draw_by_row(stream, (uint64_t)urn->total, NULL, drawn);
  else
    draw_by_row(stream, (uint64_t)urn->total, urn->cell_of_row, drawn);
}

/* Each worker has room for the units that it has `drawn`, and for their tally's `weights`. */
struct run {
  const struct bootstrap *plan;
  struct urn *urns;
  uint64_t **drawn;
  double **weights, *replicates;
};

static struct tally tally_drawn(const struct ranked_rows *r, const uint64_t *drawn,
                                double *weights) {
  struct tally t = {.size = r->ties, .positive = weights, .negative = weights + r->ties};
  memset(weights, 0, 2 * r->ties * sizeof *weights);
  for (size_t i = 0; i < r->rows; i++) {
    const double copies = (double)(int64_t)drawn[r->unit[i] - 1];
    weights[r->cell[i] - 1] += r->weight ? copies * r->weight[i] : copies;
  }
  for (size_t k = 0; k < t.size; k++) {
    t.total_positive += t.positive[k];
    t.total_negative += t.negative[k];
  }
  return t;
}

static void measure_replicate(void *context, size_t index, size_t worker) {
  const struct run *run = context;
  const struct bootstrap *plan = run->plan;
  struct stream stream = stream_for(plan->key, index);
  for (size_t s = 0, first = 0; s < plan->strata; first += run->urns[s++].cells)
    urn_draw(&run->urns[s], &stream, run->drawn[worker] + first);
  for (size_t j = 0; j < plan->width; j++) {
    const struct tally t =
        tally_drawn(plan->rankings + j, run->drawn[worker], run->weights[worker]);
    measure_tally(&plan->measure, &t,
                  run->replicates + (index * plan->width + j) * measure_width(&plan->measure));
  }
}

void bootstrap(struct job *job, const struct bootstrap *plan, double *replicates) {
  struct run run = {plan, job_alloc(job, plan->strata, sizeof *run.urns),
                    job_alloc(job, job->threads, sizeof *run.drawn),
                    job_alloc(job, job->threads, sizeof *run.weights), NULL};
  run.replicates = replicates;
  for (size_t s = 0, first = 0; s < plan->strata; first = (size_t)plan->stratum_end[s++])
    run.urns[s] = urn_of(job, plan->copies + first, (size_t)plan->stratum_end[s] - first);
  size_t ties = 0, rows = 0;
  for (size_t j = 0; j < plan->width; j++) {
    ties = size_max(ties, plan->rankings[j].ties);
    rows += plan->rankings[j].rows;
  }
  for (size_t worker = 0; worker < job->threads; worker++) {
    run.drawn[worker] = job_alloc(job, plan->units, sizeof(uint64_t));
    run.weights[worker] = job_alloc(job, 2 * ties, sizeof(double));
  }
  parallel_for(job, plan->count, 8 * (double)plan->count * (double)rows, measure_replicate, &run);
}
