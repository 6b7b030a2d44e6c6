#include "homogeneity/contrasts.h"

#include <math.h>
#include <string.h>

/* A unit's values are scaled so that their absolute values sum to this. A sum over any units is
 * then within half of it, plus the rounding, of 0. */
static const float ABSOLUTE_SUM = 48000;

/* When one sample is much the smaller, a single row in a rare cell would give a huge contrast.
 * This share of sum(x^4) / sum(x^2), the square of such a row, is added to the variance. */
static const float RARITY_GUARD = 0.15F;

struct contrasts *contrasts_alloc(struct job *job, const struct subsets *l, size_t count) {
  struct contrasts *all = job_alloc(job, count, sizeof *all);
  for (size_t k = 0; k < count; k++)
    all[k] =
        (struct contrasts){.subsets = l,
                           .sums = job_alloc(job, l->design->units + 1, sizeof(union features)),
                           .units = job_zeros(job, 64 * l->words, sizeof(struct whole_features)),
                           .totals = job_alloc(job, l->padded, sizeof(struct whole_features)),
                           .z = job_alloc(job, FEATURE_LANES * l->padded, sizeof(float))};
  return all;
}

ALWAYS_INLINE void sum_units(struct contrasts *c, const struct panel *panel, bool avx2) {
  const struct design *d = c->subsets->design;
  union features tile[TILE_ROWS] __attribute__((aligned(32)));
  union features *sums = c->sums;
  const double *weights = c->subsets->weights;
  memset(sums, 0, (d->units + 1) * sizeof *sums);
  for (size_t from = 0; from < d->rows; from += TILE_ROWS) {
    const size_t count = size_min(TILE_ROWS, d->rows - from);
    const int *unit = d->unit + from;
    panel_fill(panel, from, count, tile, avx2);
    for (size_t i = 0; weights != NULL && i < count; i++)
      for (size_t v = 0; v < FEATURE_VECTORS; v++)
        tile[i].vector[v] *= (float)weights[from + i];
    for (size_t i = 0; i < count; i++) {
      union features *sum = &sums[unit[i]];
      UNROLLED
      for (size_t v = 0; v < FEATURE_VECTORS; v++)
        sum->vector[v] += tile[i].vector[v];
    }
  }
}

/* Centres one vector of features over the rows, and then within each block. Gives the factor
 * that makes it whole: 0 for a feature that differs between units by rounding alone. */
ALWAYS_INLINE void centre_units(struct contrasts *c, size_t v, floats8 *factor) {
  const struct subsets *l = c->subsets;
  const struct design *d = l->design;
  floats8 total = {0}, size = {0}, spread = {0};
  for (size_t u = 1; u <= d->units; u++) {
    total += c->sums[u].vector[v];
    size += FLOATS8_ABS(c->sums[u].vector[v]);
  }
  const floats8 mean = c->mean.vector[v] = total / l->rows;
  for (size_t s = 0, from = 1; s < d->blocks; from += (size_t)d->sizes[s++]) {
    const size_t to = from + (size_t)d->sizes[s];
    floats8 centre = {0};
    for (size_t u = from; u < to; u++)
      centre += c->sums[u].vector[v] -= mean * l->unit_rows[u];
    centre /= (float)d->sizes[s];
    for (size_t u = from; u < to; u++) {
      c->sums[u].vector[v] -= centre;
      spread += FLOATS8_ABS(c->sums[u].vector[v]);
    }
  }
  for (size_t k = 0; k < 8; k++)
    (*factor)[k] = spread[k] > 1e-6F * size[k] + 1e-12F ? ABSOLUTE_SUM / spread[k] : 0;
}

/* Adding 1.5 * 2^23 rounds a float to a whole number, which is then its low bits. Vectors v and
 * v + 1 share a vector of shorts, as the low and the high halves of its 32-bit lanes. */
ALWAYS_INLINE void round_units(struct contrasts *c, size_t v, const floats8 *factor) {
  const float rounder = 0x1.8p23F;
  for (size_t u = 0; u < c->subsets->design->units; u++) {
    floats8 *sum = &c->sums[u + 1].vector[v];
    const floats8 low = sum[0] * factor[0] + rounder, high = sum[1] * factor[1] + rounder;
    c->units[u].half[v / 2] = (shorts16)(((words8)low & 0xffff) | (words8)high << 16);
    sum[0] = low - rounder;
    sum[1] = high - rounder;
  }
}

