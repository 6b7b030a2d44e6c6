/* Blocks are dealt independently, so a task takes one block at a time through a whole batch of
 * permutations. The batches depend on the design alone, and threads change nothing. */
#include <string.h>

#include "base/lanes.h"
#include "base/parallel.h"
#include "infer/group-sums.h"

/* A batch deals about so many units, and so keeps a task short. */
enum { BATCH_UNITS = 1 << 24, LARGEST_BATCH = 1024 };

/* Three picks among so few units leave 22 bits of a random word unused, which bounds their bias. */
enum { FEW_UNITS = 1 << 14 };

/* To bring random bits to the right count costs about as much as so many picks. */
enum { MASKED_PICKS = 200 };

/* One step of Fisher and Yates's shuffle. `bits` is a fraction, and keeps what the pick leaves of
 * it (Brackett-Rozinsky and Lemire 2024). */
static inline double pick(double *score, size_t units, uint64_t *bits) {
  __extension__ typedef unsigned __int128 wide;
  const wide product = (wide)*bits * units;
  const size_t at = (size_t)(product >> 64);
  const double picked = score[at];
  *bits = (uint64_t)product;
  score[at] = score[0];
  score[0] = picked;
  return picked;
}

/* Moves `wanted` scores, chosen at random, to the front, and returns their sum. */
static inline double draw_sum(struct stream *stream, double *score, size_t units, size_t wanted) {
  double sum = 0;
  size_t i = 0;
  for (; units <= FEW_UNITS && i + 3 <= wanted; i += 3) {
    uint64_t bits = stream_next(stream);
    const double first = pick(score + i, units - i, &bits);
    const double second = pick(score + i + 1, units - i - 1, &bits);
    sum += first + second + pick(score + i + 2, units - i - 2, &bits);
  }
  for (; i < wanted; i++) {
    uint64_t bits = stream_next(stream);
    sum += pick(score + i, units - i, &bits);
  }
  return sum;
}

/* A shuffle is uniform whatever order it starts from, so each goes on from the last. */
static void add_shuffled(struct stream stream, double *score, size_t units, const int *counts,
                         size_t width, size_t batch, double *sums) {
  for (size_t k = 0; k < batch; k++)
    for (size_t g = 0, from = 0; g < width; from += (size_t)counts[g++])
      *sums++ += draw_sum(&stream, score + from, units - from, (size_t)counts[g]);
}

/* Whether there are at most `most` ways to choose `wanted` of a few `units`. */
static bool has_few_choices(size_t units, size_t wanted, size_t most) {
  if (units > 64 || wanted == 0)
    return false;
  size_t ways = 1;
  for (size_t k = 1; k <= wanted && ways <= most; k++)
    ways = ways * (units - wanted + k) / k;
  return ways <= most;
}

/* Writes `sum` plus each sum of `wanted` scores, and returns the end of the list. */
static double *list_sums(const double *score, size_t units, size_t wanted, double sum,
                         double *list) {
  for (size_t i = 0; i + wanted <= units; i++)
    if (wanted == 1)
      *list++ = sum + score[i];
    else
      list = list_sums(score + i + 1, units - i - 1, wanted - 1, sum + score[i], list);
  return list;
}

/* A pair or a matched set of two groups has so few outcomes that one pick from all is quicker. */
static void add_listed(struct stream stream, const double *score, size_t units, size_t wanted,
                       size_t batch, double *list, double *sums) {
  const size_t ways = (size_t)(list_sums(score, units, wanted, 0, list) - list);
  for (size_t k = 0; k < batch; k++)
    sums[k] += list[stream_below(&stream, ways)];
}

typedef int64_t masks4 __attribute__((vector_size(32), may_alias));

#define MASK(n) -((n)&1), -((n) >> 1 & 1), -((n) >> 2 & 1), -((n) >> 3)
#define MASKS(n) MASK(n), MASK((n) + 1), MASK((n) + 2), MASK((n) + 3)
static _Alignas(32) const int64_t NIBBLES[64] = {MASKS(0), MASKS(4), MASKS(8), MASKS(12)};

