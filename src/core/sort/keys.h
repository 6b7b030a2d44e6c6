/* Scores as unsigned 64-bit keys in the same order. Nothing is rounded, and -0 ties with 0. */
#ifndef ROCRANK_SORT_KEYS_H
#define ROCRANK_SORT_KEYS_H

#include <string.h>

#include "base/job.h"

#define SIGN_BIT ((uint64_t)1 << 63)
#define BINADE ((uint64_t)1 << 52) /* the keys between a double and twice that */

/* Long columns are read so many keys at a time, which stay in the nearest cache. */
enum { KEY_BLOCK = 512 };

enum score_type { SCORE_DOUBLE, SCORE_INT32, SCORE_INT64 };

/* NaN is missing, as is the least value of each integer type. */
struct scores {
  const void *values;
  enum score_type type;
  size_t size;
};

static inline size_t score_bytes(enum score_type type) {
  return type == SCORE_INT32 ? sizeof(int32_t) : sizeof(double);
}

static inline uint64_t key_of_double(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  const uint64_t negative = 0 - (bits >> 63);
  return (((bits & ~SIGN_BIT) ^ negative) - negative) ^ SIGN_BIT;
}

static inline double double_of_key(uint64_t key) {
  const uint64_t negative = (key >> 63) - 1;
  const uint64_t bits = (((key ^ SIGN_BIT) ^ negative) - negative) | (negative & SIGN_BIT);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline int64_t signed_key(uint64_t key) {
  return (int64_t)(key ^ SIGN_BIT);
}

/* Writes the keys of `count` rows from row `from` on. Returns false if a score is missing. */
bool keys_load(const struct scores *scores, size_t from, size_t count, uint64_t *keys, bool avx2);

/* The inverse: writes `count` scores of that type. */
void keys_store(const uint64_t *keys, size_t count, enum score_type type, void *values);

/* Bit i says how a[i] stands to b[i]. */
struct comparison {
  uint64_t greater, equal;
};

/* At most 64 pairs. */
struct comparison keys_compare(const uint64_t *a, const uint64_t *b, size_t count, bool avx2);

#endif
