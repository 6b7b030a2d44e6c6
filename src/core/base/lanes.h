/* Short vectors in the compiler's own notation, so that one body serves every processor. All
 * arithmetic is lane by lane, and so gives the same bits whatever instructions carry it out. The
 * helpers are macros because passing a vector by value would change a function's ABI. */
#ifndef ROCRANK_BASE_LANES_H
#define ROCRANK_BASE_LANES_H

#include <stdint.h>

#include "base/vector.h"

typedef float floats8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t ints8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint32_t words8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef double doubles4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t longs4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint16_t shorts16 __attribute__((vector_size(32), aligned(2), may_alias));

#define FLOATS8_ABS(x) ((floats8)((ints8)(x)&INT32_MAX))

/* max(x, 0), by clearing the lanes whose sign is set. */
#define FLOATS8_POSITIVE(x) ((floats8)((ints8)(x) & ~((ints8)(x) >> 31)))

#define FLOATS8_SUM(x)                                                                             \
  ((((x)[0] + (x)[4]) + ((x)[1] + (x)[5])) + (((x)[2] + (x)[6]) + ((x)[3] + (x)[7])))

#define UNROLLED _Pragma("GCC unroll 16")

/* From the inlined `void body(context, index, worker)`, defines `body_task(job)`: the task function
 * for that job's processor. */
#define VECTOR_TASK(body)                                                                          \
  static void body##_portable(void *context, size_t index, size_t worker) {                        \
    body(context, index, worker);                                                                  \
  }                                                                                                \
  TARGET_AVX2 static void body##_avx2(void *context, size_t index, size_t worker) {                \
    body(context, index, worker);                                                                  \
  }                                                                                                \
  static task_function *body##_task(const struct job *job) {                                       \
    return job->avx2 ? body##_avx2 : body##_portable;                                              \
  }

#endif