/* The sum of the scores whose bits are set, four at a time. Past the last unit, bits are clear. */
ALWAYS_INLINE double masked_sum(const double *score, const uint64_t *bits, size_t words) {
  const masks4 *rows = (const masks4 *)score, *mask = (const masks4 *)NIBBLES;
  doubles4 a = {0}, b = {0}, c = {0}, d = {0};
  for (size_t k = 0; k < words; k++)
#pragma GCC unroll 4
    for (uint64_t word = bits[k], quarter = 0; quarter < 4; quarter++, rows += 4, word >>= 16) {
      a += (doubles4)(rows[0] & mask[word & 15]);
      b += (doubles4)(rows[1] & mask[word >> 4 & 15]);
      c += (doubles4)(rows[2] & mask[word >> 8 & 15]);
      d += (doubles4)(rows[3] & mask[word >> 12 & 15]);
    }
  a = (a + b) + (c + d);
  return (a[0] + a[1]) + (a[2] + a[3]);
}

TARGET_AVX2 static double masked_sum_avx2(const double *score, const uint64_t *bits, size_t words) {
  return masked_sum(score, bits, words);
}

/* Where a large block gives a good share to each of two groups, a bit a unit is quicker than a
 * pick. The bits go after the scores, which are padded to whole words. */
static void add_masked(struct stream stream, double *score, size_t units, size_t wanted,
                       size_t batch, bool avx2, double *sums) {
  const uint64_t key = stream_next(&stream);
  const size_t words = bit_words(units);
  uint64_t *bits = (uint64_t *)(score + 64 * words);
  for (size_t k = 0; k < batch; k++) {
    choose_units(stream_for(key, k), units, wanted, bits);
    sums[k] += avx2 ? masked_sum_avx2(score, bits, words) : masked_sum(score, bits, words);
  }
}

struct dealing {
  const struct design *design;
  const double *score;
  size_t count, batch;
  bool avx2;
  double **scratch; /* for each worker, room for any block with its bits, or any list */
  double *sums;
};

static void deal_batch(void *context, size_t index, size_t worker) {
  const struct dealing *t = context;
  const struct design *d = t->design;
  const size_t width = d->groups - 1, left = t->count - index * t->batch;
  const size_t batch = size_min(left, t->batch);
  double *sums = memset(t->sums + index * t->batch * width, 0, batch * width * sizeof *sums);
  const double *score = t->score;
  for (size_t b = 0; b < d->blocks; score += d->sizes[b++]) {
    const struct stream stream = stream_for(d->key, index * d->blocks + b);
    const size_t units = (size_t)d->sizes[b];
    const int *counts = d->counts + b * width;
    double *own = t->scratch[worker];
    if (width == 1 && has_few_choices(units, (size_t)counts[0], batch)) {
      add_listed(stream, score, units, (size_t)counts[0], batch, own, sums);
      continue;
    }
    memcpy(own, score, units * sizeof *score);
    if (width == 1 && (size_t)counts[0] >= MASKED_PICKS + units / (units > FEW_UNITS ? 16 : 6))
      add_masked(stream, own, units, (size_t)counts[0], batch, t->avx2, sums);
    else
      add_shuffled(stream, own, units, counts, width, batch, sums);
  }
}

void permuted_group_sums(struct job *job, const struct design *design, const double *score,
                         size_t count, double *sums) {
  size_t picks = 1;
  for (size_t k = 0; k < design->blocks * (design->groups - 1); k++)
    picks += (size_t)design->counts[k];
  struct dealing t = {.design = design,
                      .score = score,
                      .count = count,
                      .avx2 = job->avx2,
                      .batch = size_min(1 + BATCH_UNITS / picks, LARGEST_BATCH),
                      .scratch = job_alloc(job, job->threads, sizeof(double *))};
  t.sums = sums;
  size_t largest = t.batch;
  for (size_t b = 0; b < design->blocks; b++)
    largest = size_max(largest, (size_t)design->sizes[b]);
  for (size_t worker = 0; worker < job->threads; worker++)
    t.scratch[worker] = job_alloc(job, 65 * bit_words(largest), sizeof(double));
  parallel_for(job, (count + t.batch - 1) / t.batch, (double)count * (double)picks, deal_batch, &t);
}
