#include "auc/sorted.h"

#include "base/bits.h"
#include "base/vector.h"
#include "sort/key-block.h"

enum { ROWS_A_POLL = 1 << 18 };

/* The sweep so far, and the tie that it is in the middle of. */
struct walk {
  struct sweep sweep;
  size_t negatives, positives;
};

ALWAYS_INLINE size_t ones(uint64_t bits) {
  return (size_t)__builtin_popcountll(bits);
}

ALWAYS_INLINE void end_tie(struct walk *walk) {
  sweep_past_tie(&walk->sweep, walk->negatives, walk->positives);
  walk->negatives = walk->positives = 0;
}

/* The places of the set bits, summed one binary digit at a time. */
ALWAYS_INLINE size_t sum_of_places(uint64_t bits) {
  return ones(bits & 0xaaaaaaaaaaaaaaaaU) + 2 * ones(bits & 0xccccccccccccccccU) +
         4 * ones(bits & 0xf0f0f0f0f0f0f0f0U) + 8 * ones(bits & 0xff00ff00ff00ff00U) +
         16 * ones(bits & 0xffff0000ffff0000U) + 32 * ones(bits & 0xffffffff00000000U);
}

/* `fresh` marks the rows whose score differs from the one before. */
ALWAYS_INLINE void walk_word(struct walk *walk, uint64_t positive, uint64_t fresh, size_t count) {
  uint64_t ahead = low_bits(count);
  if (fresh == UINT64_MAX) {
    const uint64_t first_63 = positive & low_bits(63);
    const size_t positives = ones(first_63);
    end_tie(walk);
    walk->sweep.pairs.won += sum_of_places(first_63) - positives * (positives - 1) / 2;
    sweep_past(&walk->sweep, 63 - positives, positives);
    ahead = SIGN_BIT;
    fresh = 0;
  }
  for (;; fresh &= fresh - 1) {
    const uint64_t tie = ahead & (fresh - 1) & ~fresh;
    walk->positives += ones(tie & positive);
    walk->negatives += ones(tie & ~positive);
    if (fresh == 0)
      return;
    end_tie(walk);
    ahead &= ~tie;
  }
}

ALWAYS_INLINE bool walk_rows(struct job *job, const struct classed_scores *input,
                             struct pairs *pairs) {
  const size_t size = input->scores.size;
  uint64_t keys[1 + BLOCK], rises = 0, falls = 0;
  struct walk walk = {0};
  keys_load(&input->scores, 0, 1, keys, false);
  for (size_t from = 0; from < size; from += BLOCK) {
    const size_t count = size_min(BLOCK, size - from);
    walk.sweep.pairs.missing |= !keys_load(&input->scores, from, count, keys + 1, job->avx2);
    for (size_t at = 0; at < count; at += 64) {
      const size_t rows = size_min(64, count - at);
      const struct comparison step = keys_compare(keys + at + 1, keys + at, rows, job->avx2);
      const uint64_t fresh = ~step.equal & low_bits(rows);
      rises |= step.greater;
      falls |= fresh & ~step.greater;
      if (rises != 0 && falls != 0)
        return false;
      walk_word(&walk, input->positive[(from + at) / 64], fresh, rows);
    }
    keys[0] = keys[count];
    if (from % ROWS_A_POLL == 0)
      job_poll(job);
  }
  end_tie(&walk);
  *pairs = falls != 0 ? pairs_reversed(walk.sweep.pairs, input->rows) : walk.sweep.pairs;
  return true;
}

TARGET_AVX2 static bool walk_rows_avx2(struct job *job, const struct classed_scores *input,
                                       struct pairs *pairs) {
  return walk_rows(job, input, pairs);
}

bool pairs_of_sorted(struct job *job, const struct classed_scores *input, struct pairs *pairs) {
  return job->avx2 ? walk_rows_avx2(job, input, pairs) : walk_rows(job, input, pairs);
}
