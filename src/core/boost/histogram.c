#include "boost/histogram.h"

#include <string.h>

#include "base/vector.h"

/* A batch's rows stay in the second cache while a panel's sums stay in the first. */
enum { BATCH_ROWS = 2048, PANEL_COLUMNS = 16, LOOK_AHEAD = 32, EAGER_ROWS = 4, CACHE_LINE = 64 };

struct batch {
  size_t size;
  uint32_t rows[BATCH_ROWS + WORD_ROWS + LOOK_AHEAD];
  moments values[BATCH_ROWS + WORD_ROWS];
};

/* Writes rows four at a time and keeps those that exist, which saves most wrong branches. */
ALWAYS_INLINE size_t list_rows(const uint64_t *set, size_t word, size_t to, struct batch *batch) {
  size_t size = 0;
  for (; word < to && size < BATCH_ROWS; word++) {
    uint64_t bits = set[word];
    uint32_t *rows = batch->rows + size;
    size += (size_t)__builtin_popcountll(bits);
    do {
#pragma GCC unroll 4
      for (size_t k = 0; k < EAGER_ROWS; k++, bits &= bits - 1)
        *rows++ =
            (uint32_t)(word * WORD_ROWS) + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    } while (bits != 0);
  }
  memset(batch->rows + size, 0, LOOK_AHEAD * sizeof *batch->rows);
  batch->size = size;
  return word;
}

ALWAYS_INLINE void look_up_moments(const struct gradient *g, struct batch *batch) {
  const size_t size = batch->size;
  if (g->weights == NULL)
    for (size_t i = 0; i < size; i++)
      batch->values[i] = g->rounded[g->state[batch->rows[i]]];
  else
    for (size_t i = 0; i < size; i++)
      batch->values[i] =
          round_moments(g->of_state[g->state[batch->rows[i]]], g->weights[batch->rows[i]]);
}

ALWAYS_INLINE void add_panel(const struct batch *batch, const uint8_t *by_row, size_t pitch,
                             size_t columns, moments *restrict sums) {
  for (size_t i = 0, size = batch->size; i < size; i++) {
    const uint8_t *ahead = by_row + batch->rows[i + LOOK_AHEAD] * pitch;
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + size_min(pitch, CACHE_LINE) - 1);
    const uint8_t *bins = by_row + batch->rows[i] * pitch;
    const moments value = batch->values[i];
#pragma GCC unroll 16
    for (size_t j = 0; j < columns; j++)
      sums[j * COLUMN_SLOTS + bins[j]] += value;
  }
}

/* Each width of panel gets its own unrolled loop. */
static void add_batch(const struct bins *binned, const struct batch *batch, moments *sums) {
  for (size_t j = 0; j < binned->pitch; j += PANEL_COLUMNS) {
    const uint8_t *by_row = binned->by_row + j;
    moments *panel = sums + j * COLUMN_SLOTS;
    switch (binned->pitch - j) {
    case 4:
      add_panel(batch, by_row, binned->pitch, 4, panel);
      break;
    case 8:
      add_panel(batch, by_row, binned->pitch, 8, panel);
      break;
    case 12:
      add_panel(batch, by_row, binned->pitch, 12, panel);
      break;
    default:
      add_panel(batch, by_row, binned->pitch, PANEL_COLUMNS, panel);
    }
  }
}

TARGET_AVX2 static size_t list_rows_avx2(const uint64_t *set, size_t word, size_t to,
                                         struct batch *batch) {
  return list_rows(set, word, to, batch);
}

void add_to_sums(const struct bins *binned, const struct gradient *gradient, const uint64_t *set,
                 size_t from, size_t to, bool avx2, moments *sums) {
  struct batch batch;
  while (from < to) {
    from = avx2 ? list_rows_avx2(set, from, to, &batch) : list_rows(set, from, to, &batch);
    look_up_moments(gradient, &batch);
    add_batch(binned, &batch, sums);
  }
}

void collect_sums(const struct bins *binned, const size_t *first_slot, moments *sums,
                  size_t workers, moments *restrict histogram, moments *restrict parent) {
  for (size_t j = 0; j < binned->width; j++) {
    const size_t first = first_slot[j], bins = first_slot[j + 1] - first;
    moments *own = sums + j * COLUMN_SLOTS, sum = 0;
    for (size_t worker = 1; worker < workers; worker++) {
      moments *other = own + worker * binned->pitch * COLUMN_SLOTS;
      for (size_t b = 0; b < bins; b++)
        own[b] += other[b];
      memset(other, 0, bins * sizeof *other);
    }
#pragma GCC unroll 4
    for (size_t b = 0; b < bins; b++) {
      histogram[first + b] = sum += own[b];
      if (parent != NULL)
        parent[first + b] -= sum;
    }
    memset(own, 0, bins * sizeof *own);
  }
}
