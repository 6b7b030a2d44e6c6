#include "infer/design.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

/* Each bit is 1 with probability odds / 2^digits. */
static uint64_t toss_coins(struct stream *stream, uint64_t odds, unsigned digits) {
  if (odds == 0 || odds >> digits != 0)
    return odds == 0 ? 0 : ~(uint64_t)0;
  uint64_t coins = 0;
  for (unsigned k = (unsigned)__builtin_ctzll(odds); k < digits; k++)
    coins = (odds >> k) & 1 ? coins | stream_next(stream) : coins & stream_next(stream);
  return coins;
}

/* Tosses a coin for each unit, 64 at a time, with about the right odds; then flips units chosen at
 * random until the count is right. Both steps treat all units alike, so the result is uniform
 * whatever the odds were. */
static void choose_units(struct stream stream, size_t units, size_t wanted, uint64_t *chosen) {
  const size_t words = bit_words(units);

  /* Rounding toward the rarer group means that most flips are of the commoner one, easily found. */
  const unsigned digits = 8;
  const double share = (double)wanted / (double)units;
  const uint64_t odds = (uint64_t)(share < 0.5 ? floor(share * 256) : ceil(share * 256));
  for (size_t k = 0; k < words; k++)
    chosen[k] = toss_coins(&stream, odds, digits);
  chosen[words - 1] &= low_bits(units - 64 * (words - 1));

  size_t count = bit_count(chosen, words);
  const bool surplus = count > wanted;
  while (count != wanted) {
    const size_t unit = stream_below(&stream, units);
    if (bit_at(chosen, unit) == surplus) {
      bit_flip(chosen, unit);
      count = surplus ? count - 1 : count + 1;
    }
  }
}

static void set_word(uint64_t *bits, size_t from, uint64_t word) {
  bits[from / 64] |= word << (from % 64);
  if (from % 64 != 0 && word >> (64 - from % 64) != 0)
    bits[from / 64 + 1] |= word >> (64 - from % 64);
}

void design_observed(const struct design *d, uint64_t *first) {
  memset(first, 0, bit_words(d->units) * sizeof *first);
  for (size_t b = 0, from = 0; b < d->blocks; from += (size_t)d->sizes[b++])
    for (size_t k = 0; k < (size_t)d->counts[b]; k += 64)
      set_word(first, from + k, low_bits((size_t)d->counts[b] - k));
}

void design_draw(const struct design *d, size_t index, uint64_t *first, uint64_t *scratch) {
  if (d->blocks == 1) {
    choose_units(stream_for(d->key, index), d->units, (size_t)d->counts[0], first);
    return;
  }
  memset(first, 0, bit_words(d->units) * sizeof *first);
  for (size_t b = 0, from = 0; b < d->blocks; from += (size_t)d->sizes[b++]) {
    const size_t units = (size_t)d->sizes[b];
    choose_units(stream_for(d->key, index * d->blocks + b), units, (size_t)d->counts[b], scratch);
    for (size_t k = 0; k < bit_words(units); k++)
      set_word(first, from + 64 * k, scratch[k]);
  }
}

/* Fisher and Yates's shuffle, stopped when only the last group's units are left. */
void design_shuffle(const struct design *d, size_t index, uint32_t *order) {
  struct stream stream = stream_for(d->key, index);
  for (size_t u = 0; u < d->units; u++)
    order[u] = (uint32_t)u;
  const int *count = d->counts;
  for (size_t b = 0; b < d->blocks; order += d->sizes[b++]) {
    const size_t units = (size_t)d->sizes[b];
    size_t dealt = 0;
    for (size_t g = 1; g < d->groups; g++)
      dealt += (size_t)*count++;
    for (size_t i = 0; i < dealt; i++) {
      const size_t j = i + stream_below(&stream, units - i);
      const uint32_t unit = order[j];
      order[j] = order[i];
      order[i] = unit;
    }
  }
}
