/* Toss a coin for each unit, 64 at a time, with about the right odds; then flip units chosen at
 * random until the count is right. Both steps treat all units alike, so the result is uniform
 * whatever the odds were. */
#include "infer/permutation.h"

#include <math.h>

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

void permutation_draw(const struct permutations *plan, size_t index, uint64_t *labelling) {
  const size_t words = bit_words(plan->units);
  if (words == 0)
    return;
  struct stream stream = stream_for(plan->key, index);

  /* Rounding toward the rarer class means that most flips are of the commoner one, easily found. */
  const unsigned digits = 8;
  const double share = (double)plan->positives / (double)plan->units;
  const uint64_t odds = (uint64_t)(share < 0.5 ? floor(share * 256) : ceil(share * 256));
  for (size_t k = 0; k < words; k++)
    labelling[k] = toss_coins(&stream, odds, digits);
  labelling[words - 1] &= low_bits(plan->units - 64 * (words - 1));

  size_t count = bit_count(labelling, words);
  const bool surplus = count > plan->positives;
  while (count != plan->positives) {
    const size_t unit = stream_below(&stream, plan->units);
    if (bit_at(labelling, unit) == surplus) {
      bit_flip(labelling, unit);
      count = surplus ? count - 1 : count + 1;
    }
  }
}
