/* A counter-based generator: the SplitMix64 mix of a counter. Each replicate takes the stream of
 * its own index, so results do not depend on the threads. */
#ifndef ROCRANK_BASE_RANDOM_H
#define ROCRANK_BASE_RANDOM_H

#include <stdint.h>

#include "base/rounding.h"

struct stream {
  uint64_t counter;
};

static inline uint64_t mix_bits(uint64_t z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

static inline uint64_t stream_next(struct stream *stream) {
  stream->counter += 0x9e3779b97f4a7c15U;
  return mix_bits(stream->counter);
}

static inline struct stream stream_for(uint64_t key, uint64_t index) {
  return (struct stream){mix_bits(mix_bits(key) + mix_bits(index + 1))};
}

/* In [0, 1). */
static inline double stream_uniform(struct stream *stream) {
  return (double)(stream_next(stream) >> 11) * 0x1p-53;
}

/* A whole number below `bound`, with a bias under bound / 2^64. */
static inline uint64_t stream_below(struct stream *stream, uint64_t bound) {
  __extension__ typedef unsigned __int128 wide;
  return (uint64_t)(((wide)stream_next(stream) * bound) >> 64);
}

#endif
