#include "auc/scatter.h"

#include <stdatomic.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "base/vector.h"

enum { ROWS_A_TASK = 64 * BLOCK, CHUNKS_A_TASK = 64 };

/* What one worker has scattered. Chain 2 b + c holds class c of bucket b. Chunks are aligned to
 * their size, so a cursor shows by itself when its chunk is full. */
struct lane {
  _Alignas(64) uint64_t **cursor;
  struct chunk **oldest;
  size_t *chunks;
  struct chunk *spare, *fresh, *fresh_end;
  struct peeled peeled;
  bool missing;
};

struct source_chunk {
  struct chunk *chunk;
  bool positive;
};

struct scattering {
  const struct classed_scores *input;
  struct source_chunk *sources;
  size_t source_count;
  const struct buckets *buckets;
  uint64_t peel[64];
  struct lane *lanes;
  struct chunk *pool;
  atomic_size_t pool_used;
  size_t batch;
  bool avx2, avx512;
};

static struct chunk *chunk_behind(uint64_t *cursor) {
  char *last = (char *)cursor - 1;
  return (struct chunk *)(last - (uintptr_t)last % sizeof(struct chunk));
}

static struct chunk *take_chunk(struct scattering *work, struct lane *lane) {
  struct chunk *chunk = lane->spare;
  if (chunk != NULL) {
    lane->spare = chunk->next;
    return chunk;
  }
  if (lane->fresh == lane->fresh_end) {
    lane->fresh = work->pool + atomic_fetch_add(&work->pool_used, work->batch);
    lane->fresh_end = lane->fresh + work->batch;
  }
  return lane->fresh++;
}

static uint64_t *extend_chain(struct scattering *work, struct lane *lane, size_t chain) {
  struct chunk *chunk = take_chunk(work, lane);
  chunk->next = lane->chunks[chain] == 0 ? NULL : chunk_behind(lane->cursor[chain]);
  chunk->size = CHUNK_KEYS;
  if (lane->chunks[chain]++ == 0)
    lane->oldest[chain] = chunk;
  return chunk->keys;
}

/* The keys are all of one class. */
static void scatter_class(struct scattering *work, struct lane *lane, const uint64_t *keys,
                          size_t count, bool positive) {
  const uint16_t *of_cell = work->buckets->of_cell;
  uint64_t **cursor = lane->cursor + positive;
  uint32_t cells[BLOCK];
  key_map_cells(&work->buckets->map, keys, count, cells, work->avx2);
#pragma GCC unroll 8
  for (size_t i = 0; i < count; i++)
    cells[i] = of_cell[cells[i]];
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    const size_t chain = 2 * (size_t)cells[i];
    uint64_t *at = cursor[chain];
    if (__builtin_expect((uintptr_t)at % sizeof(struct chunk) == 0, 0))
      at = extend_chain(work, lane, chain + positive);
    cursor[chain] = at + 1;
    *at = keys[i];
    __builtin_prefetch(at + 8, 1);
  }
}

/* Counts the rows at and above the peeled key, and clears the bits of those at it in `kept`. */
ALWAYS_INLINE void peel_rows(const struct scattering *work, struct peeled *peeled,
                             const uint64_t *keys, size_t count, uint64_t kept[2][BLOCK_WORDS]) {
  for (size_t at = 0; at < count; at += 64) {
    const struct comparison against =
        keys_compare(keys + at, work->peel, size_min(64, count - at), work->avx2);
    for (size_t side = 0; side < 2; side++) {
      peeled->equal[side] += (size_t)__builtin_popcountll(kept[side][at / 64] & against.equal);
      peeled->above[side] += (size_t)__builtin_popcountll(kept[side][at / 64] & against.greater);
      kept[side][at / 64] &= ~against.equal;
    }
  }
}

TARGET_AVX2 static void peel_rows_avx2(const struct scattering *work, struct peeled *peeled,
                                       const uint64_t *keys, size_t count,
                                       uint64_t kept[2][BLOCK_WORDS]) {
  peel_rows(work, peeled, keys, count, kept);
}

