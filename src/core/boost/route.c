#include "boost/route.h"

#include <string.h>

#include "base/vector.h"

ALWAYS_INLINE void record(struct parting *parting, size_t word, uint64_t inside, uint64_t moved) {
  const uint64_t among = parting->among[word], sides[2] = {inside & ~moved & among, moved & among};
  parting->sides[0][word] = sides[0];
  parting->sides[1][word] = sides[1];
  parting->counts[0] += (size_t)__builtin_popcountll(sides[0]);
  parting->counts[1] += (size_t)__builtin_popcountll(sides[1]);
}

typedef uint8_t bytes __attribute__((vector_size(16)));

/* A bit for each byte of a mask. The product adds up eight bytes, in either byte order. */
static inline uint64_t mask_bits(bytes mask) {
  mask &= (bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  uint64_t halves[2];
  memcpy(halves, &mask, sizeof halves);
  const uint64_t ones = 0x0101010101010101U;
  return (halves[0] * ones) >> 56 | (halves[1] * ones) >> 56 << 8;
}

ALWAYS_INLINE void route_portable(struct boost_split split, uint8_t new_leaf, const uint8_t *bins,
                                  uint8_t *leaves, size_t words, struct parting *parting) {
  const uint8_t shift = split.moves_missing, least = least_moved(split);
  const uint8_t change = split.leaf ^ new_leaf;
  for (size_t word = 0; word < words; word++) {
    uint64_t inside_bits = 0, moved_bits = 0;
    for (size_t k = 0; k < WORD_ROWS; k += sizeof(bytes)) {
      bytes bin, leaf;
      memcpy(&bin, bins + word * WORD_ROWS + k, sizeof bin);
      memcpy(&leaf, leaves + word * WORD_ROWS + k, sizeof leaf);
      const bytes inside = (bytes)(leaf == split.leaf);
      const bytes moved = inside & (bytes)(bin - shift >= least);
      leaf ^= moved & change;
      memcpy(leaves + word * WORD_ROWS + k, &leaf, sizeof leaf);
      inside_bits |= mask_bits(inside) << k;
      moved_bits |= mask_bits(moved) << k;
    }
    if (parting != NULL)
      record(parting, word, inside_bits, moved_bits);
  }
}

#if HAVE_AVX2
TARGET_AVX2 ALWAYS_INLINE void route_vector(struct boost_split split, uint8_t new_leaf,
                                            const uint8_t *bins, uint8_t *leaves, size_t words,
                                            struct parting *parting) {
  const __m256i shift = _mm256_set1_epi8((char)split.moves_missing);
  const __m256i least = _mm256_set1_epi8((char)least_moved(split));
  const __m256i parent = _mm256_set1_epi8((char)split.leaf);
  const __m256i change = _mm256_set1_epi8((char)(split.leaf ^ new_leaf));
  for (size_t word = 0; word < words; word++) {
    uint64_t inside_bits = 0, moved_bits = 0;
#pragma GCC unroll 2
    for (size_t k = 0; k < WORD_ROWS; k += sizeof(__m256i)) {
      __m256i *place = (__m256i *)(leaves + word * WORD_ROWS + k);
      const __m256i *source = (const __m256i *)(bins + word * WORD_ROWS + k);
      const __m256i bin = _mm256_sub_epi8(_mm256_loadu_si256(source), shift);
      const __m256i leaf = _mm256_loadu_si256(place), inside = _mm256_cmpeq_epi8(leaf, parent);
      const __m256i high = _mm256_cmpeq_epi8(_mm256_max_epu8(bin, least), bin);
      const __m256i moved = _mm256_and_si256(inside, high);
      _mm256_storeu_si256(place, _mm256_xor_si256(leaf, _mm256_and_si256(moved, change)));
      inside_bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(inside) << k;
      moved_bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(moved) << k;
    }
    if (parting != NULL)
      record(parting, word, inside_bits, moved_bits);
  }
}

TARGET_AVX2 static void route_avx2(struct boost_split split, uint8_t new_leaf, const uint8_t *bins,
                                   uint8_t *leaves, size_t words) {
  route_vector(split, new_leaf, bins, leaves, words, NULL);
}

TARGET_AVX2 static void part_avx2(struct boost_split split, uint8_t new_leaf, const uint8_t *bins,
                                  uint8_t *leaves, size_t words, struct parting *parting) {
  struct parting local = *parting; /* stays in registers, since no store can alias it */
  route_vector(split, new_leaf, bins, leaves, words, &local);
  *parting = local;
}
#endif

void route_rows(struct boost_split split, uint8_t new_leaf, const uint8_t *bins, uint8_t *leaves,
                size_t words, bool avx2) {
#if HAVE_AVX2
  if (avx2) {
    route_avx2(split, new_leaf, bins, leaves, words);
    return;
  }
#endif
  (void)avx2;
  route_portable(split, new_leaf, bins, leaves, words, NULL);
}

void part_rows(struct boost_split split, uint8_t new_leaf, const uint8_t *bins, uint8_t *leaves,
               size_t words, bool avx2, struct parting *parting) {
  parting->counts[0] = parting->counts[1] = 0;
#if HAVE_AVX2
  if (avx2) {
    part_avx2(split, new_leaf, bins, leaves, words, parting);
    return;
  }
#endif
  (void)avx2;
  route_portable(split, new_leaf, bins, leaves, words, parting);
}
