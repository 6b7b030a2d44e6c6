/* Pairs across buckets come from the buckets' sizes, and those inside one are counted while it is
 * in cache. No pass counts the buckets first: each class of each grows as a chain of chunks, so a
 * row is read once and takes 8 bytes. Rows at the pilot's spike are not stored at all. */
#include <stdatomic.h>

#include "auc/index.h"
#include "base/bits.h"
#include "base/parallel.h"

enum { ROWS_A_BUCKET = 32768, LEAST_BUCKETS = 8, MOST_BUCKETS = 1024 };
enum { ROWS_A_TASK = 64 * KEY_BLOCK, FETCH_AHEAD = 8192 };

/* A bucket with more rows than this of each class would not stay in cache. */
enum { MOST_INDEXED = 2 * ROWS_A_BUCKET };

/* Chunks are aligned to their size, so a cursor shows by itself when its chunk is full. Workers
 * take up to a huge page of them at a time, so that they do not wait on the same fault. */
enum { CHUNK_KEYS = KEY_BLOCK - 2, CHUNKS_A_PAGE = 512 };

struct chunk {
  struct chunk *next;
  size_t size;
  uint64_t keys[CHUNK_KEYS];
};

/* What one worker has dealt. Chain 2 b + c holds class c of bucket b. */
struct lane {
  _Alignas(64) uint64_t *cursor[2 * (MOST_BUCKETS + 1)];
  struct chunk *oldest[2 * (MOST_BUCKETS + 1)], *fresh, *fresh_end;
  size_t chunks[2 * (MOST_BUCKETS + 1)];
  struct pair_index index;
  struct pairs pairs;
};

struct bucket {
  struct chunk *chain[2];
  size_t rows[2];
};

struct dealing {
  const struct classed_scores *input;
  struct buckets edges;
  uint64_t spike[64];
  struct lane *lanes;
  struct bucket *buckets;
  struct chunk *pool;
  atomic_size_t pool_used;
  size_t batch;
  bool avx2;
};

static struct chunk *chunk_behind(uint64_t *cursor) {
  char *last = (char *)cursor - 1;
  return (struct chunk *)(last - (uintptr_t)last % sizeof(struct chunk));
}

static uint64_t *extend_chain(struct dealing *work, struct lane *lane, size_t chain) {
  if (lane->fresh == lane->fresh_end) {
    lane->fresh = work->pool + atomic_fetch_add(&work->pool_used, work->batch);
    lane->fresh_end = lane->fresh + work->batch;
  }
  struct chunk *chunk = lane->fresh++;
  chunk->next = lane->chunks[chain] == 0 ? NULL : chunk_behind(lane->cursor[chain]);
  chunk->size = CHUNK_KEYS;
  if (lane->chunks[chain]++ == 0)
    lane->oldest[chain] = chunk;
  return chunk->keys;
}

static inline void store(struct dealing *work, struct lane *lane, uint64_t key, size_t chain) {
  uint64_t *at = lane->cursor[chain];
  if (__builtin_expect((uintptr_t)at % sizeof(struct chunk) == 0, 0))
    at = extend_chain(work, lane, chain);
  lane->cursor[chain] = at + 1;
  *at = key;
  __builtin_prefetch(at + 8, 1);
}

