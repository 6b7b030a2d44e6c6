#include "auc/index.h"

#include "base/bits.h"
#include "base/vector.h"
#include "sort/sort.h"

/* A crowded cell is sorted, and searched by halves. Keys far smaller than the largest are rare in
 * most data, and share the cell at zero. */
enum { CROWDED = 24, LANES = 4, BINADES_KEPT = 9 };

static unsigned cell_bits(size_t size) {
  return bit_length(size) + 1;
}

struct pair_index pair_index_new(struct job *job, size_t capacity, enum score_type type) {
  const size_t cells = (size_t)1 << cell_bits(capacity);
  return (struct pair_index){
      .keys = job_alloc(job, capacity, sizeof(uint64_t)),
      .dealt = job_alloc(job, capacity + 2 * (size_t)LANES, sizeof(uint64_t)),
      .cells = job_alloc(job, capacity, sizeof(uint32_t)),
      .starts = job_alloc(job, cells + 16, sizeof(uint32_t)),
      /* The vector path pads the set with the greatest key, which only an integer64 can be. */
      .avx2 = job->avx2 && type != SCORE_INT64};
}

#if HAVE_AVX2
TARGET_AVX2 static bool accumulate_avx2(uint32_t *counts, size_t size) {
  __m256i carried = _mm256_setzero_si256(), most = carried;
  for (size_t i = 0; i < size; i += 8) {
    __m256i x = _mm256_load_si256((const __m256i *)(counts + i));
    most = _mm256_max_epi32(most, x);
    x = _mm256_add_epi32(x, _mm256_slli_si256(x, 4));
    x = _mm256_add_epi32(x, _mm256_slli_si256(x, 8));
    x = _mm256_add_epi32(x, _mm256_shuffle_epi32(_mm256_permute2x128_si256(x, x, 0x08), 0xff));
    _mm256_store_si256((__m256i *)(counts + i), _mm256_add_epi32(x, carried));
    carried = _mm256_add_epi32(carried, _mm256_permutevar8x32_epi32(x, _mm256_set1_epi32(7)));
  }
  return _mm256_movemask_epi8(_mm256_cmpgt_epi32(most, _mm256_set1_epi32(CROWDED))) != 0;
}
#endif

/* Turns counts into running sums, and says whether a cell is crowded. */
static bool accumulate(uint32_t *counts, size_t size, bool avx2) {
#if HAVE_AVX2
  if (avx2)
    return accumulate_avx2(counts, size);
#endif
  (void)avx2;
  bool crowded = false;
  uint32_t sum = 0;
  for (size_t i = 0; i < size; i++) {
    crowded |= counts[i] > CROWDED;
    counts[i] = sum += counts[i];
  }
  return crowded;
}

/* A crowded cell holds one of every CROWDED keys. */
static void sort_crowded(struct pair_index *index, size_t size) {
  for (size_t at = 0; at < size; at += CROWDED) {
    uint32_t cell;
    key_map_cells(&index->map, index->dealt + at, 1, &cell, false);
    const size_t start = index->starts[cell], end = index->starts[cell + 1];
    if (end - start > CROWDED) {
      sort_keys(index->dealt + start, index->keys, end - start);
      at = end - CROWDED;
    }
  }
}

void pair_index_build(struct pair_index *index, size_t size) {
  const uint64_t *restrict keys = index->keys;
  uint64_t *restrict dealt = index->dealt;
  uint32_t *restrict cells = index->cells, *restrict starts = index->starts;

  const struct key_range range = range_of_keys(keys, size, index->avx2);
  const uint64_t largest = size_max(key_magnitude(range.low), key_magnitude(range.high));
  const uint64_t gap = largest > BINADES_KEPT * BINADE ? largest - BINADES_KEPT * BINADE : 0;
  index->map = key_map_over(range, gap, cell_bits(size));
  key_map_cells(&index->map, keys, size, cells, index->avx2);

  memset(starts, 0, (index->map.cells + 9) * sizeof *starts);
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++)
    starts[cells[i]]++;
  const bool crowded = accumulate(starts, index->map.cells + 1, index->avx2);
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++)
    dealt[--starts[cells[i]]] = keys[i];
  memset(dealt + size, 0xff, 2 * (size_t)LANES * sizeof *dealt);
  if (crowded)
    sort_crowded(index, size);
}

struct standing {
  uint64_t key, below, equal;
};