static void scatter_block(struct scattering *work, struct lane *lane, const uint64_t *keys,
                          const uint64_t *positive, size_t count) {
  uint64_t kept[2][BLOCK_WORDS] = {{0}}, chosen[BLOCK + BLOCK_SLACK];
  for (size_t word = 0; word < bit_words(count); word++) {
    kept[0][word] = ~positive[word];
    kept[1][word] = positive[word];
  }
  if (work->peel[0] != 0 && work->avx2)
    peel_rows_avx2(work, &lane->peeled, keys, count, kept);
  else if (work->peel[0] != 0)
    peel_rows(work, &lane->peeled, keys, count, kept);
  for (size_t side = 0; side < 2; side++)
    scatter_class(work, lane, chosen, keys_select(keys, count, kept[side], 0, chosen, work->avx2),
                  side);
}

#if HAVE_AVX2
/* Loads a whole block of doubles straight into the keys of each class. */
TARGET_AVX512 static void scatter_doubles_avx512(struct scattering *work, struct lane *lane,
                                                 size_t from) {
  const double *values = (const double *)work->input->scores.values + from;
  const uint8_t *classes = (const uint8_t *)work->input->positive + from / 8;
  const __m512i sign = _mm512_set1_epi64(INT64_MIN), zero = _mm512_setzero_si512();
  uint64_t keys[2][BLOCK + 8];
  __mmask8 complete = 0xff;
  size_t positives = 0;
  for (size_t i = 0; i < BLOCK; i += 8) {
    __builtin_prefetch(values + i + BLOCK, 0, 2);
    const __m512d value = _mm512_loadu_pd(values + i);
    const __m512i bits = _mm512_castpd_si512(value);
    const __m512i key =
        _mm512_mask_sub_epi64(_mm512_xor_si512(bits, sign), _mm512_movepi64_mask(bits), zero, bits);
    const __mmask8 positive = classes[i / 8], negative = (__mmask8)~positive;
    complete = _mm512_mask_cmp_pd_mask(complete, value, value, _CMP_ORD_Q);
    _mm512_storeu_si512(keys[1] + positives, _mm512_maskz_compress_epi64(positive, key));
    _mm512_storeu_si512(keys[0] + i - positives, _mm512_maskz_compress_epi64(negative, key));
    positives += (size_t)__builtin_popcount(positive);
  }
  lane->missing |= complete != 0xff;
  scatter_class(work, lane, keys[0], BLOCK - positives, false);
  scatter_class(work, lane, keys[1], positives, true);
}
#endif

static void scatter_rows_task(void *context, size_t index, size_t worker) {
  struct scattering *work = context;
  struct lane *lane = &work->lanes[worker];
  const struct scores *scores = &work->input->scores;
  const size_t end = size_min(scores->size, (index + 1) * ROWS_A_TASK);
  uint64_t keys[BLOCK];
  for (size_t from = index * ROWS_A_TASK; from < end; from += BLOCK) {
    const size_t count = size_min(BLOCK, end - from);
#if HAVE_AVX2
    if (work->avx512 && count == BLOCK && scores->type == SCORE_DOUBLE && work->peel[0] == 0) {
      scatter_doubles_avx512(work, lane, from);
      continue;
    }
#endif
    lane->missing |= !keys_load(scores, from, count, keys, work->avx2);
    scatter_block(work, lane, keys, work->input->positive + from / 64, count);
  }
}

static void scatter_chunks_task(void *context, size_t index, size_t worker) {
  struct scattering *work = context;
  struct lane *lane = &work->lanes[worker];
  const size_t end = size_min(work->source_count, (index + 1) * CHUNKS_A_TASK);
  uint64_t keys[BLOCK], positive[BLOCK_WORDS];
  for (size_t k = index * CHUNKS_A_TASK; k < end; k++) {
    struct chunk *chunk = work->sources[k].chunk;
    const size_t count = chunk->size;
    memcpy(keys, chunk->keys, count * sizeof *keys);
    memset(positive, work->sources[k].positive ? 0xff : 0, sizeof positive);
    chunk->next = lane->spare;
    lane->spare = chunk;
    scatter_block(work, lane, keys, positive, count);
  }
}

