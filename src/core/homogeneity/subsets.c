#include "homogeneity/subsets.h"

#include <math.h>
#include <string.h>

static void store_subset(struct subsets *s, size_t subset, const uint64_t *bits) {
  for (size_t k = 0; k < s->words; k++)
    for (size_t g = 0; g < WORD_PICKS; g++)
      s->picks[(k * s->padded + subset) * WORD_PICKS + g] = ((bits[k] >> (4 * g)) & 15)
                                                            << PICK_SHIFT;
}

/* With p positives among its t training units, a fold's contrast is the sum of (label - p / t)
 * times the feature, whose variance is t / units of that of all. */
static void store_folds(struct job *job, struct subsets *s, const uint64_t *observed,
                        const struct folds *folds) {
  const struct design *d = s->design;
  uint64_t *bits = job_alloc(job, 2 * s->words, sizeof *bits);
  for (size_t f = 0; f < s->fold_count; f++) {
    const int *held = folds->of_unit + f / folds->each * d->units;
    memset(bits, 0, 2 * s->words * sizeof *bits);
    for (size_t u = 0; u < d->units; u++)
      if ((size_t)held[u] != f % folds->each + 1)
        bit_flip(bit_at(observed, u) ? bits : bits + s->words, u);
    store_subset(s, d->permutations + f, bits);
    store_subset(s, d->permutations + s->fold_count + f, bits + s->words);
    const float training = fmaxf((float)bit_count(bits, 2 * s->words), 1);
    const float share = (float)bit_count(bits, s->words) / training;
    const float scale = sqrtf((float)d->units / training);
    s->fold_factors[f][0] = (1 - share) * scale;
    s->fold_factors[f][1] = -share * scale;
  }
}

struct subsets subsets_draw(struct job *job, const struct design *design, size_t group,
                            const double *weights, const struct folds *folds) {
  const size_t fold_count = folds->repeats * folds->each;
  struct subsets s = {.design = design,
                      .weights = weights,
                      .fold_count = fold_count,
                      .words = bit_words(design->units),
                      .padded = divide_up(design->permutations + 2 * fold_count, 8) * 8,
                      .unit_rows = job_zeros(job, design->units + 1, sizeof(float)),
                      .positives = job_alloc(job, design->blocks, sizeof(float)),
                      .fold_factors = job_alloc(job, fold_count + 1, 2 * sizeof(float))};
  s.picks = job_zeros(job, s.words * s.padded, WORD_PICKS);
  uint64_t *bits = job_alloc(job, s.words, sizeof *bits);
  uint32_t *order = job_alloc(job, design->units, sizeof *order);
  for (size_t b = 0; b < design->permutations; b++) {
    design_permutation(design, b, group, bits, order);
    store_subset(&s, b, bits);
    if (b == 0)
      store_folds(job, &s, bits, folds);
    job_poll(job);
  }
  for (size_t i = 0; i < design->rows; i++)
    s.unit_rows[design->unit[i]] += weights == NULL ? 1 : (float)weights[i];
  for (size_t u = 1; u <= design->units; u++)
    s.rows += s.unit_rows[u];
  for (size_t b = 0; b < design->blocks; b++) {
    s.positives[b] = (float)(group_start(design, b, group + 1) - group_start(design, b, group));
    s.positive_share += s.positives[b] / (float)design->units;
  }
  return s;
}