/* How many of the sorted keys are below this one, or with `or_equal`, not above it. */
ALWAYS_INLINE size_t rank_among(const uint64_t *sorted, size_t size, uint64_t key, bool or_equal) {
  size_t rank = 0;
  for (; size > 1; size -= size / 2) {
    const uint64_t middle = sorted[rank + size / 2 - 1];
    rank += (or_equal ? middle <= key : middle < key) ? size / 2 : 0;
  }
  return rank + (or_equal ? sorted[rank] <= key : sorted[rank] < key);
}

/* Crowds are mostly ties, so the last answer is often the next one too. */
static void stand_in_crowd(const uint64_t *sorted, size_t size, uint64_t key,
                           struct standing *last) {
  if (key == last->key)
    return;
  last->key = key;
  const size_t searched = sorted[0] == sorted[size - 1] ? 1 : size, each = searched == 1 ? size : 1;
  last->below = each * rank_among(sorted, searched, key, false);
  last->equal = each * rank_among(sorted, searched, key, true) - last->below;
}

#if HAVE_AVX2
TARGET_AVX2 ALWAYS_INLINE uint64_t sum_lanes(__m256i x) {
  uint64_t lanes[LANES];
  _mm256_storeu_si256((__m256i *)lanes, x);
  return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

/* Keys past the end of a cell are greater than any key in it, so reading on does no harm. */
TARGET_AVX2 static struct pairs probe_avx2(const struct pair_index *index, const uint64_t *keys,
                                           const uint32_t *cells, size_t count,
                                           const uint64_t *soon) {
  const uint32_t *starts = index->starts;
  const uint64_t *dealt = index->dealt;
  const __m256i sign = _mm256_set1_epi64x(INT64_MIN);
  __m256i below_lanes = _mm256_setzero_si256(), equal_lanes = below_lanes;
  uint64_t below = 0, equal = 0;
  struct standing last = {0, 0, 0};
  for (size_t i = 0; i < count; i++) {
    __builtin_prefetch(soon + i, 0, 2);
    size_t at = starts[cells[i]];
    const size_t end = starts[cells[i] + 1];
    below += at;
    if (__builtin_expect(end - at > CROWDED, 0)) {
      stand_in_crowd(dealt + at, end - at, keys[i], &last);
      below += last.below;
      equal += last.equal;
      continue;
    }
    const __m256i key = _mm256_xor_si256(_mm256_set1_epi64x((long long)keys[i]), sign);
    do {
      const __m256i others =
          _mm256_xor_si256(_mm256_loadu_si256((const __m256i *)(dealt + at)), sign);
      below_lanes = _mm256_sub_epi64(below_lanes, _mm256_cmpgt_epi64(key, others));
      equal_lanes = _mm256_sub_epi64(equal_lanes, _mm256_cmpeq_epi64(key, others));
      at += LANES;
    } while (__builtin_expect(at < end, 0));
  }
  return (struct pairs){.won = below + sum_lanes(below_lanes),
                        .tied = equal + sum_lanes(equal_lanes)};
}
#endif

struct pairs pair_index_probe(const struct pair_index *index, const uint64_t *keys, size_t count,
                              const uint64_t *soon) {
  uint32_t cells[KEY_BLOCK];
  key_map_cells(&index->map, keys, count, cells, index->avx2);
#if HAVE_AVX2
  if (index->avx2)
    return probe_avx2(index, keys, cells, count, soon);
#endif
  uint64_t below = 0, equal = 0;
  struct standing last = {0, 0, 0}; /* no score has the key 0 */
  for (size_t i = 0; i < count; i++) {
    __builtin_prefetch(soon + i, 0, 2);
    const size_t start = index->starts[cells[i]], end = index->starts[cells[i] + 1];
    const uint64_t *others = index->dealt + start;
    below += start;
    if (end - start > CROWDED) {
      stand_in_crowd(others, end - start, keys[i], &last);
      below += last.below;
      equal += last.equal;
      continue;
    }
    /* Two keys are read whatever the cell holds, which spares most mispredicted branches. */
    below += (uint64_t)(others[0] < keys[i]) + (others[1] < keys[i]);
    equal += (uint64_t)((others[0] == keys[i]) & (end > start)) +
             (uint64_t)((others[1] == keys[i]) & (end > start + 1));
    for (size_t k = 2; k < end - start; k++) {
      below += others[k] < keys[i];
      equal += others[k] == keys[i];
    }
  }
  return (struct pairs){.won = below, .tied = equal};
}
