#include "tally/labels.h"

#include <stdatomic.h>
#include <string.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "base/vector.h"

enum { WORDS_A_TASK = 4096 };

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

struct packing {
  const struct label_words *labels;
  uint64_t positive, negative, *bits;
  bool avx2;
  atomic_bool stray;
};

/* The rows of one word that hold `value`. */
static uint64_t match_word(const struct label_words *labels, size_t word, uint64_t value) {
  const size_t count = size_min(64, labels->size - 64 * word);
  uint64_t bits = 0;
  for (size_t i = 0; i < count; i++)
    bits |= (uint64_t)(value_at(labels, 64 * word + i) == value) << i;
  return bits;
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

static inline uint64_t match(const struct packing *packing, size_t word, uint64_t value) {
#if HAVE_AVX2
  if (packing->avx2 && 64 * (word + 1) <= packing->labels->size)
    return match_word_avx2(packing->labels, word, value);
#endif
  return match_word(packing->labels, word, value);
}

static void pack_task(void *context, size_t index, size_t worker) {
  (void)worker;
  struct packing *packing = context;
  const size_t size = packing->labels->size;
  const size_t end = size_min(bit_words(size), (index + 1) * WORDS_A_TASK);
  for (size_t word = index * WORDS_A_TASK; word < end; word++) {
    const uint64_t positives = match(packing, word, packing->positive);
    const uint64_t known = positives | match(packing, word, packing->negative);
    packing->bits[word] = positives;
    if (known != low_bits(size - 64 * word))
      atomic_store(&packing->stray, true);
  }
}

bool labels_pack(struct job *job, const struct label_words *labels, size_t positive,
                 size_t negative, uint64_t *bits) {
  struct packing packing = {.labels = labels,
                            .positive = value_at(labels, positive),
                            .negative = value_at(labels, negative),
                            .avx2 = job->avx2};
  packing.bits = bits;
  atomic_init(&packing.stray, false);
  parallel_for(job, divide_up(bit_words(labels->size), WORDS_A_TASK), 0.4 * (double)labels->size,
               pack_task, &packing);
  return !atomic_load(&packing.stray);
}