static void deal_block(struct dealing *work, struct lane *lane, size_t from) {
  const struct scores *scores = &work->input->scores;
  const size_t count = size_min(KEY_BLOCK, scores->size - from);
  const uint16_t *of_cell = work->edges.of_cell;
  /* Later scores are fetched while these are dealt. */
  const char *soon = (const char *)scores->values + from * score_bytes(scores->type) + FETCH_AHEAD;
  _Alignas(64) uint64_t keys[KEY_BLOCK];
  _Alignas(64) uint32_t cells[KEY_BLOCK];
  lane->pairs.missing |= !keys_load(scores, from, count, keys, work->avx2);
  key_map_cells(&work->edges.map, keys, count, cells, work->avx2);
  for (size_t at = 0; at < count; at += 64) {
    const size_t end = size_min(at + 64, count);
    uint64_t positive = work->input->positive[(from + at) / 64];
    if (work->spike[0] == 0) {
#pragma GCC unroll 4
      for (size_t i = at; i < end; i++, positive >>= 1) {
        __builtin_prefetch(soon + i * sizeof *keys, 0, 2);
        store(work, lane, keys[i], 2 * (size_t)of_cell[cells[i]] + (positive & 1));
      }
      continue;
    }
    /* Keys above the spike move up a bucket, so that it lies between two. */
    const uint64_t equal = keys_compare(keys + at, work->spike, end - at, work->avx2).equal;
    for (uint64_t left = low_bits(end - at) & ~equal; left != 0; left &= left - 1) {
      const size_t i = at + (size_t)__builtin_ctzll(left);
      const size_t bucket = (size_t)of_cell[cells[i]] + (keys[i] > work->spike[0]);
      store(work, lane, keys[i], 2 * bucket + (positive >> i % 64 & 1));
    }
  }
}

static void deal_rows(void *context, size_t index, size_t worker) {
  struct dealing *work = context;
  const size_t end = size_min(work->input->scores.size, (index + 1) * ROWS_A_TASK);
  for (size_t from = index * ROWS_A_TASK; from < end; from += KEY_BLOCK)
    deal_block(work, &work->lanes[worker], from);
}

/* Joins a worker's chains to the buckets'. */
static void join_lane(struct bucket *buckets, size_t count, const struct lane *lane) {
  for (size_t chain = 0; chain < 2 * count; chain++) {
    if (lane->chunks[chain] == 0)
      continue;
    struct bucket *bucket = &buckets[chain / 2];
    struct chunk *newest = chunk_behind(lane->cursor[chain]);
    newest->size = (size_t)(lane->cursor[chain] - newest->keys);
    lane->oldest[chain]->next = bucket->chain[chain % 2];
    bucket->chain[chain % 2] = newest;
    bucket->rows[chain % 2] += (lane->chunks[chain] - 1) * CHUNK_KEYS + newest->size;
  }
}

static void count_bucket(void *context, size_t index, size_t worker) {
  const struct dealing *work = context;
  const struct bucket *bucket = &work->buckets[index];
  struct lane *lane = &work->lanes[worker];
  const bool fewer = bucket->rows[1] < bucket->rows[0];
  size_t size = 0;
  for (const struct chunk *chunk = bucket->chain[fewer]; chunk != NULL; chunk = chunk->next) {
    for (size_t at = 0; chunk->next != NULL && at < CHUNK_KEYS; at += 8)
      __builtin_prefetch(chunk->next->keys + at, 0, 2);
    memcpy(lane->index.keys + size, chunk->keys, chunk->size * sizeof(uint64_t));
    size += chunk->size;
  }
  if (size == 0)
    return;
  pair_index_build(&lane->index, size);
  struct pairs pairs = {0};
  for (const struct chunk *chunk = bucket->chain[!fewer]; chunk != NULL; chunk = chunk->next)
    pairs_add(&pairs, pair_index_probe(&lane->index, chunk->keys, chunk->size,
                                       (chunk->next ? chunk->next : chunk)->keys));
  pairs_add(&lane->pairs, fewer ? pairs_reversed(pairs, bucket->rows) : pairs);
}

/* Scores that pile up, as probabilities do near 1, overfill a bucket. It is then a column of its
 * own, with a finer pilot, and the bucket is left empty. The pilot's ends lie in different buckets,
 * or at the spike, so that column is always shorter. */
