#include "sort/keys.h"

#include <math.h>

#include "base/lanes.h"

static bool load_doubles(const double *values, size_t count, uint64_t *keys) {
  bool missing = false;
  for (size_t i = 0; i < count; i++) {
    missing |= isnan(values[i]) != 0;
    keys[i] = key_of_double(values[i]);
  }
  return !missing;
}

#if HAVE_AVX2
TARGET_AVX2 static bool load_doubles_avx2(const double *values, size_t count, uint64_t *keys) {
  const __m256i sign = _mm256_set1_epi64x(INT64_MIN);
  __m256d missing = _mm256_setzero_pd();
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    __builtin_prefetch(values + i + 512, 0, 2); /* the next block, across the end of a page */
    const __m256d value = _mm256_loadu_pd(values + i);
    const __m256i bits = _mm256_castpd_si256(value);
    const __m256d above = _mm256_castsi256_pd(_mm256_xor_si256(bits, sign));
    const __m256d below = _mm256_castsi256_pd(_mm256_sub_epi64(_mm256_setzero_si256(), bits));
    missing = _mm256_or_pd(missing, _mm256_cmp_pd(value, value, _CMP_UNORD_Q));
    _mm256_storeu_si256((__m256i *)(keys + i),
                        _mm256_castpd_si256(_mm256_blendv_pd(above, below, value)));
  }
  const bool complete = _mm256_movemask_pd(missing) == 0;
  _mm256_zeroupper();
  return load_doubles(values + i, count - i, keys + i) && complete;
}
#endif

static bool load_int32(const int32_t *values, size_t count, uint64_t *keys) {
  bool missing = false;
  for (size_t i = 0; i < count; i++) {
    missing |= values[i] == INT32_MIN;
    keys[i] = (uint64_t)(int64_t)values[i] ^ SIGN_BIT;
  }
  return !missing;
}

static bool load_int64(const char *values, size_t count, uint64_t *keys) {
  bool missing = false;
  memcpy(keys, values, count * sizeof *keys);
  for (size_t i = 0; i < count; i++) {
    keys[i] ^= SIGN_BIT;
    missing |= keys[i] == 0;
  }
  return !missing;
}

bool keys_load(const struct scores *scores, size_t from, size_t count, uint64_t *keys, bool avx2) {
  if (count == 0)
    return true;
  if (scores->type == SCORE_INT32)
    return load_int32((const int32_t *)scores->values + from, count, keys);
  if (scores->type == SCORE_INT64)
    return load_int64((const char *)scores->values + from * sizeof *keys, count, keys);
#if HAVE_AVX2
  if (avx2)
    return load_doubles_avx2((const double *)scores->values + from, count, keys);
#endif
  (void)avx2;
  return load_doubles((const double *)scores->values + from, count, keys);
}

/* As double_of_key(). Returns how many it stored. */
TARGET_AVX2 static size_t store_doubles_avx2(const uint64_t *keys, size_t count, double *values) {
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const longs4 key = *(const longs4 *)(keys + i), negative = (key >> 63) - 1;
    *(longs4 *)(values + i) = (((key ^ SIGN_BIT) ^ negative) - negative) | (negative & SIGN_BIT);
  }
  return i;
}

void keys_store(const uint64_t *keys, size_t count, enum score_type type, void *values, bool avx2) {
  size_t i = avx2 && type == SCORE_DOUBLE ? store_doubles_avx2(keys, count, values) : 0;
  for (; i < count; i++) {
    const uint64_t whole = keys[i] ^ SIGN_BIT;
    if (type == SCORE_DOUBLE)
      ((double *)values)[i] = double_of_key(keys[i]);
    else if (type == SCORE_INT32)
      ((int32_t *)values)[i] = (int32_t)(int64_t)whole;
    else
      memcpy((char *)values + i * sizeof whole, &whole, sizeof whole);
  }
}