/* The mean, and the reciprocal of the standard deviation, of a sum drawn without replacement. */
ALWAYS_INLINE void null_moments(const struct contrasts *c, size_t v, floats8 *mean,
                                floats8 *precision) {
  const struct design *d = c->subsets->design;
  floats8 variance = {0}, all_squares = {0}, fourths = {0};
  *mean = variance;
  for (size_t s = 0, from = 1; s < d->blocks; from += (size_t)d->sizes[s++]) {
    const float size = (float)d->sizes[s], share = c->subsets->positives[s] / size;
    floats8 total = {0}, squares = {0};
    for (size_t u = from; u < from + (size_t)d->sizes[s]; u++) {
      const floats8 x = c->sums[u].vector[v];
      total += x;
      squares += x * x;
      fourths += (x * x) * (x * x);
    }
    *mean += total * share;
    all_squares += squares;
    if (size > 1)
      variance += (squares - total * total / size) * (share * (1 - share) * size / (size - 1));
  }
  const floats8 peak = fourths / (all_squares + 1);
  const float tilt = 1 - 2 * c->subsets->positive_share;
  for (size_t k = 0; k < 8; k++)
    (*precision)[k] =
        variance[k] > 0 ? 1 / sqrtf(variance[k] + RARITY_GUARD * tilt * tilt * peak[k]) : 0;
}

/* Sums wrap around on the way, and end in range. */
ALWAYS_INLINE void add_word(const struct whole_features *units, const uint8_t *picks, size_t count,
                            struct whole_features *totals) {
  struct whole_features table[16][16] __attribute__((aligned(64)));
  for (size_t g = 0; g < 16; g++) {
    table[g][0] = (struct whole_features){0};
    UNROLLED
    for (unsigned set = 1; set < 16; set++) {
      const struct whole_features *unit = &units[4 * g + (size_t)__builtin_ctz(set)];
      table[g][set].half[0] = table[g][set & (set - 1)].half[0] + unit->half[0];
      table[g][set].half[1] = table[g][set & (set - 1)].half[1] + unit->half[1];
    }
  }
  for (size_t b = 0; b < count; b++) {
    shorts16 low = totals[b].half[0], high = totals[b].half[1];
#pragma GCC unroll 4 /* any more, and the offsets no longer fit in registers */
    for (size_t g = 0; g < 16; g++) {
      const shorts16 *entry =
          (const shorts16 *)((const uint64_t *)table[g] + picks[b * WORD_PICKS + g]);
      low += entry[0];
      high += entry[1];
    }
    totals[b].half[0] = low;
    totals[b].half[1] = high;
  }
}

/* Turns the totals, a permutation at a time, into contrasts, a lane at a time. */
ALWAYS_INLINE void standardise(struct contrasts *c, const union features *mean,
                               const union features *precision) {
  typedef uint32_t pair __attribute__((may_alias));
  const size_t padded = c->subsets->padded;
  for (size_t b = 0; b < padded; b += 8) {
    const pair *t = (const pair *)(c->totals + b);
    for (size_t k = 0; k < 16; k++, t++) {
      const size_t low = k + (k & 8), high = low + 8;
      const words8 both = {t[0], t[16], t[32], t[48], t[64], t[80], t[96], t[112]};
      *(floats8 *)(c->z + low * padded + b) =
          (__builtin_convertvector((ints8)(both << 16) >> 16, floats8) - mean->lane[low]) *
          precision->lane[low];
      *(floats8 *)(c->z + high * padded + b) =
          (__builtin_convertvector((ints8)both >> 16, floats8) - mean->lane[high]) *
          precision->lane[high];
    }
  }
}

static void contrast_folds(struct contrasts *c) {
  const struct subsets *s = c->subsets;
  for (size_t l = 0; l < FEATURE_LANES; l++) {
    float *z = c->z + l * s->padded + s->design->permutations;
    for (size_t f = 0; f < s->fold_count; f++)
      z[f] = s->fold_factors[f][0] * z[f] + s->fold_factors[f][1] * z[s->fold_count + f];
  }
}

ALWAYS_INLINE void compute(struct contrasts *c, const struct panel *panel, bool avx2) {
  const struct subsets *l = c->subsets;
  const double *emphasis = panel->source->emphasis;
  union features factor, mean, precision;
  sum_units(c, panel, avx2);
  for (size_t v = 0; v < FEATURE_VECTORS; v++)
    centre_units(c, v, &factor.vector[v]);
  for (size_t v = 0; v < FEATURE_VECTORS; v += 2)
    round_units(c, v, &factor.vector[v]);
  for (size_t v = 0; v < FEATURE_VECTORS; v++) {
    null_moments(c, v, &mean.vector[v], &precision.vector[v]);
    for (size_t k = 0; emphasis != NULL && k < 8; k++)
      precision.vector[v][k] *= (float)emphasis[panel->index * FEATURE_LANES + 8 * v + k];
    c->scale.vector[v] = factor.vector[v] * precision.vector[v];
  }
  memset(c->totals, 0, l->padded * sizeof *c->totals);
  for (size_t k = 0; k < l->words; k++)
    add_word(c->units + 64 * k, l->picks + k * l->padded * WORD_PICKS, l->padded, c->totals);
  standardise(c, &mean, &precision);
  contrast_folds(c);
}

TARGET_AVX2 static void compute_avx2(struct contrasts *c, const struct panel *panel) {
  compute(c, panel, true);
}

void contrasts_compute(struct contrasts *contrasts, const struct panel *panel, bool avx2) {
  if (avx2)
    compute_avx2(contrasts, panel);
  else
    compute(contrasts, panel, false);
}
