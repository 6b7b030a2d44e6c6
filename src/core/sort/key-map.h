/* A rising map from a range of keys to cells of equal width.
 *
 * Half of all keys are doubles smaller than 1, so a range that holds 0 is mostly empty. The map
 * squeezes that gap shut: all keys within `gap` of zero's share one cell. */
#ifndef ROCRANK_SORT_KEY_MAP_H
#define ROCRANK_SORT_KEY_MAP_H

#include "sort/keys.h"

struct key_range {
  uint64_t low, high;
};

struct key_map {
  int64_t low, high, gap, origin; /* as signed keys */
  unsigned shift;
  size_t cells;
};

static inline uint64_t key_magnitude(uint64_t key) {
  return key >= SIGN_BIT ? key - SIGN_BIT : SIGN_BIT - key;
}

struct key_range range_of_keys(const uint64_t *keys, size_t count, bool avx2);

/* Has at most 2^bits cells, and more than half of that if the range has so many keys. */
struct key_map key_map_over(struct key_range range, uint64_t gap, unsigned bits);

/* Keys outside the range go to its end cells. */
void key_map_cells(const struct key_map *map, const uint64_t *keys, size_t count, uint32_t *cells,
                   bool avx2);

#endif
