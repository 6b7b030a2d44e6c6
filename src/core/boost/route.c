#include "boost/route.h"

#include <string.h>

#include "base/vector.h"

/* A bit for each of 64 rows: those in the split's leaf, and those that leave it. */
struct routed {
  uint64_t inside, moved;
};

/* `change` turns the number of the split's leaf into the new one's, by exclusive or. */
typedef struct routed word_router(struct boost_split split, uint8_t change, const uint8_t *bins,
                                  uint8_t *leaves);

typedef uint8_t bytes __attribute__((vector_size(16)));

/* A bit for each byte of a mask. The product adds up eight bytes, in either byte order. */
static inline uint64_t mask_bits(bytes mask) {
  mask &= (bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  uint64_t halves[2];
  memcpy(halves, &mask, sizeof halves);
  const uint64_t ones = 0x0101010101010101U;
  return (halves[0] * ones) >> 56 | (halves[1] * ones) >> 56 << 8;
}

static inline struct routed route_word(struct boost_split split, uint8_t change,
                                       const uint8_t *bins, uint8_t *leaves) {
  struct routed rows = {0, 0};
  for (size_t k = 0; k < WORD_ROWS; k += sizeof(bytes)) {
    bytes bin, leaf;
    memcpy(&bin, bins + k, sizeof bin);
    memcpy(&leaf, leaves + k, sizeof leaf);
    const bytes inside = (bytes)(leaf == split.leaf);
    const bytes moved = inside & (bytes)(bin - (uint8_t)split.moves_missing >= least_moved(split));
    leaf ^= moved & change;
    memcpy(leaves + k, &leaf, sizeof leaf);
    rows.inside |= mask_bits(inside) << k;
    rows.moved |= mask_bits(moved) << k;
  }
  return rows;
}

ALWAYS_INLINE void route_words(word_router *route, struct boost_split split, uint8_t change,
                               const uint8_t *bins, uint8_t *leaves, size_t words,
                               struct parting *parting) {
  if (parting == NULL) {
    for (size_t word = 0; word < words; word++)
      route(split, change, bins + word * WORD_ROWS, leaves + word * WORD_ROWS);
    return;
  }
  struct parting p = *parting; /* stays in registers, since no store can alias it */
  for (size_t word = 0; word < words; word++) {
    const struct routed rows =
        route(split, change, bins + word * WORD_ROWS, leaves + word * WORD_ROWS);
    const uint64_t stayed = rows.inside & ~rows.moved & p.among[word],
                   moved = rows.moved & p.among[word];
    p.counts[0] += (size_t)__builtin_popcountll(p.sides[0][word] = stayed);
    p.counts[1] += (size_t)__builtin_popcountll(p.sides[1][word] = moved);
  }
  *parting = p;
}

#if HAVE_AVX2
TARGET_AVX2 static inline struct routed route_word_avx2(struct boost_split split, uint8_t change,
                                                        const uint8_t *bins, uint8_t *leaves) {
  typedef uint8_t wide __attribute__((vector_size(32), aligned(1), may_alias));
  struct routed rows = {0, 0};
#pragma GCC unroll 2
  for (size_t k = 0; k < WORD_ROWS; k += sizeof(wide)) {
    const wide bin = *(const wide *)(bins + k), leaf = *(wide *)(leaves + k);
    const wide inside = (wide)(leaf == split.leaf);
    const wide moved = inside & (wide)(bin - (uint8_t)split.moves_missing >= least_moved(split));
    *(wide *)(leaves + k) = leaf ^ (moved & change);
    rows.inside |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)inside) << k;
    rows.moved |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)moved) << k;
  }
  return rows;
}
#else
#define route_word_avx2 route_word
#endif

TARGET_AVX2 static void route_avx2(struct boost_split split, uint8_t change, const uint8_t *bins,
                                   uint8_t *leaves, size_t words, struct parting *parting) {
  route_words(route_word_avx2, split, change, bins, leaves, words, parting);
}

void route_rows(struct boost_split split, uint8_t new_leaf, const uint8_t *bins, uint8_t *leaves,
                size_t words, bool avx2, struct parting *parting) {
  if (avx2)
    route_avx2(split, split.leaf ^ new_leaf, bins, leaves, words, parting);
  else
    route_words(route_word, split, split.leaf ^ new_leaf, bins, leaves, words, parting);
}
