/* Sort by the leading bits of a key's place between the least and the greatest, in two passes of a
 * radix sort. Those bits are enough to part most keys. A crowd that shares them is sorted the same
 * way, and one pass of insertion finishes. Each level settles at least 8 of a key's 64 bits, so no
 * input is quadratic. An item is `width` words, its key first. */
#include "sort/sort.h"

#include <math.h>

#include "base/bits.h"
#include "base/vector.h"

enum { FEW = 24, SPARE_BITS = 5, MOST_DIGIT_BITS = 11 };

typedef void sorter(uint64_t *items, uint64_t *scratch, size_t size);

ALWAYS_INLINE void insert_all(uint64_t *items, size_t size, size_t width) {
  for (size_t i = 1; i < size; i++) {
    const uint64_t key = items[i * width], last = items[i * width + width - 1];
    if (__builtin_expect(items[(i - 1) * width] <= key, 1))
      continue;
    size_t at = i;
    for (; at > 0 && items[(at - 1) * width] > key; at--)
      for (size_t k = 0; k < width; k++)
        items[at * width + k] = items[(at - 1) * width + k];
    items[at * width + width - 1] = last;
    items[at * width] = key;
  }
}

struct digit {
  uint64_t least, mask;
  unsigned shift;
};

ALWAYS_INLINE size_t digit_of(struct digit digit, uint64_t key) {
  return ((key - digit.least) >> digit.shift) & digit.mask;
}

ALWAYS_INLINE void deal(const uint64_t *restrict from, uint64_t *restrict to, size_t size,
                        size_t width, struct digit digit, size_t *restrict next) {
  for (size_t bin = 0, start = 0; bin <= digit.mask; bin++) {
    const size_t count = next[bin];
    next[bin] = start;
    start += count;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++)
    memcpy(to + next[digit_of(digit, from[i * width])]++ * width, from + i * width,
           width * sizeof *to);
}

/* A crowd of twice FEW keys holds two that are looked at in turn. */
ALWAYS_INLINE void sort_crowds(uint64_t *items, uint64_t *scratch, size_t size, size_t width,
                               struct digit lead, sorter *sort_crowd) {
  for (size_t at = 0; at + FEW < size; at += FEW) {
    const size_t shared = digit_of(lead, items[at * width]);
    if (shared != digit_of(lead, items[(at + FEW) * width]))
      continue;
    size_t start = at, end = at + FEW;
    while (start > 0 && digit_of(lead, items[(start - 1) * width]) == shared)
      start--;
    while (end < size && digit_of(lead, items[end * width]) == shared)
      end++;
    sort_crowd(items + start * width, scratch, end - start);
    at = end - FEW;
  }
}

/* Moves the keys under zero to the front, and returns how many they are. */
ALWAYS_INLINE size_t split_at_zero(uint64_t *items, uint64_t *scratch, size_t size, size_t width) {
  size_t low = 0;
  for (size_t i = 0; i < size; i++) {
    const size_t negative = items[i * width] < SIGN_BIT;
    memcpy(scratch + (i - low) * width, items + i * width, width * sizeof *items);
    memmove(items + low * width, items + i * width, width * sizeof *items);
    low += negative;
  }
  memcpy(items + low * width, scratch, (size - low) * width * sizeof *items);
  return low;
}

ALWAYS_INLINE void sort_items(uint64_t *items, uint64_t *scratch, size_t size, size_t width,
                              sorter *sort_crowd) {
  if (size <= FEW) {
    insert_all(items, size, width);
    return;
  }
  uint64_t least = UINT64_MAX, most = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++) {
    least = items[i * width] < least ? items[i * width] : least;
    most = items[i * width] > most ? items[i * width] : most;
  }
  if (least == most)
    return;

  const unsigned span = bit_length(most - least);
  /* The leading bits of doubles on both sides of zero tell little but their exponents. */
  if (span > 60 && least < SIGN_BIT && most >= SIGN_BIT) {
    const size_t negatives = split_at_zero(items, scratch, size, width);
    sort_crowd(items, scratch, negatives);
    sort_crowd(items + negatives * width, scratch, size - negatives);
    return;
  }
  const unsigned bits =
      (unsigned)size_min(size_min(bit_length(size) + SPARE_BITS, span + 1) / 2, MOST_DIGIT_BITS);
  const unsigned shift = span > 2 * bits ? span - 2 * bits : 0;
  const struct digit low = {least, low_bits(bits), shift}, high = {least, low.mask, shift + bits};
  size_t next[2][1 << MOST_DIGIT_BITS];
  memset(next[0], 0, sizeof(size_t) << bits);
  memset(next[1], 0, sizeof(size_t) << bits);
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++) {
    const uint64_t lead = (items[i * width] - least) >> shift;
    next[0][lead & low.mask]++;
    next[1][lead >> bits]++;
  }
  deal(items, scratch, size, width, low, next[0]);
  deal(scratch, items, size, width, high, next[1]);
  if (shift == 0)
    return;
  sort_crowds(items, scratch, size, width, (struct digit){least, UINT64_MAX, shift}, sort_crowd);
  insert_all(items, size, width);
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

/* Shifts by a variable count take a third of the time with these instructions. */
TARGET_AVX2 static void sort_keys_avx2(uint64_t *keys, uint64_t *scratch, size_t size) {
  sort_items(keys, scratch, size, 1, sort_keys);
}

TARGET_AVX2 static void sort_pairs_avx2(uint64_t *pairs, uint64_t *scratch, size_t size) {
  sort_items(pairs, scratch, size, 2, sort_pairs);
}

void sort_words(uint64_t *items, uint64_t *scratch, size_t size, size_t width, bool avx2) {
  if (width == 1)
    (avx2 ? sort_keys_avx2 : sort_keys)(items, scratch, size);
  else
    (avx2 ? sort_pairs_avx2 : sort_pairs)(items, scratch, size);
}

size_t sort_present(const double *number, size_t rows, struct keyed_row *sorted) {
  size_t size = 0;
  for (size_t i = 0; i < rows; i++)
    if (!isnan(number[i]))
      sorted[size++] = (struct keyed_row){key_of_double(number[i]), i};
  sort_rows(sorted, sorted + rows, size);
  return size;
}
