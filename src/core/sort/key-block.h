/* Small steps on a block of keys that is in cache. */
#ifndef ROCRANK_SORT_KEY_BLOCK_H
#define ROCRANK_SORT_KEY_BLOCK_H

#include "sort/key-map.h"

enum { BLOCK = 512, BLOCK_WORDS = BLOCK / 64, BLOCK_SLACK = 4 };

static const struct key_range EMPTY_RANGE = {UINT64_MAX, 0};

/* Bit i says how a[i] stands to b[i]. */
struct comparison {
  uint64_t greater, equal;
};

/* At most 64 pairs. */
struct comparison keys_compare(const uint64_t *a, const uint64_t *b, size_t count, bool avx2);

/* Copies the keys whose bit, after an exclusive or with `flip`, is set, and returns their number.
 * `kept` may be `keys`, and needs room for BLOCK_SLACK keys past those. */
size_t keys_select(const uint64_t *keys, size_t count, const uint64_t *bits, uint64_t flip,
                   uint64_t *kept, bool avx2);

/* Widens a range to hold these keys. */
void keys_cover(const uint64_t *keys, size_t count, struct key_range *range, bool avx2);

#endif
