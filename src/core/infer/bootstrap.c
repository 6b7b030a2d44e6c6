#include "infer/bootstrap.h"

#include <math.h>
#include <string.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "infer/resample.h"

enum { WORDS_BETWEEN_WORKERS = 9 }; /* a cache line, and the 0 that a running sum starts with */

static double integral_to(const struct measure *measure, double at) {
  const size_t cell = size_min((size_t)at, measure->cells - 1);
  const double *ends = measure->integral + cell;
  return ends[0] + (at - (double)cell) * (ends[1] - ends[0]);
}

/* Each block scores the mean of phi over the pooled shares that it covers. */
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

double measure_tally(const struct measure *measure, const struct tally *t) {
  if (!(t->total_positive > 0 && t->total_negative > 0))
    return NAN;
  if (measure->partial)
    return partial_area(t, &measure->region);
  return measure->integral == NULL ? tally_auc(t, 0.5) : tabled_w(measure, t);
}

struct tally_run {
  const struct measure *measure;
  struct resampler plan;
  struct replicate *rooms;
  double *replicates;
};

static void measure_replicate(void *context, size_t index, size_t worker) {
  const struct tally_run *run = context;
  const struct tally drawn = resample_draw(&run->plan, index, &run->rooms[worker]);
  run->replicates[index] = measure_tally(run->measure, &drawn);
}

/* Adjacent blocks of one class alone are as good as one block. */
static struct tally merge_runs(struct job *job, const struct tally *t) {
  double *positive = job_zeros(job, t->size, sizeof *positive);
  double *negative = job_zeros(job, t->size, sizeof *negative);
  size_t size = 0;
  for (size_t k = 0; k < t->size; k++) {
    size += k == 0 ||
            (positive[size - 1] + t->positive[k] > 0 && negative[size - 1] + t->negative[k] > 0);
    positive[size - 1] += t->positive[k];
    negative[size - 1] += t->negative[k];
  }
  struct tally merged = *t;
  merged.size = size;
  merged.positive = merged.positive_squares = merged.positive_rows = positive;
  merged.negative = merged.negative_squares = merged.negative_rows = negative;
  return merged;
}

/* The AUC of counted rows needs no tally of each replicate. A positive loses to the negatives drawn
 * from the cells above its block, and half loses to those of its own. */
struct pair_run {
  const struct resampler *plan;
  const size_t *cells_above, *cells_not_below; /* of negatives, for each cell of positives */
  uint64_t *rooms;
  size_t room_size;
  double *replicates;
};

static void count_replicate(void *context, size_t index, size_t worker) {
  const struct pair_run *run = context;
  const struct urn *negatives = &run->plan->classes[0].urn, *positives = &run->plan->classes[1].urn;
  uint64_t *running = run->rooms + worker * run->room_size, *drawn = running + negatives->cells + 1;
  struct stream stream = stream_for(run->plan->key, index);
  urn_draw(negatives, &stream, running + 1);
  urn_draw(positives, &stream, drawn);
  uint64_t sum = 0, halves_lost = 0;
#pragma GCC unroll 4
  for (size_t c = 1, cells = negatives->cells; c <= cells; c++)
    running[c] = sum += running[c];
#pragma GCC unroll 4
  for (size_t c = 0; c < positives->cells; c++)
    halves_lost += drawn[c] * (running[run->cells_above[c]] + running[run->cells_not_below[c]]);
  const double pairs = negatives->total * positives->total;
  run->replicates[index] = (pairs - (double)halves_lost / 2) / pairs;
}

static void bootstrap_pairs(struct job *job, const struct resampler *plan, size_t count,
                            double *replicates) {
  const struct class_cells *negatives = &plan->classes[0], *positives = &plan->classes[1];
  size_t *above = job_alloc(job, positives->urn.cells, sizeof *above);
  size_t *not_below = job_alloc(job, positives->urn.cells, sizeof *not_below);
  for (size_t c = 0, passed = 0; c < positives->urn.cells; c++) {
    while (passed < negatives->urn.cells && negatives->block[passed] < positives->block[c])
      passed++;
    above[c] = passed;
    not_below[c] =
        passed + (passed < negatives->urn.cells && negatives->block[passed] == positives->block[c]);
  }
  const size_t size = negatives->urn.cells + positives->urn.cells + WORDS_BETWEEN_WORKERS;
  struct pair_run run = {
      plan, above, not_below, job_zeros(job, job->threads * size, sizeof(uint64_t)), size, NULL};
  run.replicates = replicates;
  parallel_for(job, count, (double)count * plan->cost, count_replicate, &run);
}

