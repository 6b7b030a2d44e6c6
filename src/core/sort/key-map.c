/* GCC must be asked to turn these plain loops into vector code. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic")
#endif

#include "sort/key-map.h"

#include "base/bits.h"
#include "base/vector.h"

ALWAYS_INLINE struct key_range find_range(const uint64_t *keys, size_t count) {
  int64_t low = INT64_MAX, high = INT64_MIN;
  for (size_t i = 0; i < count; i++) {
    low = signed_key(keys[i]) < low ? signed_key(keys[i]) : low;
    high = signed_key(keys[i]) > high ? signed_key(keys[i]) : high;
  }
  return (struct key_range){(uint64_t)low ^ SIGN_BIT, (uint64_t)high ^ SIGN_BIT};
}

TARGET_AVX2 static struct key_range find_range_avx2(const uint64_t *keys, size_t count) {
  return find_range(keys, count);
}

struct key_range range_of_keys(const uint64_t *keys, size_t count, bool avx2) {
  return avx2 ? find_range_avx2(keys, count) : find_range(keys, count);
}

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

static inline int32_t clamp_half(int32_t x, int32_t least, int32_t most) {
  x = x < least ? least : x;
  return x > most ? most : x;
}

/* In a wide map the high half of a key settles its cell, and a vector holds twice as many. */
ALWAYS_INLINE void find_cells(struct key_map map, const uint64_t *restrict keys, size_t count,
                              uint32_t *restrict cells) {
  if (map.shift < 32 || (uint32_t)(map.low | map.high) != 0) {
    for (size_t i = 0; i < count; i++) {
      const int64_t key = clamp(signed_key(keys[i]), map.low, map.high);
      cells[i] = (uint32_t)(((uint64_t)key - (uint64_t)map.origin) >> map.shift);
    }
    return;
  }
  const int32_t low = (int32_t)(map.low >> 32), high = (int32_t)(map.high >> 32);
  const int32_t gap = (int32_t)(map.gap >> 32);
  for (size_t i = 0; i < count; i++) {
    const int32_t half = clamp_half((int32_t)((uint32_t)(keys[i] >> 32) ^ 1U << 31), low, high);
    const int32_t squeezed = half - clamp_half(half, -gap, gap);
    cells[i] = ((uint32_t)squeezed - (uint32_t)(map.origin >> 32)) >> (map.shift - 32);
  }
}

TARGET_AVX2 static void find_cells_avx2(const struct key_map *map, const uint64_t *keys,
                                        size_t count, uint32_t *cells) {
  find_cells(*map, keys, count, cells);
}

void key_map_cells(const struct key_map *map, const uint64_t *keys, size_t count, uint32_t *cells,
                   bool avx2) {
  if (avx2)
    find_cells_avx2(map, keys, count, cells);
  else
    find_cells(*map, keys, count, cells);
}
