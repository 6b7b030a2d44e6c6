#include "infer/resample.h"

#include <math.h>
#include <string.h>

#include "base/binomial.h"
#include "base/bits.h"
#include "base/vector.h"

/* A binomial draw costs about as much as this many rows drawn one by one. */
enum { ROWS_WORTH_A_BINOMIAL = 32 };

/* One random word picks several rows, with a bias under 1 in 4,000 if they take no more bits. */
enum { BITS_A_WORD = 52 };

struct urn urn_of(struct job *job, const double *rows, size_t cells) {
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

void urn_draw(const struct urn *urn, struct stream *stream, uint64_t *drawn) {
  memset(drawn, 0, urn->cells * sizeof *drawn);
  if (urn->by_cell)
    draw_by_cell(urn, stream, drawn);
  else if (urn->cell_of_row == NULL)
    draw_by_row(stream, (uint64_t)urn->total, NULL, drawn);
  else
    draw_by_row(stream, (uint64_t)urn->total, urn->cell_of_row, drawn);
}

struct cell_list {
  size_t count;
  size_t *block;
  double *rows, *weight;
};

static void add_cell(struct cell_list *list, size_t block, double rows, double weight) {
  list->block[list->count] = block;
  list->rows[list->count] = rows;
  list->weight[list->count++] = weight;
}

/* A tally keeps only the mean and the variance of the weights in a block. Its rows are split into
 * heavy and light ones with those two moments, as evenly as leaves the light weight at least 0. */
static void add_weighted_block(struct cell_list *list, size_t block, double rows, double weight,
                               double squares) {
  const double mean = weight / rows, variance = squares / rows - mean * mean;
  if (rows < 2 || !(variance > 1e-12 * mean * mean)) {
    add_cell(list, block, rows, mean);
    return;
  }
  const double heavy = fmax(1, floor(fmin(rows / 2, weight / squares * weight)));
  const double light = rows - heavy;
  add_cell(list, block, heavy, mean + sqrt(variance * light / heavy));
  add_cell(list, block, light, fmax(0, mean - sqrt(variance * heavy / light)));
}

static struct class_cells cells_of(struct job *job, const struct tally *t, bool positive) {
  const double *rows = positive ? t->positive_rows : t->negative_rows;
  const double *weight = positive ? t->positive : t->negative;
  const double *squares = positive ? t->positive_squares : t->negative_squares;
  size_t most = 0;
  for (size_t k = 0; k < t->size; k++)
    most += (size_t)(rows[k] >= 1) + (size_t)(t->weighted && rows[k] >= 2);
  struct cell_list list = {.block = job_alloc(job, most, sizeof *list.block),
                           .rows = job_alloc(job, most, sizeof *list.rows),
                           .weight = job_alloc(job, most, sizeof *list.weight)};
  for (size_t k = 0; k < t->size; k++) {
    if (rows[k] >= 1 && t->weighted)
      add_weighted_block(&list, k, floor(rows[k]), weight[k], squares[k]);
    else if (rows[k] >= 1)
      add_cell(&list, k, floor(rows[k]), 1);
  }
  return (struct class_cells){urn_of(job, list.rows, list.count), list.block, list.weight};
}

struct resampler resampler_of(struct job *job, const struct tally *t, uint64_t key) {
  struct resampler plan = {.key = key, .size = t->size, .weighted = t->weighted};
  plan.cost = (double)t->size;
  for (size_t side = 0; side < 2; side++) {
    plan.classes[side] = cells_of(job, t, side == 1);
    const struct urn *urn = &plan.classes[side].urn;
    plan.cost += 2 * fmin(urn->total, ROWS_WORTH_A_BINOMIAL * (double)urn->cells);
  }
  return plan;
}

struct replicate *replicates_for(struct job *job, const struct resampler *plan) {
  struct replicate *rooms = job_alloc(job, job->threads, sizeof *rooms);
  const size_t cells = size_max(plan->classes[0].urn.cells, plan->classes[1].urn.cells);
  for (size_t worker = 0; worker < job->threads; worker++) {
    struct replicate *room = &rooms[worker];
    room->drawn = job_alloc(job, cells, sizeof *room->drawn);
    for (size_t side = 0; side < 2; side++) {
      room->weight[side] = job_zeros(job, plan->size, sizeof(double));
      room->squares[side] = room->rows[side] = room->weight[side];
      if (plan->weighted) {
        room->squares[side] = job_zeros(job, plan->size, sizeof(double));
        room->rows[side] = job_zeros(job, plan->size, sizeof(double));
      }
    }
  }
  return rooms;
}

/* Blocks without a cell of the class are never written, and stay 0. Returns the class's weight. */
static double spread_rows(const struct class_cells *cells, const uint64_t *drawn, double *rows) {
  for (size_t c = 0; c < cells->urn.cells; c++)
    rows[cells->block[c]] = (double)(int64_t)drawn[c];
  return cells->urn.total;
}

static double spread_weights(const struct class_cells *cells, struct replicate *room, size_t side) {
  double *weight = room->weight[side], *squares = room->squares[side], *rows = room->rows[side];
  double total = 0;
  for (size_t c = 0; c < cells->urn.cells; c++) {
    const size_t k = cells->block[c];
    if (c == 0 || cells->block[c - 1] != k)
      weight[k] = squares[k] = rows[k] = 0;
    const double count = (double)(int64_t)room->drawn[c], mass = count * cells->weight[c];
    rows[k] += count;
    weight[k] += mass;
    squares[k] += mass * cells->weight[c];
    total += mass;
  }
  return total;
}

struct tally resample_draw(const struct resampler *plan, size_t index, struct replicate *room) {
  struct stream stream = stream_for(plan->key, index);
  double total[2];
  for (size_t side = 0; side < 2; side++) {
    const struct class_cells *cells = &plan->classes[side];
    urn_draw(&cells->urn, &stream, room->drawn);
    total[side] = plan->weighted ? spread_weights(cells, room, side)
                                 : spread_rows(cells, room->drawn, room->weight[side]);
  }
  return (struct tally){.size = plan->size,
                        .positive = room->weight[1],
                        .negative = room->weight[0],
                        .total_positive = total[1],
                        .total_negative = total[0],
                        .weighted = plan->weighted,
                        .positive_squares = room->squares[1],
                        .negative_squares = room->squares[0],
                        .positive_rows = room->rows[1],
                        .negative_rows = room->rows[0]};
}