static bool counts_whole_pairs(const struct measure *measure, const struct resampler *plan) {
  const double pairs = plan->classes[0].urn.total * plan->classes[1].urn.total;
  return !measure->partial && measure->integral == NULL && !plan->weighted && pairs > 0 &&
         pairs < 0x1p52;
}

void bootstrap_tally(struct job *job, const struct measure *measure, const struct tally *t,
                     uint64_t key, size_t count, double *replicates) {
  const struct tally merged = t->weighted ? *t : merge_runs(job, t);
  struct tally_run run = {.measure = measure, .plan = resampler_of(job, &merged, key)};
  if (counts_whole_pairs(measure, &run.plan)) {
    bootstrap_pairs(job, &run.plan, count, replicates);
    return;
  }
  run.replicates = replicates;
  run.rooms = replicates_for(job, &run.plan);
  parallel_for(job, count, (double)count * run.plan.cost, measure_replicate, &run);
}

struct unit_room {
  uint64_t *drawn;
  double *weight[2];
};

struct unit_run {
  const struct measure *measure;
  const struct ranked_rows *rankings;
  const struct urn *urns;
  struct unit_room *rooms;
  size_t ranking_count, strata, count;
  uint64_t key;
  double *replicates;
};

static struct tally tally_drawn(const struct ranked_rows *ranking, const struct unit_room *room) {
  struct tally t = {
      .size = ranking->places, .positive = room->weight[1], .negative = room->weight[0]};
  memset(room->weight[0], 0, t.size * sizeof(double));
  memset(room->weight[1], 0, t.size * sizeof(double));
  for (size_t i = 0; i < ranking->rows; i++) {
    const double copies = (double)(int64_t)room->drawn[ranking->unit[i] - 1];
    room->weight[bit_at(ranking->positive, i)][ranking->place[i] - 1] +=
        ranking->weight ? copies * ranking->weight[i] : copies;
  }
  for (size_t k = 0; k < t.size; k++) {
    t.total_positive += t.positive[k];
    t.total_negative += t.negative[k];
  }
  return t;
}

static void measure_units(void *context, size_t index, size_t worker) {
  const struct unit_run *run = context;
  const struct unit_room *room = &run->rooms[worker];
  struct stream stream = stream_for(run->key, index);
  for (size_t s = 0, first = 0; s < run->strata; first += run->urns[s++].cells)
    urn_draw(&run->urns[s], &stream, room->drawn + first);
  for (size_t j = 0; j < run->ranking_count; j++) {
    const struct tally t = tally_drawn(&run->rankings[j], room);
    run->replicates[j * run->count + index] = measure_tally(run->measure, &t);
  }
}

void bootstrap_units(struct job *job, const struct measure *measure,
                     const struct drawn_units *units, const struct ranked_rows *rankings,
                     size_t ranking_count, uint64_t key, size_t count, double *replicates) {
  struct urn *urns = job_alloc(job, units->strata, sizeof *urns);
  for (size_t s = 0, first = 0; s < units->strata; first = (size_t)units->stratum_end[s++])
    urns[s] = urn_of(job, units->copies + first, (size_t)units->stratum_end[s] - first);

  size_t blocks = 0, rows = 0;
  for (size_t j = 0; j < ranking_count; j++) {
    blocks = size_max(blocks, rankings[j].places);
    rows += rankings[j].rows;
  }
  struct unit_room *rooms = job_alloc(job, job->threads, sizeof *rooms);
  for (size_t worker = 0; worker < job->threads; worker++)
    rooms[worker] = (struct unit_room){
        job_alloc(job, units->count, sizeof(uint64_t)),
        {job_alloc(job, blocks, sizeof(double)), job_alloc(job, blocks, sizeof(double))}};

  struct unit_run run = {.measure = measure,
                         .rankings = rankings,
                         .urns = urns,
                         .rooms = rooms,
                         .ranking_count = ranking_count,
                         .strata = units->strata,
                         .count = count,
                         .key = key};
  run.replicates = replicates;
  parallel_for(job, count, 8 * (double)count * (double)rows, measure_units, &run);
}
