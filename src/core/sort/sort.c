/* Deal the items into equal bins between the least and the greatest key, sort each crowded bin the
 * same way, and finish with one pass of insertion. Each level settles at least 5 of a key's 64
 * bits, so no input is quadratic. An item is `width` words, its key first. */
#include "sort/sort.h"

#include <math.h>

#include "base/bits.h"
#include "base/vector.h"

enum { FEW = 24, MOST_BIN_BITS = 12 };

typedef void sorter(uint64_t *items, uint64_t *scratch, size_t size);

/* Moves `from` into `to`, which may be the same array. */
ALWAYS_INLINE void insert_all(const uint64_t *from, uint64_t *to, size_t size, size_t width) {
  for (size_t i = 0; i < size; i++) {
    const uint64_t key = from[i * width], last = from[i * width + width - 1];
    size_t at = i;
    for (; at > 0 && to[(at - 1) * width] > key; at--)
      memcpy(to + at * width, to + (at - 1) * width, width * sizeof *to);
    to[at * width + width - 1] = last;
    to[at * width] = key;
  }
}

ALWAYS_INLINE void sort_items(uint64_t *items, uint64_t *scratch, size_t size, size_t width,
                              sorter *sort_bin) {
  if (size <= FEW) {
    insert_all(items, items, size, width);
    return;
  }
  uint64_t least = UINT64_MAX, most = 0;
  for (size_t i = 0; i < size; i++) {
    least = items[i * width] < least ? items[i * width] : least;
    most = items[i * width] > most ? items[i * width] : most;
  }
  if (least == most)
    return;

  const unsigned span = bit_length(most - least);
  const unsigned wanted = (unsigned)size_min(bit_length(size) + 1, MOST_BIN_BITS);
  const unsigned shift = span > wanted ? span - wanted : 0;
  const size_t bins = ((most - least) >> shift) + 1;
  size_t next[1 << MOST_BIN_BITS], fullest = 0;
  memset(next, 0, bins * sizeof *next);
  for (size_t i = 0; i < size; i++)
    next[(items[i * width] - least) >> shift]++;
  for (size_t bin = 0, start = 0; bin < bins; bin++) {
    const size_t count = next[bin];
    fullest = size_max(fullest, count);
    next[bin] = start;
    start += count;
  }
  for (size_t i = 0; i < size; i++) {
    const size_t at = next[(items[i * width] - least) >> shift]++;
    memcpy(scratch + at * width, items + i * width, width * sizeof *items);
  }
  for (size_t bin = 0, start = 0; shift > 0 && fullest > FEW && bin < bins; start = next[bin++])
    if (next[bin] - start > FEW)
      sort_bin(scratch + start * width, items + start * width, next[bin] - start);
  insert_all(scratch, items, size, width);
}

void sort_keys(uint64_t *keys, uint64_t *scratch, size_t size) {
  sort_items(keys, scratch, size, 1, sort_keys);
}

static void sort_pairs(uint64_t *pairs, uint64_t *scratch, size_t size) {
  sort_items(pairs, scratch, size, 2, sort_pairs);
}

void sort_rows(struct keyed_row *rows, struct keyed_row *scratch, size_t size) {
  sort_pairs((uint64_t *)rows, (uint64_t *)scratch, size);
}

size_t sort_present(const double *number, size_t rows, struct keyed_row *sorted) {
  size_t size = 0;
  for (size_t i = 0; i < rows; i++)
    if (!isnan(number[i]))
      sorted[size++] = (struct keyed_row){key_of_double(number[i]), i};
  sort_rows(sorted, sorted + rows, size);
  return size;
}
