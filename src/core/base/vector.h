/* The vector paths are compiled where HAVE_AVX2 is 1, and taken when job->avx2 is set. They must
 * give the same bits as the portable path, so the target leaves out `fma`. GCC misaligns the stack
 * for them on Windows. */
#ifndef ROCRANK_BASE_VECTOR_H
#define ROCRANK_BASE_VECTOR_H

#include <stdbool.h>

#include "base/rounding.h"

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>
#define HAVE_AVX2 1
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define HAVE_AVX2 0
#define TARGET_AVX2
#endif

/* One body marked so, called from a plain and from a TARGET_AVX2 function, is compiled for both. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

static inline bool cpu_has_avx2(void) {
#if HAVE_AVX2
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

#endif
