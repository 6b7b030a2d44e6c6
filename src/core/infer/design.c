#include "infer/design.h"

#include <math.h>
#include <string.h>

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
void choose_units(struct stream stream, size_t units, size_t wanted, uint64_t *chosen) {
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

size_t group_start(const struct design *d, size_t block, size_t group) {
  if (group == d->groups)
    return (size_t)d->sizes[block];
  size_t start = 0;
  for (size_t g = 0; g < group; g++)
    start += (size_t)d->counts[block * (d->groups - 1) + g];
  return start;
}

/* Fisher and Yates's shuffle of each block, stopped when only the last group's units are left. */
void design_permutation(const struct design *d, size_t index, size_t group, uint64_t *bits,
                        uint32_t *order) {
  struct stream stream = stream_for(d->key, index);
  if (index > 0 && d->blocks == 1 && d->groups == 2) {
    choose_units(stream, d->units, (size_t)d->counts[0], bits);
    return;
  }
  memset(bits, 0, bit_words(d->units) * sizeof *bits);
  for (size_t u = 0; u < d->units; u++)
    order[u] = (uint32_t)u;
  for (size_t b = 0; b < d->blocks; order += d->sizes[b++]) {
    for (size_t i = 0, dealt = index > 0 ? group_start(d, b, d->groups - 1) : 0; i < dealt; i++) {
      const size_t j = i + stream_below(&stream, (size_t)d->sizes[b] - i);
      const uint32_t unit = order[j];
      order[j] = order[i];
      order[i] = unit;
    }
    for (size_t i = group_start(d, b, group), end = group_start(d, b, group + 1); i < end; i++)
      bit_flip(bits, order[i]);
  }
}
