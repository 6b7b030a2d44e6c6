/* Blocks are dealt independently, so a task takes one block at a time through a whole batch of
 * permutations. The batches depend on the design alone, and threads change nothing. */
#include <string.h>

#include "base/parallel.h"
#include "base/random.h"
#include "infer/group-sums.h"

/* A batch deals about so many units, and so keeps a task short. */
enum { BATCH_UNITS = 1 << 24, LARGEST_BATCH = 1024 };

/* Three picks among so few units leave 22 bits of a random word unused, which bounds their bias. */
enum { FEW_UNITS = 1 << 14 };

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

struct dealing {
  const struct design *design;
  const double *score;
  size_t count, batch;
  double **scratch; /* for each worker, room for any block or list */
  double *sums;
};

static void deal_batch(void *context, size_t index, size_t worker) {
  const struct dealing *t = context;
  const struct design *d = t->design;
  const size_t width = d->groups - 1, left = t->count - index * t->batch;
  const size_t batch = left < t->batch ? left : t->batch;
  double *sums = memset(t->sums + index * t->batch * width, 0, batch * width * sizeof *sums);
  const double *score = t->score;
  for (size_t b = 0; b < d->blocks; score += d->sizes[b++]) {
    const struct stream stream = stream_for(d->key, index * d->blocks + b);
    const size_t units = (size_t)d->sizes[b];
    const int *counts = d->counts + b * width;
    if (width == 1 && has_few_choices(units, (size_t)counts[0], batch))
      add_listed(stream, score, units, (size_t)counts[0], batch, t->scratch[worker], sums);
    else
      add_shuffled(stream, memcpy(t->scratch[worker], score, units * sizeof *score), units, counts,
                   width, batch, sums);
  }
}

void permuted_group_sums(struct job *job, const struct design *design, const double *score,
                         size_t count, double *sums) {
  size_t picks = 1;
  for (size_t k = 0; k < design->blocks * (design->groups - 1); k++)
    picks += (size_t)design->counts[k];
  const size_t fitting = 1 + BATCH_UNITS / picks;
  struct dealing t = {.design = design,
                      .score = score,
                      .count = count,
                      .batch = fitting < LARGEST_BATCH ? fitting : LARGEST_BATCH,
                      .scratch = job_alloc(job, job->threads, sizeof(double *))};
  t.sums = sums;
  size_t largest = t.batch;
  for (size_t b = 0; b < design->blocks; b++)
    largest = (size_t)design->sizes[b] > largest ? (size_t)design->sizes[b] : largest;
  for (size_t worker = 0; worker < job->threads; worker++)
    t.scratch[worker] = job_alloc(job, largest, sizeof(double));
  parallel_for(job, (count + t.batch - 1) / t.batch, (double)count * (double)picks, deal_batch, &t);
}
