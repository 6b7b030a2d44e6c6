#include "sort/key-map.h"

#include "base/bits.h"
#include "base/vector.h"

static inline int64_t clamp(int64_t x, int64_t least, int64_t most) {
  x = x < least ? least : x;
  return x > most ? most : x;
}

static inline int64_t squeeze(int64_t key, int64_t gap) {
  return key - clamp(key, -gap, gap);
}

static uint64_t squeezed_span(const struct key_map *map) {
  return (uint64_t)squeeze(map->high, map->gap) - (uint64_t)squeeze(map->low, map->gap);
}

/* A map is wide, with cells that end on multiples of 2^32, or else narrow, with no gap. */
struct key_map key_map_over(struct key_range range, uint64_t gap, unsigned bits) {
  const int64_t low = signed_key(range.low), high = signed_key(range.high);
  const int64_t whole = -((int64_t)1 << 32);
  struct key_map map = {.low = low & whole, .high = high & whole, .gap = (int64_t)gap & whole};
  if (bit_length(squeezed_span(&map)) < 32 + bits)
    map.gap = 0;
  if (bit_length(squeezed_span(&map)) < 32 + bits)
    map = (struct key_map){.low = low, .high = high};
  const uint64_t span = squeezed_span(&map);
  map.origin = squeeze(map.low, map.gap);
  map.shift = bit_length(span) > bits ? bit_length(span) - bits : 0;
  map.cells = (span >> map.shift) + 1;
  return map;
}

#if HAVE_AVX2
TARGET_AVX2 ALWAYS_INLINE __m256i clamp_avx2(__m256i x, __m256i least, __m256i most) {
  const __m256d under = _mm256_castsi256_pd(_mm256_cmpgt_epi64(least, x));
  const __m256d over = _mm256_castsi256_pd(_mm256_cmpgt_epi64(x, most));
  const __m256d raised =
      _mm256_blendv_pd(_mm256_castsi256_pd(x), _mm256_castsi256_pd(least), under);
  return _mm256_castpd_si256(_mm256_blendv_pd(raised, _mm256_castsi256_pd(most), over));
}

/* One half of each of eight words, in the order 0 1 4 5 2 3 6 7. */
#define HALVES(a, b, which)                                                                        \
  _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), which))
enum { LOW_HALVES = 0x88, HIGH_HALVES = 0xdd, BACK_IN_ORDER = 0xd8 };

static bool is_wide(const struct key_map *map) {
  return map->shift >= 32 && (uint32_t)(map->low | map->high) == 0;
}

/* The high half of a key settles its cell. */
TARGET_AVX2 static size_t wide_cells_avx2(const struct key_map *map, const uint64_t *keys,
                                          size_t count, uint32_t *cells) {
  const __m256i sign = _mm256_set1_epi32(INT32_MIN);
  const __m256i low = _mm256_set1_epi32((int32_t)(map->low >> 32));
  const __m256i high = _mm256_set1_epi32((int32_t)(map->high >> 32));
  const __m256i gap = _mm256_set1_epi32((int32_t)(map->gap >> 32));
  const __m256i minus_gap = _mm256_sub_epi32(_mm256_setzero_si256(), gap);
  const __m256i origin = _mm256_set1_epi32((int32_t)(map->origin >> 32));
  const __m256i shift = _mm256_set1_epi32((int32_t)map->shift - 32);
  size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    const __m256i *at = (const __m256i *)(keys + i);
    __m256i x = HALVES(_mm256_loadu_si256(at), _mm256_loadu_si256(at + 1), HIGH_HALVES);
    x = _mm256_min_epi32(_mm256_max_epi32(_mm256_xor_si256(x, sign), low), high);
    x = _mm256_sub_epi32(x, _mm256_min_epi32(_mm256_max_epi32(x, minus_gap), gap));
    x = _mm256_srlv_epi32(_mm256_sub_epi32(x, origin), shift);
    _mm256_storeu_si256((__m256i *)(cells + i), _mm256_permute4x64_epi64(x, BACK_IN_ORDER));
  }
  return i;
}

TARGET_AVX2 static size_t narrow_cells_avx2(const struct key_map *map, const uint64_t *keys,
                                            size_t count, uint32_t *cells) {
  const __m256i sign = _mm256_set1_epi64x(INT64_MIN), shift = _mm256_set1_epi64x(map->shift);
  const __m256i low = _mm256_set1_epi64x(map->low), high = _mm256_set1_epi64x(map->high);
  size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    const __m256i *at = (const __m256i *)(keys + i);
    __m256i a = clamp_avx2(_mm256_xor_si256(_mm256_loadu_si256(at), sign), low, high);
    __m256i b = clamp_avx2(_mm256_xor_si256(_mm256_loadu_si256(at + 1), sign), low, high);
    a = _mm256_srlv_epi64(_mm256_sub_epi64(a, low), shift);
    b = _mm256_srlv_epi64(_mm256_sub_epi64(b, low), shift);
    _mm256_storeu_si256((__m256i *)(cells + i),
                        _mm256_permute4x64_epi64(HALVES(a, b, LOW_HALVES), BACK_IN_ORDER));
  }
  return i;
}
#endif

void key_map_cells(const struct key_map *map, const uint64_t *keys, size_t count, uint32_t *cells,
                   bool avx2) {
  size_t i = 0;
#if HAVE_AVX2
  if (avx2)
    i = (is_wide(map) ? wide_cells_avx2 : narrow_cells_avx2)(map, keys, count, cells);
#endif
  (void)avx2;
  for (; i < count; i++) {
    const int64_t key = squeeze(clamp(signed_key(keys[i]), map->low, map->high), map->gap);
    cells[i] = (uint32_t)(((uint64_t)key - (uint64_t)map->origin) >> map->shift);
  }
}
