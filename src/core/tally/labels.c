#include "tally/labels.h"

#include <string.h>

#include "base/bits.h"
#include "base/vector.h"

static inline uint64_t value_at(const struct label_words *labels, size_t row) {
  const char *at = (const char *)labels->values + row * labels->width;
  uint32_t narrow;
  uint64_t wide;
  if (labels->width == sizeof narrow) {
    memcpy(&narrow, at, sizeof narrow);
    return narrow;
  }
  memcpy(&wide, at, sizeof wide);
  return wide;
}

size_t labels_find_other(const struct label_words *labels) {
  size_t row = 0;
  while (row < labels->size && value_at(labels, row) == value_at(labels, 0))
    row++;
  return row;
}

#if HAVE_AVX2
TARGET_AVX2 static uint64_t match_word_avx2(const struct label_words *labels, size_t word,
                                            uint64_t value) {
  const __m256i *at = (const __m256i *)labels->values + 2 * labels->width * word;
  uint64_t bits = 0;
  if (labels->width == sizeof(uint32_t)) {
    const __m256i wanted = _mm256_set1_epi32((int)value);
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; k++) {
      const __m256i same = _mm256_cmpeq_epi32(_mm256_loadu_si256(at + k), wanted);
      bits |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(same)) << (8 * k);
    }
    return bits;
  }
  const __m256i wanted = _mm256_set1_epi64x((long long)value);
#pragma GCC unroll 16
  for (size_t k = 0; k < 16; k++) {
    const __m256i same = _mm256_cmpeq_epi64(_mm256_loadu_si256(at + k), wanted);
    bits |= (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(same)) << (4 * k);
  }
  return bits;
}
#endif

/* The rows of one word that hold `value`. */
static uint64_t match_word(const struct label_words *labels, size_t word, uint64_t value,
                           bool avx2) {
  const size_t count = size_min(64, labels->size - 64 * word);
#if HAVE_AVX2
  if (avx2 && count == 64)
    return match_word_avx2(labels, word, value);
#endif
  (void)avx2;
  uint64_t bits = 0;
  for (size_t i = 0; i < count; i++)
    bits |= (uint64_t)(value_at(labels, 64 * word + i) == value) << i;
  return bits;
}

bool labels_pack(struct job *job, const struct label_words *labels, size_t positive,
                 size_t negative, uint64_t *bits) {
  const uint64_t values[2] = {value_at(labels, negative), value_at(labels, positive)};
  for (size_t word = 0; word < bit_words(labels->size); word++) {
    bits[word] = match_word(labels, word, values[1], job->avx2);
    const uint64_t known = bits[word] | match_word(labels, word, values[0], job->avx2);
    if (known != low_bits(labels->size - 64 * word))
      return false;
  }
  return true;
}
