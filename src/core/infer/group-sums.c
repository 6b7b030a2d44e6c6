#include "infer/group-sums.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

/* The exact law grows a row at a time: the row joins each group with the chance that the group's
 * open places give. A state is those places, as the digits of one number, and the sums so far. */
enum { MOST_STATE_NUMBERS = 1 << 25 };

struct states {
  struct outcomes outcomes;
  uint64_t *open, *hashes;
  uint32_t *slots; /* a hash table of states, from 1 */
  size_t room, mask;
};

static void clear_states(struct job *job, struct states *s, size_t room) {
  size_t slots = 2;
  while (slots < 2 * room)
    slots *= 2;
  if (s->slots == NULL || room > s->room) {
    job_free(job, s->open);
    s->room = slots / 2;
    s->open = job_alloc(job, s->room, (4 + s->outcomes.width) * sizeof(uint64_t));
    s->hashes = s->open + s->room;
    s->slots = (uint32_t *)(s->hashes + s->room);
    s->outcomes.chance = (double *)(s->open + 3 * s->room);
    s->outcomes.sums = s->outcomes.chance + s->room;
  }
  memset(s->slots, 0, slots * sizeof *s->slots);
  s->mask = slots - 1;
  s->outcomes.size = 0;
}

/* Adds the state whose sums stand just past the last one. Sums are merged when they round to the
 * same multiple of 1 / `fineness`; two that are equal but round apart merely stay two. */
static void add_state(struct states *s, uint64_t open, double chance, double fineness) {
  struct outcomes *o = &s->outcomes;
  const double *sums = o->sums + o->size * o->width;
  uint64_t hash = mix_bits(open + 1);
  for (size_t k = 0; k < o->width; k++)
    hash = mix_bits(hash + (uint64_t)llround(sums[k] * fineness));
  size_t at = hash & s->mask;
  for (; s->slots[at] != 0; at = (at + 1) & s->mask)
    if (s->hashes[s->slots[at] - 1] == hash && s->open[s->slots[at] - 1] == open) {
      o->chance[s->slots[at] - 1] += chance;
      return;
    }
  s->open[o->size] = open;
  s->hashes[o->size] = hash;
  o->chance[o->size] = chance;
  s->slots[at] = (uint32_t)++o->size;
}

struct exact_law {
  const double *contrast;
  size_t groups;
  uint64_t *radix; /* of each group's digit in the present block */
  double fineness;
};

static void deal_row(struct job *job, const struct exact_law *law, double score, size_t rows_left,
                     const struct states *from, struct states *to) {
  const size_t width = to->outcomes.width;
  for (size_t i = 0; i < from->outcomes.size; i++) {
    uint64_t digits = from->open[i], unit = 1;
    for (size_t g = 0; g < law->groups; digits /= law->radix[g], unit *= law->radix[g++]) {
      const uint64_t open = digits % law->radix[g];
      if (open == 0)
        continue;
      double *sums = to->outcomes.sums + to->outcomes.size * width;
      memcpy(sums, from->outcomes.sums + i * width, width * sizeof *sums);
      if (g + 1 < law->groups)
        sums[law->contrast ? 0 : g] += law->contrast ? law->contrast[g] * score : score;
      add_state(to, from->open[i] - unit,
                from->outcomes.chance[i] * (double)open / (double)rows_left, law->fineness);
    }
    if (i % 4096 == 0)
      job_poll(job);
  }
}

/* Returns the number whose digits are the block's places, or 0 if it does not fit a word. */
static uint64_t open_block(const struct design *d, size_t block, uint64_t *radix) {
  uint64_t all = 1, left = (uint64_t)d->sizes[block];
  for (size_t g = 0; g < d->groups; g++) {
    radix[g] = 1 + (g + 1 < d->groups ? (uint64_t)d->counts[block * (d->groups - 1) + g] : left);
    left -= radix[g] - 1;
    if (__builtin_mul_overflow(all, radix[g], &all))
      return 0;
  }
  return all - 1;
}

struct outcomes exact_group_sums(struct job *job, const struct design *d, const double *score,
                                 const double *contrast, double most_steps) {
  const struct outcomes none = {.width = contrast ? 1 : d->groups - 1};
  double extent = 0, steps = 0;
  for (size_t u = 0; u < d->units; u++)
    extent += fabs(score[u]);
  /* An odd multiplier keeps lattices of scores off the edges between multiples. */
  const struct exact_law law = {contrast, d->groups, job_alloc(job, d->groups, sizeof(uint64_t)),
                                extent > 0 ? 1e12 * sqrt(2) / extent : 0};
  struct states both[2] = {{.outcomes = none}, {.outcomes = none}}, *now = both, *next = both + 1;
  clear_states(job, now, 1);
  memset(now->outcomes.sums, 0, none.width * sizeof(double));
  add_state(now, 0, 1, law.fineness);
  for (size_t b = 0, row = 0; b < d->blocks; b++) {
    const uint64_t places = open_block(d, b, law.radix);
    for (size_t i = 0; i < now->outcomes.size; i++)
      now->open[i] = places;
    for (size_t left = (size_t)d->sizes[b]; left > 0; left--, row++) {
      const size_t room = now->outcomes.size * d->groups;
      const double each = (double)room * (double)(none.width + 1) / 2;
      if (places == 0 || room * (none.width + 4) > MOST_STATE_NUMBERS ||
          steps + each * (double)(d->units - row) > most_steps)
        return none;
      steps += each;
      clear_states(job, next, room);
      deal_row(job, &law, score[row], left, now, next);
      struct states *done = now;
      now = next;
      next = done;
    }
  }
  return now->outcomes;
}
