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

void keys_store(const uint64_t *keys, size_t count, enum score_type type, void *values) {
  size_t i = 0;
  for (; type == SCORE_DOUBLE && i + 4 <= count; i += 4) { /* as double_of_key() */
    const longs4 key = *(const longs4 *)(keys + i), negative = (key >> 63) - 1;
    *((longs4 *)values + i / 4) =
        (((key ^ SIGN_BIT) ^ negative) - negative) | (negative & SIGN_BIT);
  }
  for (; i < count; i++)
    if (type == SCORE_DOUBLE)
      ((double *)values)[i] = double_of_key(keys[i]);
    else if (type == SCORE_INT32)
      ((int32_t *)values)[i] = (int32_t)signed_key(keys[i]);
    else
      memcpy((char *)values + i * sizeof *keys, &(int64_t){signed_key(keys[i])}, sizeof *keys);
}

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
