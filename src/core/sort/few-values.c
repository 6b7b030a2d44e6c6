#include "sort/pilot.h"

#include <stdatomic.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "sort/sort.h"

enum { MOST_VALUES = 16384, ROWS_A_VALUE = 16, MOST_STEPS = 32, ROWS_A_TASK = 128 * KEY_BLOCK };

/* A table a worker. No score has the key 0, which marks a free slot. Steps run on past the last
 * home slot rather than wrap. */
struct counting {
  const struct scores *scores;
  const uint64_t *positive;
  struct value_count *tables;
  size_t slots;
  unsigned shift;
  bool avx2;
  atomic_bool failed;
};

static inline size_t home_slot(uint64_t key, unsigned shift) {
  return ((key ^ (key >> 29)) * 0x9e3779b97f4a7c15U) >> shift;
}

/* NULL once the table is too full to be quick. */
static struct value_count *find_slot(struct value_count *home, uint64_t key) {
  for (struct value_count *slot = home; slot < home + MOST_STEPS; slot++)
    if (slot->key == key || slot->key == 0) {
      slot->key = key;
      return slot;
    }
  return NULL;
}

static bool count_block(struct value_count *table, unsigned shift, const uint64_t *keys,
                        const uint64_t *positive, size_t count) {
  for (size_t from = 0; from < count; from += 64) {
    uint64_t classes = positive[from / 64];
    for (size_t i = from, end = size_min(count, from + 64); i < end; i++, classes >>= 1) {
      struct value_count *slot = table + home_slot(keys[i], shift);
      if (__builtin_expect(slot->key != keys[i], 0)) {
        slot = find_slot(slot, keys[i]);
        if (slot == NULL)
          return false;
      }
      slot->rows[classes & 1]++;
    }
  }
  return true;
}

static void count_task(void *context, size_t index, size_t worker) {
  struct counting *counting = context;
  struct value_count *table = counting->tables + worker * counting->slots;
  const size_t end = size_min(counting->scores->size, (index + 1) * ROWS_A_TASK);
  uint64_t keys[KEY_BLOCK];
  for (size_t from = index * ROWS_A_TASK; from < end && !counting->failed; from += KEY_BLOCK) {
    const size_t count = size_min(KEY_BLOCK, end - from);
    if (!keys_load(counting->scores, from, count, keys, counting->avx2) ||
        !count_block(table, counting->shift, keys, counting->positive + from / 64, count))
      counting->failed = true;
  }
}

/* Merges the used slots of all tables, in order. */
static struct value_count *collect(struct job *job, const struct value_count *slots, size_t count,
                                   size_t *size) {
  size_t used = 0;
  for (size_t k = 0; k < count; k++)
    used += slots[k].key != 0;
  struct keyed_row *order = job_alloc(job, 2 * used + 1, sizeof *order);
  for (size_t k = 0, at = 0; k < count; k++) {
    order[at] = (struct keyed_row){slots[k].key, k};
    at += slots[k].key != 0;
  }
  sort_rows(order, order + used, used);

  struct value_count *values = job_zeros(job, used, sizeof *values);
  *size = 0;
  for (size_t i = 0; i < used; i++) {
    *size += i == 0 || order[i].key != order[i - 1].key;
    struct value_count *value = &values[*size - 1];
    value->key = order[i].key;
    value->rows[0] += slots[order[i].row].rows[0];
    value->rows[1] += slots[order[i].row].rows[1];
  }
  job_free(job, order);
  return values;
}

struct value_count *count_few_values(struct job *job, const struct scores *scores,
                                     const uint64_t *positive, const struct pilot *pilot,
                                     size_t *size) {
  if (pilot->distinct > MOST_VALUES || pilot->distinct * ROWS_A_VALUE > (double)scores->size)
    return NULL;
  /* A sparse table has few collisions, but must be cleared and read. */
  const size_t roomy = size_min(32 * (size_t)pilot->distinct, scores->size / 8);
  const unsigned bits = (unsigned)size_min(bit_length(size_max(roomy, 64)), 16);
  struct counting counting = {.scores = scores,
                              .positive = positive,
                              .slots = ((size_t)1 << bits) + MOST_STEPS,
                              .shift = 64 - bits,
                              .avx2 = job->avx2};
  atomic_init(&counting.failed, false);
  const size_t tasks = divide_up(scores->size, ROWS_A_TASK);
  const size_t slots = size_min(job->threads, tasks) * counting.slots;
  counting.tables = job_zeros(job, slots, sizeof *counting.tables);
  parallel_for(job, tasks, 2 * (double)scores->size, count_task, &counting);
  struct value_count *values = counting.failed ? NULL : collect(job, counting.tables, slots, size);
  job_free(job, counting.tables);
  return values;
}