static struct pairs count_apart(struct job *job, struct bucket *bucket, enum score_type type) {
  const size_t rows = bucket->rows[0] + bucket->rows[1];
  uint64_t *positive = job_zeros(job, bit_words(rows), sizeof *positive);
  char *values = job_alloc(job, rows, score_bytes(type));
  for (size_t word = 0; 64 * word < bucket->rows[1]; word++)
    positive[word] = low_bits(bucket->rows[1] - 64 * word);
  for (size_t side = 2, at = 0; side-- > 0;)
    for (const struct chunk *chunk = bucket->chain[side]; chunk != NULL; chunk = chunk->next) {
      keys_store(chunk->keys, chunk->size, type, values + at * score_bytes(type));
      at += chunk->size;
    }
  *bucket = (struct bucket){0};
  struct pairs pairs;
  count_pairs(job, &(struct scores){values, type, rows}, 1, positive, &pairs);
  job_free_since(job, positive);
  return pairs;
}

/* The pairs across the buckets, and those of the rows that are in none, at the spike. */
static struct pairs pairs_across(const struct dealing *work, size_t count) {
  uint32_t cell;
  key_map_cells(&work->edges.map, work->spike, 1, &cell, false);
  struct walk walk = {0};
  size_t spike[2] = {work->input->rows[0], work->input->rows[1]};
  for (size_t k = 0; k < 2 * count; k++)
    spike[k % 2] -= work->buckets[k / 2].rows[k % 2];
  for (size_t b = 0; b < count; b++) {
    walk.pairs.won += (pair_count)work->buckets[b].rows[1] * walk.below;
    walk.below += work->buckets[b].rows[0];
    if (b == work->edges.of_cell[cell])
      walk_past_tie(&walk, spike);
  }
  return walk.pairs;
}

struct pairs pairs_by_buckets(struct job *job, const struct classed_scores *input,
                              const struct pilot *pilot) {
  const size_t rows = input->scores.size;
  const size_t count = size_min(LEAST_BUCKETS + rows / ROWS_A_BUCKET, MOST_BUCKETS) + 1;
  const size_t workers = size_min(job->threads, count);
  const size_t batch = size_min(divide_up(rows, 4 * (size_t)CHUNK_KEYS), CHUNKS_A_PAGE);
  char *memory =
      job_alloc(job, rows / CHUNK_KEYS + workers * (2 * count + batch) + 2, sizeof(struct chunk));
  struct dealing work = {
      .input = input,
      .edges = pilot_buckets(job, pilot, count - 1),
      .lanes = job_zeros(job, workers, sizeof(struct lane)),
      .buckets = job_zeros(job, count, sizeof(struct bucket)),
      .pool = (struct chunk *)(memory + (0 - (uintptr_t)memory) % sizeof(struct chunk)),
      .batch = batch,
      .avx2 = job->avx2};
  for (size_t i = 0; i < 64; i++)
    work.spike[i] = pilot->spike;
  parallel_for(job, divide_up(rows, ROWS_A_TASK), 2 * (double)rows, deal_rows, &work);

  for (size_t k = 0; k < workers; k++) {
    if (work.lanes[k].pairs.missing)
      return work.lanes[k].pairs;
    join_lane(work.buckets, count, &work.lanes[k]);
  }
  struct pairs pairs = pairs_across(&work, count);
  size_t fullest = 0;
  for (struct bucket *bucket = work.buckets; bucket < work.buckets + count; bucket++) {
    const size_t fewer = size_min(bucket->rows[0], bucket->rows[1]);
    if (fewer > MOST_INDEXED)
      pairs_add(&pairs, count_apart(job, bucket, input->scores.type));
    else
      fullest = size_max(fullest, fewer);
  }
  for (size_t k = 0; k < workers; k++)
    work.lanes[k].index = pair_index_new(job, fullest, input->scores.type);
  parallel_for(job, count, 2 * (double)rows, count_bucket, &work);
  for (size_t k = 0; k < workers; k++)
    pairs_add(&pairs, work.lanes[k].pairs);
  return pairs;
}