/* With a NULL list, only counts them. */
static size_t list_chunks(const struct bucket *bucket, struct source_chunk *list) {
  size_t count = 0;
  for (size_t side = 0; side < 2; side++)
    for (struct chunk *chunk = bucket->chain[side]; chunk != NULL; chunk = chunk->next, count++)
      if (list != NULL)
        list[count] = (struct source_chunk){chunk, side};
  return count;
}

/* Joins a worker's chains to the buckets'. */
static void join_lane(struct scattered *result, const struct lane *lane) {
  for (size_t chain = 0; chain < 2 * result->count; chain++) {
    if (lane->chunks[chain] == 0)
      continue;
    struct bucket *bucket = &result->buckets[chain / 2];
    struct chunk *newest = chunk_behind(lane->cursor[chain]);
    newest->size = (size_t)(lane->cursor[chain] - newest->keys);
    lane->oldest[chain]->next = bucket->chain[chain % 2];
    bucket->chain[chain % 2] = newest;
    bucket->rows[chain % 2] += (lane->chunks[chain] - 1) * CHUNK_KEYS + newest->size;
  }
  for (size_t side = 0; side < 2; side++) {
    result->peeled.equal[side] += lane->peeled.equal[side];
    result->peeled.above[side] += lane->peeled.above[side];
  }
  result->missing |= lane->missing;
}

static void open_lanes(struct job *job, struct scattering *work, size_t workers, size_t chains) {
  work->lanes = job_zeros(job, workers, sizeof *work->lanes);
  for (struct lane *lane = work->lanes; lane < work->lanes + workers; lane++) {
    lane->cursor = job_zeros(job, chains, sizeof *lane->cursor);
    lane->oldest = job_zeros(job, chains, sizeof *lane->oldest);
    lane->chunks = job_zeros(job, chains, sizeof *lane->chunks);
  }
}

static void close_lanes(struct job *job, struct lane *lanes, size_t workers,
                        struct scattered *result) {
  for (struct lane *lane = lanes; lane < lanes + workers; lane++) {
    join_lane(result, lane);
    job_free(job, lane->cursor);
    job_free(job, lane->oldest);
    job_free(job, lane->chunks);
  }
  job_free(job, lanes);
}

struct scattered scatter(struct job *job, const struct classed_scores *input,
                         const struct bucket *bucket, const struct buckets *buckets,
                         uint64_t peel) {
  struct scattering work = {
      .input = input, .buckets = buckets, .avx2 = job->avx2, .avx512 = job->avx512};
  for (size_t i = 0; i < 64; i++)
    work.peel[i] = peel;
  if (input == NULL) {
    work.sources = job_alloc(job, list_chunks(bucket, NULL), sizeof *work.sources);
    work.source_count = list_chunks(bucket, work.sources);
  }
  const size_t rows = input != NULL ? input->scores.size : bucket->rows[0] + bucket->rows[1];
  const size_t tasks =
      input != NULL ? divide_up(rows, ROWS_A_TASK) : divide_up(work.source_count, CHUNKS_A_TASK);
  const size_t workers = size_min(job->threads, tasks), chains = 2 * buckets->count;

  /* Workers take fresh memory a huge page at a time, so that they do not wait on the same fault. */
  work.batch = input != NULL ? (2 << 20) / sizeof(struct chunk) : 1;
  const size_t chunks = (input != NULL ? rows / CHUNK_KEYS : 0) + workers * (chains + work.batch);
  struct scattered result = {.count = buckets->count};
  char *memory = result.memory = job_alloc(job, chunks + 2, sizeof(struct chunk));
  work.pool = (struct chunk *)(memory + (0 - (uintptr_t)memory) % sizeof(struct chunk));
  result.buckets = job_zeros(job, buckets->count, sizeof *result.buckets);

  open_lanes(job, &work, workers, chains);
  parallel_for(job, tasks, 4 * (double)rows,
               input != NULL ? scatter_rows_task : scatter_chunks_task, &work);
  close_lanes(job, work.lanes, workers, &result);
  job_free(job, work.sources);
  return result;
}

void scattered_free(struct job *job, struct scattered *scattered) {
  job_free(job, scattered->buckets);
  job_free(job, scattered->memory);
}
