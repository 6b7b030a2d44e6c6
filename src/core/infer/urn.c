#include "infer/urn.h"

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
