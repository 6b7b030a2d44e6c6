/* Sets of rows as bits: row i is bit i % 64 of word i / 64. Bits past the last row are 0. */
#ifndef ROCRANK_BASE_BITS_H
#define ROCRANK_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/rounding.h"

static inline size_t bit_words(size_t rows) {
  return (rows + 63) / 64;
}

static inline bool bit_at(const uint64_t *bits, size_t row) {
  return (bits[row / 64] >> (row % 64)) & 1;
}

static inline void bit_flip(uint64_t *bits, size_t row) {
  bits[row / 64] ^= (uint64_t)1 << (row % 64);
}

/* A word with its lowest `count` bits set, or all of them from 64 up. */
static inline uint64_t low_bits(size_t count) {
  return count >= 64 ? ~(uint64_t)0 : ((uint64_t)1 << count) - 1;
}

static inline size_t bit_count(const uint64_t *bits, size_t words) {
  size_t count = 0;
  for (size_t k = 0; k < words; k++)
    count += (size_t)__builtin_popcountll(bits[k]);
  return count;
}

/* The number of binary digits of x. */
static inline unsigned bit_length(uint64_t x) {
  return x == 0 ? 0 : 64 - (unsigned)__builtin_clzll(x);
}

#endif
