#include "sort/key-block.h"

#include "base/bits.h"
#include "base/vector.h"

#if HAVE_AVX2
TARGET_AVX2 ALWAYS_INLINE __m256i load_signed(const uint64_t *keys) {
  return _mm256_xor_si256(_mm256_loadu_si256((const __m256i *)keys), _mm256_set1_epi64x(INT64_MIN));
}

TARGET_AVX2 ALWAYS_INLINE uint64_t lane_bits(__m256i mask) {
  return (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(mask));
}

TARGET_AVX2 static struct comparison compare_word_avx2(const uint64_t *a, const uint64_t *b) {
  struct comparison result = {0, 0};
#pragma GCC unroll 16
  for (size_t i = 0; i < 64; i += 4) {
    const __m256i x = load_signed(a + i), y = load_signed(b + i);
    result.greater |= lane_bits(_mm256_cmpgt_epi64(x, y)) << i;
    result.equal |= lane_bits(_mm256_cmpeq_epi64(x, y)) << i;
  }
  return result;
}

/* For each choice among four words, the half words that move to the front. */
static const uint64_t FRONT[16] = {
    0x0000000000000000, 0x0000000000000100, 0x0000000000000302, 0x0000000003020100,
    0x0000000000000504, 0x0000000005040100, 0x0000000005040302, 0x0000050403020100,
    0x0000000000000706, 0x0000000007060100, 0x0000000007060302, 0x0000070603020100,
    0x0000000007060504, 0x0000070605040100, 0x0000070605040302, 0x0706050403020100};

TARGET_AVX2 static size_t select_word_avx2(const uint64_t *keys, uint64_t chosen, uint64_t *kept) {
  size_t count = 0;
#pragma GCC unroll 16
  for (size_t i = 0; i < 64; i += 4) {
    const uint64_t four = (chosen >> i) & 15;
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&FRONT[four]));
    const __m256i x = _mm256_loadu_si256((const __m256i *)(keys + i));
    _mm256_storeu_si256((__m256i *)(kept + count), _mm256_permutevar8x32_epi32(x, order));
    count += (size_t)__builtin_popcountll(four);
  }
  return count;
}

/* The first key from `i` on that may lie outside the range. New extremes soon become rare. */
TARGET_AVX2 static size_t skip_covered_avx2(const uint64_t *keys, size_t i, size_t count,
                                            struct key_range range) {
  const __m256i low = _mm256_set1_epi64x(signed_key(range.low));
  const __m256i high = _mm256_set1_epi64x(signed_key(range.high));
  for (; i + 4 <= count; i += 4) {
    const __m256i x = load_signed(keys + i);
    if (lane_bits(_mm256_or_si256(_mm256_cmpgt_epi64(low, x), _mm256_cmpgt_epi64(x, high))) != 0)
      break;
  }
  return i;
}
#endif

struct comparison keys_compare(const uint64_t *a, const uint64_t *b, size_t count, bool avx2) {
#if HAVE_AVX2
  if (avx2 && count == 64)
    return compare_word_avx2(a, b);
#endif
  (void)avx2;
  struct comparison result = {0, 0};
  for (size_t i = 0; i < count; i++) {
    result.greater |= (uint64_t)(a[i] > b[i]) << i;
    result.equal |= (uint64_t)(a[i] == b[i]) << i;
  }
  return result;
}

size_t keys_select(const uint64_t *keys, size_t count, const uint64_t *bits, uint64_t flip,
                   uint64_t *kept, bool avx2) {
  size_t size = 0;
  for (size_t from = 0; from < count; from += 64) {
    uint64_t chosen = (bits[from / 64] ^ flip) & low_bits(count - from);
#if HAVE_AVX2
    if (avx2 && count - from >= 64) {
      size += select_word_avx2(keys + from, chosen, kept + size);
      continue;
    }
#endif
    for (; chosen != 0; chosen &= chosen - 1)
      kept[size++] = keys[from + (size_t)__builtin_ctzll(chosen)];
  }
  (void)avx2;
  return size;
}

void keys_cover(const uint64_t *keys, size_t count, struct key_range *range, bool avx2) {
  struct key_range covered = *range;
  for (size_t i = 0; i < count;) {
#if HAVE_AVX2
    if (avx2 && i >= BLOCK / 2)
      i = skip_covered_avx2(keys, i, count, covered);
#endif
    for (const size_t end = size_min(count, i + 16); i < end; i++) {
      covered.low = keys[i] < covered.low ? keys[i] : covered.low;
      covered.high = keys[i] > covered.high ? keys[i] : covered.high;
    }
  }
  (void)avx2;
  *range = covered;
}
